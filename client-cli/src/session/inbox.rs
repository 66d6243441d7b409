//! Updates that the session's user has yet to read.
//!
//! Adding never waits. Memory is bounded by merging frames, and by the task, which disconnects when this is full.

use std::{
    collections::{HashSet, VecDeque},
    sync::{Mutex, MutexGuard, PoisonError},
};

use highball_protocol::{Event, Frame};
use tokio::sync::Notify;

use super::Update;
use crate::Error;

/// Frames that are kept apart; later ones are merged.
const FRAMES: usize = 32;
/// In events, or their like.
const CAPACITY: usize = 10_000;
const WELCOME_WEIGHT: usize = 500;
/// As many of an edit's points and ids weigh as much as an event.
const ITEMS_PER_EVENT: usize = 8;

#[derive(Default)]
pub(super) struct Inbox {
    queue: Mutex<Queue>,
    arrival: Notify,
}

#[derive(Default)]
struct Queue {
    updates: VecDeque<Update>,
    weight: usize,
    frames: usize,
    /// Every frame that found no room, as one. Events overtake it, so each handle is still announced before its use.
    overflow: Option<Frame>,
    ending: Option<Error>,
}

impl Inbox {
    pub(super) fn push(&self, update: Update) {
        self.queue().push(update);
        self.arrival.notify_one();
    }

    /// The error that follows the last update.
    pub(super) fn end(&self, error: Error) {
        self.queue().ending = Some(error);
        self.arrival.notify_one();
    }

    pub(super) fn ending(&self) -> Option<Error> {
        self.queue().ending.clone()
    }

    pub(super) fn is_full(&self) -> bool {
        self.queue().weight >= CAPACITY
    }

    pub(super) fn has_room_to_resume(&self) -> bool {
        self.queue().weight < CAPACITY / 2
    }

    pub(super) async fn pop(&self) -> Result<Update, Error> {
        loop {
            let next = self.queue().pop();
            match next {
                Some(next) => return next,
                None => self.arrival.notified().await,
            }
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Queue {
    fn push(&mut self, update: Update) {
        match update {
            Update::Frame(frame) if self.frames >= FRAMES => {
                self.overflow = Some(merge(self.overflow.take(), frame));
                return;
            }
            Update::Frame(_) => self.frames += 1,
            // Its handles would mean other trains after the welcome.
            Update::Welcome(_) => self.overflow = None,
            Update::Event(_) | Update::Disconnected(_) => {}
        }
        self.weight += weight(&update);
        self.updates.push_back(update);
    }

    fn pop(&mut self) -> Option<Result<Update, Error>> {
        let Some(update) = self.updates.pop_front() else { return self.ending.clone().map(Err) };
        self.weight -= weight(&update);
        if let Update::Frame(_) = update {
            self.frames -= 1;
            if let Some(frame) = self.overflow.take() {
                self.push(Update::Frame(frame));
            }
        }
        Some(Ok(update))
    }
}

fn weight(update: &Update) -> usize {
    match update {
        Update::Welcome(_) => WELCOME_WEIGHT,
        Update::Event(Event::TrackChanged { change, .. }) => {
            let shapes = change.added.edges.iter().filter_map(|edge| edge.geometry.as_ref());
            let points: usize = shapes.map(|shape| shape.track_coordinates.len()).sum();
            let others = change.added.scenery.len() + change.removed.len() + change.removed_scenery.len();
            1 + (points + others) / ITEMS_PER_EVENT
        }
        _ => 1,
    }
}

/// A train that stopped in the older frame is in no later one, and must not be lost.
fn merge(older: Option<Frame>, mut newer: Frame) -> Frame {
    if let Some(older) = older.filter(|_| !newer.keyframe) {
        let moved: HashSet<_> = newer.movers.iter().map(|mover| mover.handle).collect();
        newer.movers.extend(older.movers.into_iter().filter(|mover| !moved.contains(&mover.handle)));
        newer.keyframe = older.keyframe;
    }
    newer
}

#[cfg(test)]
mod tests {
    use highball_protocol::{Handle, Member, Mover, Role, Welcome, state::State};

    use super::*;

    fn frame(tick: u64, handle: u32) -> Update {
        Update::Frame(Frame::new(tick, false, vec![Mover::new(Handle(handle), tick as f64, Vec::new())]))
    }

    fn drain(inbox: &Inbox) -> Vec<Update> {
        std::iter::from_fn(|| inbox.queue().pop()?.ok()).collect()
    }

    #[test]
    fn frames_merge_and_keep_each_train_s_last_place() {
        let inbox = Inbox::default();
        (0..100).for_each(|tick| inbox.push(frame(tick, 1)));
        (100..100_000).for_each(|tick| inbox.push(frame(tick, 2)));
        assert!(!inbox.is_full());

        let updates = drain(&inbox);
        let movers = vec![Mover::new(Handle(2), 99_999.0, Vec::new()), Mover::new(Handle(1), 99.0, Vec::new())];
        assert_eq!(updates.len(), FRAMES + 1);
        assert_eq!(updates.last(), Some(&Update::Frame(Frame::new(99_999, false, movers))));
    }

    #[test]
    fn no_frame_crosses_a_welcome() {
        let inbox = Inbox::default();
        let member = Member::new("m".into(), "Ann".into(), Role::Driver);
        let welcome = Update::Welcome(Welcome::new(30, member, State::new(0, false, Default::default(), Vec::new())));
        (0..100).for_each(|tick| inbox.push(frame(tick, 1)));
        inbox.push(welcome.clone());
        inbox.push(frame(1, 2));
        assert_eq!(drain(&inbox)[FRAMES..], [welcome, frame(1, 2)]);
    }

    #[test]
    fn events_fill_it_and_none_is_dropped() {
        let inbox = Inbox::default();
        (0..CAPACITY).for_each(|_| inbox.push(Update::Event(Event::PauseChanged { paused: true })));
        assert!(inbox.is_full() && !inbox.has_room_to_resume());
        assert_eq!(drain(&inbox).len(), CAPACITY);
        assert!(inbox.has_room_to_resume());
    }
}
