//! A layout that is too large to watch whole.

use highball_tests::track::{End, train, with};

use super::*;

/// 6,400 axles in 1.2 km.
fn centipede(id: &str, edge: &str) -> Value {
    let axles = Vec::from_iter((0..64).map(|place| json!({ "offset": 1.0 + f64::from(place) * 0.15 })));
    let vehicle = |place| json!({ "id": format!("{id}-{place}"), "length": 12, "axles": axles });
    json!({ "id": id, "edge": edge, "ess": 1_500, "vehicles": Vec::from_iter((0..100).map(vehicle)) })
}

/// Nine lines, 5 km apart. `pilot` is on the northmost, and 51,200 axles stand on the others.
fn province() -> (Plan, Vec<Value>) {
    let mut plan = Plan::default();
    for line in 0..9 {
        plan.straight(&format!("s{line}"), &End::at(0.0, f64::from(line) * 5_000.0, 0.0), 2_000.0);
    }
    let rakes = (1..9).map(|line| centipede(&format!("rake{line}"), &format!("s{line}")));
    (plan, rakes.chain([with(train("pilot", "s0", 50.0, 2), json!({ "maxSpeed": 10 }))]).collect())
}

#[tokio::test]
async fn the_area_follows_the_map_and_keeps_the_train_that_is_driven() {
    let (plan, trains) = province();
    let (server, layout, ann) = club(plan, &trains).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.shows("pilot is free").await;
    assert!(!cab.text().contains("rake"));
    cab.press("5");
    becomes(&layout, "pilot", "throttle", json!(5.0)).await;

    cab.press("z");
    cab.shows("rake1").await;
    cab.shows("not all trains").await;
    cab.press(&"s".repeat(30));
    cab.shows("z shows all").await;
    cab.press(" ");
    cab.shows("Stopped pilot.").await;
    cab.press("f");
    eventually("the rakes are forgotten", async || !cab.text().contains("rake")).await;
}

#[tokio::test]
async fn the_cab_reconnects_to_a_layout_that_has_grown_too_large() {
    let (plan, mut trains) = province();
    let last = trains.remove(0);
    let (mut server, layout, ann) = club(plan, &trains).await;
    let mut cab = Cab::open(&server, &ann, &["--train", "pilot"]).await;
    cab.shows("rake2").await;
    layout.command(json!({ "type": "placeTrain", "train": last })).await;
    server.restart().await;
    cab.shows("Connected again.").await;
    cab.press("5");
    becomes(&layout, "pilot", "throttle", json!(5.0)).await;
}
