//! Checks that each train could have got to where it is: along joined track, within its top speed, and through no other.

use highball_protocol::End;

use crate::{
    movers::TrainId,
    railway::Railway,
    track::{Leg, Place},
    units::Micrometres,
};

/// `before` are all legs as they were a tick ago.
pub(super) fn check_passages(railway: &Railway, before: &[(TrainId, Leg)]) {
    for legs in before.chunk_by(|one, other| one.0 == other.0) {
        let (id, train) = (legs[0].0, &railway.trains[legs[0].0]);
        let piece = |leg: &Leg| railway.track[leg.edge].piece;
        let is_aboard = |leg: &Leg| piece(leg) == piece(&legs[0].1) && railway.track[piece(leg)].is_turntable();
        let has_ridden = train.motion.is_at_rest() && legs.iter().map(|(_, leg)| leg).chain(&train.legs).all(is_aboard);
        if has_ridden || legs.iter().map(|(_, leg)| leg).eq(&train.legs) {
            continue;
        }
        // Trains move in turn, so each other one stood either where it was or where it is.
        let is_clear = |swept: &[Leg]| {
            let meets = |leg: &Leg| swept.iter().any(|it| it.edge == leg.edge && it.part.overlaps(leg.part));
            let mut met = before.iter().filter(|(other, leg)| *other != id && meets(leg));
            met.all(|&(other, _)| !railway.trains[other].legs.iter().any(meets))
        };
        let most = train.consist.handling.max_speed.per_tick(railway.header.tick_rate);
        let mut ends = [(End::Front, legs[0].1), (End::Rear, legs[legs.len() - 1].1)].into_iter();
        let has_way =
            ends.any(|(end, leg)| leads(railway, leg.tip(end), train.tip(end), most, &mut Vec::new(), &is_clear));
        assert!(has_way, "{} has jumped, or passed through another train", train.id());
    }
}

/// Whether some way, in any state of the switches, is short enough and clear.
fn leads(
    railway: &Railway,
    from: Place,
    to: Place,
    most: Micrometres,
    swept: &mut Vec<Leg>,
    is_clear: &impl Fn(&[Leg]) -> bool,
) -> bool {
    let distance = if from.is_a_to_b { to.ess - from.ess } else { from.ess - to.ess };
    let arrives = (from.edge, from.is_a_to_b) == (to.edge, to.is_a_to_b) && distance >= Micrometres::ZERO;
    let leg = if arrives { Leg::from(from, End::Front, distance) } else { railway.track.rest_of_edge(from) };
    if leg.length() > most {
        return false;
    }
    swept.push(leg);
    let leads = match arrives {
        true => is_clear(swept),
        false => {
            railway.track.exits(from).iter().any(|&exit| leads(railway, exit, to, most - leg.length(), swept, is_clear))
        }
    };
    swept.pop();
    leads
}
