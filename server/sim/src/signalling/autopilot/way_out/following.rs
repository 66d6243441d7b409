//! Has trains make the moves of a way out. A move begins once it is clear of all those before it, so that trains which
//! are not in each other's way move together.

use super::arrangement::Move;
use crate::{
    movers::TrainId,
    railway::{Claims, Owner, Railway, RailwayView},
    signalling::{
        Signalling,
        autopilot::{
            Piloting,
            pilot::Hindrance,
            planning::{Penalties, Plan},
            waiting::is_at_long_stop,
        },
        hindrances::claimants,
        track_ahead::is_usable_edge,
        way::{Halt, TrainBody},
    },
    track::Leg,
    units::Micrometres,
};

/// Those that have yet to begin.
#[derive(Clone)]
pub(super) struct Moves {
    pub(super) stuck: TrainId,
    /// Its count of arrivals. If it makes way onto its own stop, it has no more need of the rest.
    arrivals: u64,
    left: Vec<Move>,
    /// Their track.
    kept: Claims,
}

impl Moves {
    pub(super) fn are_done(&self) -> bool {
        self.left.is_empty()
    }

    pub(super) fn include(&self, train: TrainId) -> bool {
        self.left.iter().any(|it| it.train == train)
    }

    pub(super) fn distance_to_kept_track(&self, railway: &Railway, leg: Leg) -> Option<Micrometres> {
        claimants(railway, &self.kept, leg).map(|(distance, _)| distance).min()
    }

    /// Keeps the track of so many.
    fn keep(&mut self, railway: &Railway, count: usize) {
        self.kept.set(Owner::Train(self.stuck), self.left[..count].iter().flat_map(|it| it.track_used(railway)));
    }
}

impl Signalling {
    pub(super) fn adopt_moves(&mut self, railway: &Railway, stuck: TrainId, left: Vec<Move>) -> Moves {
        for made in &left {
            if let Some(Some(pilot)) = self.pilots.get_mut(made.train.0) {
                (pilot.wait.waits_for, pilot.wait.failure) = (Some(Hindrance::Turn(stuck)), None);
            }
        }
        let mut moves =
            Moves { stuck, arrivals: railway.trains[stuck].progress().arrivals, left, kept: Claims::default() };
        moves.keep(railway, moves.left.len());
        moves
    }

    /// Begins the moves that can be. It fails if one never could.
    pub(super) fn follow(&mut self, railway: &mut RailwayView, moves: &mut Moves) -> Result<(), ()> {
        if moves.include(moves.stuck) && railway.trains[moves.stuck].progress().arrivals != moves.arrivals {
            moves.left.clear();
        }
        let mut index = 0;
        while let Some(train) = moves.left.get(index).map(|it| it.train) {
            let mut is_free =
                moves.left[..index].iter().all(|it| it.train != train) && self.is_ready(railway, &moves.left[index])?;
            if is_free {
                moves.keep(railway, index);
                is_free = moves.left[index]
                    .track_used(railway)
                    .all(|leg| moves.distance_to_kept_track(railway, leg).is_none());
            }
            if is_free && self.has_clear_track(railway, &moves.left[index], index == 0)? {
                let mut pilot = self.pilots[train.0].take().ok_or(())?;
                Piloting { signalling: self, railway, id: train, pilot: &mut pilot }.begin(moves.left.remove(index));
                self.pilots[train.0] = Some(pilot);
            } else {
                index += 1;
            }
        }
        moves.keep(railway, moves.left.len());
        Ok(())
    }

    /// Whether a train stands where its move begins, and is done there.
    fn is_ready(&self, railway: &Railway, next: &Move) -> Result<bool, ()> {
        let (train, pilot) = (&railway.trains[next.train], self.pilot(next.train).ok_or(())?);
        let is_at_stop = matches!(pilot.way.0.front().and_then(|step| step.halt_at_start()), Some(Halt::Stop(_)));
        if is_at_stop || pilot.reserved > Micrometres::ZERO || !train.motion.is_at_rest() {
            return if is_at_long_stop(railway, next.train) { Err(()) } else { Ok(false) };
        }
        let body = TrainBody::of(train, pilot.leading);
        if [body.head(), body.tail()].contains(&next.from) { Ok(true) } else { Err(()) }
    }

    /// Only trains that are still running to their berths may be in the way of the first move.
    fn has_clear_track(&self, railway: &Railway, next: &Move, is_first: bool) -> Result<bool, ()> {
        for leg in next.track_used(railway) {
            if !is_usable_edge(railway, leg.edge) {
                return Err(());
            }
            if let Some((_, owner)) = self.first_hindrance(railway, leg, |owner| owner != Owner::Train(next.train)) {
                let is_running = |id| self.pilot(id).is_some_and(|pilot| pilot.reserved > Micrometres::ZERO);
                let will_pass = matches!(owner, Owner::Train(id) if is_running(id));
                return if will_pass || !is_first { Ok(false) } else { Err(()) };
            }
        }
        Ok(true)
    }
}

impl Piloting<'_, '_> {
    /// Reserves all of a move, and plans on from its end.
    fn begin(&mut self, next: Move) {
        if self.body().head() != next.from {
            self.pilot.leading = self.pilot.leading.other();
        }
        let (distance, steps) = (next.way.to_stop().0, next.way.steps_to_stop().count());
        if !self.progress().is_robots {
            let mut plan = Plan { way: next.way, body: next.berth, stands: true };
            self.with_planner(|_, planner| {
                if plan.way.ends_in_halt() || planner.plan_to_next(&mut plan, Penalties::None).is_ok() {
                    planner.plan_on(&mut plan);
                }
            });
            (self.pilot.needs_plan, self.pilot.needs_more_plan) = (false, false);
            self.adopt_way(plan.way);
        }
        let mut berth = self.body();
        self.pilot.way.0.iter().take(steps).for_each(|&step| berth.follow(step));
        self.hold(distance, &berth);
        self.ask_for([]);
        self.pilot.wait.reset();
        self.stay_awake();
    }
}
