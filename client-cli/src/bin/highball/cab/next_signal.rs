//! What a driver looks out for: the next signal, and the speed limit under the train.

use std::{collections::HashMap, iter};

use highball_protocol::{signalling::SignalAhead, state::State};

use super::plan::{Plan, Way};

/// How far ahead a signal is looked for, in metres and in edges.
const SIGHTING: f64 = 5_000.0;
const MOST_EDGES: usize = 1_024;

#[derive(Default)]
pub(super) struct NextSignal {
    pub(super) signal: Option<SignalAhead>,
    /// In m/s.
    pub(super) speed_limit: Option<f64>,
}

impl NextSignal {
    /// For a train of this `length`, whose leading buffer is `to_go` metres from the far end of `way`.
    pub(super) fn new(plan: &Plan, state: &State, (way, to_go): (Way, f64), length: f64) -> Self {
        let ahead = || open_track(plan, way, to_go - plan.edges[way.edge].length);
        let behind = open_track(plan, Way { a_to_b: !way.a_to_b, ..way }, -to_go);
        let under =
            ahead().take_while(|(_, start)| *start < 0.0).chain(behind.take_while(|(_, start)| *start < length));
        let limits = under.filter_map(|(way, _)| state.speed_limits.get(&plan.edges[way.edge].piece).copied());

        // A ring comes to the same edge again.
        let mut visits = HashMap::<_, Vec<_>>::new();
        for (way, start) in ahead().take_while(|(_, start)| *start < SIGHTING && !state.signals.is_empty()) {
            let edge = &plan.edges[way.edge];
            visits.entry((edge.obj_id.as_str(), way.a_to_b)).or_default().push((start, edge.length));
        }
        let signals = state.signals.iter().filter_map(|signal| {
            let distance = |&(start, length)| start + if signal.is_a_to_b { signal.ess } else { length - signal.ess };
            let distances = visits.get(&(signal.edge.as_str(), signal.is_a_to_b))?.iter().map(distance);
            Some((signal, distances.into_iter().find(|distance: &f64| *distance >= 0.0)?))
        });
        let next = signals.min_by(|one, other| one.1.total_cmp(&other.1));
        Self {
            signal: next.map(|(signal, distance)| SignalAhead::new(signal.id.clone(), distance, signal.aspect)),
            speed_limit: limits.reduce(f64::min),
        }
    }
}

/// The ways from this one on as the switches lie, each with the distance at which it starts.
fn open_track(plan: &Plan, way: Way, start: f64) -> impl Iterator<Item = (Way, f64)> {
    let next = |&(way, start): &(Way, f64)| {
        Some((*plan.after(way).iter().find(|next| !plan.is_closed(**next))?, start + plan.edges[way.edge].length))
    };
    iter::successors(Some((way, start)), next).take(MOST_EDGES)
}
