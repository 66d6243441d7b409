//! The railway at one moment, and how clients and documents have it.

use std::sync::Arc;

use highball_protocol::{
    backdrop::Backdrop, document::Document, jobs::Spot, operations::Location, signalling::ClockState, state::State,
};

use super::{
    Railway, clock,
    train::{Detail, Train},
};
use crate::{
    catalogue::Roster,
    header::Header,
    movers::TrainId,
    track::{PieceId, Track},
};

pub(crate) struct RailwaySnapshot {
    pub(crate) header: Header,
    pub(crate) clock: Option<ClockState>,
    pub(crate) track: Track,
    pub(crate) backdrop: Arc<Backdrop>,
    pub(crate) switches: Vec<u32>,
    pub(crate) roster: Roster,
    pub(crate) locations: Vec<Location>,
    pub(crate) spots: Vec<Arc<Spot>>,
    pub(crate) trains: Vec<Train>,
}

impl Railway {
    /// `trains` are in the order of their ids.
    pub(crate) fn snapshot(&self, trains: impl Iterator<Item = TrainId>) -> RailwaySnapshot {
        RailwaySnapshot {
            header: self.header.clone(),
            clock: self.clock,
            track: self.track.clone(),
            backdrop: self.backdrop.clone(),
            switches: self.switches.clone(),
            roster: self.roster.clone(),
            locations: self.locations.values().cloned().collect(),
            spots: self.spots.by_id.values().cloned().collect(),
            trains: trains.map(|id| self.trains[id].clone()).collect(),
        }
    }
}

impl RailwaySnapshot {
    pub(crate) fn state(&self, detail: Detail) -> State {
        let switches = self.track.switches().map(|(id, piece)| (piece.switch_id(), self.switches[id.slot()]));
        let now = self.clock.map(|clock| clock.seconds_at(self.header.tick, self.header.tick_rate));
        let trains = self.trains.iter().map(|train| train.state(&self.track, now, detail));
        let mut state = State::new(self.header.tick, self.header.paused, switches.collect(), trains.collect());
        for (_, piece) in self.track.pieces() {
            state.piece_looks.extend(piece.settings.look.map(|look| (piece.obj_id().to_owned(), look)));
            state.piece_names.extend(piece.settings.name.clone().map(|name| (piece.obj_id().to_owned(), name)));
            state.speed_limits.extend(piece.settings.speed_limit.map(|limit| (piece.obj_id().to_owned(), limit)));
            state.locked.extend(piece.settings.locked.then(|| piece.switch_id()));
        }
        (state.locations, state.spots, state.look) = (self.locations.clone(), self.spots(), self.header.look);
        state.clock = self.clock;
        state
    }

    pub(crate) fn document(&self) -> Document {
        let piece = |id: PieceId| self.track[id].in_state(self.switches[id.slot()]);
        let mut document = Document::new(self.track.pieces_as_laid().into_iter().map(piece).collect());
        document.scenery = self.track.scenery().cloned().collect();
        (document.stock, document.spots) = (self.roster.definitions(), self.spots());
        document.locations = self.locations.clone();
        document.backdrop = Backdrop::clone(&self.backdrop);
        (document.look, document.clock) = (self.header.look, clock::definition(self.clock, &self.header));
        (document.name, document.tick_rate) = (self.header.name.clone(), self.header.tick_rate);
        document.trains = self.trains.iter().map(|train| train.definition(&self.track, &self.header)).collect();
        document
    }

    fn spots(&self) -> Vec<Spot> {
        self.spots.iter().map(|spot| (**spot).clone()).collect()
    }
}
