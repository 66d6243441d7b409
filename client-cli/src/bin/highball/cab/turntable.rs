//! Where to turn a turntable to. It has many positions, and most of them lead nowhere.

use super::{
    keys::Step,
    plan::{Plan, Switch, Way},
};

/// The next state round in which the bridge meets track at either end, or just the next if there is none.
pub(super) fn next_position(plan: &Plan, table: &Switch, step: Step) -> Option<usize> {
    let (present, count) = (table.state.map(|state| state as usize), table.routes.len());
    let meets_track =
        |&edge: &usize| [true, false].into_iter().any(|a_to_b| !plan.after(Way { edge, a_to_b }).is_empty());
    let next = step.take(present, count);
    let mut others = std::iter::successors(next, |&state| step.take(Some(state), count)).take(count.saturating_sub(1));
    others.find(|&state| table.routes[state].iter().any(meets_track)).or(next)
}

/// The state that lets a train on by one of these ways with the least turning; none if it can go on already.
pub(super) fn lining_up(plan: &Plan, table: &Switch, ways_on: &[Way]) -> Option<usize> {
    let (present, count) = (table.state? as usize, table.routes.len());
    let lets_on = |&state: &usize| ways_on.iter().any(|way| table.routes[state].contains(&way.edge));
    let turning = |state: &usize| state.abs_diff(present).min(count.saturating_sub(state.abs_diff(present)));
    (0..count).filter(lets_on).min_by_key(turning).filter(|_| ways_on.iter().all(|&way| plan.is_closed(way)))
}
