//! Where to turn a turntable to. It has many positions, and most of them lead nowhere.
//!
//! Positions are compared by where the bridge points, because their numbers need not go round in order, and two of them
//! may open the same edge.

use std::f64::consts::TAU;

use super::{
    action::Step,
    plan::{Plan, Switch, Way},
};

/// The next state round in which the bridge meets track at either end, or just the next if there is none.
pub(super) fn next_position(plan: &Plan, table: &Switch, step: Step) -> Option<usize> {
    let present = table.state.unwrap_or_default() as usize;
    let meets_track =
        |&edge: &usize| [true, false].into_iter().any(|a_to_b| !plan.after(Way { edge, a_to_b }).is_empty());
    let turning = |state| match step {
        Step::Next => anticlockwise(plan, table, present, state),
        Step::Previous => anticlockwise(plan, table, state, present),
    };
    let others = (0..table.routes.len()).filter(|&state| state != present);
    least(others.clone().filter(|&state| table.routes[state].iter().any(meets_track)), turning)
        .or(least(others, turning))
}

/// The state that lets a train on by one of these ways with the least turning; none if it can go on already.
pub(super) fn lining_up(plan: &Plan, table: &Switch, ways_on: &[Way]) -> Option<usize> {
    let present = table.state? as usize;
    let lets_on = |&state: &usize| ways_on.iter().any(|way| table.routes[state].contains(&way.edge));
    let turning = |state| anticlockwise(plan, table, present, state).min(anticlockwise(plan, table, state, present));
    least((0..table.routes.len()).filter(lets_on), turning).filter(|_| ways_on.iter().all(|&way| plan.is_closed(way)))
}

fn least(states: impl Iterator<Item = usize>, turning: impl Fn(usize) -> f64) -> Option<usize> {
    states.min_by(|&one, &other| turning(one).total_cmp(&turning(other)))
}

/// How far the bridge turns between two states.
fn anticlockwise(plan: &Plan, table: &Switch, from: usize, to: usize) -> f64 {
    let heading = |state: usize| {
        let bridge = &plan.edges[*table.routes.get(state)?.first()?];
        let along = (bridge.at(bridge.length) - bridge.at(0.0)).truncate();
        Some(if table.reversed_states.contains(&(state as u32)) { -along } else { along }.to_angle())
    };
    heading(from).zip(heading(to)).map_or(TAU, |(from, to)| (to - from).rem_euclid(TAU))
}
