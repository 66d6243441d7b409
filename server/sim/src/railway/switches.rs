//! Setting switches, and turning turntables.

use highball_protocol::{Code, Event, Problem, state::SwitchStatus};

use super::Railway;
use crate::{
    check,
    movers::TrainId,
    track::{Leg, PieceId},
    units::{Interval, Micrometres},
};

impl Railway {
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
        self.check_unlocked(piece)?;
        let label = self.switch_label(piece);
        if let Some(owner) = self.reserver(piece)
            && (self.train_on(piece).is_none() || self.track[piece].is_turntable())
        {
            let detail = format!("{label} is reserved for {}", self.owner_label(owner));
            return Err(Problem::new(Code::SwitchReserved, detail).about(self.owner_id(owner)));
        }
        if self.track[piece].is_turntable() {
            self.carry(piece, state, None)?;
        } else if let Some(train) = self.train_on(piece) {
            let detail = format!("{} is standing on {label}", self.trains[train].consist.label());
            return Err(Problem::new(Code::SwitchOccupied, detail).about(self.trains[train].id()));
        }
        self.throw(piece, state);
        Ok(())
    }

    fn check_unlocked(&self, piece: PieceId) -> Result<(), Problem> {
        if self.track[piece].settings.locked {
            let detail = format!("{} is locked; a dispatcher can unlock it", self.switch_label(piece));
            return Err(Problem::new(Code::SwitchLocked, detail));
        }
        Ok(())
    }

    /// For a train that drives itself, and has reserved the turntable that it stands on.
    pub(super) fn turn_bridge(&mut self, piece: PieceId, state: u32, rider: TrainId) -> Result<(), Problem> {
        self.check_unlocked(piece)?;
        self.carry(piece, state, Some(rider))?;
        self.throw(piece, state);
        Ok(())
    }

    /// Moves what stands on a turntable's bridge to the edge that another state opens.
    fn carry(&mut self, piece: PieceId, state: u32, rider: Option<TrainId>) -> Result<(), Problem> {
        let bridge = |state| self.track[piece].edges.iter().copied().find(|&edge| self.track[edge].is_open_in(state));
        let Some((from, to)) = bridge(self.switches[piece.slot()]).zip(bridge(state)) else { return Ok(()) };
        let (aboard, label) = (self.occupancy.on(from).to_vec(), self.switch_label(piece));
        let is_flipped =
            self.track[piece].is_reversed_in(self.switches[piece.slot()]) != self.track[piece].is_reversed_in(state);
        // The edges may differ a little in length, and the bridge turns about its middle.
        let length = self.track[to].length;
        let shift = (length - self.track[from].length).half();
        let carried = |Leg { part, is_a_to_b, .. }: Leg| {
            let (low, high) = (part.low + shift, part.high + shift);
            let part =
                if is_flipped { Interval { low: length - high, high: length - low } } else { Interval { low, high } };
            Leg { edge: to, part, is_a_to_b: is_a_to_b != is_flipped }
        };

        for (id, train) in aboard.iter().map(|&(_, id)| (id, &self.trains[id])) {
            let (name, leg) = (train.consist.label(), carried(train.legs[0]));
            let detail = if train.legs.len() > 1 || leg.part.low < Micrometres::ZERO || leg.part.high > length {
                format!("{name} is standing only partly on {label}")
            } else if !train.motion.is_at_rest() || train.drives_itself() && rider != Some(id) {
                format!("{name} has to stop before {label} can turn")
            } else if let Some(block) = self.fouled(leg) {
                self.describe(block).detail
            } else {
                continue;
            };
            return Err(Problem::new(Code::SwitchOccupied, detail).about(train.id()));
        }
        aboard.iter().for_each(|&(_, id)| self.occupancy.uncover(self.trains[id].legs[0]));
        for (_, id) in aboard {
            let leg = &mut self.trains[id].legs[0];
            *leg = carried(*leg);
            self.occupancy.cover(*leg, id);
            self.unsaved.moved.mark(id.0);
            self.unshown.moved.mark(id.0);
            self.set_block(id, None);
        }
        self.activity.is_rearranged = true;
        Ok(())
    }

    /// A train with any part, buffer to buffer, on a piece.
    pub(crate) fn train_on(&self, piece: PieceId) -> Option<TrainId> {
        self.track[piece].edges.iter().find_map(|&edge| Some(self.occupancy.on(edge).first()?.1))
    }

    pub(super) fn throw(&mut self, piece: PieceId, state: u32) {
        self.switches[piece.slot()] = state;
        self.unsaved.pieces.mark(piece.slot());
        self.events.push(Event::SwitchChanged { switch: self.track[piece].switch_id(), actual_state: state });
    }

    pub(crate) fn switch_statuses(&self) -> Vec<SwitchStatus> {
        let mut switches: Vec<_> = self.track.switches().map(|(id, piece)| (piece.ordinal, id)).collect();
        switches.sort_unstable();
        switches.into_iter().map(|(_, piece)| self.switch_status_of(piece)).collect()
    }

    pub(crate) fn switch_status_of(&self, id: PieceId) -> SwitchStatus {
        let (piece, train_on) = (&self.track[id], self.train_on(id).map(|train| self.trains[train].id().to_owned()));
        let mut status =
            SwitchStatus::new(piece.switch_id(), self.switches[id.slot()], piece.state_names.clone(), train_on);
        (status.name, status.locked) = (piece.settings.name.clone(), piece.settings.locked);
        status.reserved_for = self.reserver(id).map(|owner| self.owner_id(owner).to_owned());
        status
    }
}
