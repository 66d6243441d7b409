//! Which orders stop a long `step`, and when.

use std::sync::Arc;

use highball_protocol::Request;

use super::{Fixture, THROTTLE};
use crate::{
    identity::Author,
    layout::state::{
        interruptions::{Interruption, PATIENCE},
        order::Order,
    },
};

const PAUSE: &str = r#"{ "type": "pause", "id": "halt" }"#;

impl Fixture {
    /// In a long step. It was paused by a command with the id `first`.
    fn stepping(first: &str) -> Self {
        let mut fixture = Self::new();
        for command in [THROTTLE, &PAUSE.replace("halt", first), r#"{ "type": "step", "ticks": 100000 }"#] {
            fixture.command(command, "before");
        }
        fixture
    }

    fn interrupt(&mut self, author: &Author) -> Arc<()> {
        let (waiting, pause) = (Arc::default(), Order::Command(Request::from_json(PAUSE).unwrap()));
        self.state.handle_interruption(self.now, Interruption::new(author, &pause, Arc::downgrade(&waiting)));
        waiting
    }
}

#[test]
fn a_pause_waits_a_little_and_then_stops_every_step_ahead_of_it_but_none_behind() {
    let mut fixture = Fixture::stepping("other");
    let waiting = fixture.interrupt(&Author::server());
    fixture.state.handle_time(fixture.now + PATIENCE / 2);
    let reached = fixture.tick();
    assert!(fixture.state.is_stepping() && reached > 0);

    fixture.now += PATIENCE;
    let step_again = |fixture: &mut Fixture| {
        fixture.command(r#"{ "type": "step", "ticks": 3 }"#, "again");
        fixture.state.handle_time(fixture.now);
    };
    fixture.state.handle_time(fixture.now);
    step_again(&mut fixture);
    drop(waiting);
    step_again(&mut fixture);
    let text = &fixture.store().entries[2].text;
    assert!(text.ends_with(&format!("by {reached} ticks")), "{text}");
    let ticks = Vec::from_iter(fixture.answers().into_iter().map(|(_, outcome)| outcome.unwrap()));
    assert_eq!(ticks, [0, 0, reached, reached, reached + 3]);
}

#[test]
fn a_strangers_pause_or_a_repeated_one_stops_nothing() {
    let stranger = Author { member: "nobody".into(), ..Author::server() };
    for (first, author) in [("other", stranger), ("halt", Author::server())] {
        let mut fixture = Fixture::stepping(first);
        let _waiting = fixture.interrupt(&author);
        fixture.state.handle_time(fixture.now + PATIENCE);
        assert!(fixture.state.is_stepping());
    }
}
