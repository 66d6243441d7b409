//! Setting switches.

use highball_protocol::{Code, Event, Problem};

use super::World;
use crate::{check, track::PieceId, train::TrainId};

impl World {
    pub(super) fn toggle(&mut self, switch: &str) -> Result<(), Problem> {
        let piece = self.track.find_switch(switch)?;
        self.set_switch(switch, (self.switches[piece.slot()] + 1) % self.track[piece].states())
    }

    pub(super) fn set_switch(&mut self, switch: &str, state: u32) -> Result<(), Problem> {
        let piece = self.track.find_switch(switch)?;
        check::in_range("state", state.into(), 0.0..=(self.track[piece].states() - 1).into())?;
        if self.switches[piece.slot()] == state {
            return Ok(());
        }
        let label = self.switch_label(piece);
        if self.markings.is_locked(piece) {
            return Err(Problem::new(Code::SwitchLocked, format!("{label} is locked; a dispatcher can unlock it")));
        }
        if let Some(train) = self.holder(piece) {
            let detail = format!("{} is standing on {label}", self.trains[train.0].consist.label());
            return Err(Problem::new(Code::SwitchOccupied, detail));
        }
        self.throw(piece, state);
        Ok(())
    }

    /// A train with any part, buffer to buffer, on a piece.
    pub(super) fn holder(&self, piece: PieceId) -> Option<TrainId> {
        self.track[piece].edges.iter().find_map(|&edge| Some(self.occupancy.on(edge).first()?.1))
    }

    pub(super) fn throw(&mut self, piece: PieceId, state: u32) {
        self.switches[piece.slot()] = state;
        self.unsaved.pieces.mark(piece.slot());
        self.events.push(Event::SwitchChanged { switch: self.track[piece].switch_id(), actual_state: state });
    }
}
