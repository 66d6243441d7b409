//! Where signals stand.

mod edits;
mod placing;

use std::collections::BTreeSet;

pub(crate) use edits::SignalEdit;
use highball_protocol::{
    End, Problem,
    signalling::{Aspect, Signal, SignalAhead, SignalState},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::track_ahead::open_track;
use crate::{
    check::{self, Problems, Within, check_id},
    railway::{Railway, RailwayView},
    track::{EdgeId, Leg, Place, Track},
    units::Micrometres,
};

/// The name under which they are stored.
pub(super) const SIGNALS: &str = "signals";
/// How far ahead a driver is told of a signal.
const SIGHTING: Micrometres = Micrometres::metres(5_000);

#[derive(Clone)]
pub(super) struct SignalPost {
    pub(super) id: String,
    /// Facing the way that its trains run.
    pub(super) place: Place,
    pub(super) aspect: Aspect,
}

impl SignalPost {
    fn definition(&self, track: &Track) -> Signal {
        Signal::new(&self.id, &track[self.place.edge].obj_id, self.place.ess.si(), self.place.is_a_to_b)
    }

    fn state(&self, track: &Track) -> SignalState {
        let (Signal { id, edge, ess, is_a_to_b, .. }, sample) = (self.definition(track), track.sample(self.place));
        SignalState::new(id, edge, ess, is_a_to_b, sample.position.into(), (sample.along + 0.0).into(), self.aspect)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Signals {
    /// In the order of their ids.
    pub(super) posts: Vec<SignalPost>,
    /// In the order of their [`rank`].
    by_edge: FxHashMap<EdgeId, SmallVec<[usize; 2]>>,
    /// Whether some are new, and have yet to be given their aspect.
    pub(super) has_new: bool,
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

    pub(super) fn on(&self, edge: EdgeId) -> impl Iterator<Item = &SignalPost> {
        self.by_edge.get(&edge).into_iter().flatten().map(|&index| &self.posts[index])
    }

    pub(super) fn find(&self, id: &str) -> Option<&SignalPost> {
        self.posts.binary_search_by(|post| post.id.as_str().cmp(id)).ok().map(|index| &self.posts[index])
    }

    /// Those that a train passes in running over a leg, in order, each with how far into it. One that stands at the
    /// leg's very end has yet to be passed.
    pub(super) fn along(&self, leg: Leg) -> impl Iterator<Item = (Micrometres, &SignalPost)> {
        let indices = self.by_edge.get(&leg.edge).map_or(&[][..], SmallVec::as_slice);
        let (start, end) = (rank(leg.tip(End::Rear).turned()), rank(leg.tip(End::Front)));
        let ahead = &indices[indices.partition_point(|&index| rank(self.posts[index].place) < start)..];
        let posts = ahead.iter().map(|&index| &self.posts[index]).take_while(move |post| rank(post.place) < end);
        posts.map(move |post| (rank(post.place).1 - start.1, post))
    }

    /// In the order of their ids.
    pub(crate) fn states(&self, railway: &Railway) -> Vec<SignalState> {
        self.posts.iter().map(|post| post.state(&railway.track)).collect()
    }

    pub(super) fn definitions(&self, railway: &Railway) -> Vec<Signal> {
        self.posts.iter().map(|post| post.definition(&railway.track)).collect()
    }

    fn set_posts(&mut self, railway: &mut RailwayView, mut posts: Vec<SignalPost>) {
        posts.sort_by(|one, other| one.id.cmp(&other.id));
        self.by_edge.clear();
        for (index, post) in posts.iter().enumerate() {
            self.by_edge.entry(post.place.edge).or_default().push(index);
        }
        self.by_edge.values_mut().for_each(|indices| indices.sort_by_key(|&index| rank(posts[index].place)));
        (self.posts, self.has_new) = (posts, true);
        railway.mark_unsaved(SIGNALS);
    }

    /// Those of a document, or of the store.
    pub(super) fn load(&mut self, railway: &mut RailwayView, signals: &[Signal], problems: &mut Problems) {
        let (mut posts, mut ids) = (Vec::new(), BTreeSet::new());
        problems.each("signals", signals, |signal| {
            let is_new = ids.insert(&signal.id).then_some(()).ok_or_else(|| check::taken("signal", &signal.id));
            (&signal.id, is_new.and_then(|()| find_post(railway, signal)).map(|post| posts.push(post)))
        });
        self.set_posts(railway, posts);
    }

    pub(crate) fn signal_ahead(&self, railway: &Railway, from: Place) -> Option<SignalAhead> {
        let (distance, post) = self.signals_over(railway, from, SIGHTING).next()?;
        Some(SignalAhead::new(post.id.clone(), distance.si(), post.aspect))
    }

    pub(super) fn signals_over(
        &self,
        railway: &Railway,
        from: Place,
        distance: Micrometres,
    ) -> impl Iterator<Item = (Micrometres, &SignalPost)> {
        let legs = open_track(railway, from, if self.is_empty() { Micrometres::ZERO } else { distance });
        let measured =
            legs.scan(Micrometres::ZERO, |come, leg| Some((std::mem::replace(come, *come + leg.length()), leg)));
        measured.flat_map(|(come, leg)| self.along(leg).map(move |(into, post)| (come + into, post)))
    }
}

fn find_post(railway: &Railway, signal: &Signal) -> Result<SignalPost, Problem> {
    check_id(&signal.id).within("id")?;
    let edge = railway.track.find_edge(&signal.edge).within("edge")?;
    let ess = Micrometres::from_si(railway.track[edge].check_ess(signal.ess)?);
    Ok(post_on(railway, signal.id.clone(), Place { edge, ess, is_a_to_b: signal.is_a_to_b }))
}

/// Just short of the end of its edge at most, so that a train on that edge passes it.
fn post_on(railway: &Railway, id: String, place: Place) -> SignalPost {
    let (ess, length) = (place.ess, railway.track[place.edge].length);
    let ess = if place.is_a_to_b { ess.min(length - Micrometres(1)) } else { ess.clamp(Micrometres(1), length) };
    SignalPost { id, place: Place { ess, ..place }, aspect: Aspect::Red }
}
