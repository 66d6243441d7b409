//! Has a turntable turn the train that stands on its bridge.

use highball_protocol::End;

use super::{Piloting, pilot::Pilot};
use crate::{
    signalling::way::Way,
    track::{Leg, Place},
    units::Micrometres,
};

/// The server turns a bridge at once, and clients take up to this long to show it.
const TURNING_SECONDS: u64 = 4;

impl Piloting<'_, '_> {
    /// For a train whose way begins with a ride to a place. If the bridge cannot turn, it plans afresh.
    pub(super) fn ride(&mut self, to: Place) {
        let (track, head) = (&self.railway.track, self.body().head());
        let (id, piece) = (track[to.edge].piece, track.piece_of(to.edge));
        let was_reversed = piece.is_reversed_in(self.railway.switches[id.slot()]);
        let keeps_heading =
            |&state: &u32| (piece.is_reversed_in(state) != was_reversed) == (to.is_a_to_b != head.is_a_to_b);
        let state = track[to.edge].open_in.iter().copied().min_by_key(|state| !keeps_heading(state));
        let has_turned = state.is_some_and(|state| self.railway.turn_bridge(id, state, self.id).is_ok());

        self.pilot.next_look = self.tick_in(TURNING_SECONDS);
        if !has_turned {
            *self.pilot = Pilot::new(Way::default(), self.pilot.leading, self.pilot.next_look);
            return self.hold(Micrometres::ZERO, &self.body());
        }
        if self.body().head().is_a_to_b != to.is_a_to_b {
            self.pilot.leading = self.pilot.leading.other();
        }
        // Its way goes on from just where the bridge has put it.
        let head = self.body().head();
        let ahead = |place| self.railway.track.node_ahead(place).1;
        let (rest, gain) = (Leg::from(head, End::Front, ahead(head)), ahead(head) - ahead(to));
        let pilot = &mut *self.pilot;
        pilot.way.0.pop_front();
        pilot.way.0.front_mut().into_iter().for_each(|step| step.leg = rest);
        pilot.reserved += gain;
        pilot.is_cleared = pilot.way.halt_within(pilot.reserved).is_some();
        self.stay_awake();
    }
}
