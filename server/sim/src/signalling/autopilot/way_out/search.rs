//! A best-first search through arrangements of the trains, for one in which the stuck train's way is clear.
//!
//! The moves that it tries first are those that a dispatcher would: the first train in the way goes to a refuge, or if it
//! is shut in, the train that shuts it in does. Any other move comes later, so that a small railway is searched through.

use std::{cell::Cell, cmp::Reverse, collections::BinaryHeap, sync::Arc};

use highball_protocol::limits;
use rustc_hash::FxHashSet;

use super::{
    arrangement::{Arrangement, Concession, Member, Move, STUCK},
    refuges::Refuges,
};
use crate::{
    movers::TrainId,
    railway::{Claims, Owner, Railway},
    signalling::{Signalling, way::TrainBody},
    track::Place,
};

/// How many refuges a train is tried in, and how many other places.
const REFUGES: usize = 4;
const OTHER_PLACES: usize = 8;
/// Prices, in moves: of each train that is still in the way, and of a move that has no purpose yet.
const BLOCKER: usize = 3;
const AIMLESS: usize = 4;

pub(super) enum Outcome {
    /// The last is the stuck train's journey.
    Found(Vec<Move>),
    Failed,
}

#[derive(Clone)]
struct Node {
    /// The node before, and the move since.
    after: Option<(usize, Arc<Move>)>,
    price: usize,
}

/// The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    priority: usize,
    /// It has been looked at, and its aimless moves are left.
    is_second_look: bool,
    node: Reverse<usize>,
}

#[derive(Clone)]
pub(super) struct Search {
    pub(super) members: Vec<Member>,
    pub(super) concession: Concession,
    nodes: Vec<Node>,
    tasks: BinaryHeap<Reverse<Task>>,
    seen: FxHashSet<Vec<[Place; 2]>>,
    work_left: i64,
    /// Kept between nodes for their memory.
    standing: Claims,
    wanted: Claims,
}

impl Search {
    pub(super) fn new(members: Vec<Member>, concession: Concession) -> Self {
        let work = if concession == Concession::None { limits::WAY_OUT_WORK } else { limits::REMEDY_WORK };
        Self {
            members,
            concession,
            nodes: vec![Node { after: None, price: 0 }],
            tasks: [Reverse(Task { priority: 0, is_second_look: false, node: Reverse(0) })].into(),
            seen: FxHashSet::default(),
            work_left: work as i64,
            standing: Claims::default(),
            wanted: Claims::default(),
        }
    }

    pub(super) fn stuck(&self) -> TrainId {
        self.members[STUCK].id
    }

    pub(super) fn includes(&self, train: TrainId) -> bool {
        self.members.iter().any(|member| member.id == train)
    }

    /// Nothing if it has used up `work`, and is to go on later.
    pub(super) fn advance(&mut self, signalling: &Signalling, railway: &Railway, work: &Cell<i64>) -> Option<Outcome> {
        while work.get() > 0 {
            let Some(Reverse(task)) = self.tasks.pop().filter(|_| self.work_left > 0) else {
                return Some(Outcome::Failed);
            };
            let before = work.get();
            if let Some(moves) = self.expand(signalling, railway, task, work) {
                return Some(Outcome::Found(moves));
            }
            self.work_left -= before - work.get();
        }
        None
    }

    /// The last first.
    fn moves_to(&self, node: usize) -> Vec<Arc<Move>> {
        let steps =
            std::iter::successors(self.nodes[node].after.as_ref(), |(before, _)| self.nodes[*before].after.as_ref());
        steps.map(|(_, made)| made.clone()).collect()
    }

    /// Gives the moves, if the way is clear after them.
    fn expand(
        &mut self,
        signalling: &Signalling,
        railway: &Railway,
        task: Task,
        work: &Cell<i64>,
    ) -> Option<Vec<Move>> {
        let (Reverse(node), concession) = (task.node, self.concession);
        let (made, price) = (self.moves_to(node), self.nodes[node].price);
        let last_berth = |member: &Member| made.iter().find(|it| it.train == member.id).map(|it| &it.berth);
        let bodies = Vec::from_iter(self.members.iter().map(|member| last_berth(member).unwrap_or(&member.berth)));
        work.set(work.get() - (made.len() + bodies.len()) as i64);
        if !task.is_second_look && !self.seen.insert(bodies.iter().map(|body| ends(body)).collect()) {
            return None;
        }
        for (member, body) in self.members.iter().zip(&bodies) {
            let is_there = concession != Concession::Without(member.id);
            self.standing.set(Owner::Train(member.id), body.legs().filter(|_| is_there));
        }
        self.wanted.clear_all();
        let (members, standing) = (&self.members, &self.standing);
        let arrangement = Arrangement { signalling, railway, concession, members, bodies: &bodies, standing, work };

        let (moves, price, estimate) = if task.is_second_look {
            (aimless_moves(&arrangement, &self.wanted), price + AIMLESS, task.priority - price - AIMLESS)
        } else {
            let journey = arrangement.journey()?;
            let blockers = arrangement.blockers(STUCK, &journey);
            let Some(&first) = blockers.first() else {
                return Some(made.iter().rev().map(|it| Move::clone(it)).chain([journey]).collect());
            };
            let estimate = BLOCKER * blockers.len();
            self.tasks.push(Reverse(Task { priority: price + AIMLESS + estimate, is_second_look: true, ..task }));
            (helpful_moves(&arrangement, &mut self.wanted, &journey, first), price, estimate)
        };
        for (rank, made) in moves {
            let (price, next) = (price + 1 + rank, Reverse(self.nodes.len()));
            self.tasks.push(Reverse(Task { priority: price + estimate, is_second_look: false, node: next }));
            self.nodes.push(Node { after: Some((node, Arc::new(made))), price });
        }
        None
    }
}

/// The same whichever way it faces.
fn ends(body: &TrainBody) -> [Place; 2] {
    let mut ends = [body.head(), body.tail()];
    ends.sort_unstable_by_key(|end| (end.edge, end.ess));
    ends
}

/// Each with its rank. They take a train off the stuck train's journey, or off the way by which another could leave that.
fn helpful_moves(arrangement: &Arrangement, wanted: &mut Claims, journey: &Move, first: usize) -> Vec<(usize, Move)> {
    let want = |wanted: &mut Claims, member: usize, run: &Move| {
        let legs = arrangement.bodies[member].legs().chain(run.track_used(arrangement.railway));
        wanted.set(Owner::Train(run.train), legs);
    };
    want(wanted, STUCK, journey);
    let (mut next, mut tried) = (Some(first), Vec::new());
    while let Some(member) = next.filter(|member| arrangement.can_move(*member) && !tried.contains(member)) {
        tried.push(member);
        let refuges = Refuges { arrangement, member, wanted, passes: false }.nearest(REFUGES);
        if !refuges.is_empty() {
            return refuges.into_iter().enumerate().collect();
        }
        let Some(escape) = Refuges { arrangement, member, wanted, passes: true }.nearest(1).into_iter().next() else {
            break;
        };
        want(wanted, member, &escape);
        next = arrangement.blockers(member, &escape).first().copied();
    }
    Vec::new()
}

fn aimless_moves(arrangement: &Arrangement, wanted: &Claims) -> Vec<(usize, Move)> {
    let members = (0..arrangement.members.len()).filter(|&member| arrangement.can_move(member));
    let places = members.map(|member| Refuges { arrangement, member, wanted, passes: false }.nearest(OTHER_PLACES));
    places.flat_map(|moves| moves.into_iter().enumerate().map(|(rank, made)| (rank / 2, made))).collect()
}
