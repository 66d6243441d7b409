//! Lifting a level plan's crossings into bridges.

use std::f64::consts::{FRAC_PI_2, PI};

use highball_protocol::Code;
use highball_tests::track::{End, Plan, train};
use serde_json::json;

use crate::{Railway, assert_nothing_moved, ride, state};

fn figure_of_eight() -> Plan {
    let mut plan = Plan::default();
    let end = plan.straight("east", &End::at(-60.0, 0.0, 0.0), 120.0);
    let end = (0..6).fold(end, |end, index| plan.curve(&format!("l{index}"), &end, 60.0, PI / 4.0));
    let end = plan.straight("south", &end, 120.0);
    let end = (0..6).fold(end, |end, index| plan.curve(&format!("r{index}"), &end, 60.0, -PI / 4.0));
    plan.join(&end, "east.A");
    plan
}

fn bridge() -> serde_json::Value {
    json!({ "type": "bridgeCrossings" })
}

#[test]
fn one_undoable_step_lifts_one_track_over_the_other_on_gentle_ramps() {
    let mut railway = Railway::new(&figure_of_eight(), &[]);
    railway.command(bridge());
    assert_eq!((railway.world.warnings(), railway.open_ends()), (vec![], vec![]));
    assert_eq!(railway.refusal(bridge()), Code::TrackUnsuitable);
    railway.command(json!({ "type": "placeSuitableTrain", "train": "a" }));
    let lap = ride(&mut railway, "a", 810, 0.06);
    assert!(lap.iter().all(|pose| pose.0[1][1].abs() < 0.041) && lap.iter().any(|pose| pose.0[0][1] == 6.0));

    railway.command(json!({ "type": "removeTrain", "train": "a" }));
    railway.command(json!({ "type": "undo" }));
    assert!(railway.track().nodes.iter().all(|node| node.position[1] == 0.0));
}

#[test]
fn the_track_with_a_train_on_it_stays_below() {
    for (held, lifted) in [("east", "south.A"), ("south", "east.A")] {
        let mut railway = Railway::new(&figure_of_eight(), &[train("a", held, 30.0, 2)]);
        let before = state(&railway);
        railway.command(bridge());
        assert_nothing_moved(&before, &state(&railway));
        assert_eq!(railway.node(lifted).position[1], 6.0);
    }
    let mut railway = Railway::new(&figure_of_eight(), &[train("a", "east", 30.0, 2), train("b", "south", 30.0, 2)]);
    assert!(railway.attempt(bridge()).unwrap_err().detail.contains("trains stand"));
}

#[test]
fn three_tracks_through_one_place_get_three_storeys_with_the_tunnel_lowest() {
    let mut plan = Plan::line(100.0);
    plan.straight("second", &End::at(50.0, 50.0, FRAC_PI_2), 100.0);
    plan.straight("third", &End::at(12.0, 40.0, PI / 4.0), 100.0);
    plan.piece("third")["tunnel"] = json!(true);
    let mut railway = Railway::new(&plan, &[]);
    railway.command(bridge());
    let mut heights = ["third.A", "s1.A", "second.A"].map(|node| railway.node(node).position[1]);
    heights[1..].sort_by(f64::total_cmp);
    assert_eq!(heights, [0.0, 6.0, 12.0]);
}
