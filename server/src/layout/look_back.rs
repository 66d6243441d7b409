//! Clips of a session on their way from the world to the store, and the list of all that there are.

mod encoding;

use std::{collections::VecDeque, sync::Arc};

pub(crate) use encoding::{Content, StoredClip, gunzip};
use highball_protocol::{
    limits,
    look_back::{ClipSummary, MomentKind, PastSession},
};
use highball_sim::ClipDraft;

/// A clip that has its number and its time.
#[derive(Clone)]
pub(crate) struct NumberedClip(Arc<ClipDraft>);

/// Those that have ended, and are not known to be stored.
#[derive(Default)]
pub(crate) struct WaitingClips {
    clips: VecDeque<NumberedClip>,
    /// The last number that has been given out.
    last: u64,
}

/// A clip's summary, with the number and the seed of its session.
pub(crate) type ListedClip = ((u32, u32), ClipSummary);

impl NumberedClip {
    fn new(mut draft: ClipDraft, number: u64, time: u64) -> Self {
        (draft.summary.number, draft.summary.time) = (number, time);
        Self(Arc::new(draft))
    }

    pub(crate) fn number(&self) -> u64 {
        self.0.summary.number
    }

    pub(crate) fn listed(&self) -> ListedClip {
        (self.0.session, self.0.summary.clone())
    }
}

impl WaitingClips {
    /// Numbers go on from the last that the store has.
    pub(crate) fn follow(&mut self, stored: u64) {
        self.last = self.last.max(stored);
    }

    pub(crate) fn add(&mut self, draft: ClipDraft, time: u64) {
        self.last += 1;
        if self.clips.iter().map(|clip| clip.0.bytes()).sum::<usize>() < limits::WAITING_CLIP_BYTES {
            self.clips.push_back(NumberedClip::new(draft, self.last, time));
        } else {
            tracing::warn!("the session's clips come faster than they can be stored; one is left out");
        }
    }

    pub(crate) fn oldest(&self, most: usize) -> Vec<NumberedClip> {
        self.clips.iter().take(most).cloned().collect()
    }

    pub(crate) fn forget_oldest(&mut self, count: usize) {
        self.clips.drain(..count.min(self.clips.len()));
    }

    /// All of them, followed by those that the world still has, under the numbers that they will get.
    pub(crate) fn with<'a>(&self, later: impl Iterator<Item = &'a ClipDraft>, time: u64) -> Vec<NumberedClip> {
        let later = later.zip(self.last + 1..).map(|(draft, number)| NumberedClip::new(draft.clone(), number, time));
        self.clips.iter().cloned().chain(later).collect()
    }
}

/// Groups clips that are in order. A layout that has been replaced may hold a session with the same number and seed again.
pub(crate) fn sessions(clips: &[ListedClip]) -> Vec<PastSession> {
    let has = |clip: &ClipSummary, kind| clip.moments.iter().any(|moment| moment.kind == kind);
    let goes_on = |(session, clip): &ListedClip, (next_session, next): &ListedClip| {
        session == next_session && !has(clip, MomentKind::SessionEnded) && !has(next, MomentKind::SessionStarted)
    };
    let session = |clips: &[ListedClip]| PastSession::new(clips[0].0.0, clips.iter().map(|it| it.1.clone()).collect());
    clips.chunk_by(goes_on).map(session).collect()
}
