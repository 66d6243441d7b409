//! Where signals stand: placing one, placing them all, and keeping them on the track through edits.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3Swizzles;
use highball_protocol::{
    Code, Command, Event, Problem, limits,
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
/// New track that runs this near to a signal, in plan, takes it over.
const SAME_PLACE: f64 = 0.5;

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

    fn find(&self, id: &str) -> Option<&Post> {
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

/// The signals' part of an edit.
#[derive(Default)]
pub(in crate::world) struct Resignalling {
    felled: BTreeSet<String>,
    /// One whose track has gone meanwhile is left out, and one whose id is in use replaces that.
    raised: Vec<Signal>,
}

impl Resignalling {
    pub(in crate::world) fn size(&self) -> usize {
        self.felled.len() + self.raised.len()
    }
}

fn definition(track: &Track, Post { id, place, .. }: &Post) -> Signal {
    Signal::new(id, &track[place.edge].obj_id, place.ess.si(), place.is_a_to_b)
}

fn state(track: &Track, post: &Post) -> SignalState {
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

    /// Just short of the end of its edge at most, so that a train on that edge passes it.
    fn post(&self, signal: &Signal) -> Result<Post, Problem> {
        check_id(&signal.id).within("id")?;
        let edge = self.track.find_edge(&signal.edge).within("edge")?;
        let (ess, length) = (Micrometres::from_si(self.track[edge].check_ess(signal.ess)?), self.track[edge].length);
        let ess = if signal.is_a_to_b { ess.min(length - Micrometres(1)) } else { ess.clamp(Micrometres(1), length) };
        Ok(Post { id: signal.id.clone(), place: Place { edge, ess, is_a_to_b: signal.is_a_to_b }, aspect: Aspect::Red })
    }

    /// Nothing if the command is about something else.
    pub(in crate::world) fn plan_signals(&self, command: &Command) -> Option<Result<Resignalling, Problem>> {
        let signals = &self.signalling.signals;
        let mut ids = (1..).map(|number: usize| format!("sig{number}")).filter(|id| signals.find(id).is_none());
        let (felled, raised) = match command {
            Command::PlaceSignal { signal } => {
                let mut signal = signal.clone();
                signal.id = if signal.id.is_empty() { ids.next()? } else { signal.id };
                if let Err(problem) = self.post(&signal) {
                    return Some(Err(problem.within("signal")));
                }
                (BTreeSet::new(), vec![signal])
            }
            Command::RemoveSignal { signal } if signals.find(signal).is_none() => {
                return Some(Err(Problem::new(Code::UnknownSignal, format!("there is no signal \"{signal}\""))));
            }
            Command::RemoveSignal { signal } => ([signal.clone()].into(), Vec::new()),
            Command::RemoveSignals {} => (signals.posts.iter().map(|post| post.id.clone()).collect(), Vec::new()),
            Command::PlaceSignals {} => {
                let post = |(place, id)| definition(&self.track, &Post { id, place, aspect: Aspect::Red });
                (
                    BTreeSet::new(),
                    self.missing_signals().into_iter().take(limits::SIGNALS + 1).zip(ids).map(post).collect(),
                )
            }
            _ => return None,
        };
        Some(Ok(Resignalling { felled, raised }))
    }

    pub(in crate::world) fn vet_signals(&self, change: &Resignalling) -> Result<(), Problem> {
        let new = change.raised.iter().filter(|signal| self.signalling.signals.find(&signal.id).is_none()).count();
        check::at_most(self.signalling.signals.len() + new, limits::SIGNALS, "signals on a layout")
    }

    /// One before each junction, in each direction, and more along plain track that is long.
    fn missing_signals(&self) -> Vec<Place> {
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

    /// Once the track's part of an edit is done. A signal on track that was lifted goes to what was laid in its place, if
    /// anything was. Gives the way back.
    pub(in crate::world) fn resignal(
        &mut self,
        old: &Track,
        lifted: &[EdgeId],
        laid: &[EdgeId],
        change: &Resignalling,
    ) -> Resignalling {
        let lifted =
            BTreeSet::from_iter(lifted.iter().filter(|edge| self.signalling.signals.by_edge.contains_key(edge)));
        let mut back = Resignalling::default();
        if lifted.is_empty() && change.size() == 0 {
            return back;
        }
        let mut new = BTreeMap::from_iter(
            change.raised.iter().filter_map(|signal| self.post(signal).ok()).map(|post| (post.id.clone(), post)),
        );
        let (mut posts, laid) =
            (std::mem::take(&mut self.signalling.signals.posts), BTreeSet::from_iter(laid.iter().copied()));
        let is_gone = |post: &mut Post| {
            lifted.contains(&post.place.edge) || change.felled.contains(&post.id) || new.contains_key(&post.id)
        };
        for post in Vec::from_iter(posts.extract_if(.., is_gone)) {
            back.raised.push(definition(old, &post));
            let heir = self.same_place(old, post.place, &laid).filter(|_| !change.felled.contains(&post.id));
            if let Some(heir) = heir.and_then(|place| self.post(&definition(&self.track, &Post { place, ..post })).ok())
            {
                new.entry(heir.id.clone()).or_insert(heir);
            }
        }
        back.felled.extend(new.keys().cloned());

        let removed =
            Vec::from_iter(back.raised.iter().map(|signal| signal.id.clone()).filter(|id| !new.contains_key(id)));
        self.events.push(Event::SignalsChanged {
            placed: new.values().map(|post| state(&self.track, post)).collect(),
            removed,
        });
        posts.extend(new.into_values());
        self.signalling.signals.posts = posts;
        self.signalling.signals.index();
        self.signalling.unsaved.signals = true;
        back
    }

    fn same_place(&self, old: &Track, place: Place, laid: &BTreeSet<EdgeId>) -> Option<Place> {
        let was = old.sample(place);
        let near = self.atlas.within(crate::roads::square(was.position, SAME_PLACE)).filter_map(|thing| thing.edge());
        let found =
            near.filter(|edge| laid.contains(edge)).map(|edge| (edge, self.track[edge].curve.nearest(was.position).1));
        let offset =
            |&(edge, ess): &(EdgeId, f64)| self.track[edge].curve.position(ess).xz().distance(was.position.xz());
        let order = |one: &(EdgeId, f64), other: &(EdgeId, f64)| {
            offset(one)
                .total_cmp(&offset(other))
                .then_with(|| self.track[one.0].obj_id.cmp(&self.track[other.0].obj_id))
        };
        let (edge, ess) = found.filter(|found| offset(found) < SAME_PLACE).min_by(order)?;
        Some(Place {
            edge,
            ess: Micrometres::from_si(ess),
            is_a_to_b: self.track[edge].curve.at(ess).along.dot(was.along) > 0.0,
        })
    }

    /// Those of a document, or of the store.
    pub(super) fn add_signals(&mut self, signals: &[Signal], problems: &mut check::Problems) {
        let (mut posts, mut ids) = (Vec::new(), BTreeSet::new());
        problems.each("signals", signals, |signal| {
            let is_new = ids.insert(&signal.id).then_some(()).ok_or_else(|| check::taken("signal", &signal.id));
            (&signal.id, is_new.and_then(|()| self.post(signal)).map(|post| posts.push(post)))
        });
        self.signalling.signals.posts = posts;
        self.signalling.signals.index();
    }
}
