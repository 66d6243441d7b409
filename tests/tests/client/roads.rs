//! Roads, and the mirror's cars, crossings and races.

use highball_client::{
    Layout, Mirror,
    protocol::{
        Code, Command, FrameFormat,
        roads::{Car, KartTrack, Road},
    },
};
use highball_tests::{Server, assert_near, track::Plan};

use crate::{Viewer, railway, throttle};

/// Waits for the mirror to agree with a paused layout.
async fn agrees(viewer: &mut Viewer, layout: &Layout) {
    let state = layout.state().await.unwrap();
    let cars = |mirror: &Mirror| {
        let pairs = mirror.cars().zip(&state.cars);
        mirror.cars().count() == state.cars.len()
            && pairs.into_iter().all(|(own, real)| {
                let is_there = own.position.iter().zip(real.position).all(|(own, real)| (own - real).abs() < 1e-3);
                is_there
                    && (own.handle, own.laps, &own.road, &own.driver)
                        == (real.handle, real.laps, &real.road, &real.driver)
            })
    };
    let rest = |mirror: &Mirror| {
        let own = mirror.state();
        (&own.roads, &own.crossings, own.races.len()) == (&state.roads, &state.crossings, state.races.len())
    };
    viewer.until(|mirror| cars(mirror) && rest(mirror)).await;
    for real in &state.cars {
        let own = viewer.mirror.car_with_handle(real.handle).unwrap();
        assert_near(
            [own.heading.cos(), own.heading.sin(), own.theta, own.speed],
            [real.heading.cos(), real.heading.sin(), real.theta, real.speed],
            1e-3,
        );
    }
}

#[tokio::test]
async fn the_mirror_follows_roads_cars_crossings_and_races() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::line(600.0), "s1").await;
    layout.command(Command::Pause {}).await.unwrap();
    let mut viewer = Viewer::join(&layout, FrameFormat::Bincode).await;
    let mut road = Road::new("ring");
    road.points = vec![[400.0, 0.0, -80.0], [500.0, 0.0, -80.0], [500.0, 0.0, 80.0], [400.0, 0.0, 80.0]];
    layout.set_road(&road).await.unwrap();
    assert_eq!(layout.crossings().await.unwrap().len(), 2);

    let place = |id: &str| {
        let mut car = Car::new(id);
        car.road = Some("ring".into());
        Command::PlaceCar { car }
    };
    let step = |ticks| Command::Step { ticks };
    for command in [
        place("b"),
        place("a"),
        step(100),
        Command::StartRace { road: "ring".into(), laps: Some(1), cars: None },
        step(3_000),
        Command::EndRace { road: "ring".into() },
        Command::Steer { car: "a".into(), theta: 0.2, speed: -2.0 },
        step(200),
        Command::RemoveCar { car: "b".into() },
        throttle(20.0),
        step(520),
    ] {
        layout.command(command).await.unwrap();
        agrees(&mut viewer, &layout).await;
    }
    assert!(viewer.mirror.state().crossings.iter().any(|crossing| crossing.closed));
    agrees(&mut Viewer::join(&layout, FrameFormat::Json).await, &layout).await;
    layout.command(Command::RemoveRoad { road: "ring".into() }).await.unwrap();
    agrees(&mut viewer, &layout).await;
}

#[tokio::test]
async fn the_server_reads_a_kart_track_and_names_the_line_of_a_fault() {
    let server = Server::start().await;
    let layout = railway(&server, Plan::line(100.0), "s1").await;
    let quads = r#"<quads><quad p0="0 0 50" p1="10 0 60" p2="10 0 140" p3="0 0 160"/>
        <quad p0="0:3" p1="0:2" p2="80 0 100" p3="100 0 100"/>
        <quad p0="1:3" p1="1:2" p2="0:1" p3="0:0"/></quads>"#;
    let laid = layout.import_road("three", &KartTrack::new(quads.into(), None)).await.unwrap();
    assert_eq!(layout.roads().await.unwrap(), [laid]);
    assert!(layout.road_place("three", [5.0, 0.0, -100.0], Some(0.0)).await.unwrap().on_road);

    let refusal = layout.import_road("bad", &KartTrack::new(quads.replace("1:2", "1:9"), None)).await.unwrap_err();
    assert_eq!(refusal.code(), Some(&Code::BadPlan));
    assert!(refusal.to_string().contains("line 3, quadsXml"), "{refusal}");
}
