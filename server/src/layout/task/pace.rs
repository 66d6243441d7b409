//! What a layout's last turns say about its next: whether it is sure to be quick, and whether orders have to wait.
//!
//! Nobody can tell what a message will cost, nor what it will do to the ticks after it. So only a tick like the last
//! one, which was quick, runs on a thread that other layouts need.

use std::{
    mem,
    time::{Duration, Instant},
};

use highball_protocol::limits;

/// What one turn may spend on orders, on a `step`, and on reads. The last of each that it begins is finished.
pub(super) const BUDGET: Duration = Duration::from_millis(10);

/// A turn is quick if it takes no longer than this, and a little for each socket, up to the longest.
const QUICK: Duration = Duration::from_millis(3);
const QUICK_PER_SOCKET: Duration = Duration::from_micros(20);
const LONGEST_QUICK: Duration = Duration::from_millis(25);
/// What was unexpectedly longer than that may recur, as a checkpoint does.
const SLOW_PERIOD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct Pace {
    /// A turn has shown what the ticks cost since the last message.
    is_measured: bool,
    slow_until: Option<Instant>,
    /// When orders last took more than the budget.
    overran: Option<Instant>,
    ticks_to_make_up: u64,
}

/// A turn that is over.
pub(super) struct Turn {
    pub(super) began: Instant,
    pub(super) ended: Instant,
    pub(super) sockets: usize,
    pub(super) had_messages: bool,
    /// It ran the ticks that were due, or there will be none.
    pub(super) is_typical: bool,
}

impl Pace {
    /// Of a turn with no messages.
    pub(super) fn expects_quick(&self, now: Instant) -> bool {
        self.is_measured && self.slow_until.is_none_or(|until| until <= now)
    }

    pub(super) fn note_turn(&mut self, Turn { began, ended, sockets, had_messages, is_typical }: Turn) {
        let was_quick = ended - began <= (QUICK + QUICK_PER_SOCKET * sockets as u32).min(LONGEST_QUICK);
        if had_messages {
            self.is_measured = false;
        } else if was_quick {
            self.is_measured |= is_typical;
        } else if mem::take(&mut self.is_measured) && ended - began > LONGEST_QUICK {
            self.slow_until = Some(ended + SLOW_PERIOD);
        }
    }

    pub(super) fn note_overrun(&mut self, now: Instant) {
        (self.overran, self.ticks_to_make_up) = (Some(now), limits::CATCH_UP_TICKS);
    }

    pub(super) fn note_tick(&mut self) {
        self.ticks_to_make_up = self.ticks_to_make_up.saturating_sub(1);
    }

    /// Until when, at most. After slow orders the late ticks come first. So does a commit that looks late only because it
    /// could not start, for which the layout would refuse the next order.
    pub(super) fn holds_orders(&self, now: Instant, is_tick_due: bool, is_store_behind: bool) -> Option<Instant> {
        let is_catching_up = is_store_behind || is_tick_due && self.ticks_to_make_up > 0;
        self.overran.map(|overran| overran + limits::UNSAVED_AGE).filter(|&until| is_catching_up && now < until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tick(now: Instant, millis: u64) -> Turn {
        let began = now - Duration::from_millis(millis);
        Turn { began, ended: now, sockets: 0, had_messages: false, is_typical: true }
    }

    #[test]
    fn only_a_quick_tick_since_the_last_message_makes_the_next_one_expected_to_be_quick() {
        let (mut pace, now) = (Pace::default(), Instant::now() + SLOW_PERIOD);
        assert!(!pace.expects_quick(now));
        for (turn, is_quick) in [
            (tick(now, 1), true),
            (Turn { had_messages: true, ..tick(now, 0) }, false),
            (Turn { is_typical: false, ..tick(now, 0) }, false),
            (tick(now, 20), false),
            (Turn { sockets: 20_000, ..tick(now, 30) }, false),
            (Turn { sockets: 1_000, ..tick(now, 20) }, true),
            (tick(now, 5), false),
            (tick(now, 1), true),
        ] {
            pace.note_turn(turn);
            assert_eq!(pace.expects_quick(now), is_quick);
        }
    }

    #[test]
    fn an_unexpectedly_slow_turn_is_remembered_through_the_quick_ones_after_it() {
        let (mut pace, now) = (Pace::default(), Instant::now() + SLOW_PERIOD);
        [1, 50, 1, 1].into_iter().for_each(|millis| pace.note_turn(tick(now, millis)));
        assert_eq!([now + SLOW_PERIOD / 2, now + SLOW_PERIOD].map(|later| pace.expects_quick(later)), [false, true]);
    }

    #[test]
    fn after_slow_orders_the_next_wait_for_a_few_ticks_and_for_the_store_but_not_for_long() {
        let (mut pace, now) = (Pace::default(), Instant::now());
        assert_eq!(pace.holds_orders(now, true, true), None);
        pace.note_overrun(now);
        assert_eq!(pace.holds_orders(now, false, false), None);
        let until = now + limits::UNSAVED_AGE;
        for _ in 0..limits::CATCH_UP_TICKS {
            assert_eq!(pace.holds_orders(now, true, false), Some(until));
            pace.note_tick();
        }
        assert_eq!(pace.holds_orders(now, true, false), None);
        assert_eq!([now, until].map(|then| pace.holds_orders(then, false, true)), [Some(until), None]);
    }
}
