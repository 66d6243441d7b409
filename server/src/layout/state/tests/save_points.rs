//! Which edits get a copy of the layout.

use highball_protocol::{Member, Request, Role, document::Document};
use highball_sim::World;
use serde_json::{Value, json};

use super::{Fixture, LAYOUT, THROTTLE};
use crate::{identity::TokenHash, layout::state::order::Order};

fn tree(number: usize) -> Value {
    json!({ "id": format!("t{number}"), "kind": "tree", "position": [number * 9, 0, 50] })
}

fn plant(number: usize) -> Value {
    json!({ "type": "placeScenery", "scenery": tree(number) })
}

fn fell(number: usize) -> Value {
    json!({ "type": "removeScenery", "scenery": format!("t{number}") })
}

impl Fixture {
    /// With the builders `ann` and `bob`.
    fn with_trees(trees: usize) -> Self {
        let (mut fixture, mut layout) = (Self::new(), serde_json::from_str::<Value>(LAYOUT).unwrap());
        layout["scenery"] = (0..trees).map(tree).collect();
        let world = World::new(Document::from_json(&layout.to_string()).unwrap(), true).unwrap();
        fixture.order("admin", Order::Replace(Box::new(world)), "replace");
        for id in ["ann", "bob"] {
            let builder = Member::new(id.into(), id.into(), Role::Builder);
            fixture.order("admin", Order::AddMember(builder, TokenHash::of("secret")), "add");
        }
        fixture.store();
        fixture
    }

    /// The trees in the copy that a command gets, if it gets one. It must be accepted.
    fn copy(&mut self, member: &str, command: Value) -> Option<usize> {
        self.order(member, Order::Command(Request::from_json(&command.to_string()).unwrap()), "edit");
        self.store().entries.remove(0).copy.map(|copy| copy.snapshot.document().scenery.len())
    }
}

#[test]
fn each_member_has_a_run_which_neither_driving_nor_a_refusal_uses_up_or_ends() {
    let (mut fixture, drive) = (Fixture::with_trees(10), serde_json::from_str::<Value>(THROTTLE).unwrap());
    assert_eq!(fixture.copy("ann", drive.clone()), None);
    fixture.order("ann", Order::Command(Request::from_json(&fell(99).to_string()).unwrap()), "refused");
    let turns =
        [("ann", fell(0)), ("ann", drive), ("bob", fell(1)), ("ann", fell(2)), ("admin", fell(3)), ("bob", fell(4))];
    assert_eq!(turns.map(|(who, what)| fixture.copy(who, what)), [Some(10), None, Some(9), None, Some(7), None]);
    fixture.wait(60_000, true);
    assert_eq!([fixture.copy("ann", fell(5)), fixture.copy("ann", fell(6))], [Some(5), None]);
}

#[test]
fn a_run_ends_when_anybody_builds() {
    let mut fixture = Fixture::with_trees(10);
    let turns = [("ann", fell(0)), ("bob", plant(20)), ("ann", fell(1)), ("ann", plant(21)), ("ann", fell(2))];
    assert_eq!(turns.map(|(who, what)| fixture.copy(who, what)), [Some(10), None, Some(10), None, Some(10)]);
}

#[test]
fn overwriting_is_destructive_and_is_work_too() {
    let mut fixture = Fixture::with_trees(10);
    let signal = |ess: u32| json!({ "type": "placeSignal", "signal": { "id": "home", "edge": "s", "ess": ess } });
    let edits = [signal(100), signal(200), signal(300), fell(0), fell(1)];
    assert_eq!(edits.map(|what| fixture.copy("ann", what)), [None, Some(10), None, Some(10), None]);
}

#[test]
fn on_a_large_layout_a_little_of_ones_own_work_does_not_end_a_run_but_anothers_does() {
    let mut fixture = Fixture::with_trees(6_000);
    let edits = [fell(0), plant(7_000), fell(1), plant(7_001), fell(2)];
    assert_eq!(edits.map(|what| fixture.copy("ann", what)), [Some(6_000), None, None, None, Some(6_000)]);
    let clear = json!({ "type": "clear", "trains": true });
    let turns = [("bob", plant(7_002)), ("ann", fell(3)), ("ann", clear)];
    assert_eq!(turns.map(|(who, what)| fixture.copy(who, what)), [None, Some(6_000), Some(5_999)]);
}

#[test]
fn track_that_sweeps_scenery_away_gets_a_copy() {
    let mut fixture = Fixture::with_trees(10);
    let lay = |z: f64| json!({ "type": "extend", "shape": "straight", "length": 40, "position": [0, 0, z] });
    assert_eq!([fixture.copy("ann", lay(90.0)), fixture.copy("ann", lay(50.0))], [None, Some(10)]);
}
