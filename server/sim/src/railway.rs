//! Track, switches, trains and the fast clock, and the rules of movement.
//!
//! Invariants: every edge under a train is open; no two trains overlap, or come to foul each other; and a refused
//! command has changed nothing. Because of the first, a train's place is fully given by its front buffer and the switches.
//!
//! It knows nothing of signals, jobs or roads. Those read it, and change it only through a [`RailwayView`]. What it has to
//! ask of signalling is the trait [`TrainControl`].

mod auto_placement;
mod backdrop;
mod cars;
mod claims;
mod clock;
mod control;
mod copy;
mod coupling;
mod driving;
mod edits;
mod finding_room;
mod fouling;
mod free_track;
mod locations;
mod occupancy;
mod piece_settings;
mod placing;
mod quota;
mod reservations;
mod revised_plan;
mod schedules;
mod snapshot;
mod spot_room;
mod spots;
mod stepping;
mod stock_changes;
mod storage;
mod switches;
mod train;
mod trains;
mod vehicles;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub use auto_placement::Parked;
pub(crate) use backdrop::backdrop_size;
use cars::CarsOnRails;
pub(crate) use cars::TrackUnderCar;
pub(crate) use claims::{Claims, Owner};
use control::Activity;
pub(crate) use control::{RailwayView, TrainControl};
pub(crate) use edits::vehicle_count;
pub(crate) use free_track::Obstacles;
use highball_protocol::{
    Command, End, Event, Problem, backdrop::Backdrop, club::Quota, operations::Location, signalling::ClockState,
};
use occupancy::Occupancy;
pub(crate) use snapshot::RailwaySnapshot;
pub(crate) use spot_room::Line;
use spots::Spots;
use storage::UnsavedRailway;
pub use storage::{RailwayChanges, SavedRailway, TrainRecord};
pub(crate) use train::{
    Block, DAY, MIDDLE, Train, Vehicle, WaitReason, is_same_place, moved_to, relocated_stop, schedules_of, time_of_day,
    write_place,
};
pub use train::{Consist, Detail, Motion, ScheduleProgress};
use trains::Trains;
pub(crate) use vehicles::Numbers;

use crate::{
    catalogue::Roster,
    check::Within,
    header::Header,
    members::Actor,
    movers::{Handles, TrainId, Unshown},
    track::{SpatialIndex, Track},
};

#[derive(Default)]
pub(crate) struct Railway {
    pub(crate) header: Header,
    /// The fast clock, if there is one.
    pub(crate) clock: Option<ClockState>,
    pub(crate) track: Track,
    pub(crate) spatial_index: SpatialIndex,
    pub(crate) backdrop: Arc<Backdrop>,
    /// The state of each piece, by its slot.
    pub(crate) switches: Vec<u32>,
    pub(crate) roster: Roster,
    pub(crate) locations: BTreeMap<String, Location>,
    pub(crate) spots: Spots,

    pub(crate) trains: Trains,
    /// The trains that are not at rest, in the order of their ids, which is the order in which they move.
    pub(crate) active: Vec<TrainId>,
    /// The slots of the trains that something has stopped.
    blocked: BTreeSet<usize>,
    /// The last tick changed nothing, so none will until a command comes.
    is_settled: bool,

    pub(crate) occupancy: Occupancy,
    pub(crate) cars: CarsOnRails,
    /// Its switches are locked. No two owners' track overlaps or fouls.
    pub(crate) reserved: Claims,
    /// Of the routes that may have reserved track, by their slots.
    route_ids: Vec<String>,

    /// Of whoever's command is being applied.
    pub(crate) quota: Option<Quota>,
    /// Those of all subsystems, so that they stay in order.
    pub(crate) events: Vec<Event>,
    pub(crate) unshown: Unshown,
    pub(crate) activity: Activity,
    handles: Handles,
    unsaved: UnsavedRailway,
}

impl Railway {
    /// Makes the tables that go by slot as long as the track needs.
    fn fit_tables(&mut self) {
        let [pieces, _, edges] = self.track.bounds();
        self.switches.resize(pieces, 0);
        self.occupancy.fit(edges);
    }

    /// Nothing if the command is about something else.
    pub(crate) fn obey(
        &mut self,
        control: &mut impl TrainControl,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<(), Problem>> {
        Some(match command {
            Command::DeltaEss { train, delta_ess } => self.push(control, actor, train, *delta_ess),
            Command::Throttle { train, speed } => self.throttle(control, actor, train, *speed),
            Command::Stop { train } => self.trains.find(train).map(|id| self.stop(control, id)),
            Command::StopAll {} => self.stop_all(control, actor),
            Command::Release { train } => self.find_to_overrule(actor, train).map(|id| self.set_driver(id, None)),
            Command::SetLights { train, on } => self.set_lights(actor, train, *on),
            Command::Couple { train, end } => self.couple(control, actor, train, *end),
            Command::Uncouple { train, after, new_train, leave } => {
                self.uncouple(control, actor, train, after, new_train.as_deref(), leave.unwrap_or(End::Rear))
            }
            Command::Toggle { switch } => self.toggle(switch),
            Command::SetSwitch { switch, state } => self.set_switch(switch, *state),
            Command::LockSwitch { switch, locked } => self.lock_switch(switch, *locked),
            Command::PlaceTrain { train } => self.place_train(control, train).within("train"),
            Command::PlaceSuitableTrain { train } => self.place_suitable(control, train.as_deref()),
            Command::RemoveTrain { train } => self.remove_train(control, train),
            Command::SetStock { stock } => self.set_stock(control, stock).within("stock"),
            Command::RemoveStock { stock } => self.remove_stock(stock),
            Command::SetVehicles { vehicles } => self.set_vehicles(vehicles),
            Command::SetLocation { location } => self.set_location(location).within("location"),
            Command::NamePiece { piece, name } => self.name_piece(piece, name.as_deref()),
            Command::SetSpeedLimit { piece, speed } => self.set_speed_limit(piece, *speed),
            Command::SetLook { look, piece } => self.set_look(*look, piece.as_deref()),
            Command::RenameLayout { name } => self.rename(name),
            Command::SetClock { clock } => self.set_clock(clock.as_ref()),
            Command::Pause {} => self.set_paused(true),
            Command::Resume {} => self.set_paused(false),
            _ => return None,
        })
    }
}
