//! The signals' part of an edit: those that it puts up, moves and takes down, and those that go with their track.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{
    Code, Command, Event, Problem, limits,
    signalling::{Aspect, Signal},
};
use serde::{Deserialize, Serialize};

use super::signals::{Post, definition, state};
use crate::{
    check,
    geometry::Sample,
    track::{EdgeId, Place, Relocation, Track},
    world::World,
};

/// A signal that is no further than this from where it was has not been moved.
const UNMOVED: f64 = 0.5;

/// Where a signal stands. By the time that an edit is undone its edge may have been cut, so it has its coordinates too.
#[derive(Clone, Serialize, Deserialize)]
struct Site {
    signal: Signal,
    position: DVec3,
    along: DVec3,
}

impl Site {
    fn of(track: &Track, post: &Post) -> Self {
        let Sample { position, along, .. } = track.sample(post.place);
        Self { signal: definition(track, post), position, along }
    }

    fn is_at(&self, track: &Track, place: Place) -> bool {
        let sample = track.sample(place);
        sample.position.xz().distance(self.position.xz()) <= UNMOVED && sample.along.dot(self.along) > 0.0
    }
}

/// With nothing to come from, it is put up; with nowhere to go, it is taken down.
#[derive(Clone, Serialize, Deserialize)]
struct Move {
    from: Option<Site>,
    to: Option<Site>,
}

/// Its JSON is stored.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::world) struct Resignalling(Vec<Move>);

impl Resignalling {
    pub(in crate::world) fn len(&self) -> usize {
        self.0.len()
    }

    pub(in crate::world) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl World {
    /// Nothing if the command is about something else.
    pub(in crate::world) fn plan_signals(&self, command: &Command) -> Option<Result<Resignalling, Problem>> {
        let (signals, site) = (&self.signalling.signals, |post: &Post| Site::of(&self.track, post));
        let (mut ids, take_down) = (signals.unused_ids(), |post: &Post| Move { from: Some(site(post)), to: None });
        let put_up = |post: Post| Move { from: signals.find(&post.id).map(site), to: Some(site(&post)) };
        let moves = match command {
            Command::PlaceSignal { signal } => {
                let mut signal = signal.clone();
                signal.id = if signal.id.is_empty() { ids.next()? } else { signal.id };
                self.post(&signal).map(|post| vec![put_up(post)]).map_err(|problem| problem.within("signal"))
            }
            Command::RemoveSignal { signal } => {
                let missing = || Problem::new(Code::UnknownSignal, format!("there is no signal \"{signal}\""));
                signals.find(signal).map(|post| vec![take_down(post)]).ok_or_else(missing)
            }
            Command::RemoveSignals {} => Ok(signals.posts.iter().map(take_down).collect()),
            Command::PlaceSignals {} => {
                let places = self.missing_signals().into_iter().take(limits::SIGNALS + 1);
                Ok(places.zip(ids).map(|(place, id)| put_up(Post { id, place, aspect: Aspect::Red })).collect())
            }
            _ => return None,
        };
        Some(moves.map(Resignalling))
    }

    /// The moves but for those whose signal somebody has since moved or taken down. The signals stand on `track`.
    fn possible<'a>(&self, track: &Track, change: &'a Resignalling) -> Vec<&'a Move> {
        let stands = |site: &Site| {
            self.signalling.signals.find(&site.signal.id).is_some_and(|post| site.is_at(track, post.place))
        };
        change.0.iter().filter(|it| it.from.as_ref().is_none_or(stands)).collect()
    }

    pub(in crate::world) fn has_effect(&self, change: &Resignalling) -> bool {
        let has_track = |it: &&Move| it.to.as_ref().is_none_or(|site| self.post_at(site).is_some());
        self.possible(&self.track, change).iter().any(has_track)
    }

    pub(in crate::world) fn vet_signals(&self, change: &Resignalling) -> Result<(), Problem> {
        let new = change.0.iter().filter(|it| it.from.is_none()).count();
        check::at_most(self.signalling.signals.len() + new, limits::SIGNALS, "signals on a layout")
    }

    /// The id and the edge of a signal that would go with its track, and that a change does not expect.
    pub(in crate::world) fn lost_signal(
        &self,
        relocation: &Relocation,
        change: &Resignalling,
    ) -> Option<(&str, EdgeId)> {
        let expected = taken_down(&self.possible(&self.track, change));
        let posts = relocation.edges().flat_map(|(edge, _)| self.signalling.signals.on(edge));
        let lost = posts.filter(|post| relocation.place(post.place).is_none() && !expected.contains(post.id.as_str()));
        lost.map(|post| (post.id.as_str(), post.place.edge)).min()
    }

    /// Once the track's part of an edit is done. Gives the way back.
    pub(in crate::world) fn resignal(
        &mut self,
        old: &Track,
        relocation: &Relocation,
        change: &Resignalling,
    ) -> Resignalling {
        let has_moved_track = relocation.edges().any(|(edge, _)| self.signalling.signals.on(edge).next().is_some());
        if !has_moved_track && change.is_empty() {
            return Resignalling::default();
        }
        let moves = self.possible(old, change);
        let (felled, mut posts) = (taken_down(&moves), std::mem::take(&mut self.signalling.signals.posts));
        let (mut placed, mut back) = (BTreeMap::new(), BTreeMap::<String, Move>::new());
        for post in
            posts.extract_if(.., |post| relocation.is_gone(post.place.edge) || felled.contains(post.id.as_str()))
        {
            match self.relocated_post(&post, relocation).filter(|_| !felled.contains(post.id.as_str())) {
                Some(moved) => drop(placed.insert(post.id, moved)),
                None => drop(back.insert(post.id.clone(), Move { from: None, to: Some(Site::of(old, &post)) })),
            }
        }

        // Somebody may have used an id since its signal was taken down.
        let mut numbers = (1..).map(|number: usize| format!("sig{number}"));
        let wanted = BTreeSet::from_iter(moves.iter().flat_map(|it| &it.to).map(|site| site.signal.id.as_str()));
        for mut post in moves.iter().filter_map(|it| self.post_at(it.to.as_ref()?)) {
            let is_used = |id: &String| placed.contains_key(id) || posts.binary_search_by(|it| it.id.cmp(id)).is_ok();
            if is_used(&post.id) {
                post.id = numbers.find(|id| !is_used(id) && !wanted.contains(id.as_str())).unwrap_or_default();
            }
            back.entry(post.id.clone()).or_insert(Move { from: None, to: None }).from =
                Some(Site::of(&self.track, &post));
            placed.insert(post.id.clone(), post);
        }

        self.events.push(Event::SignalsChanged {
            placed: placed.values().map(|post| state(&self.track, post)).collect(),
            removed: back.keys().filter(|id| !placed.contains_key(*id)).cloned().collect(),
        });
        posts.extend(placed.into_values());
        self.set_posts(posts);
        Resignalling(back.into_values().collect())
    }

    /// Takes over the signals of a layout that this one replaces. Gives each one's id, and whether it still has a place.
    pub(in crate::world) fn inherit_signals(&mut self, old: &Self, relocation: &Relocation) -> Vec<(String, bool)> {
        let moved =
            old.signalling.signals.posts.iter().map(|post| (post.id.clone(), self.relocated_post(post, relocation)));
        let moved = Vec::from_iter(moved);
        let fates = moved.iter().map(|(id, post)| (id.clone(), post.is_some())).collect();
        self.set_posts(moved.into_iter().filter_map(|(_, post)| post).collect());
        fates
    }

    fn relocated_post(&self, post: &Post, relocation: &Relocation) -> Option<Post> {
        Some(self.post_on(post.id.clone(), relocation.place(post.place)?))
    }

    /// Nothing if no track is there now.
    fn post_at(&self, site: &Site) -> Option<Post> {
        let as_written = self.post(&site.signal).ok().filter(|post| site.is_at(&self.track, post.place));
        as_written.or_else(|| {
            let sample = Sample { position: site.position, along: site.along, up: DVec3::Y };
            Some(self.post_on(site.signal.id.clone(), self.track.locate(&self.atlas, sample)?))
        })
    }
}

fn taken_down<'a>(moves: &[&'a Move]) -> BTreeSet<&'a str> {
    moves.iter().flat_map(|it| &it.from).map(|site| site.signal.id.as_str()).collect()
}
