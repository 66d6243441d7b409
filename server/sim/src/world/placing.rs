//! Putting trains on the track, and taking them off.

use std::{
    cmp::Reverse,
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use highball_protocol::{Code, Event, Handle, Problem, document, limits};

use super::{Detail, World};
use crate::{
    check::{self, Within},
    track::{EdgeId, Place},
    train::{Block, Consist, End, Leg, Motion, Train, TrainId},
    units::{Interval, Micrometres},
};

/// How many of the longest free stretches are tried for a train that comes without a place.
const PLACES_TRIED: usize = 256;
/// Free track ahead beyond this makes a place no better.
const AMPLE_RUN: Micrometres = Micrometres(200_000_000);

impl World {
    /// The `placeTrain` command, which may leave the place to the server.
    pub(super) fn place(&mut self, train: &document::Train) -> Result<(), Problem> {
        let (consist, motion) = self.admit(train)?;
        let front = match (&train.edge, train.ess) {
            (_, Some(_)) => self.written_place(train)?,
            (edge, None) => {
                let edge = edge.as_deref().map(|edge| self.track.find_edge(edge)).transpose().within("edge")?;
                self.find_room(&consist, edge, train.is_a_to_b)?
            }
        };
        let id = self.put(consist, front, motion)?;
        self.events
            .push(Event::TrainPlaced { train: Box::new(self.trains[id.0].state(&self.track, Detail::Vehicles)) });
        self.unshown.mark(id.0);
        Ok(())
    }

    /// A train of a document, which has to say where it stands.
    pub(super) fn place_as_written(&mut self, train: &document::Train) -> Result<TrainId, Problem> {
        let (consist, motion) = self.admit(train)?;
        self.put(consist, self.written_place(train)?, motion)
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<(), Problem> {
        let id = self.find_train(name)?;
        let train = self.trains.remove(id.0);
        self.lift(&train.legs);
        self.train_ids.remove(name);
        for vehicle in &train.consist.vehicles {
            self.vehicle_ids.remove(&vehicle.id);
        }
        self.axles -= train.consist.axles.len();
        self.active.retain(|&other| other != id);
        self.unshown.unmark(id.0);
        self.unsaved.forget(id, name);
        self.events.push(Event::TrainRemoved { train: name.to_owned() });

        // Its slot may go to another train, which these must not take for the same obstacle.
        let is_held_up = |other: &TrainId| matches!(self.trains[other.0].blocked, Some((Block::Train(by) | Block::Crossing(by), _)) if by == id);
        for other in self.train_ids.values().copied().filter(is_held_up).collect::<Vec<_>>() {
            self.set_block(other, None);
        }
        Ok(())
    }

    /// Checks everything about a new train but its place.
    fn admit(&self, train: &document::Train) -> Result<(Consist, Motion), Problem> {
        let consist = Consist::new(train)?;
        let taken = |what, id| Problem::new(Code::DuplicateId, format!("there is already a {what} {id}")).within("id");
        if self.train_ids.contains_key(&train.id) {
            return Err(taken("train", &train.id));
        }
        let mut own = HashSet::new();
        for (index, vehicle) in train.vehicles.iter().enumerate() {
            if self.vehicle_ids.contains(&vehicle.id) || !own.insert(&vehicle.id) {
                return Err(taken("vehicle", &vehicle.id).within(format_args!("vehicles[{index}]")));
            }
        }
        check::at_most(self.trains.len() + 1, limits::TRAINS, "trains on a layout")?;
        check::at_most(self.vehicle_ids.len() + own.len(), limits::VEHICLES, "vehicles on a layout")?;
        check::at_most(self.axles + consist.axles.len(), limits::AXLES, "axles on a layout")?;

        let mut motion = Motion::default();
        if train.throttle != 0.0 {
            motion.throttle = consist.throttle(train.throttle).within("throttle")?;
        }
        Ok((consist, motion))
    }

    fn written_place(&self, train: &document::Train) -> Result<Place, Problem> {
        let missing = |field| Problem::new(Code::BadField, format!("missing field `{field}`"));
        let edge = self.track.find_edge(train.edge.as_ref().ok_or_else(|| missing("edge"))?).within("edge")?;
        let ess = self.track[edge].check_ess(train.ess.ok_or_else(|| missing("ess"))?)?;
        Ok(Place { edge, ess: Micrometres::from_si(ess), is_a_to_b: train.is_a_to_b })
    }

    fn put(&mut self, consist: Consist, front: Place, motion: Motion) -> Result<TrainId, Problem> {
        let legs = self.lay(front, consist.length).map_err(|block| self.no_room(&consist, block))?;
        let id = self.next_train_id();
        self.train_ids.insert(consist.id.clone(), id);
        self.vehicle_ids.extend(consist.vehicles.iter().map(|vehicle| vehicle.id.clone()));
        self.axles += consist.axles.len();
        self.last_handle = self.last_handle.wrapping_add(1);
        let handle = Handle(self.last_handle);
        self.trains.insert(Train { consist: Arc::new(consist), handle, legs, motion, driver: None, blocked: None });
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
        if !motion.is_at_rest() {
            self.wake(id);
        }
        Ok(id)
    }

    fn next_train_id(&self) -> TrainId {
        TrainId(self.trains.vacant_key())
    }

    /// Covers the track behind `front` for the next train, over the switches as they stand; or covers nothing.
    fn lay(&mut self, front: Place, length: Micrometres) -> Result<VecDeque<Leg>, Block> {
        let mut legs = VecDeque::new();
        let (mut tip, mut left) = (front.turned(), length);
        while left > Micrometres::ZERO {
            let open = |edge| self.is_open(edge).then_some(()).ok_or(Block::Switch(self.track[edge].piece));
            let way = self.way(tip, None).and_then(|way| open(way.from.edge).map(|()| way));
            let way = way.inspect_err(|_| self.lift(&legs))?;
            let leg = Leg::from(way.from, End::Rear, left.min(way.room));
            self.occupancy.cover(leg, self.next_train_id());
            legs.push_back(leg);
            (tip, left) = (leg.tip(End::Rear), left - leg.part.length());
        }
        Ok(legs)
    }

    fn lift(&mut self, legs: &VecDeque<Leg>) {
        legs.iter().for_each(|&leg| self.occupancy.uncover(leg));
    }

    fn no_room(&self, consist: &Consist, block: Block) -> Problem {
        let cause = match block {
            Block::Train(train) | Block::Crossing(train) if train == self.next_train_id() => {
                "it would run into itself".to_owned()
            }
            block => self.describe(block).detail,
        };
        Problem::new(
            Code::NoRoom,
            format!("{} is {} m long and does not fit there: {cause}", consist.id, consist.length.si()),
        )
    }

    /// A place where the train holds no switch if possible, and has room to set off.
    fn find_room(&mut self, consist: &Consist, only: Option<EdgeId>, is_a_to_b: bool) -> Result<Place, Problem> {
        let edges = self.track.edges().map(|(id, _)| id).filter(|&edge| only.is_none_or(|only| only == edge));
        let mut gaps: Vec<_> = edges.flat_map(|edge| self.gaps(edge).map(move |gap| (edge, gap))).collect();
        gaps.sort_by_key(|&(edge, gap)| (Reverse(gap.length()), &self.track[edge].obj_id));

        let (mut best, mut first_block) = (None, None);
        for &(edge, gap) in gaps.iter().take(PLACES_TRIED) {
            let margin = Micrometres((gap.length() - consist.length).0.max(0) / 2);
            let front = Place { edge, ess: if is_a_to_b { gap.high - margin } else { gap.low + margin }, is_a_to_b };
            match self.lay(front, consist.length) {
                Ok(legs) => {
                    let holds_no_switch = !legs.iter().any(|leg| self.track[self.track[leg.edge].piece].has_switch());
                    let merit = (holds_no_switch, self.free_run(front));
                    self.lift(&legs);
                    if merit == (true, AMPLE_RUN) {
                        return Ok(front);
                    }
                    best = best.filter(|&(best, _)| best >= merit).or(Some((merit, front)));
                }
                Err(block) => first_block = first_block.or(Some(block)),
            }
        }
        best.map(|(_, front)| front).ok_or_else(|| match first_block.filter(|_| only.is_some()) {
            Some(block) => self.no_room(consist, block),
            None => Problem::new(
                Code::NoRoom,
                format!("found no free track for the {} m of {}", consist.length.si(), consist.id),
            ),
        })
    }

    fn free_run(&self, mut tip: Place) -> Micrometres {
        let mut run = Micrometres::ZERO;
        while let Some(way) = self.way(tip, None).ok().filter(|_| run < AMPLE_RUN) {
            (tip, run) = (Leg::from(way.from, End::Front, way.room).tip(End::Front), run + way.room);
        }
        run.min(AMPLE_RUN)
    }

    /// The parts of an edge that no train covers.
    fn gaps(&self, edge: EdgeId) -> impl Iterator<Item = Interval> {
        let covered = self.occupancy.on(edge).iter().map(|(part, _)| *part);
        let mut low = Micrometres::ZERO;
        covered
            .chain([Interval::point(self.track[edge].length)])
            .map(move |next| Interval { low: std::mem::replace(&mut low, next.high), high: next.low })
            .filter(|gap| gap.length() > Micrometres::ZERO)
    }
}
