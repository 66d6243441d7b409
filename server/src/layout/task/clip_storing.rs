//! Takes a session's clips from the world and has them stored, beside the commits. A failure here holds up nothing else.

use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;
use highball_protocol::limits::CLIP_SECONDS;
use tokio::time::timeout;

use super::{Task, host::HostError, message::ReplyTo};
use crate::{clock::unix_time, layout::state::LayoutState};

/// A clip ends by its ticks, which a pause stops. So it also ends by the time of day, a little later than it usually would.
const LONGEST_OPEN: Duration = Duration::from_secs(CLIP_SECONDS as u64 + 2);
/// A `step` makes many. They share a transaction, which other layouts' commits wait for.
const CLIPS_PER_WRITE: usize = 8;
const RETRY_PAUSE: Duration = Duration::from_secs(5);
/// How long a layout that is going to sleep, or leaving its node, waits for its clips.
const LAST_WRITES: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(super) struct ClipWriter {
    pub(super) write: Option<BoxFuture<'static, Result<(), HostError>>>,
    /// How many clips that has.
    count: usize,
    /// When the clip under way was first seen.
    opened: Option<Instant>,
    retry: Option<Instant>,
}

impl Task {
    /// Says when to call it again, if nothing else happens.
    pub(super) fn tend_clips(&mut self, state: &mut LayoutState<ReplyTo>, now: Instant) -> Option<Instant> {
        self.take_clips(state, self.clip_writer.opened.is_some_and(|opened| opened + LONGEST_OPEN <= now));
        if state.world.open_clip().is_some() {
            self.clip_writer.opened.get_or_insert(now);
        }
        self.clip_writer.retry.take_if(|retry| *retry <= now);
        if self.clip_writer.retry.is_none() {
            self.start_storing_clips();
        }
        self.clip_writer.opened.map(|opened| opened + LONGEST_OPEN).into_iter().chain(self.clip_writer.retry).min()
    }

    /// For a state that is about to be dropped.
    pub(super) fn end_clip(&mut self, state: &mut LayoutState<ReplyTo>) {
        self.take_clips(state, true);
    }

    pub(super) fn finish_clips(&mut self, stored: Result<(), HostError>) {
        self.clip_writer.write = None;
        self.clip_writer.retry = stored.is_err().then(|| Instant::now() + RETRY_PAUSE);
        match stored {
            Ok(()) => self.clips.forget_oldest(self.clip_writer.count),
            Err(HostError::Failed(error)) => tracing::warn!(%error, "cannot store the session's clips yet"),
            Err(HostError::NotOwner) => {}
        }
    }

    /// It gives up at a failure, or after a while.
    pub(super) async fn store_all_clips(&mut self) {
        let all = async {
            self.start_storing_clips();
            while let Some(write) = self.clip_writer.write.as_mut() {
                let stored = write.await;
                self.finish_clips(stored);
                if self.clip_writer.retry.is_none() {
                    self.start_storing_clips();
                }
            }
        };
        if timeout(LAST_WRITES, all).await.is_err() {
            tracing::warn!("there was no time to store the session's last clips");
        }
    }

    fn take_clips(&mut self, state: &mut LayoutState<ReplyTo>, ends_open: bool) {
        for draft in state.world_mut().map(|world| world.take_clips(ends_open)).unwrap_or_default() {
            self.clips.add(draft, unix_time());
            self.clip_writer.opened = None;
        }
        self.clip_writer.opened.take_if(|_| ends_open);
    }

    fn start_storing_clips(&mut self) {
        if self.clip_writer.write.is_none() {
            let clips = self.clips.oldest(CLIPS_PER_WRITE);
            self.clip_writer.count = clips.len();
            self.clip_writer.write = (!clips.is_empty()).then(|| self.host.store_clips(clips));
        }
    }
}
