//! A room on a fake clock, with the test itself as the store.

mod save_points;

use std::time::{Duration, Instant};

use highball_protocol::{Code, Member, Request, Role, document::Document, limits};
use highball_sim::{SocketId, World};

use super::{Commit, Order, Room};
use crate::auth::{Author, TokenHash};

const LAYOUT: &str = r#"{ "version": 1,
    "pieces": [{ "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [90000, 0, 0] }],
    "trains": [{ "id": "a", "edge": "s", "ess": 50, "vehicles": [{ "id": "v", "stock": "diesel" }] }] }"#;
const THROTTLE: &str = r#"{ "type": "throttle", "train": "a", "speed": 5 }"#;

struct Bench {
    room: Room<&'static str>,
    now: Instant,
}

impl Bench {
    fn new() -> Self {
        let now = Instant::now();
        let mut bench = Self { room: Room::vacant(now), now };
        let world = World::new(Document::from_json(LAYOUT).unwrap(), false).unwrap();
        bench.order("admin", Order::Replace(Box::new(world)), "create");
        bench.store();
        assert_eq!(bench.answers(), [("create", Ok(0))]);
        bench
    }

    fn with_guest() -> Self {
        let (mut bench, guest) = (Self::new(), Member::new("guest".into(), "Guest".into(), Role::Driver));
        bench.order("admin", Order::AddMember(guest, TokenHash::of("secret")), "add");
        bench
    }

    fn order(&mut self, member: &str, order: Order, ticket: &'static str) {
        let author = Author { member: member.to_owned(), token: Some(TokenHash::of("secret")), ..Author::server() };
        self.room.handle_order(self.now, &author, None, order, ticket);
    }

    fn command(&mut self, text: &str, ticket: &'static str) {
        self.order("admin", Order::Command(Request::from_json(text).unwrap()), ticket);
    }

    fn commit(&mut self) -> Option<Commit> {
        self.room.poll_commit(self.now, false)
    }

    fn store(&mut self) -> Commit {
        let commit = self.commit().unwrap();
        self.room.handle_committed();
        commit
    }

    fn answers(&mut self) -> Vec<(&'static str, Result<u64, Code>)> {
        let answers = self.room.poll_answers().into_iter();
        answers.map(|(ticket, outcome)| (ticket, outcome.map_err(|problem| problem.code))).collect()
    }

    /// Wakes the room whenever it asks, and gives the number of commits that it started.
    fn wait(&mut self, millis: u64, store_answers: bool) -> usize {
        let (end, mut commits) = (self.now + Duration::from_millis(millis), 0);
        while let Some(timeout) = self.room.poll_timeout(self.now, self.now).filter(|&timeout| timeout <= end) {
            self.now = self.now.max(timeout);
            self.room.handle_time(self.now);
            commits += usize::from(self.commit().is_some());
            if store_answers {
                self.room.handle_committed();
            }
        }
        self.now = end;
        self.room.handle_time(end);
        commits
    }

    fn tick(&self) -> u64 {
        self.room.world().unwrap().header().tick
    }
}

#[test]
fn answers_wait_for_their_commit_and_keep_their_order() {
    let mut bench = Bench::new();
    let once = r#"{ "type": "deltaEss", "train": "a", "deltaEss": 1, "id": "x" }"#;
    bench.command(once, "first");
    assert_eq!(bench.commit().unwrap().entries.len(), 1);
    bench.command(once, "repeat");
    bench.command(THROTTLE, "second");
    bench.command(r#"{ "type": "stop", "train": "b" }"#, "wrong");
    assert!(bench.commit().is_none() && bench.answers().is_empty());

    bench.room.handle_committed();
    assert_eq!(bench.answers(), [("first", Ok(0)), ("repeat", Ok(0))]);
    assert_eq!(bench.store().changes.unwrap().moved[0].motion.outstanding.si(), 1.0);
    assert_eq!(bench.answers(), [("second", Ok(0)), ("wrong", Err(Code::UnknownTrain))]);
}

#[test]
fn an_idle_room_asks_for_no_time_but_its_clock_runs() {
    let mut bench = Bench::new();
    assert_eq!(bench.room.poll_timeout(bench.now, bench.now), None);
    assert_eq!((bench.wait(3_600_000, true), bench.tick()), (0, 108_000));

    bench.command(r#"{ "type": "pause" }"#, "pause");
    bench.store();
    assert_eq!((bench.wait(60_000, true), bench.tick()), (0, 108_000));
}

#[test]
fn motion_is_stored_at_least_twice_a_second() {
    let mut bench = Bench::new();
    bench.command(THROTTLE, "go");
    bench.store();
    assert!((20..=25).contains(&bench.wait(10_000, true)));
    assert_eq!(bench.tick(), 300);
}

#[test]
fn a_room_stands_still_while_the_store_is_a_second_behind() {
    let mut bench = Bench::new();
    bench.command(THROTTLE, "go");
    bench.commit().unwrap();
    bench.wait(5_000, false);
    bench.command(THROTTLE, "late");
    assert_eq!((bench.tick(), bench.answers()), (29, vec![("late", Err(Code::Unavailable))]));

    bench.room.handle_committed();
    bench.wait(1_000, true);
    assert_eq!((bench.tick(), bench.answers()), (59, vec![("go", Ok(0))]));
}

#[test]
fn a_late_room_makes_up_only_a_few_ticks() {
    let mut bench = Bench::new();
    bench.command(THROTTLE, "go");
    bench.store();
    bench.now += Duration::from_secs(60);
    while bench.room.handle_time(bench.now) {}
    assert_eq!(bench.tick(), limits::CATCH_UP_TICKS);
}

#[test]
fn a_long_step_takes_turns_and_is_stored_whole() {
    let mut bench = Bench::new();
    for command in [THROTTLE, r#"{ "type": "pause" }"#] {
        bench.command(command, "before");
    }
    bench.command(r#"{ "type": "step", "ticks": 100000 }"#, "step");
    let mut turns = 0;
    while bench.room.is_stepping() {
        assert!(bench.commit().is_none());
        bench.now += Duration::from_secs(1);
        bench.room.handle_time(bench.now);
        turns += 1;
    }
    assert_eq!((turns > 1, bench.commit().unwrap().changes.unwrap().header.tick), (true, 100_000));
    bench.command(THROTTLE, "after");
    bench.room.handle_committed();
    assert_eq!(bench.answers(), [("before", Ok(0)), ("before", Ok(0)), ("step", Ok(100_000))]);
}

#[test]
fn only_the_last_thousand_ids_are_remembered() {
    let mut bench = Bench::new();
    let stop = |id: usize| format!(r#"{{ "type": "stop", "train": "a", "id": "{id}" }}"#);
    (0..=limits::REMEMBERED_COMMAND_IDS).for_each(|id| bench.command(&stop(id), "stop"));
    let entries = bench.store().entries;
    assert_eq!(entries.iter().filter_map(|entry| entry.forgets).collect::<Vec<_>>(), [entries[0].sequence]);

    bench.command(&stop(1), "remembered");
    assert!(bench.commit().is_none());
    bench.command(&stop(0), "forgotten");
    assert!(bench.commit().is_some());
}

#[test]
fn a_command_queued_behind_its_members_removal_is_refused() {
    let mut bench = Bench::with_guest();
    bench.order("admin", Order::RemoveMember("guest".into()), "remove");
    bench.order("guest", Order::Command(Request::from_json(THROTTLE).unwrap()), "drive");
    bench.store();
    assert_eq!(bench.answers()[2], ("drive", Err(Code::Unauthorized)));
}

#[test]
fn an_abandoned_room_gives_back_everybody_who_is_waiting() {
    let mut bench = Bench::new();
    bench.command(THROTTLE, "in flight");
    bench.commit().unwrap();
    bench.command(r#"{ "type": "pause" }"#, "waiting");
    bench.command(r#"{ "type": "step", "ticks": 5 }"#, "stepping");
    assert_eq!(bench.room.abandon().collect::<Vec<_>>(), ["in flight", "waiting", "stepping"]);
}

#[test]
fn a_lost_drivers_train_is_kept_for_two_minutes_from_their_last_visit() {
    let mut bench = Bench::new();
    let has_driver = |bench: &Bench| bench.room.world().unwrap().train_state("a").unwrap().driver.is_some();
    let throttle = Order::Command(Request::from_json(THROTTLE).unwrap());
    bench.room.handle_order(bench.now, &Author::server(), Some(SocketId(1)), throttle, "go");
    bench.room.handle_lost_link(bench.now, SocketId(1));
    bench.wait(119_000, true);
    bench.room.handle_live_link("admin", SocketId(2));
    bench.wait(600_000, true);

    bench.room.handle_lost_link(bench.now, SocketId(2));
    bench.wait(119_000, true);
    assert_eq!(
        (has_driver(&bench), bench.room.poll_timeout(bench.now, bench.now)),
        (true, Some(bench.now + Duration::from_secs(1)))
    );
    bench.wait(1_000, true);
    assert!(!has_driver(&bench));
}

#[test]
fn chat_is_answered_without_a_commit() {
    let mut bench = Bench::new();
    bench.command(r#"{ "type": "chat", "text": "hello", "id": "x" }"#, "said");
    assert_eq!((bench.commit().is_none(), bench.answers()), (true, vec![("said", Ok(0))]));
}

#[test]
fn a_command_queued_behind_a_new_token_or_a_lower_role_is_refused() {
    let demotion = Order::ChangeMember("guest".into(), serde_json::from_str(r#"{ "role": "viewer" }"#).unwrap());
    let new_token = Order::ReplaceToken("guest".into(), TokenHash::of("another"));
    for (change, refusal) in [(demotion, Code::Forbidden), (new_token, Code::Unauthorized)] {
        let mut bench = Bench::with_guest();
        bench.order("admin", change, "change");
        bench.order("guest", Order::Command(Request::from_json(THROTTLE).unwrap()), "drive");
        bench.store();
        assert_eq!(bench.answers()[2], ("drive", Err(refusal)));
    }
}

#[test]
fn a_layout_that_nobody_watches_runs_in_batches_to_the_same_state_and_is_saved_after_each() {
    let [mut watched, mut unwatched] = [(); 2].map(|()| Bench::new());
    for bench in [&mut watched, &mut unwatched] {
        bench.command(THROTTLE, "go");
        bench.store();
    }
    for _ in 0..10 {
        watched.wait(limits::CHECKPOINT_INTERVAL.as_millis() as u64, true);
        let next = unwatched.now + limits::CHECKPOINT_INTERVAL;
        assert_eq!(unwatched.room.poll_timeout(unwatched.now, next), Some(next));
        unwatched.now = next;
        unwatched.room.handle_time_unwatched(next);
        assert_eq!(unwatched.store().changes.unwrap().moved.len(), 1);
    }
    let state = |bench: &Bench| bench.room.world().unwrap().snapshot().state(highball_sim::Detail::Axles);
    assert_eq!((state(&unwatched).tick, state(&unwatched)), (120, state(&watched)));
}

#[test]
fn a_fast_clock_is_stored_now_and_then_while_nothing_moves_and_at_the_end() {
    let mut bench = Bench::new();
    bench.command(r#"{ "type": "setClock", "clock": { "time": "08:00", "rate": 60 } }"#, "set");
    bench.store();
    assert_eq!(bench.wait(35_000, true), 3);
    assert_eq!(bench.room.poll_commit(bench.now, true).unwrap().changes.unwrap().header.tick, 35 * 30);
    bench.room.handle_committed();
    assert!(bench.room.poll_commit(bench.now, true).is_none());
}

#[test]
fn a_room_stays_awake_while_it_keeps_a_train_for_a_lost_driver() {
    let mut bench = Bench::new();
    let throttle = Order::Command(Request::from_json(THROTTLE).unwrap());
    bench.room.handle_order(bench.now, &Author::server(), Some(SocketId(1)), throttle, "go");
    bench.room.handle_lost_link(bench.now, SocketId(1));
    bench.wait(119_000, true);
    assert!(!bench.room.can_sleep());
    bench.wait(2_000, true);
    assert!(bench.room.can_sleep());
}
