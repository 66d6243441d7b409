//! Gets a train off track that another has demanded, when its own way does not.

use highball_protocol::End;

use super::{
    Piloting,
    pilot::{Pilot, Rank, Want},
    planning::{Penalties, Plan, Planner},
};
use crate::{
    railway::Owner,
    signalling::{
        search::{OPPOSED_PENALTY, WaySearch},
        track_ahead::clearing_points,
        way::{Halt, TrainBody, WayStep},
    },
    track::{Leg, Place},
    units::Micrometres,
};

const SECONDS_BETWEEN_TRIES: u64 = 2;
/// Places that one search tries the whole train in.
const REFUGES: usize = 24;
/// How many trains may have to move, one for the next.
const DEEPEST: u8 = 6;

impl Piloting<'_, '_> {
    /// Says whether it has set off. If other trains are in its way in turn, it demands the track from them.
    pub(super) fn make_way(&mut self) -> bool {
        let has_order = self.signalling.orders.of(self.train()).is_some();
        if self.railway.header.tick < self.pilot.wait.next_escape || self.signalling.search_work <= 0 || has_order {
            return false;
        }
        self.pilot.wait.next_escape = self.tick_in(SECONDS_BETWEEN_TRIES);
        let rank = self.rank();
        let Some((plan, berth, distance)) = self.with_planner(|own, planner| own.refuge(planner, rank)) else {
            self.pilot.wait.pushes = None;
            self.want(None, []);
            return false;
        };

        let blocker =
            plan.way.legs(distance).filter(|leg| leg.length() > Micrometres::ZERO).find_map(|leg| self.other_on(leg));
        if let Some(Owner::Train(other)) = blocker {
            self.pilot.wait.pushes = Some(other);
            self.want(Some(Want { rank, is_demand: true }), plan.way.legs(distance));
            return false;
        }
        self.adopt_way(plan.way);
        self.hold(distance, &berth);
        true
    }

    /// The nearest place that nobody of higher rank demands: the plan by way of it, the berth, and how far that is.
    fn refuge(&self, planner: &Planner, rank: Rank) -> Option<(Plan, TrainBody, Micrometres)> {
        let (train, progress) = (self.train(), self.progress());
        let (here, mut tried) = (self.body(), Vec::new());
        let can_be_moved = |owner: Owner| {
            let Owner::Train(other) = owner else { return false };
            let comes_first = |theirs: &Pilot| theirs.wait.want.is_some_and(|want| want.is_demand && want.rank < rank);
            rank.depth < DEEPEST && self.signalling.pilot(other).is_some_and(|theirs| !comes_first(theirs))
        };
        let penalty = |leg: Leg| {
            let cannot_move = |owner| owner != self.owner() && !can_be_moved(owner);
            let is_open = self.signalling.first_hindrance(self.railway, leg, cannot_move).is_none();
            is_open.then(|| self.other_on(leg).map_or(Micrometres::ZERO, |_| OPPOSED_PENALTY))
        };
        while tried.len() < REFUGES {
            let goal = |from: Place| {
                let leg = self.railway.track.rest_of_edge(from);
                let is_new = !tried.contains(&(from.edge, from.is_a_to_b));
                let point = clearing_points(self.railway, leg).max().filter(|_| is_new)?;
                let head = leg.first(point).grown(End::Rear, Micrometres(1) - point);
                self.first_to_want(rank, [head].into_iter(), true).is_none().then_some(point)
            };
            let search = WaySearch {
                railway: self.railway,
                starts: &[here.head(), here.tail()][..if progress.schedule.reverse { 2 } else { 1 }],
                shunts: progress.schedule.reverse.then_some(train.consist.length),
                goal: &goal,
                towards: None,
                penalty: &penalty,
            };
            let mut plan = Plan::standing(here.clone());
            search.lay_out(&search.find(&planner.work)?, &mut plan.way, Some(&mut plan.body));
            tried.push((plan.body.head().edge, plan.body.head().is_a_to_b));

            let (mut berth, distance, steps) = (plan.body.clone(), plan.way.length(), plan.way.0.len());
            let is_clear = self.first_to_want(rank, berth.legs(), true).is_none();
            if is_clear && planner.plan_to_next(&mut plan, Penalties::None).is_ok() {
                planner.plan_on(&mut plan);
                if let Some(WayStep { halt: Some(Halt::Turn), .. }) = plan.way.0.get(steps - 1) {
                    berth.turn();
                }
                return Some((plan, berth, distance));
            }
        }
        None
    }
}
