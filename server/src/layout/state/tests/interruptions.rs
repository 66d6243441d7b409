//! Which orders stop a long `step`, and when.

use std::{sync::Arc, time::Instant};

use highball_protocol::{Request, document::Document};
use highball_sim::World;

use crate::{
    identity::Author,
    layout::state::{
        LayoutState,
        interruptions::{Interruption, PATIENCE},
        order::Order,
    },
};

const LAYOUT: &str = r#"{ "version": 1,
    "pieces": [{ "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [90000, 0, 0] }],
    "trains": [{ "id": "a", "edge": "s", "ess": 50, "throttle": 1, "vehicles": [{ "id": "v", "stock": "diesel" }] }] }"#;
const PAUSE: &str = r#"{ "type": "pause", "id": "halt" }"#;

fn command(text: &str) -> Order {
    Order::Command(Request::from_json(text).unwrap())
}

/// In a long step, after some other commands.
fn stepping(now: Instant, before: &[&str]) -> LayoutState<()> {
    let (mut state, world) =
        (LayoutState::vacant(now), World::new(Document::from_json(LAYOUT).unwrap(), true).unwrap());
    let commands = before.iter().chain(&[r#"{ "type": "step", "ticks": 100000 }"#]).map(|text| command(text));
    for order in [Order::Replace(Box::new(world))].into_iter().chain(commands) {
        state.handle_order(now, &Author::server(), None, order, ());
    }
    state
}

fn interrupt(state: &mut LayoutState<()>, now: Instant, author: &Author) -> Arc<()> {
    let waiting = Arc::default();
    state.handle_interruption(now, Interruption::new(author, &command(PAUSE), Arc::downgrade(&waiting)));
    waiting
}

#[test]
fn a_pause_waits_a_little_and_then_stops_every_step_ahead_of_it_but_none_behind() {
    let now = Instant::now();
    let mut state = stepping(now, &[]);
    let waiting = interrupt(&mut state, now, &Author::server());
    state.handle_time(now + PATIENCE / 2);
    let reached = state.world.header().tick;
    assert!(state.is_stepping() && reached > 0);

    let later = now + PATIENCE;
    let step_again = |state: &mut LayoutState<()>| {
        state.handle_order(later, &Author::server(), None, command(r#"{ "type": "step", "ticks": 3 }"#), ());
        state.handle_time(later);
    };
    state.handle_time(later);
    step_again(&mut state);
    drop(waiting);
    step_again(&mut state);
    let entries = state.poll_commit(later, false).unwrap().entries;
    state.handle_committed();
    let answers = Vec::from_iter(state.poll_answers().into_iter().map(|((), outcome)| outcome.unwrap()));
    assert_eq!(answers, [0, reached, reached, reached + 3]);
    assert!(entries[1].text.ends_with(&format!("by {reached} ticks")), "{}", entries[1].text);
}

#[test]
fn a_strangers_pause_or_a_repeated_one_stops_nothing() {
    let (now, stranger) = (Instant::now(), Author { member: "nobody".into(), ..Author::server() });
    for (before, author) in [(&[][..], stranger), (&[PAUSE][..], Author::server())] {
        let mut state = stepping(now, before);
        let _waiting = interrupt(&mut state, now, &author);
        state.handle_time(now + PATIENCE);
        assert!(state.is_stepping());
    }
}
