//! What imported plans bring to the cab: layers, labels, outlines, tunnels and their kind of turntable.

use highball_tests::{
    Server, eventually,
    track::{Plan, train},
};
use serde_json::json;

use crate::{Cab, club, is_braille};

pub(crate) fn dots(cab: &Cab) -> u32 {
    cab.text().chars().filter(|&cell| is_braille(cell)).map(|cell| (u32::from(cell) & 0xff).count_ones()).sum()
}

#[tokio::test]
async fn one_key_steps_through_layers_with_their_track_outlines_and_labels() {
    let mut plan = Plan::line(100.0);
    plan.piece("s1")["layer"] = "Track".into();
    let mut document = plan.document(&[]);
    document["backdrop"] = json!({
        "layers": [{ "name": "Track", "hidden": false }, { "name": "Town", "hidden": true }],
        "outlines": [{ "points": [[10, -15], [40, -15]], "layer": "Town" }],
        "labels": [{ "text": "Bakery", "position": [50, -10], "size": 3, "layer": "Town" }],
    });
    let server = Server::start().await;
    let mut cab = Cab::open(&server, &server.layout("club", &document).await, &[]).await;
    cab.shows("y: more layers").await;
    assert!(!cab.text().contains("Bakery"));
    let track = dots(&cab);

    for (words, has_town, has_track) in
        [("All layers.", true, true), ("Layer 1 of 2: Track.", false, true), ("Layer 2 of 2: Town.", true, false)]
    {
        cab.press("y");
        cab.shows(words).await;
        assert_eq!(cab.text().contains("Bakery"), has_town, "{words}");
        assert_eq!((dots(&cab) >= track, dots(&cab) != track), (has_track, has_town), "{words}");
    }
    cab.press("y");
    cab.shows("The layers that the plan shows.").await;
    assert_eq!(dots(&cab), track);
}

#[tokio::test]
async fn a_tunnel_is_sparsely_dotted() {
    let mut drawn = Vec::new();
    for tunnel in [false, true] {
        let mut plan = Plan::line(100.0);
        plan.piece("s1")["tunnel"] = tunnel.into();
        let (server, _, ann) = club(plan, &[]).await;
        let cab = Cab::open(&server, &ann, &[]).await;
        eventually("the first screen is gone", async || !cab.text().contains("Fetching")).await;
        drawn.push(dots(&cab));
    }
    assert!(drawn[1] * 3 < drawn[0], "{drawn:?}");
}

#[tokio::test]
async fn a_turntable_with_reversed_states_is_lined_up_the_short_way_and_turns_the_engine() {
    let node = |name, x, z| json!({ "name": name, "position": [x, 0, z] });
    let state = |name, edge, reversed| json!({ "name": name, "edges": [edge], "reversed": reversed });
    let mut document = Plan::line(100.0).document(&[train("pilot", "s1", 90.0, 1)]);
    document["pieces"][0]["neighbourB"] = "table.W".into();
    document["pieces"].as_array_mut().unwrap().push(json!({
        "objId": "table", "type": "general", "turntable": true, "state": 2,
        "nodes": [node("W", 100, 0), node("E", 130, 0), node("SW", 103, 9), node("NE", 127, -9)],
        "edges": [{ "name": "0", "nodeA": "W", "nodeB": "E" }, { "name": "1", "nodeA": "SW", "nodeB": "NE" }],
        "states": [state("east", "0", false), state("west", "0", true), state("up", "1", false), state("down", "1", true)],
    }));
    let server = Server::start().await;
    let layout = server.layout("club", &document).await;
    layout.command(json!({ "type": "resume" })).await;
    let mut cab = Cab::open(&server, &layout, &[]).await;
    cab.shows("table in 10 m").await;
    cab.press("n");
    cab.shows("table is set to east.").await;
    cab.press("2");
    cab.shows("Blocked: table.E").await;
    cab.press(" ");
    cab.shows("Stopped pilot.").await;
    cab.press("n");
    cab.shows("table is set to west.").await;
    cab.shows("◀").await;
}
