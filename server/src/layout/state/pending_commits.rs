//! Keeps track of what is not yet stored, and holds each answer back until all that came before it is.

use std::{mem, time::Instant};

use highball_protocol::{Code, Problem, limits};

use super::order::Outcome;
use crate::layout::history::Entry;

pub(super) struct PendingCommits<T> {
    /// For the next commit.
    entries: Vec<Entry>,
    open: Option<Batch<T>>,
    /// With the store now.
    in_flight: Option<Batch<T>>,
    answered: Vec<(T, Outcome)>,
}

struct Batch<T> {
    oldest_change: Instant,
    answers: Vec<(T, Outcome)>,
}

pub(super) fn database_is_behind() -> Problem {
    Problem::new(Code::Unavailable, "the database is not keeping up, so the layout is standing still; try again")
}

impl<T> PendingCommits<T> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), open: None, in_flight: None, answered: Vec::new() }
    }

    pub(super) fn note_change(&mut self, now: Instant) {
        self.open.get_or_insert(Batch { oldest_change: now, answers: Vec::new() });
    }

    pub(super) fn record(&mut self, now: Instant, entry: Entry) {
        self.note_change(now);
        self.entries.push(entry);
    }

    /// Time in which no commit could start is not the store's fault.
    pub(super) fn restart_wait(&mut self, now: Instant) {
        if let Some(open) = &mut self.open {
            open.oldest_change = now;
        }
    }

    /// A refusal or a repeat waits too: it may rest on a change that is yet to be stored.
    pub(super) fn answer(&mut self, reply_to: T, outcome: Outcome) {
        let batch = self.open.as_mut().filter(|_| !self.entries.is_empty()).or(self.in_flight.as_mut());
        batch.map_or(&mut self.answered, |batch| &mut batch.answers).push((reply_to, outcome));
    }

    pub(super) fn answer_at_once(&mut self, reply_to: T, outcome: Outcome) {
        self.answered.push((reply_to, outcome));
    }

    pub(super) fn is_behind(&self, now: Instant) -> bool {
        self.in_flight.as_ref().is_some_and(|batch| now - batch.oldest_change >= limits::UNSAVED_AGE)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.open.is_none() && self.in_flight.is_none()
    }

    /// When changes that nobody is waiting for are due to be stored.
    pub(super) fn next_checkpoint(&self) -> Option<Instant> {
        let open = self.open.as_ref().filter(|_| self.in_flight.is_none())?;
        Some(open.oldest_change + limits::CHECKPOINT_INTERVAL)
    }

    /// Starts a commit if one is due, and gives its entries.
    pub(super) fn start_commit(&mut self, now: Instant, everything: bool) -> Option<Vec<Entry>> {
        let is_due = self.next_checkpoint()? <= now || everything || !self.entries.is_empty();
        is_due.then(|| {
            self.in_flight = self.open.take();
            mem::take(&mut self.entries)
        })
    }

    pub(super) fn finish_commit(&mut self) {
        self.answered.extend(self.in_flight.take().into_iter().flat_map(|batch| batch.answers));
    }

    pub(super) fn take_answers(&mut self) -> Vec<(T, Outcome)> {
        mem::take(&mut self.answered)
    }

    pub(super) fn abandon(self) -> impl Iterator<Item = T> {
        let waiting = [self.in_flight, self.open].into_iter().flatten().flat_map(|batch| batch.answers);
        self.answered.into_iter().chain(waiting).map(|(reply_to, _)| reply_to)
    }
}
