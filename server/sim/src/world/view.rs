//! The world as clients see it: states and documents.

use std::sync::Arc;

use highball_protocol::{
    LayoutSummary, Problem,
    backdrop::Backdrop,
    document::Document,
    jobs::{Spot, SwitchList},
    roads::{CarState, LevelCrossing},
    state::{State, SwitchStatus, TrainState},
};

use super::{Header, World, signalling};
use crate::{
    roads::{self, CarId},
    stock::Roster,
    track::{PieceId, Track},
    train::{Train, TrainId},
};

/// How far down a state goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Vehicles,
    Axles,
}

/// A world at one moment. It is quick to take, whatever the number of axles, so describing it can be done elsewhere.
pub struct Snapshot {
    header: Header,
    track: Track,
    backdrop: Arc<Backdrop>,
    switches: Vec<u32>,
    roster: Roster,
    spots: Vec<Arc<Spot>>,
    switch_list: Option<SwitchList>,
    trains: Vec<Train>,
    signalling: signalling::Snapshot,
    roads: roads::Snapshot,
    crossings: Vec<LevelCrossing>,
}

impl Snapshot {
    pub fn track(&self) -> &Track {
        &self.track
    }

    pub fn state(&self, detail: Detail) -> State {
        let switches = self.track.switches().map(|(id, piece)| (piece.switch_id(), self.switches[id.slot()]));
        let trains = self.trains.iter().map(|train| train.state(&self.track, detail));
        let mut state = State::new(self.header.tick, self.header.paused, switches.collect(), trains.collect());
        for (_, piece) in self.track.pieces() {
            state.piece_looks.extend(piece.settings.look.map(|look| (piece.obj_id().to_owned(), look)));
            state.piece_names.extend(piece.settings.name.clone().map(|name| (piece.obj_id().to_owned(), name)));
            state.speed_limits.extend(piece.settings.speed_limit.map(|limit| (piece.obj_id().to_owned(), limit)));
            state.locked.extend(piece.settings.locked.then(|| piece.switch_id()));
        }
        (state.spots, state.switch_list) = (self.spots(), self.switch_list.clone());
        (state.look, state.crossings) = (self.header.look, self.crossings.clone());
        self.roads.add_to_state(&mut state);
        self.signalling.add_to_state(&mut state);
        state
    }

    pub fn cars(&self) -> Vec<CarState> {
        self.roads.cars()
    }

    /// A document that builds this world again.
    pub fn document(&self) -> Document {
        let piece = |id: PieceId| self.track[id].in_state(self.switches[id.slot()]);
        let mut document = Document::new(self.track.pieces_as_laid().into_iter().map(piece).collect());
        document.scenery = self.track.scenery().cloned().collect();
        (document.stock, document.spots) = (self.roster.definitions(), self.spots());
        document.backdrop = Backdrop::clone(&self.backdrop);
        document.switch_list = self.switch_list.clone();
        document.look = self.header.look;
        (document.name, document.tick_rate) = (self.header.name.clone(), self.header.tick_rate);
        document.trains = self.trains.iter().map(|train| train.definition(&self.track, &self.header)).collect();
        self.roads.add_to_document(&mut document, (self.header.tick, self.header.tick_rate));
        self.signalling.add_to_document(&mut document);
        document
    }

    fn spots(&self) -> Vec<Spot> {
        self.spots.iter().map(|spot| (**spot).clone()).collect()
    }
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        self.snapshot_with(self.train_ids.values().copied(), self.roadway.ids())
    }

    /// Each list is in the order of its ids.
    pub(super) fn snapshot_with(
        &self,
        trains: impl Iterator<Item = TrainId>,
        cars: impl Iterator<Item = CarId>,
    ) -> Snapshot {
        Snapshot {
            header: self.header.clone(),
            track: self.track.clone(),
            backdrop: self.backdrop.clone(),
            switches: self.switches.clone(),
            roster: self.roster.clone(),
            spots: self.spots.by_id.values().cloned().collect(),
            switch_list: self.switch_list(),
            trains: trains.map(|id| self.trains[id.0].clone()).collect(),
            signalling: self.signalling_snapshot(),
            roads: self.roadway.snapshot(cars),
            crossings: self.level_crossings(),
        }
    }

    /// As much of it as a world knows.
    pub fn summary(&self) -> LayoutSummary {
        let mut summary = LayoutSummary::default();
        summary.name = self.header.name.clone();
        (summary.paused, summary.tick_rate) = (self.header.paused, self.header.tick_rate);
        (summary.pieces, summary.trains, summary.axles) = (self.track.len(), self.trains.len(), self.axles);
        summary
    }

    pub fn train_state(&self, id: &str) -> Result<TrainState, Problem> {
        Ok(self.trains[self.find_train(id)?.0].state(&self.track, Detail::Axles))
    }

    pub fn switch_statuses(&self) -> Vec<SwitchStatus> {
        let mut switches: Vec<_> = self.track.switches().map(|(id, piece)| (piece.ordinal, id)).collect();
        switches.sort_unstable();
        switches.into_iter().map(|(_, piece)| self.status_of(piece)).collect()
    }

    pub fn switch_status(&self, obj_id: &str) -> Result<SwitchStatus, Problem> {
        Ok(self.status_of(self.track.find_switch(obj_id)?))
    }

    fn status_of(&self, id: PieceId) -> SwitchStatus {
        let (piece, holder) = (&self.track[id], self.holder(id).map(|train| self.trains[train.0].id().to_owned()));
        let mut status =
            SwitchStatus::new(piece.switch_id(), self.switches[id.slot()], piece.state_names.clone(), holder);
        (status.name, status.locked) = (piece.settings.name.clone(), piece.settings.locked);
        status.reserved_for = self.reserved_for(id).map(|(owner, _)| owner.to_owned());
        status
    }
}
