//! Gets a train off track that another has demanded, when its own way does not.

use super::{
    Pilot,
    claims::Owner,
    planning::{OPPOSED_TOLL, Plan, Tolls},
    search::Search,
    standstill::{Rank, Want},
    way::{Body, Halt, Step, Way},
};
use crate::{
    track::Place,
    train::{End, Leg, TrainId},
    units::Micrometres,
    world::World,
};

const SECONDS_BETWEEN_TRIES: u64 = 2;
/// Places that one search tries the whole train in.
const REFUGES: usize = 24;
/// How many trains may have to move, one for the next.
const DEEPEST: u8 = 6;

impl World {
    /// Says whether it has set off. If other trains are in its way in turn, it demands the track from them.
    pub(super) fn make_way(&mut self, id: TrainId, pilot: &mut Pilot) -> bool {
        if self.header.tick < pilot.patience.next_escape || self.signalling.search_work <= 0 {
            return false;
        }
        pilot.patience.next_escape = self.header.tick + SECONDS_BETWEEN_TRIES * u64::from(self.header.tick_rate);
        let (rank, mut work) = (self.rank(id, pilot), self.signalling.search_work);
        let refuge = self.refuge(id, pilot, rank, &mut work);
        self.signalling.search_work = work;
        let Some((plan, berth, distance)) = refuge else {
            pilot.patience.pushes = None;
            self.want(id, pilot, None, []);
            return false;
        };

        let legs = || plan.way.legs(distance).filter(|leg| leg.length() > Micrometres::ZERO);
        let blocker = legs().find_map(|leg| self.hindrance(leg, |owner| owner != Owner::Train(id)));
        if let Some((_, Owner::Train(other))) = blocker {
            pilot.patience.pushes = Some(other);
            self.want(id, pilot, Some(Want { rank, is_demand: true }), plan.way.legs(distance));
            return false;
        }
        self.adopt_plan(id, pilot, plan);
        self.hold(id, pilot, distance, &berth);
        true
    }

    /// The nearest place that nobody of higher rank demands: the plan by way of it, the berth, and how far that is.
    fn refuge(&self, id: TrainId, pilot: &Pilot, rank: Rank, work: &mut i64) -> Option<(Plan, Body, Micrometres)> {
        let (train, duty) = (&self.trains[id.0], self.duty(id));
        let (here, mut tried) = (Body::of(train, pilot.leading), Vec::new());
        let can_be_moved = |owner: Owner| {
            let Owner::Train(other) = owner else { return false };
            let comes_first =
                |theirs: &Pilot| theirs.patience.want.is_some_and(|want| want.is_demand && want.rank < rank);
            rank.depth < DEEPEST && self.pilot(other).is_some_and(|theirs| !comes_first(theirs))
        };
        let toll = |leg: Leg| {
            let is_other = |owner| owner != Owner::Train(id);
            let is_shut = self.hindrance(leg, |owner| is_other(owner) && !can_be_moved(owner)).is_some();
            (!is_shut).then(|| self.hindrance(leg, is_other).map_or(Micrometres::ZERO, |_| OPPOSED_TOLL))
        };
        while tried.len() < REFUGES {
            let goal = |from: Place| {
                let leg = self.track.rest_of_edge(from);
                let point =
                    self.clearing_points(leg).max().filter(|_| !tried.contains(&(from.edge, from.is_a_to_b)))?;
                let head = leg.first(point).grown(End::Rear, Micrometres(1) - point);
                self.first_to_want(id, rank, [head].into_iter(), true).is_none().then_some(point)
            };
            let search = Search {
                starts: &[here.head(), here.tail()][..if duty.schedule.reverse { 2 } else { 1 }],
                shunts: duty.schedule.reverse.then_some(train.consist.length),
                goal: &goal,
                towards: None,
                toll: &toll,
            };
            let mut plan = Plan { way: Way::default(), body: here.clone(), stands: true };
            self.lay_out(&search, &self.search(&search, work)?, &mut plan.way, Some(&mut plan.body));
            tried.push((plan.body.head().edge, plan.body.head().is_a_to_b));

            let (mut berth, distance, steps) = (plan.body.clone(), plan.way.length(), plan.way.0.len());
            let is_clear = self.first_to_want(id, rank, berth.legs(), true).is_none();
            if is_clear && self.plan_to(id, duty, duty.next, &mut plan, Tolls::None, work).is_ok() {
                self.plan_on(id, duty, &mut plan, work);
                if let Some(Step { halt: Some(Halt::Turn), .. }) = plan.way.0.get(steps - 1) {
                    berth.turn();
                }
                return Some((plan, berth, distance));
            }
        }
        None
    }
}
