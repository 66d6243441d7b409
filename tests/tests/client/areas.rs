//! Sessions that watch a part of a layout, and packed frames for a reader who falls behind.

use highball_tests::track::{End, with};
use serde_json::json;

use super::*;

const WEST: [f64; 4] = [-100.0, -100.0, 200.0, 100.0];
const EAST: [f64; 4] = [9_700.0, -100.0, 10_000.0, 100.0];

/// Paused: 10 km of track, with the train `a` and the car `van` at its west end, and `b` and `bus` at its east end.
async fn main_line(server: &Server) {
    let cars = json!([{ "id": "van", "position": [0, 0, 30] }, { "id": "bus", "position": [9_900, 0, 30] }]);
    let document = Plan::line(10_000.0).document(&[train("a", "s1", 50.0, 2), train("b", "s1", 9_900.0, 2)]);
    server.layout("club", &with(document, json!({ "cars": cars }))).await;
}

async fn in_area(layout: &Layout, area: [f64; 4]) -> Viewer {
    Viewer { session: layout.join_area(FrameFormat::Packed, area).await.unwrap(), mirror: Mirror::default() }
}

/// The trains whose axles are known, and the cars.
fn movers(mirror: &Mirror) -> Vec<&str> {
    let trains = mirror.trains().map(|train| train.id.as_str()).filter(|id| !mirror.axles(id).is_empty());
    trains.chain(mirror.cars().map(|car| car.id.as_str())).collect()
}

#[tokio::test]
async fn an_area_can_change_and_outlasts_the_connection() {
    let server = Server::start().await;
    main_line(&server).await;
    let (line, layout) = Line::to(&server).await;
    let mut viewer = in_area(&layout, WEST).await;
    viewer.until(Mirror::is_connected).await;
    assert_eq!(movers(&viewer.mirror), ["a", "van"]);

    viewer.session.send(Command::SetArea { area: Some(EAST) }).await.unwrap();
    viewer.until(|mirror| movers(mirror) == ["b", "bus"]).await;
    let inside_out = viewer.session.send(Command::SetArea { area: Some([9.0, 9.0, 0.0, 0.0]) }).await;
    assert!(matches!(inside_out, Err(Error::Refused { .. })), "{inside_out:?}");
    line.cut();
    viewer.until(|mirror| !mirror.is_connected()).await;
    viewer.until(Mirror::is_connected).await;
    assert_eq!(movers(&viewer.mirror), ["b", "bus"]);

    viewer.session.send(Command::SetArea { area: None }).await.unwrap();
    viewer.until(|mirror| movers(mirror) == ["a", "b", "bus", "van"]).await;
}

#[tokio::test]
async fn a_train_leaves_one_area_and_enters_another() {
    let server = Server::start().await;
    main_line(&server).await;
    let layout = Client::new(&server.url, ADMIN).unwrap().layout("club");
    let (mut west, mut east) = (in_area(&layout, WEST).await, in_area(&layout, EAST).await);
    layout.command(Command::DeltaEss { train: "a".into(), delta_ess: 9_750.0 }).await.unwrap();
    layout.command(Command::Step { ticks: 12_000 }).await.unwrap();

    west.until(|mirror| movers(mirror) == ["van"]).await;
    east.until(|mirror| movers(mirror) == ["a", "b", "bus"]).await;
    assert_near(east.mirror.axles("a")[0].translation(), [9_798.0, 0.0, 0.0], 2e-3);
    let (west, east) = (layout.state_in_area(WEST).await.unwrap(), layout.state_in_area(EAST).await.unwrap());
    assert_eq!([west.trains.len(), east.trains.len()], [0, 2]);
}

#[tokio::test]
async fn packed_frames_that_were_merged_unread_still_end_in_the_right_place() {
    let server = Server::start().await;
    let mut plan = Plan::default();
    let end = plan.straight("s1", &End::default(), 60.0);
    let end = plan.curve("left", &end, 60.0, 1.0);
    plan.curve("right", &end, 60.0, -3.0);
    server.layout("club", &plan.document(&[with(train("a", "s1", 30.0, 2), json!({ "throttle": 20 }))])).await;
    let layout = Client::new(&server.url, ADMIN).unwrap().layout("club");
    let mut viewer = Viewer::join(&layout, FrameFormat::Packed).await;
    for _ in 0..100 {
        viewer.session.send(Command::Step { ticks: 3 }).await.unwrap();
    }

    viewer.until(|mirror| mirror.tick() == 300).await;
    let vehicles = layout.train("a").await.unwrap().vehicles;
    let axles = vehicles.iter().flat_map(|vehicle| &vehicle.axles).map(|axle| axle.transformation);
    assert_near(viewer.mirror.axles("a"), axles.collect::<Vec<_>>(), 2e-3);
}
