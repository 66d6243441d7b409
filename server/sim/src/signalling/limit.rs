//! The point at which a train's authority ends, and where some track comes to it.

use highball_protocol::End;

use crate::{
    track::{Leg, Place, Track},
    units::Micrometres,
};

/// Track within so many metres to the side, and above or below, is a neighbouring track.
const ABREAST: f64 = 12.0;
const SAME_LEVEL: f64 = 3.0;
/// Short enough that track does not cross the line of a limit twice in it.
const STRIDE: Micrometres = Micrometres::metres(10);

/// How far along a leg a train would pass a limit, on its own track or abreast of it.
pub(super) fn distance_to_limit(track: &Track, leg: Leg, limit: Place) -> Option<Micrometres> {
    if leg.edge == limit.edge {
        let start = leg.tip(End::Rear).ess;
        let ahead = if leg.is_a_to_b { limit.ess - start } else { start - limit.ess };
        return (leg.is_a_to_b == limit.is_a_to_b && Micrometres::ZERO <= ahead && ahead < leg.length())
            .then_some(ahead);
    }
    let mark = track.sample(limit);
    let offset = |distance: Micrometres| track.sample(leg.first(distance).tip(End::Front)).position - mark.position;
    let is_past = |distance| offset(distance).dot(mark.along) > 0.0;
    let mut strides = (0..leg.length().0).step_by(STRIDE.0 as usize).map(Micrometres);
    strides.find_map(|mut before| {
        let mut beyond = (before + STRIDE).min(leg.length());
        if is_past(before) || !is_past(beyond) {
            return None;
        }
        while beyond - before > Micrometres(1) {
            let middle = (before + beyond).half();
            *(if is_past(middle) { &mut beyond } else { &mut before }) = middle;
        }
        let offset = offset(before);
        (offset.length() <= ABREAST && offset.y.abs() <= SAME_LEVEL).then_some(before)
    })
}
