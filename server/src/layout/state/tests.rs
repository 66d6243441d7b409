//! A layout's state on a fake clock, with the test itself as the store.

mod interruptions;
mod save_points;

use std::time::{Duration, Instant};

use highball_protocol::{Code, Member, Request, Role, document::Document, limits};
use highball_sim::{SocketId, World};

use super::{Commit, LayoutState, order::Order};
use crate::identity::{Author, TokenHash};

const LAYOUT: &str = r#"{ "version": 1,
    "pieces": [{ "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [90000, 0, 0] }],
    "trains": [{ "id": "a", "edge": "s", "ess": 50, "vehicles": [{ "id": "v", "stock": "diesel" }] }] }"#;
const THROTTLE: &str = r#"{ "type": "throttle", "train": "a", "speed": 5 }"#;

struct Fixture {
    state: LayoutState<&'static str>,
    now: Instant,
}

impl Fixture {
    fn new() -> Self {
        let now = Instant::now();
        let mut fixture = Self { state: LayoutState::vacant(now), now };
        let world = World::new(Document::from_json(LAYOUT).unwrap(), false).unwrap();
        fixture.order("admin", Order::Replace(Box::new(world)), "create");
        fixture.store();
        assert_eq!(fixture.answers(), [("create", Ok(0))]);
        fixture
    }

    fn with_guest() -> Self {
        let (mut fixture, guest) = (Self::new(), Member::new("guest".into(), "Guest".into(), Role::Driver));
        fixture.order("admin", Order::AddMember(guest, TokenHash::of("secret")), "add");
        fixture
    }

    fn order(&mut self, member: &str, order: Order, reply_to: &'static str) {
        let author = Author { member: member.to_owned(), token: Some(TokenHash::of("secret")), ..Author::server() };
        self.state.handle_order(self.now, &author, None, order, reply_to);
    }

    fn command(&mut self, text: &str, reply_to: &'static str) {
        self.order("admin", Order::Command(Request::from_json(text).unwrap()), reply_to);
    }

    fn commit(&mut self) -> Option<Commit> {
        self.state.poll_commit(self.now, false)
    }

    fn store(&mut self) -> Commit {
        let commit = self.commit().unwrap();
        self.state.handle_committed();
        commit
    }

    fn answers(&mut self) -> Vec<(&'static str, Result<u64, Code>)> {
        let answers = self.state.poll_answers().into_iter();
        answers.map(|(reply_to, outcome)| (reply_to, outcome.map_err(|problem| problem.code))).collect()
    }

    /// Wakes the layout whenever it asks, and gives the number of commits that it started.
    fn wait(&mut self, millis: u64, store_answers: bool) -> usize {
        let (end, mut commits) = (self.now + Duration::from_millis(millis), 0);
        while let Some(timeout) = self.state.poll_timeout(self.now, self.now).filter(|&timeout| timeout <= end) {
            self.now = self.now.max(timeout);
            self.state.handle_time(self.now);
            commits += usize::from(self.commit().is_some());
            if store_answers {
                self.state.handle_committed();
            }
        }
        self.now = end;
        self.state.handle_time(end);
        commits
    }

    fn tick(&self) -> u64 {
        self.state.world().unwrap().header().tick
    }
}

#[test]
fn answers_wait_for_their_commit_and_keep_their_order() {
    let mut fixture = Fixture::new();
    let once = r#"{ "type": "deltaEss", "train": "a", "deltaEss": 1, "id": "x" }"#;
    fixture.command(once, "first");
    assert_eq!(fixture.commit().unwrap().entries.len(), 1);
    fixture.command(once, "repeat");
    fixture.command(THROTTLE, "second");
    fixture.command(r#"{ "type": "stop", "train": "b" }"#, "wrong");
    assert!(fixture.commit().is_none() && fixture.answers().is_empty());

    fixture.state.handle_committed();
    assert_eq!(fixture.answers(), [("first", Ok(0)), ("repeat", Ok(0))]);
    assert_eq!(fixture.store().changes.unwrap().railway.moved[0].motion.outstanding.si(), 1.0);
    assert_eq!(fixture.answers(), [("second", Ok(0)), ("wrong", Err(Code::UnknownTrain))]);
}

#[test]
fn an_idle_layout_asks_for_no_time_but_its_clock_runs() {
    let mut fixture = Fixture::new();
    assert_eq!(fixture.state.poll_timeout(fixture.now, fixture.now), None);
    assert_eq!((fixture.wait(3_600_000, true), fixture.tick()), (0, 108_000));

    fixture.command(r#"{ "type": "pause" }"#, "pause");
    fixture.store();
    assert_eq!((fixture.wait(60_000, true), fixture.tick()), (0, 108_000));
}

#[test]
fn motion_is_stored_at_least_twice_a_second() {
    let mut fixture = Fixture::new();
    fixture.command(THROTTLE, "go");
    fixture.store();
    assert!((20..=25).contains(&fixture.wait(10_000, true)));
    assert_eq!(fixture.tick(), 300);
}

#[test]
fn a_layout_stands_still_while_the_store_is_a_second_behind() {
    let mut fixture = Fixture::new();
    fixture.command(THROTTLE, "go");
    fixture.commit().unwrap();
    fixture.wait(5_000, false);
    fixture.command(THROTTLE, "late");
    assert_eq!((fixture.tick(), fixture.answers()), (29, vec![("late", Err(Code::Unavailable))]));

    fixture.state.handle_committed();
    fixture.wait(1_000, true);
    assert_eq!((fixture.tick(), fixture.answers()), (59, vec![("go", Ok(0))]));
}

#[test]
fn a_late_layout_makes_up_only_a_few_ticks() {
    let mut fixture = Fixture::new();
    fixture.command(THROTTLE, "go");
    fixture.store();
    fixture.now += Duration::from_secs(60);
    while fixture.state.handle_time(fixture.now) {}
    assert_eq!(fixture.tick(), limits::CATCH_UP_TICKS);
}

#[test]
fn a_long_step_takes_turns_and_is_stored_whole() {
    let mut fixture = Fixture::new();
    for command in [THROTTLE, r#"{ "type": "pause" }"#] {
        fixture.command(command, "before");
    }
    fixture.command(r#"{ "type": "step", "ticks": 100000 }"#, "step");
    let mut turns = 0;
    while fixture.state.is_stepping() {
        assert!(fixture.commit().is_none());
        fixture.now += Duration::from_secs(1);
        fixture.state.handle_time(fixture.now);
        turns += 1;
    }
    assert_eq!((turns > 1, fixture.commit().unwrap().changes.unwrap().header.tick), (true, 100_000));
    fixture.command(THROTTLE, "after");
    fixture.state.handle_committed();
    assert_eq!(fixture.answers(), [("before", Ok(0)), ("before", Ok(0)), ("step", Ok(100_000))]);
}

#[test]
fn only_the_last_thousand_ids_are_remembered() {
    let mut fixture = Fixture::new();
    let stop = |id: usize| format!(r#"{{ "type": "stop", "train": "a", "id": "{id}" }}"#);
    (0..=limits::REMEMBERED_COMMAND_IDS).for_each(|id| fixture.command(&stop(id), "stop"));
    let entries = fixture.store().entries;
    assert_eq!(entries.iter().filter_map(|entry| entry.forgets).collect::<Vec<_>>(), [entries[0].sequence]);

    fixture.command(&stop(1), "remembered");
    assert!(fixture.commit().is_none());
    fixture.command(&stop(0), "forgotten");
    assert!(fixture.commit().is_some());
}

#[test]
fn a_command_queued_behind_its_members_removal_is_refused() {
    let mut fixture = Fixture::with_guest();
    fixture.order("admin", Order::RemoveMember("guest".into()), "remove");
    fixture.order("guest", Order::Command(Request::from_json(THROTTLE).unwrap()), "drive");
    fixture.store();
    assert_eq!(fixture.answers()[2], ("drive", Err(Code::Unauthorized)));
}

#[test]
fn an_abandoned_layout_gives_back_everybody_who_is_waiting() {
    let mut fixture = Fixture::new();
    fixture.command(THROTTLE, "in flight");
    fixture.commit().unwrap();
    fixture.command(r#"{ "type": "pause" }"#, "waiting");
    fixture.command(r#"{ "type": "step", "ticks": 5 }"#, "stepping");
    assert_eq!(fixture.state.abandon().collect::<Vec<_>>(), ["in flight", "waiting", "stepping"]);
}

#[test]
fn a_lost_drivers_train_is_kept_for_two_minutes_from_their_last_visit() {
    let mut fixture = Fixture::new();
    let has_driver = |fixture: &Fixture| fixture.state.world().unwrap().train_state("a").unwrap().driver.is_some();
    let throttle = Order::Command(Request::from_json(THROTTLE).unwrap());
    fixture.state.handle_order(fixture.now, &Author::server(), Some(SocketId(1)), throttle, "go");
    fixture.state.handle_lost_socket(fixture.now, SocketId(1));
    fixture.wait(119_000, true);
    fixture.state.handle_live_socket("admin", SocketId(2));
    fixture.wait(600_000, true);

    fixture.state.handle_lost_socket(fixture.now, SocketId(2));
    fixture.wait(119_000, true);
    assert_eq!(
        (has_driver(&fixture), fixture.state.poll_timeout(fixture.now, fixture.now)),
        (true, Some(fixture.now + Duration::from_secs(1)))
    );
    fixture.wait(1_000, true);
    assert!(!has_driver(&fixture));
}

#[test]
fn chat_is_answered_without_a_commit() {
    let mut fixture = Fixture::new();
    fixture.command(r#"{ "type": "chat", "text": "hello", "id": "x" }"#, "said");
    assert_eq!((fixture.commit().is_none(), fixture.answers()), (true, vec![("said", Ok(0))]));
}

#[test]
fn a_command_queued_behind_a_new_token_or_a_lower_role_is_refused() {
    let demotion = Order::ChangeMember("guest".into(), serde_json::from_str(r#"{ "role": "viewer" }"#).unwrap());
    let new_token = Order::ReplaceToken("guest".into(), TokenHash::of("another"));
    for (change, refusal) in [(demotion, Code::Forbidden), (new_token, Code::Unauthorized)] {
        let mut fixture = Fixture::with_guest();
        fixture.order("admin", change, "change");
        fixture.order("guest", Order::Command(Request::from_json(THROTTLE).unwrap()), "drive");
        fixture.store();
        assert_eq!(fixture.answers()[2], ("drive", Err(refusal)));
    }
}

#[test]
fn a_layout_that_nobody_watches_runs_in_batches_to_the_same_state_and_is_saved_after_each() {
    let [mut watched, mut unwatched] = [(); 2].map(|()| Fixture::new());
    for fixture in [&mut watched, &mut unwatched] {
        fixture.command(THROTTLE, "go");
        fixture.store();
    }
    for _ in 0..10 {
        watched.wait(limits::CHECKPOINT_INTERVAL.as_millis() as u64, true);
        let next = unwatched.now + limits::CHECKPOINT_INTERVAL;
        assert_eq!(unwatched.state.poll_timeout(unwatched.now, next), Some(next));
        unwatched.now = next;
        unwatched.state.handle_time_unwatched(next);
        assert_eq!(unwatched.store().changes.unwrap().railway.moved.len(), 1);
    }
    let state = |fixture: &Fixture| fixture.state.world().unwrap().snapshot().state(highball_sim::Detail::Axles);
    assert_eq!((state(&unwatched).tick, state(&unwatched)), (120, state(&watched)));
}

#[test]
fn a_fast_clock_is_stored_now_and_then_while_nothing_moves_and_at_the_end() {
    let mut fixture = Fixture::new();
    fixture.command(r#"{ "type": "setClock", "clock": { "time": "08:00", "rate": 60 } }"#, "set");
    fixture.store();
    assert_eq!(fixture.wait(35_000, true), 3);
    assert_eq!(fixture.state.poll_commit(fixture.now, true).unwrap().changes.unwrap().header.tick, 35 * 30);
    fixture.state.handle_committed();
    assert!(fixture.state.poll_commit(fixture.now, true).is_none());
}

#[test]
fn a_layout_stays_awake_while_it_keeps_a_train_for_a_lost_driver() {
    let mut fixture = Fixture::new();
    let throttle = Order::Command(Request::from_json(THROTTLE).unwrap());
    fixture.state.handle_order(fixture.now, &Author::server(), Some(SocketId(1)), throttle, "go");
    fixture.state.handle_lost_socket(fixture.now, SocketId(1));
    fixture.wait(119_000, true);
    assert!(!fixture.state.can_sleep());
    fixture.wait(2_000, true);
    assert!(fixture.state.can_sleep());
}
