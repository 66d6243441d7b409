//! Roads, cars and level crossings on the map.

use highball_tests::{
    Server, eventually,
    track::{Plan, train},
};
use serde_json::json;

use crate::{Cab, plans::dots};

#[tokio::test]
async fn a_road_is_drawn_as_it_is_laid_but_for_its_invisible_quads() {
    let server = Server::start().await;
    let layout = server.layout("club", &Plan::default().document(&[])).await;
    let cab = Cab::start(&server, &layout, &[]);
    cab.shows("This layout has no track.").await;
    let corners = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
    let at = |corner: usize, reach: i32| [corners[corner % 4][0] * reach, 0, corners[corner % 4][1] * reach];
    let quads = [0, 1, 2, 3].map(|side| [at(side, 60), at(side, 50), at(side + 1, 50), at(side + 1, 60)]);

    layout.command(json!({ "type": "setRoad", "road": { "objId": "ring", "quads": quads } })).await;
    eventually("all four sides are drawn", async || dots(&cab) > 350).await;
    layout
        .command(json!({ "type": "setRoad", "road": { "objId": "ring", "quads": quads, "invisible": [0, 2] } }))
        .await;
    eventually("two sides are drawn", async || (170..250).contains(&dots(&cab))).await;
    layout.command(json!({ "type": "removeRoad", "road": "ring" })).await;
    cab.shows("This layout has no track.").await;
}

#[tokio::test]
async fn a_driven_car_is_named_and_a_crossing_is_marked_while_it_is_closed() {
    let mut document = Plan::line(400.0).document(&[train("goods", "s1", 30.0, 1)]);
    document["roads"] = json!([{ "objId": "lane", "points": [[300, 0, -60], [300, 0, 60]], "twoWay": true }]);
    document["cars"] = json!([{ "id": "taxi", "position": [150, 0, 40] }]);
    let server = Server::start().await;
    let layout = server.layout("club", &document).await;
    let cab = Cab::open(&server, &layout, &[]).await;
    assert!(!cab.text().contains("taxi") && !cab.text().contains('#'));

    layout.command(json!({ "type": "steer", "car": "taxi", "theta": 0, "speed": 10 })).await;
    cab.shows("taxi").await;
    let (column, _) = cab.find("taxi");
    layout.command(json!({ "type": "throttle", "train": "goods", "speed": 20 })).await;
    layout.command(json!({ "type": "step", "ticks": 360 })).await;
    cab.shows("#").await;
    eventually("the car has moved east", async || cab.text().contains("taxi") && cab.find("taxi").0 > column + 10)
        .await;
    layout.command(json!({ "type": "removeTrain", "train": "goods" })).await;
    layout.command(json!({ "type": "step", "ticks": 150 })).await;
    eventually("the crossing is open", async || !cab.text().contains('#')).await;
}
