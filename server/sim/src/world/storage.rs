//! What a store has to write to keep up with a world, how a world is rebuilt from that, and one number for all of it.

use std::hash::{DefaultHasher, Hasher};

use derive_more::Display;
use highball_protocol::Problem;
use serde::{Deserialize, Serialize};

use super::World;
use crate::{
    editing::{Journal, JournalChanges, JournalEntry},
    fields::{Field, FieldWriter, SavedFields},
    header::Header,
    layout::Layout,
    members::SocketId,
    operations::Operations,
    railway::{Railway, RailwayChanges, SavedRailway},
    roads::{RoadChanges, Roads, SavedRoads},
    signalling::Signalling,
    train_graph::TrainLog,
};

/// The difference between two consistent states of a world.
pub struct Changes {
    pub header: Header,
    pub railway: RailwayChanges,
    pub roads: RoadChanges,
    pub fields: Vec<Field>,
    pub journal: JournalChanges,
}

/// A world as a store gives it back.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedWorld {
    pub header: Header,
    pub railway: SavedRailway,
    pub roads: SavedRoads,
    pub fields: SavedFields,
    /// In order.
    pub journal: Vec<JournalEntry>,
}

impl World {
    /// Whether anything but the clock differs from what [`Self::take_changes`] has given out.
    pub fn has_changes(&self) -> bool {
        self.layout.railway.has_changes()
            || self.layout.roads.roadway.has_changes()
            || self.editor.journal.has_changes()
    }

    /// Whether the tick itself is worth storing: a fast clock, a dwell or a switch list is timed by it.
    pub fn keeps_time(&self) -> bool {
        let is_timed = self.layout.railway.is_clock_running() || self.layout.operations.is_being_worked();
        !self.header().paused && (is_timed || self.is_moving())
    }

    pub fn take_changes(&mut self) -> Changes {
        self.changes(false)
    }

    /// Before it is closed: also what could otherwise wait for a later commit.
    pub fn take_last_changes(&mut self) -> Changes {
        self.changes(true)
    }

    fn changes(&mut self, is_last: bool) -> Changes {
        let (railway, mut fields) = self.layout.railway.take_changes();
        self.train_log.take_changes(&self.layout, is_last, &mut fields);
        let (roads, journal) =
            (self.layout.roads.roadway.take_changes(&mut fields), self.editor.journal.take_changes());
        Changes { header: self.header().clone(), railway, roads, fields: self.fields(fields), journal }
    }

    /// What a store would give back if it had every change.
    pub fn saved(&self) -> SavedWorld {
        let (railway, roads, mut fields) =
            (self.layout.railway.saved(), self.layout.roads.roadway.saved(), SavedFields::default());
        fields.store(&self.fields(FieldWriter::all()));
        SavedWorld { header: self.header().clone(), railway, roads, fields, journal: self.editor.journal.saved() }
    }

    fn fields(&self, mut writer: FieldWriter) -> Vec<Field> {
        let Layout { railway, signalling, operations, roads } = &self.layout;
        railway.write_fields(&mut writer);
        signalling.write_fields(railway, &mut writer);
        operations.write_fields(railway, &mut writer);
        roads.roadway.write_fields(&mut writer);
        self.train_log.write_fields(&mut writer);
        writer.fields
    }

    /// Sockets do not survive this, so a train that was driven over one brakes, and is kept for its driver.
    pub fn restore(saved: SavedWorld) -> Result<Self, Vec<Problem>> {
        let mut world = Self::rebuild(saved)?;
        world.layout.railway.forget_changes();
        world.layout.roads.roadway.forget_changes();
        world.editor.journal.take_changes();
        world.train_log.forget_changes();
        world.keep_for_lost(|driver| driver.socket.is_some());
        world.layout.roads.work_barriers(&mut world.layout.railway.view());
        world.layout.railway.events.clear();
        Ok(world)
    }

    /// A new world, all of which is yet to be stored, with the state hash and the sockets of the one that was saved.
    /// It need not go on like that one, since its trains plan afresh; but any two that are rebuilt alike go on alike.
    pub fn rebuild(saved: SavedWorld) -> Result<Self, Vec<Problem>> {
        let (mut signalling, mut operations, mut roads) = <(Signalling, Operations, Roads)>::default();
        let mut railway = Railway::restore(&mut signalling, saved.header, saved.railway, &saved.fields)?;
        operations.restore(&railway, &saved.fields)?;
        roads.restore(&mut railway.view(), saved.roads, &saved.fields)?;
        signalling.restore(&mut railway.view(), &saved.fields)?;
        roads.work_barriers(&mut railway.view());
        operations.assign_robots(&mut railway.view(), &mut signalling);
        railway.events.clear();
        let mut world = Self::of(Layout { railway, signalling, operations, roads });
        world.train_log = TrainLog::restore(&saved.fields);
        world.editor.journal = Journal::restore(saved.journal);
        Ok(world)
    }

    pub fn state_hash(&self) -> StateHash {
        self.saved().state_hash()
    }
}

/// It goes by ids, and never by slots, handles or connections, so a reload keeps it. It is the same only within one
/// [`BUILD`](crate::BUILD).
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize)]
#[display("{_0:016x}")]
pub struct StateHash(u64);

impl SavedWorld {
    /// Leaves out where trains have been, which only the train graph needs.
    pub fn take_train_log(&mut self) -> SavedFields {
        TrainLog::take_from(&mut self.fields)
    }

    pub fn put_train_log(&mut self, log: SavedFields) {
        self.fields.0.extend(log.0);
    }

    /// It hashes the JSON, so a field that is added to what is stored cannot be left out. It puts this in the form that
    /// is hashed, in which every connection is lost.
    pub fn state_hash(&mut self) -> StateHash {
        // The log is stored only now and then, and nothing that happens depends on it.
        self.take_train_log();
        // It counts only whether a driver has a connection. A store sorts ids in its own way.
        let trains = self.railway.trains.iter_mut().map(|(_, train)| &mut train.driver);
        for driver in trains.chain(self.roads.cars.iter_mut().map(|(_, car)| &mut car.driver)).flatten() {
            driver.socket = driver.socket.and(Some(SocketId::LOST));
        }
        self.railway.scenery.sort_by(|one, other| one.id.cmp(&other.id));
        self.railway.trains.sort_by(|one, other| one.1.id.cmp(&other.1.id));
        self.roads.roads.sort_by(|one, other| one.obj_id.cmp(&other.obj_id));
        self.roads.cars.sort_by(|one, other| one.1.id.cmp(&other.1.id));

        let mut hasher = DefaultHasher::new();
        hasher.write(&serde_json::to_vec(&self).expect("what is stored can be written as JSON"));
        StateHash(hasher.finish())
    }
}
