//! A layout as clients see it: states and documents.

use highball_protocol::{document::Document, roads::CarState, state::State};

use super::Layout;
use crate::{
    movers::{CarId, TrainId},
    operations::OperationsSnapshot,
    railway::{Detail, RailwaySnapshot},
    roads::RoadsSnapshot,
    signalling::SignallingSnapshot,
    track::Track,
};

/// A layout at one moment. It is quick to take, whatever the number of axles, so describing it can be done elsewhere.
pub struct Snapshot {
    railway: RailwaySnapshot,
    signalling: SignallingSnapshot,
    operations: OperationsSnapshot,
    roads: RoadsSnapshot,
}

impl Layout {
    pub(crate) fn snapshot(&self) -> Snapshot {
        self.snapshot_of(self.railway.trains.ids(), self.roads.roadway.ids())
    }

    /// With only some trains and cars, each in the order of their ids.
    pub(crate) fn snapshot_of(
        &self,
        trains: impl Iterator<Item = TrainId>,
        cars: impl Iterator<Item = CarId>,
    ) -> Snapshot {
        Snapshot {
            railway: self.railway.snapshot(trains),
            signalling: self.signalling.snapshot(&self.railway),
            operations: self.operations.snapshot(&self.railway),
            roads: self.roads.snapshot(cars),
        }
    }
}

impl Snapshot {
    pub fn track(&self) -> &Track {
        &self.railway.track
    }

    pub fn cars(&self) -> Vec<CarState> {
        self.roads.cars()
    }

    pub fn state(&self, detail: Detail) -> State {
        let mut state = self.railway.state(detail);
        self.signalling.add_to_state(&mut state);
        self.roads.add_to_state(&mut state);
        self.operations.add_to_state(&mut state);
        state
    }

    /// A document that builds this layout again.
    pub fn document(&self) -> Document {
        let mut document = self.railway.document();
        self.signalling.add_to_document(&mut document);
        self.roads.add_to_document(&self.railway.header, &mut document);
        self.operations.add_to_document(&mut document);
        document
    }
}
