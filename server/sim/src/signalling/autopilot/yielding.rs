//! Gets a train off track that another has demanded, when its own way does not.

use highball_protocol::End;

use super::{
    pilot::{Pilot, Rank, Want},
    planning::{Penalties, Plan},
};
use crate::{
    movers::TrainId,
    railway::{Owner, Railway, RailwayView},
    signalling::{
        Signalling,
        search::{OPPOSED_PENALTY, WaySearch, find_way, lay_out},
        track_ahead::clearing_points,
        way::{Halt, TrainBody, Way, WayStep},
    },
    track::{Leg, Place},
    units::Micrometres,
};

const SECONDS_BETWEEN_TRIES: u64 = 2;
/// Places that one search tries the whole train in.
const REFUGES: usize = 24;
/// How many trains may have to move, one for the next.
const DEEPEST: u8 = 6;

impl Signalling {
    /// Says whether it has set off. If other trains are in its way in turn, it demands the track from them.
    pub(super) fn make_way(&mut self, railway: &mut RailwayView, id: TrainId, pilot: &mut Pilot) -> bool {
        if railway.header.tick < pilot.wait.next_escape || self.search_work <= 0 {
            return false;
        }
        pilot.wait.next_escape = railway.header.tick + SECONDS_BETWEEN_TRIES * u64::from(railway.header.tick_rate);
        let (rank, mut work) = (self.rank(railway, id, pilot), self.search_work);
        let refuge = self.refuge(railway, id, pilot, rank, &mut work);
        self.search_work = work;
        let Some((plan, berth, distance)) = refuge else {
            pilot.wait.pushes = None;
            self.want(id, pilot, None, []);
            return false;
        };

        let legs = || plan.way.legs(distance).filter(|leg| leg.length() > Micrometres::ZERO);
        let blocker = legs().find_map(|leg| self.first_hindrance(railway, leg, |owner| owner != Owner::Train(id)));
        if let Some((_, Owner::Train(other))) = blocker {
            pilot.wait.pushes = Some(other);
            self.want(id, pilot, Some(Want { rank, is_demand: true }), plan.way.legs(distance));
            return false;
        }
        self.adopt_plan(id, pilot, plan);
        self.hold(railway, id, pilot, distance, &berth);
        true
    }

    /// The nearest place that nobody of higher rank demands: the plan by way of it, the berth, and how far that is.
    fn refuge(
        &self,
        railway: &Railway,
        id: TrainId,
        pilot: &Pilot,
        rank: Rank,
        work: &mut i64,
    ) -> Option<(Plan, TrainBody, Micrometres)> {
        let (train, progress) = (&railway.trains[id], railway.trains[id].progress());
        let (here, mut tried) = (TrainBody::of(train, pilot.leading), Vec::new());
        let can_be_moved = |owner: Owner| {
            let Owner::Train(other) = owner else { return false };
            let comes_first = |theirs: &Pilot| theirs.wait.want.is_some_and(|want| want.is_demand && want.rank < rank);
            rank.depth < DEEPEST && self.pilot(other).is_some_and(|theirs| !comes_first(theirs))
        };
        let penalty = |leg: Leg| {
            let is_other = |owner| owner != Owner::Train(id);
            let is_shut = self.first_hindrance(railway, leg, |owner| is_other(owner) && !can_be_moved(owner)).is_some();
            (!is_shut)
                .then(|| self.first_hindrance(railway, leg, is_other).map_or(Micrometres::ZERO, |_| OPPOSED_PENALTY))
        };
        while tried.len() < REFUGES {
            let goal = |from: Place| {
                let leg = railway.track.rest_of_edge(from);
                let point =
                    clearing_points(railway, leg).max().filter(|_| !tried.contains(&(from.edge, from.is_a_to_b)))?;
                let head = leg.first(point).grown(End::Rear, Micrometres(1) - point);
                self.first_to_want(railway, id, rank, [head].into_iter(), true).is_none().then_some(point)
            };
            let search = WaySearch {
                starts: &[here.head(), here.tail()][..if progress.schedule.reverse { 2 } else { 1 }],
                shunts: progress.schedule.reverse.then_some(train.consist.length),
                goal: &goal,
                towards: None,
                penalty: &penalty,
            };
            let mut plan = Plan { way: Way::default(), body: here.clone(), stands: true };
            lay_out(railway, &search, &find_way(railway, &search, work)?, &mut plan.way, Some(&mut plan.body));
            tried.push((plan.body.head().edge, plan.body.head().is_a_to_b));

            let (mut berth, distance, steps) = (plan.body.clone(), plan.way.length(), plan.way.0.len());
            let is_clear = self.first_to_want(railway, id, rank, berth.legs(), true).is_none();
            if is_clear && self.plan_to(railway, id, progress, progress.next, &mut plan, Penalties::None, work).is_ok()
            {
                self.plan_on(railway, id, progress, &mut plan, work);
                if let Some(WayStep { halt: Some(Halt::Turn), .. }) = plan.way.0.get(steps - 1) {
                    berth.turn();
                }
                return Some((plan, berth, distance));
            }
        }
        None
    }
}
