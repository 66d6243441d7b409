//! Where signals stand, and where a layout lacks them.

use std::collections::BTreeSet;

use highball_protocol::{
    Code, Event, Problem,
    signalling::{Aspect, Signal, SignalRule, SignalState},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    check::{self, Within, check_id},
    track::{EdgeId, Place, Track},
    train::{End, Leg},
    units::Micrometres,
    world::World,
};

/// For placing them all: the least track between junctions that gets signals, how far before a junction one stands, the
/// length of a block on the open line, and how near one may be to another.
const SHORTEST_SECTION: Micrometres = Micrometres::metres(30);
const SETBACK: Micrometres = Micrometres::metres(2);
const BLOCK: Micrometres = Micrometres::metres(400);
const SPACING: Micrometres = Micrometres::metres(25);

pub(super) struct Post {
    pub(super) id: String,
    /// Facing the way that its trains run.
    pub(super) place: Place,
    pub(super) aspect: Aspect,
}

#[derive(Default)]
pub(super) struct Signals {
    /// In the order of their ids.
    pub(super) posts: Vec<Post>,
    /// In the order of their [`rank`].
    by_edge: FxHashMap<EdgeId, SmallVec<[usize; 2]>>,
    /// Whether some are new, and have yet to be given their aspect.
    pub(super) has_unlit: bool,
}

/// Orders the places on an edge by their direction, and then as a train comes to them.
fn rank(place: Place) -> (bool, Micrometres) {
    (place.is_a_to_b, if place.is_a_to_b { place.ess } else { -place.ess })
}

impl Signals {
    pub(super) fn len(&self) -> usize {
        self.posts.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.posts.is_empty()
    }

    pub(super) fn unused_ids(&self) -> impl Iterator<Item = String> {
        (1..).map(|number: usize| format!("sig{number}")).filter(|id| self.find(id).is_none())
    }

    pub(super) fn on(&self, edge: EdgeId) -> impl Iterator<Item = &Post> {
        self.by_edge.get(&edge).into_iter().flatten().map(|&index| &self.posts[index])
    }

    pub(super) fn find(&self, id: &str) -> Option<&Post> {
        self.posts.binary_search_by(|post| post.id.as_str().cmp(id)).ok().map(|index| &self.posts[index])
    }

    /// Those that a train passes in running over a leg, in order, each with how far into it. One that stands at the
    /// leg's very end has yet to be passed.
    pub(super) fn along(&self, leg: Leg) -> impl Iterator<Item = (Micrometres, &Post)> {
        let indices = self.by_edge.get(&leg.edge).map_or(&[][..], SmallVec::as_slice);
        let (start, end) = (rank(leg.tip(End::Rear).turned()), rank(leg.tip(End::Front)));
        let ahead = &indices[indices.partition_point(|&index| rank(self.posts[index].place) < start)..];
        let posts = ahead.iter().map(|&index| &self.posts[index]).take_while(move |post| rank(post.place) < end);
        posts.map(move |post| (rank(post.place).1 - start.1, post))
    }

    fn index(&mut self) {
        self.posts.sort_by(|one, other| one.id.cmp(&other.id));
        self.by_edge.clear();
        self.posts
            .iter()
            .enumerate()
            .for_each(|(index, post)| self.by_edge.entry(post.place.edge).or_default().push(index));
        self.by_edge.values_mut().for_each(|indices| indices.sort_by_key(|&index| rank(self.posts[index].place)));
        self.has_unlit = true;
    }
}

pub(super) fn definition(track: &Track, Post { id, place, .. }: &Post) -> Signal {
    Signal::new(id, &track[place.edge].obj_id, place.ess.si(), place.is_a_to_b)
}

pub(super) fn state(track: &Track, post: &Post) -> SignalState {
    let (Signal { id, edge, ess, is_a_to_b, .. }, sample) = (definition(track, post), track.sample(post.place));
    SignalState::new(id, edge, ess, is_a_to_b, sample.position.into(), (sample.along + 0.0).into(), post.aspect)
}

impl World {
    /// In the order of their ids.
    pub fn signals(&self) -> Vec<SignalState> {
        self.signalling.signals.posts.iter().map(|post| state(&self.track, post)).collect()
    }

    pub(super) fn signal_definitions(&self) -> Vec<Signal> {
        self.signalling.signals.posts.iter().map(|post| definition(&self.track, post)).collect()
    }

    pub(super) fn set_signal_rule(&mut self, rule: SignalRule) -> Result<(), Problem> {
        if rule == SignalRule::Unknown {
            return Err(Problem::new(Code::BadField, "the rules are `tell` and `brake`").within("rule"));
        }
        (self.signalling.rule, self.signalling.unsaved.settings) = (rule, true);
        self.events.push(Event::SignalRuleChanged { rule });
        Ok(())
    }

    pub(super) fn post(&self, signal: &Signal) -> Result<Post, Problem> {
        check_id(&signal.id).within("id")?;
        let edge = self.track.find_edge(&signal.edge).within("edge")?;
        let ess = Micrometres::from_si(self.track[edge].check_ess(signal.ess)?);
        Ok(self.post_on(signal.id.clone(), Place { edge, ess, is_a_to_b: signal.is_a_to_b }))
    }

    /// Just short of the end of its edge at most, so that a train on that edge passes it.
    pub(super) fn post_on(&self, id: String, place: Place) -> Post {
        let (ess, length) = (place.ess, self.track[place.edge].length);
        let ess = if place.is_a_to_b { ess.min(length - Micrometres(1)) } else { ess.clamp(Micrometres(1), length) };
        Post { id, place: Place { ess, ..place }, aspect: Aspect::Red }
    }

    pub(super) fn set_posts(&mut self, posts: Vec<Post>) {
        (self.signalling.signals.posts, self.signalling.unsaved.signals) = (posts, true);
        self.signalling.signals.index();
    }

    /// One before each junction, in each direction, and more along plain track that is long.
    pub(super) fn missing_signals(&self) -> Vec<Place> {
        let is_plain = |edge: EdgeId| self.track.piece_of(edge).is_plain();
        let next = |place: Place| self.track.exits(place).first().copied().filter(|exit| is_plain(exit.edge));
        let edges = self
            .track
            .pieces_as_laid()
            .into_iter()
            .map(|piece| self.track[piece].edges[0])
            .filter(|&edge| is_plain(edge));
        let mut starts = Vec::from_iter(edges.flat_map(|edge| {
            [
                Place { edge, ess: Micrometres::ZERO, is_a_to_b: true },
                Place { edge, ess: self.track[edge].length, is_a_to_b: false },
            ]
        }));
        // Those that begin a section come first. What is left after them is rings.
        starts.sort_by_key(|start| next(start.turned()).is_some());

        let (mut seen, mut places) = (BTreeSet::new(), Vec::new());
        for start in starts {
            let section = std::iter::successors(Some(start), |&place| next(place))
                .take_while(|it| seen.insert((it.edge, it.is_a_to_b)));
            let way = super::way::Way(section.map(|place| self.track.rest_of_edge(place).into()).collect());
            let Some((from, last)) = way.measured().last() else { continue };
            let (end, length) = (last.leg.tip(End::Front), from + last.leg.length());
            let clear = way
                .measured()
                .flat_map(|(from, step)| self.clearing_points(step.leg).map(move |into| from + into))
                .max();
            let (room, is_dead_end) = (clear.unwrap_or(length), self.track.exits(end).is_empty());
            let blocks = (room.0 / BLOCK.0).max(if next(end).is_some() { 3 } else { 1 });
            let standing = way
                .measured()
                .flat_map(|(from, step)| self.signalling.signals.along(step.leg).map(move |(into, _)| from + into));
            let (standing, mut steps) = (Vec::from_iter(standing), way.measured().peekable());
            for at in (1..=blocks - i64::from(is_dead_end)).map(|block| Micrometres(room.0 / blocks * block) - SETBACK)
            {
                while steps.next_if(|(from, step)| *from + step.leg.length() <= at).is_some() {}
                let is_wanted =
                    room.0 / blocks >= SHORTEST_SECTION.0 && standing.iter().all(|&other| (other - at).abs() > SPACING);
                places.extend(
                    steps.peek().filter(|_| is_wanted).map(|(from, step)| step.leg.first(at - *from).tip(End::Front)),
                );
            }
        }
        places
    }

    /// Those of a document, or of the store.
    pub(super) fn add_signals(&mut self, signals: &[Signal], problems: &mut check::Problems) {
        let (mut posts, mut ids) = (Vec::new(), BTreeSet::new());
        problems.each("signals", signals, |signal| {
            let is_new = ids.insert(&signal.id).then_some(()).ok_or_else(|| check::taken("signal", &signal.id));
            (&signal.id, is_new.and_then(|()| self.post(signal)).map(|post| posts.push(post)))
        });
        self.set_posts(posts);
    }
}
