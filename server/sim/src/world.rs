//! One layout's whole state, and the commands that change it.
//!
//! Invariants: every edge under a train is open; no two trains overlap, or come to foul each other; and a refused
//! command has changed nothing. Because of the first, a train's place is fully given by its front buffer and the switches.

mod coupling;
mod dealing;
mod driving;
mod editing;
mod former_track;
mod hashing;
mod inheriting;
mod inspecting;
mod jobs;
mod journal;
mod marking;
mod motoring;
mod movers;
mod placing;
mod quota;
mod references;
mod reverting;
mod roster;
mod saving;
mod sharing;
mod showing;
mod signalling;
mod siting;
mod spot_room;
mod spots;
mod stepping;
mod stocking;
mod switching;
mod taking_back;
mod undoing;
mod view;
mod way;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    mem,
    sync::Arc,
};

pub use hashing::StateHash;
use highball_protocol::{
    Code, Command, Event, Look, Member, Problem, backdrop::Backdrop, club::Quota, document::Document, limits,
};
use jobs::Jobs;
use journal::Journal;
pub use journal::{JournalChanges, JournalEntry};
pub use movers::{Extent, MoverId};
use saving::Unsaved;
pub use saving::{Changes, SavedWorld, TrainRecord};
use serde::{Deserialize, Serialize};
use signalling::Signalling;
pub use signalling::{SavedSignalling, ScheduleProgress, SignallingChanges};
use slab::Slab;
use spots::Spots;
pub use stocking::Parked;
pub use view::{Detail, Snapshot};
use way::Heed;

use crate::{
    backdrop,
    check::{self, Problems, Within, check_name},
    crossings::Crossings,
    handles::Handles,
    marks::Unshown,
    occupancy::Occupancy,
    roads::Roadway,
    stock::Roster,
    track::{Atlas, Track},
    train::{Driver, End, SocketId, Train, TrainId},
};

/// Who gives a command, and over which connection if it is a lasting one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Actor {
    pub member: Member,
    pub link: Option<SocketId>,
}

impl Actor {
    pub(crate) fn driver(&self) -> Driver {
        Driver { member: self.member.id.clone(), name: self.member.name.clone(), link: self.link }
    }
}

/// What is true of the layout as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub name: Option<String>,
    pub tick_rate: u32,
    pub look: Look,
    pub tick: u64,
    pub paused: bool,
}

/// Track, switches, trains, roads and cars, at one tick.
pub struct World {
    header: Header,
    track: Track,
    atlas: Atlas,
    backdrop: Arc<Backdrop>,
    /// The state of each piece, by its slot.
    switches: Vec<u32>,
    occupancy: Occupancy,
    roster: Roster,
    spots: Spots,
    jobs: Option<Jobs>,
    journal: Journal,
    signalling: Signalling,
    roadway: Roadway,
    crossings: Crossings,

    trains: Slab<Train>,
    train_ids: BTreeMap<String, TrainId>,
    vehicle_ids: HashMap<String, TrainId>,
    axles: usize,
    handles: Handles,

    /// The trains that are not at rest, in the order of their ids, which is the order in which they move.
    active: Vec<TrainId>,
    /// The slots of the trains that something has stopped.
    blocked: BTreeSet<usize>,
    /// The last tick changed nothing, so none will until a command comes.
    settled: bool,
    /// What is left of a `step` command.
    ticks_owed: u32,
    /// A measure of the work done, by which a `step` command is cut into turns.
    hops: usize,
    /// Present while the rules are being checked: in how many ticks they have been.
    inspected_ticks: Option<u64>,

    events: Vec<Event>,
    /// An edit was too large for events.
    is_transformed: bool,
    /// Of whoever's command is being applied.
    quota: Option<Quota>,
    /// When it was given, in seconds since 1970. Only the journal goes by this.
    time: u64,
    unshown: Unshown,
    unsaved: Unsaved,
}

impl World {
    /// Builds a layout from its document, or gives every fault found.
    pub fn new(document: Document, paused: bool) -> Result<Self, Vec<Problem>> {
        Self::build(document, paused, Heed::AllButOverlaps)
    }

    /// The same for a document that a world gave, whose trains have stood there before, whatever the rules are now.
    pub fn from_save_point(document: Document, paused: bool) -> Result<Self, Vec<Problem>> {
        Self::build(document, paused, Heed::Buffers)
    }

    fn build(mut document: Document, paused: bool, heed: Heed) -> Result<Self, Vec<Problem>> {
        let mut problems = Problems::default();
        problems.note(document.name.as_deref().map_or(Ok(()), check_name).within("name"));
        problems.note(check::look(Some(document.look)));
        let (least, most) = limits::TICK_RATE.into_inner();
        problems.note(check::in_range("tickRate", document.tick_rate.into(), least.into()..=most.into()));
        let mut track = Track::build(mem::take(&mut document.pieces), &mut problems);
        let track_is_whole = problems.is_empty();
        problems.each("scenery", &document.scenery, |scenery| (&scenery.id, track.add_scenery(scenery)));

        let header =
            Header { name: document.name.take(), tick_rate: document.tick_rate, look: document.look, tick: 0, paused };
        let mut world = Self::without_trains(header, track);
        problems.note(backdrop::check(&document.backdrop).within("backdrop"));
        world.backdrop = Arc::new(mem::take(&mut document.backdrop));
        problems.each("stock", &document.stock, |stock| (&stock.id, world.add_stock(stock)));
        if track_is_whole {
            problems.each("spots", &document.spots, |spot| (&spot.id, world.add_spot(spot)));
        }
        problems.note(world.set_clock(document.clock.as_ref()));
        for (index, train) in mem::take(&mut document.trains).into_iter().enumerate() {
            // On broken track, that a train finds no place to stand says nothing new.
            if let Err(problem) = world.place_as_written(&train, heed)
                && (track_is_whole || !matches!(problem.code, Code::NoRoom | Code::UnknownEdge))
            {
                problems.push(problem.within(format_args!("trains[{index}]")).about(&train.id));
            }
        }
        if track_is_whole {
            world.set_up_signalling(&document, &mut problems);
        }
        world.set_up_roads((&document.roads, &document.cars, &document.races), &mut problems);
        if let Some(list) = document.switch_list {
            problems.note(world.resume_jobs(list).within("switchList"));
            world.review_jobs();
        }
        world.events.clear();
        problems.or(world)
    }

    fn without_trains(header: Header, mut track: Track) -> Self {
        let atlas = Atlas::of(&track);
        track.find_all_overlaps(&atlas);
        let mut world = Self {
            header,
            occupancy: Occupancy::default(),
            atlas,
            backdrop: Arc::default(),
            journal: Journal::default(),
            roster: Roster::default(),
            spots: Spots::default(),
            signalling: Signalling::default(),
            roadway: Roadway::default(),
            crossings: Crossings::default(),
            jobs: None,
            track,
            switches: Vec::new(),
            trains: Slab::new(),
            train_ids: BTreeMap::new(),
            vehicle_ids: HashMap::new(),
            axles: 0,
            handles: Handles::default(),
            active: Vec::new(),
            blocked: BTreeSet::new(),
            settled: false,
            ticks_owed: 0,
            hops: 0,
            inspected_ticks: None,
            events: Vec::new(),
            is_transformed: false,
            quota: None,
            time: 0,
            unshown: Unshown::default(),
            unsaved: Unsaved::everything(),
        };
        world.fit_tables();
        world.track.pieces().for_each(|(id, piece)| world.switches[id.slot()] = piece.settings.state);
        world
    }

    /// Makes the tables that go by slot as long as the track needs.
    fn fit_tables(&mut self) {
        let [pieces, _, edges] = self.track.bounds();
        self.switches.resize(pieces, 0);
        self.occupancy.fit(edges);
    }

    /// For the commands that follow, in seconds since 1970.
    pub fn set_time(&mut self, time: u64) {
        self.time = time;
    }

    /// Carries out a command, or refuses it and changes nothing. The caller has checked the member's role.
    pub fn apply(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let before = self.inspected_ticks.is_some().then(|| self.before_command(actor, command));
        self.obey_and_note(actor, command)?;
        before.inspect(|before| self.inspect_command(before, command));
        Ok(())
    }

    /// A command that is not stored returns early, since it must not change how the world goes on.
    fn obey(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        match command {
            Command::DeltaEss { train, delta_ess } => self.push(actor, train, *delta_ess),
            Command::Throttle { train, speed } => self.throttle(actor, train, *speed),
            Command::Stop { train } => self.stop(train),
            Command::Release { train } => self.release(actor, train),
            Command::SetLights { train, on } => self.set_lights(actor, train, *on),
            Command::StopAll {} => self.stop_all(actor),
            Command::Couple { train, end } => self.couple(actor, train, *end),
            Command::Uncouple { train, after, new_train, leave } => {
                self.uncouple(actor, train, after, new_train.as_deref(), leave.unwrap_or(End::Rear))
            }
            Command::LockSwitch { switch, locked } => self.lock_switch(switch, *locked),
            Command::Toggle { switch } => self.toggle(switch),
            Command::SetSwitch { switch, state } => self.set_switch(switch, *state),
            Command::PlaceTrain { train } => self.place(train).within("train"),
            Command::PlaceSuitableTrain { train } => self.place_suitable(train.as_deref()),
            Command::RemoveTrain { train } => self.remove(train),
            Command::SetStock { stock } => self.set_stock(stock).within("stock"),
            Command::RemoveStock { stock } => self.remove_stock(stock),
            Command::NamePiece { piece, name } => self.name_piece(piece, name.as_deref()),
            Command::SetSpot { spot, spread } => self.set_spot(spot, spread.unwrap_or(false)).within("spot"),
            Command::RemoveSpot { spot } => self.remove_spot(spot),
            Command::DealJobs { seed, kind, count } => self.deal_jobs(actor, *seed, *kind, *count),
            Command::ClearJobs {} => self.clear_jobs(),
            Command::SetSpeedLimit { piece, speed } => self.set_speed_limit(piece, *speed),
            Command::SetLook { look, piece } => self.set_look(*look, piece.as_deref()),
            Command::Undo {} => self.undo(actor),
            Command::Redo {} => self.redo(actor),
            Command::Back { piece } => {
                self.edit(actor, &Command::RemovePiece { piece: self.own_piece(actor, piece.as_deref())? })
            }
            Command::TakeBack { member, since } => self.take_back(actor, member, *since),
            Command::Point { position } => return self.point(actor, *position),
            Command::Chat { text } => return self.chat(actor, text),
            Command::Horn { train } => return self.show_off(actor, train, Event::Horn { train: train.clone() }),
            Command::Jump { train } => return self.show_off(actor, train, Event::Jump { train: train.clone() }),
            Command::Ping {} => return Ok(()),
            // The socket's own layout task sees to it.
            Command::SetArea { .. } if actor.link.is_some() => return Ok(()),
            Command::SetArea { .. } => Err(Problem::new(Code::BadField, "setArea is for a WebSocket").within("type")),
            Command::Pause {} => self.set_paused(true),
            Command::Resume {} => self.set_paused(false),
            Command::Step { ticks } => self.owe_ticks(*ticks),
            other => self
                .motor(actor, other)
                .or_else(|| self.signal(actor, other))
                .unwrap_or_else(|| self.edit(actor, other)),
        }?;
        self.settled = false;
        self.work_barriers();
        self.stir_signalling();
        self.refresh_aspects();
        self.review_jobs();
        Ok(())
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn track(&self) -> &Track {
        &self.track
    }

    pub fn backdrop(&self) -> &Arc<Backdrop> {
        &self.backdrop
    }

    /// A measure of its document, in which a piece is 1.
    pub fn size(&self) -> usize {
        let backdrop = self.backdrop.labels.len() + backdrop::points(&self.backdrop) / 16;
        let roads: usize = self.roadway.network().roads().iter().map(|road| road.size()).sum();
        self.track.len() + self.track.scenery_count() + self.vehicles() + backdrop + roads + self.roadway.len()
    }

    /// What is odd about the track.
    pub fn warnings(&self) -> Vec<Problem> {
        if self.track.len() == 0 && self.roadway.network().roads().is_empty() {
            return vec![Problem::new(Code::NoTrack, "the layout has no track")];
        }
        self.track.warnings(&self.atlas)
    }

    pub fn axles(&self) -> usize {
        self.axles
    }

    pub fn vehicles(&self) -> usize {
        self.vehicle_ids.len()
    }

    pub fn cars(&self) -> usize {
        self.roadway.len()
    }

    /// What has happened since the last call, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    /// Whether, since the last call, an edit has changed more than its events say, so that clients need the whole state.
    pub fn take_transformed(&mut self) -> bool {
        mem::take(&mut self.is_transformed)
    }

    fn find_train(&self, id: &str) -> Result<TrainId, Problem> {
        let missing = || Problem::new(Code::UnknownTrain, format!("there is no train \"{id}\""));
        self.train_ids.get(id).copied().ok_or_else(missing)
    }
}
