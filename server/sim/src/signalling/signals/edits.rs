//! The signals' part of an edit: those that it puts up, moves and takes down, and those that go with their track.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{
    Code, Command, Event, Problem, limits,
    signalling::{Aspect, Signal},
};
use serde::{Deserialize, Serialize};

use super::{SignalPost, Signals, find_post, post_on};
use crate::{
    check,
    geometry::Sample,
    inherit_report::InheritReport,
    railway::{Railway, RailwayView},
    track::{EdgeId, Place, Relocation, Track},
};

/// A signal that is no further than this from where it was has not been moved.
const UNMOVED: f64 = 0.5;

/// Where a signal stands. By the time that an edit is undone its edge may have been cut, so it has its coordinates too.
#[derive(Serialize, Deserialize)]
struct SignalPosition {
    signal: Signal,
    position: DVec3,
    along: DVec3,
}

impl SignalPosition {
    fn of(track: &Track, post: &SignalPost) -> Self {
        let Sample { position, along, .. } = track.sample(post.place);
        Self { signal: post.definition(track), position, along }
    }

    fn is_at(&self, track: &Track, place: Place) -> bool {
        let sample = track.sample(place);
        sample.position.xz().distance(self.position.xz()) <= UNMOVED && sample.along.dot(self.along) > 0.0
    }
}

/// With nothing to come from, it is put up; with nowhere to go, it is taken down.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SignalMove {
    from: Option<SignalPosition>,
    to: Option<SignalPosition>,
}

/// Its JSON is stored.
pub(crate) type SignalEdit = Vec<SignalMove>;

impl Signals {
    /// Nothing if the command is about something else.
    pub(crate) fn plan_edit(&self, railway: &Railway, command: &Command) -> Option<Result<SignalEdit, Problem>> {
        let site = |post: &SignalPost| SignalPosition::of(&railway.track, post);
        let take_down = |post: &SignalPost| SignalMove { from: Some(site(post)), to: None };
        let put_up = |post: SignalPost| SignalMove { from: self.find(&post.id).map(site), to: Some(site(&post)) };
        let mut ids = self.unused_ids();
        Some(match command {
            Command::PlaceSignal { signal } => {
                let mut signal = signal.clone();
                signal.id = if signal.id.is_empty() { ids.next()? } else { signal.id };
                find_post(railway, &signal).map(|post| vec![put_up(post)]).map_err(|problem| problem.within("signal"))
            }
            Command::RemoveSignal { signal } => {
                let missing = || Problem::new(Code::UnknownSignal, format!("there is no signal \"{signal}\""));
                self.find(signal).map(|post| vec![take_down(post)]).ok_or_else(missing)
            }
            Command::RemoveSignals {} => Ok(self.posts.iter().map(take_down).collect()),
            Command::PlaceSignals {} => {
                let places = self.missing_signals(railway).into_iter().take(limits::SIGNALS + 1);
                Ok(places.zip(ids).map(|(place, id)| put_up(SignalPost { id, place, aspect: Aspect::Red })).collect())
            }
            _ => return None,
        })
    }

    /// The moves but for those whose signal somebody has since moved or taken down. The signals stand on `track`.
    fn possible<'a>(&self, track: &Track, change: &'a SignalEdit) -> Vec<&'a SignalMove> {
        let stands =
            |site: &SignalPosition| self.find(&site.signal.id).is_some_and(|post| site.is_at(track, post.place));
        change.iter().filter(|it| it.from.as_ref().is_none_or(stands)).collect()
    }

    pub(crate) fn has_effect(&self, railway: &Railway, change: &SignalEdit) -> bool {
        let has_track = |it: &&SignalMove| it.to.as_ref().is_none_or(|site| post_at(railway, site).is_some());
        self.possible(&railway.track, change).iter().any(has_track)
    }

    pub(crate) fn check_edit(&self, change: &SignalEdit) -> Result<(), Problem> {
        let new = change.iter().filter(|it| it.from.is_none()).count();
        check::at_most(self.len() + new, limits::SIGNALS, "signals on a layout")
    }

    /// The id and the edge of a signal that would go with its track, and that a change does not expect.
    pub(crate) fn lost_signal(
        &self,
        railway: &Railway,
        relocation: &Relocation,
        change: &SignalEdit,
    ) -> Option<(&str, EdgeId)> {
        let expected = taken_down(&self.possible(&railway.track, change));
        let posts = relocation.edges().flat_map(|(edge, _)| self.on(edge));
        let lost = posts.filter(|post| relocation.place(post.place).is_none() && !expected.contains(post.id.as_str()));
        lost.map(|post| (post.id.as_str(), post.place.edge)).min()
    }

    /// Once the track's part of an edit is done. Gives the way back.
    pub(in crate::signalling) fn apply_edit(
        &mut self,
        railway: &mut RailwayView,
        old: &Track,
        relocation: &Relocation,
        change: &SignalEdit,
    ) -> SignalEdit {
        let has_moved_track = relocation.edges().any(|(edge, _)| self.on(edge).next().is_some());
        if !has_moved_track && change.is_empty() {
            return SignalEdit::default();
        }
        let moves = self.possible(old, change);
        let (removed, mut posts) = (taken_down(&moves), std::mem::take(&mut self.posts));
        let (mut placed, mut back) = (BTreeMap::new(), BTreeMap::<String, SignalMove>::new());
        let is_removed = |post: &SignalPost| removed.contains(post.id.as_str());
        for post in posts.extract_if(.., |post| relocation.is_gone(post.place.edge) || is_removed(post)) {
            match relocated_post(railway, &post, relocation).filter(|_| !is_removed(&post)) {
                Some(moved) => _ = placed.insert(post.id, moved),
                None => back.entry(post.id.clone()).or_default().to = Some(SignalPosition::of(old, &post)),
            }
        }

        // Somebody may have used an id since its signal was taken down.
        let mut numbers = (1..).map(|number: usize| format!("sig{number}"));
        let wanted = BTreeSet::from_iter(moves.iter().flat_map(|it| &it.to).map(|site| site.signal.id.as_str()));
        for mut post in moves.iter().filter_map(|it| post_at(railway, it.to.as_ref()?)) {
            let is_used = |id: &String| placed.contains_key(id) || posts.binary_search_by(|it| it.id.cmp(id)).is_ok();
            if is_used(&post.id) {
                post.id = numbers.find(|id| !is_used(id) && !wanted.contains(id.as_str())).unwrap_or_default();
            }
            back.entry(post.id.clone()).or_default().from = Some(SignalPosition::of(&railway.track, &post));
            placed.insert(post.id.clone(), post);
        }

        railway.announce(Event::SignalsChanged {
            placed: placed.values().map(|post| post.state(&railway.track)).collect(),
            removed: back.keys().filter(|id| !placed.contains_key(*id)).cloned().collect(),
        });
        posts.extend(placed.into_values());
        self.set_posts(railway, posts);
        back.into_values().collect()
    }

    /// Takes over the signals of a layout that this one replaces.
    pub(crate) fn inherit(
        &mut self,
        railway: &mut RailwayView,
        old: &Self,
        relocation: &Relocation,
        report: &mut InheritReport,
    ) {
        let mut posts = Vec::new();
        for post in &old.posts {
            let moved = relocated_post(railway, post, relocation);
            report.note("signals", &post.id, moved.is_some());
            posts.extend(moved);
        }
        self.set_posts(railway, posts);
    }
}

fn relocated_post(railway: &Railway, post: &SignalPost, relocation: &Relocation) -> Option<SignalPost> {
    Some(post_on(railway, post.id.clone(), relocation.place(post.place)?))
}

/// Nothing if no track is there now.
fn post_at(railway: &Railway, site: &SignalPosition) -> Option<SignalPost> {
    let as_written = find_post(railway, &site.signal).ok().filter(|post| site.is_at(&railway.track, post.place));
    as_written.or_else(|| {
        let sample = Sample { position: site.position, along: site.along, up: DVec3::Y };
        Some(post_on(railway, site.signal.id.clone(), railway.track.locate(&railway.spatial_index, sample)?))
    })
}

fn taken_down<'a>(moves: &[&'a SignalMove]) -> BTreeSet<&'a str> {
    moves.iter().flat_map(|it| &it.from).map(|site| site.signal.id.as_str()).collect()
}
