//! Building mode, and driving on track that others change.

use highball_tests::{
    Layout, Server, assert_near, eventually,
    track::{Plan, train},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{Cab, DOWN, LEFT, RIGHT, UP, club, is_braille};

const GHOST: vt100::Color = vt100::Color::Idx(11);
const REFUSED_GHOST: vt100::Color = vt100::Color::Idx(9);

/// The cab of the builder Bea, in building mode.
async fn builder(server: &Server, layout: &Layout) -> Cab {
    let mut cab = Cab::start(server, &layout.member("Bea", "builder").await.1, &[]);
    cab.shows("Bea (builder)").await;
    cab.press("b");
    cab.shows("BUILDING").await;
    cab
}

impl Cab {
    async fn draws_track_in(&self, colour: vt100::Color) {
        eventually(&format!("some track is {colour:?}"), async || {
            let screen = self.screen();
            let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
            cells.any(|(row, column)| {
                screen
                    .cell(row, column)
                    .is_some_and(|cell| cell.contents().contains(is_braille) && cell.fgcolor() == colour)
            })
        })
        .await;
    }
}

async fn nodes(layout: &Layout) -> Vec<Value> {
    layout.get("/track").await["nodes"].as_array().unwrap().clone()
}

async fn open_ends(layout: &Layout) -> Vec<Value> {
    nodes(layout).await.into_iter().filter(|node| node["neighbour"].is_null()).collect()
}

async fn has_pieces(layout: &Layout, count: usize) {
    eventually(&format!("there are {count} pieces"), async || layout.get("").await["pieces"] == count).await;
}

#[tokio::test]
async fn a_newcomer_builds_an_oval_with_a_siding_from_nothing_and_drives_into_it() {
    let (server, layout, _) = club(Plan::default(), &[]).await;
    let mut cab = builder(&server, &layout).await;
    cab.shows("lay the first piece").await;
    cab.draws_track_in(GHOST).await;

    // However fast the keys come, each piece goes on from the one before.
    cab.press(&[UP, UP, &LEFT.repeat(6), UP, RIGHT, DOWN, UP, &LEFT.repeat(3), "c"].concat());
    cab.shows("Open ends (0)").await;
    cab.shows("Laid ").await;
    cab.press(UP);
    // The same advice follows "Laid", and a key typed ahead of the refusal would be dropped.
    eventually("the key is refused", async || !cab.text().contains("Laid ")).await;
    cab.shows("a piece for a turnout").await;
    cab.press(".");
    cab.shows("A turnout to the left in").await;
    cab.press(&[RIGHT, LEFT, UP].concat());
    eventually("the siding is laid", async || {
        open_ends(&layout).await.iter().any(|end| end["position"][0].as_f64().unwrap() > 55.0)
    })
    .await;

    cab.press("b");
    cab.shows("No trains. T places one.").await;
    cab.press("T");
    cab.shows("goods1 is free").await;
    cab.press(&[RIGHT, "\r"].concat());
    cab.shows("is set to branch.").await;
    cab.press("9");
    let end = open_ends(&layout).await.remove(0);
    cab.shows(&format!("Blocked: {} is the end of the track", end["objId"].as_str().unwrap())).await;
}

#[tokio::test]
async fn a_ghost_that_collides_is_red_and_becomes_a_crossing_or_a_bridge() {
    let (server, layout, _) = club(Plan::line(100.0), &[]).await;
    let north = std::f64::consts::FRAC_PI_2;
    let stub = json!({ "type": "extend", "shape": "straight", "objId": "stub", "length": 60, "position": [50, 0, 70], "heading": north });
    layout.command(stub).await;
    let mut cab = builder(&server, &layout).await;
    cab.shows("straight at stub.B").await;
    cab.draws_track_in(REFUSED_GHOST).await;
    cab.shows("x makes a crossing").await;
    cab.press(&[UP, DOWN].concat());
    cab.shows("Refused: ").await;
    has_pieces(&layout, 2).await;

    let highest =
        async || nodes(&layout).await.iter().map(|it| it["position"][1].as_f64().unwrap()).fold(0.0, f64::max);
    cab.press("x");
    cab.shows("Laid ").await;
    cab.draws_track_in(GHOST).await;
    assert_eq!((highest().await, open_ends(&layout).await.len()), (0.0, 4));
    cab.press("u");
    cab.shows("straight at stub.B").await;
    cab.press("o");
    eventually("the bridge is up", async || highest().await > 5.9).await;
    cab.press("u");
    has_pieces(&layout, 2).await;
    cab.press("U");
    eventually("the bridge is back", async || highest().await > 5.9).await;
}

#[tokio::test]
async fn the_palette_chooses_a_shape_with_its_sizes_and_its_entry() {
    let (server, layout, _) = club(Plan::line(100.0), &[]).await;
    let mut cab = builder(&server, &layout).await;
    cab.shows("straight at s1.B").await;
    cab.press("\t");
    cab.shows("straight at s1.A").await;
    cab.press(&["]<<m", &">".repeat(12), "\r^"].concat());
    cab.shows("radius 30 m   angle 90°").await;
    cab.shows("Reshaped ").await;
    assert_near(&open_ends(&layout).await[1]["position"], [-30.0, 0.5, 30.0], 1e-6);

    cab.press("]");
    cab.shows("right at").await;
    let (column, row) = cab.find("left  ");
    cab.click(column, row);
    cab.shows("left at").await;
    cab.press("e");
    cab.shows("laid by its B").await;
    let (column, row) = cab.find("○");
    cab.click(column, row);
    cab.shows("left at s1.B").await;
    cab.click(1, 1);
    cab.shows("left on new ground").await;
}

#[tokio::test]
async fn a_driver_sees_builders_at_work_and_track_come_and_go() {
    let (server, layout, ann) = club(Plan::line(100.0), &[train("goods", "s1", 80.0, 1)]).await;
    let mut driver = Cab::open(&server, &ann, &[]).await;
    driver.press("b");
    driver.shows("Only builders lay track").await;
    driver.press("3");
    driver.shows("Blocked: s1.B").await;

    let mut bea = builder(&server, &layout).await;
    driver.shows("Bea").await;
    bea.press(UP);
    driver.shows("Blocked: p2.B is the end").await;
    bea.press(DOWN);
    bea.shows("Refused: ").await;
    for (kind, x, mark) in [("tree", 20, "♣"), ("house", 60, "⌂")] {
        let scenery = json!({ "id": kind, "kind": kind, "position": [x, 0, 15] });
        layout.command(json!({ "type": "placeScenery", "scenery": scenery })).await;
        driver.shows(mark).await;
    }

    layout.command(json!({ "type": "clear", "trains": true })).await;
    driver.shows("This layout has no track.").await;
    bea.shows("where you were building").await;
    bea.press(LEFT);
    eventually("the new track is drawn", async || driver.text().contains(is_braille)).await;
    driver.shows("Bea").await;
    bea.press("b");
    eventually("the cursor is gone", async || !driver.text().contains("Bea")).await;

    bea.press("b");
    bea.shows("BUILDING").await;
    layout.request(Method::PUT, "?replace=true", Some(&Plan::fork().document(&[]))).await;
    bea.shows("straight at branch.B").await;
}

#[tokio::test]
async fn one_key_lines_a_turntable_up_and_then_turns_the_engine() {
    let (server, layout, ann) = club(Plan::line(100.0), &[train("pilot", "s1", 90.0, 1)]).await;
    layout.command(json!({ "type": "extend", "shape": "turntable", "objId": "table", "node": "s1.B" })).await;
    layout.command(json!({ "type": "setSwitch", "switch": "table.Switch", "state": 2 })).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.shows("table in 10 m").await;
    cab.press("n");
    cab.shows("table is set to").await;
    assert_eq!(layout.get("/switches/table.Switch").await["actualState"], 0);

    cab.press("2");
    cab.shows("Blocked: table.B").await;
    cab.press(" ");
    cab.shows("Stopped pilot.").await;
    cab.press("n");
    cab.shows("◀").await;
    cab.press("5");
    cab.shows("Blocked: s1.A").await;
}
