//! What a store has to write to keep up with a world, and how a world is rebuilt from it. No command is replayed.

use std::{collections::BTreeSet, mem, sync::Arc};

use highball_protocol::{
    Code, Problem,
    backdrop::Backdrop,
    document::{self, Document},
    jobs::{Spot, SwitchList},
    limits,
    scenery::Scenery,
};
use serde::{Deserialize, Serialize};

use super::{
    Header, JournalChanges, JournalEntry, SavedSignalling, ScheduleProgress, SignallingChanges, World, jobs::Jobs,
    journal::Journal, way::Heed,
};
use crate::{
    marks::Marks,
    roads::{RoadChanges, SavedRoads},
    track::{PieceId, Track},
    train::{Consist, Driver, End, Motion, Train, TrainId},
    units::Micrometres,
};

/// Where one train is and how it moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainRecord {
    pub id: String,
    /// With `ess` and `is_a_to_b`, the place of the front buffer.
    pub edge: String,
    pub ess: Micrometres,
    pub is_a_to_b: bool,
    pub motion: Motion,
    pub driver: Option<Driver>,
    pub duty: Option<Box<ScheduleProgress>>,
}

/// The difference between two consistent states of a world. Apply its fields in order.
pub struct Changes {
    pub header: Header,
    /// Present when the world is new: it replaces all track, scenery and trains.
    pub track: Option<Track>,
    /// Present with it.
    pub backdrop: Option<Arc<Backdrop>>,
    /// The objIds of pieces that have been lifted.
    pub lifted: Vec<String>,
    /// Those that are new, each with its place in the order; and those whose joints, state, name, look or lock have
    /// changed, which keep their place.
    pub pieces: Vec<(u64, document::Piece)>,
    /// The next place in that order, if the pieces that are left may not show it.
    pub laid: Option<u64>,
    /// The ids of scenery that has gone or changed.
    pub swept: Vec<String>,
    pub planted: Vec<Scenery>,
    /// Each of these three is present, and whole, if it has changed.
    pub stock: Option<Vec<document::Stock>>,
    pub spots: Option<Vec<Spot>>,
    pub switch_list: Option<Option<SwitchList>>,
    pub removed: Vec<String>,
    pub placed: Vec<Arc<Consist>>,
    /// Every placed train is here too.
    pub moved: Vec<TrainRecord>,
    pub roads: RoadChanges,
    pub signalling: SignallingChanges,
    pub journal: JournalChanges,
}

/// A world as a store gives it back.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedWorld {
    pub header: Header,
    /// In order.
    pub pieces: Vec<document::Piece>,
    /// Their places in that order, by which the journal tells what was laid after an edit.
    pub ordinals: Vec<u64>,
    /// The next place, unless a piece has a later one.
    pub laid: u64,
    pub scenery: Vec<Scenery>,
    pub backdrop: Backdrop,
    pub stock: Vec<document::Stock>,
    pub spots: Vec<Spot>,
    pub switch_list: Option<SwitchList>,
    pub trains: Vec<(document::Train, TrainRecord)>,
    pub roads: SavedRoads,
    pub signalling: SavedSignalling,
    /// In order.
    pub journal: Vec<JournalEntry>,
}

#[derive(Default)]
pub(super) struct Unsaved {
    track: bool,
    removed: Vec<String>,
    pub(super) lifted: Vec<String>,
    pub(super) laid: bool,
    pub(super) scenery: BTreeSet<String>,
    pub(super) stock: bool,
    pub(super) spots: bool,
    pub(super) jobs: bool,
    pub(super) pieces: Marks,
    pub(super) placed: Marks,
    pub(super) moved: Marks,
}

impl Unsaved {
    pub(super) fn everything() -> Self {
        Self { track: true, laid: true, stock: true, spots: true, jobs: true, ..Self::default() }
    }

    pub(super) fn forget(&mut self, id: TrainId, name: &str) {
        self.placed.unmark(id.0);
        self.moved.unmark(id.0);
        self.removed.push(name.to_owned());
    }
}

impl World {
    /// Whether anything but the clock differs from what [`Self::take_changes`] has given out.
    pub fn has_changes(&self) -> bool {
        let Unsaved { track, removed, lifted, scenery, stock, spots, jobs, pieces, moved, .. } = &self.unsaved;
        let are_empty =
            removed.is_empty() && lifted.is_empty() && scenery.is_empty() && pieces.is_empty() && moved.is_empty();
        *track
            || *stock
            || *spots
            || *jobs
            || !are_empty
            || self.roadway.has_changes()
            || self.has_signalling_changes()
            || self.journal.has_changes()
    }

    /// Whether the tick itself is worth storing: a fast clock, a dwell or a switch list is timed by it.
    pub fn keeps_time(&self) -> bool {
        let is_timed = self.has_running_clock() || self.jobs.as_ref().is_some_and(Jobs::is_being_worked);
        !self.header.paused && (is_timed || self.is_moving())
    }

    pub fn take_changes(&mut self) -> Changes {
        let (roads, signalling) = (self.roadway.take_changes(), self.take_signalling_changes());
        let piece = |slot: usize| {
            let piece = &self.track[PieceId::at(slot)];
            (piece.ordinal, piece.in_state(self.switches[slot]))
        };
        let swept = Vec::from_iter(mem::take(&mut self.unsaved.scenery));
        // The time taken so far is stored with every tick that is.
        let jobs = mem::take(&mut self.unsaved.jobs) || self.jobs.as_ref().is_some_and(Jobs::is_being_worked);
        Changes {
            header: self.header.clone(),
            backdrop: self.unsaved.track.then(|| self.backdrop.clone()),
            track: mem::take(&mut self.unsaved.track).then(|| self.track.clone()),
            lifted: mem::take(&mut self.unsaved.lifted),
            laid: mem::take(&mut self.unsaved.laid).then_some(self.track.laid),
            planted: swept.iter().filter_map(|id| self.track.find_scenery(id).ok()).cloned().collect(),
            swept,
            pieces: self.unsaved.pieces.drain().map(piece).collect(),
            stock: mem::take(&mut self.unsaved.stock).then(|| self.roster.definitions()),
            spots: mem::take(&mut self.unsaved.spots).then(|| self.spots()),
            switch_list: jobs.then(|| self.switch_list()),
            removed: mem::take(&mut self.unsaved.removed),
            placed: self.unsaved.placed.drain().map(|slot| self.trains[slot].consist.clone()).collect(),
            moved: self.unsaved.moved.drain().map(|slot| record(&self.trains[slot], &self.track)).collect(),
            roads,
            signalling,
            journal: self.journal.take_changes(),
        }
    }

    /// What a store would give back if it had every change.
    pub fn saved(&self) -> SavedWorld {
        let piece = |id: PieceId| self.track[id].in_state(self.switches[id.slot()]);
        let trains = self.train_ids.values().map(|id| &self.trains[id.0]);
        let pieces = self.track.pieces_as_laid();
        SavedWorld {
            header: self.header.clone(),
            ordinals: pieces.iter().map(|&id| self.track[id].ordinal).collect(),
            pieces: pieces.into_iter().map(piece).collect(),
            laid: self.track.laid,
            scenery: self.track.scenery().cloned().collect(),
            backdrop: Backdrop::clone(&self.backdrop),
            stock: self.roster.definitions(),
            spots: self.spots(),
            switch_list: self.switch_list(),
            trains: trains.map(|train| (train.consist.definition(), record(train, &self.track))).collect(),
            roads: self.roadway.saved(),
            signalling: self.saved_signalling(),
            journal: self.journal.saved(),
        }
    }

    /// Connections do not survive this, so a train that was driven over one brakes, and is kept for its driver.
    pub fn restore(saved: SavedWorld) -> Result<Self, Vec<Problem>> {
        let mut world = Self::rebuild(saved)?;
        world.unsaved = Unsaved::default();
        world.roadway.forget_changes();
        world.take_signalling_changes();
        world.journal.take_changes();
        world.cut_off(|driver| driver.link.is_some());
        world.work_barriers();
        world.events.clear();
        Ok(world)
    }

    /// A new world, all of which is yet to be stored, with the state hash and the connections of the one that was saved.
    /// It need not go on like that one, since its trains plan afresh; but any two that are rebuilt alike go on alike.
    pub fn rebuild(saved: SavedWorld) -> Result<Self, Vec<Problem>> {
        let mut document = Document::new(saved.pieces);
        (document.name, document.tick_rate) = (saved.header.name.clone(), saved.header.tick_rate);
        (document.stock, document.spots, document.scenery) = (saved.stock, saved.spots, saved.scenery);
        let SavedRoads { roads, cars, races } = saved.roads;
        (document.backdrop, document.roads) = (saved.backdrop, roads);
        let mut world = Self::new(document, saved.header.paused)?;
        (world.header, world.journal) = (saved.header, Journal::restore(saved.journal));
        world.track.renumber(&saved.ordinals, saved.laid);
        for (train, record) in saved.trains {
            let id = train.id.clone();
            world.restore_train(train, record).map_err(|problem| vec![problem.about(id)])?;
        }
        saved.switch_list.map_or(Ok(()), |list| world.resume_jobs(list)).map_err(|problem| vec![problem])?;
        world.on_roads(|roads, handles, rails| roads.restore(cars, races, handles, rails)).map_err(|it| vec![it])?;
        world.restore_signalling(saved.signalling)?;
        world.work_barriers();
        world.events.clear();
        Ok(world)
    }

    fn restore_train(&mut self, mut train: document::Train, record: TrainRecord) -> Result<(), Problem> {
        (train.edge, train.ess, train.is_a_to_b) = (Some(record.edge), Some(record.ess.si()), record.is_a_to_b);
        let id = self.place_as_written(&train, Heed::Buffers)?;
        let train = &mut self.trains[id.0];
        if !record.motion.suits(train.consist.handling, Micrometres::from_si(limits::OUTSTANDING_DELTA_ESS)) {
            return Err(Problem::new(Code::OutOfRange, "the train's stored motion is beyond its limits"));
        }
        (train.motion, train.driver) = (record.motion, record.driver);
        record.duty.iter().try_for_each(|duty| duty.check(&self.header))?;
        self.resume_duty(id, record.duty);
        if !record.motion.is_at_rest() {
            self.wake(id);
        }
        Ok(())
    }
}

fn record(train: &Train, track: &Track) -> TrainRecord {
    let front = train.tip(End::Front);
    TrainRecord {
        id: train.id().to_owned(),
        edge: track[front.edge].obj_id.clone(),
        ess: front.ess,
        is_a_to_b: front.is_a_to_b,
        motion: train.motion,
        driver: train.driver.clone(),
        duty: train.duty.clone(),
    }
}
