//! When a level crossing is closed. Barriers have no state of their own: they follow from the trains.

use highball_protocol::{End, limits};
use smallvec::{SmallVec, smallvec};

use crate::{
    railway::Railway,
    track::{EdgeId, Place},
    units::{Interval, Micrometres},
};

/// Barriers close for a train that is this many seconds away, and this many metres more.
const WARNING_SECONDS: f64 = 8.0;
const WARNING_DISTANCE: f64 = 20.0;
/// Edges that are looked along from each side of a crossing.
const APPROACH_EDGES: usize = 512;

/// Whether a train is on some track, or will be soon.
pub(super) fn has_train_near(railway: &Railway, edge: EdgeId, part: Interval) -> bool {
    let outwards = [(part.high, true), (part.low, false)].map(|(ess, is_a_to_b)| Place { edge, ess, is_a_to_b });
    railway.occupancy.within(edge, part).is_some() || outwards.into_iter().any(|from| is_approached(railway, from))
}

/// Looks outwards, along every way by which a train could come as the switches stand.
fn is_approached(railway: &Railway, from: Place) -> bool {
    let mut waiting: SmallVec<[_; 8]> = smallvec![(from, Micrometres::ZERO)];
    let reach = warning(*limits::SPEED.end());
    for _ in 0..APPROACH_EDGES {
        let Some((place, come)) = waiting.pop() else { break };
        if let Some((gap, id)) = railway.occupancy.ahead(place) {
            let train = &railway.trains[id];
            let tip = train.tip(if train.pace() > 0.0 { End::Front } else { End::Rear });
            let is_coming = train.pace() != 0.0 && tip.edge == place.edge && tip.is_a_to_b != place.is_a_to_b;
            if is_coming && (tip.ess - place.ess).abs() <= gap && (come + gap).si() <= warning(train.pace()) {
                return true;
            }
            continue;
        }
        let (end, to_go) = railway.track.node_ahead(place);
        let leads_elsewhere = railway.track[end].exits.len() > 1 && !railway.is_open(place.edge);
        if let Some(next) = railway.track[end].neighbour.filter(|_| !leads_elsewhere && (come + to_go).si() < reach) {
            let is_usable = |exit: &&Place| railway.is_open(exit.edge) || may_be_trailed(railway, **exit);
            waiting.extend(railway.track[next].exits.iter().filter(is_usable).map(|&exit| (exit, come + to_go)));
        }
    }
    false
}

/// Whether a train could come back along a closed edge by pushing its switch over.
fn may_be_trailed(railway: &Railway, exit: Place) -> bool {
    railway.track[railway.track.node_ahead(exit).0].exits.len() == 1
}

fn warning(pace: f64) -> f64 {
    WARNING_DISTANCE + WARNING_SECONDS * pace.abs()
}
