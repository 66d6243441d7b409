//! Layouts, track, trains and switches over REST.

use highball_tests::{
    ADMIN, Answer, Server, assert_near,
    track::{Plan, train, with},
};
use reqwest::Method;
use serde_json::json;

use crate::{fork, toggle};

#[tokio::test]
async fn a_layout_is_created_listed_replaced_and_deleted() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let (_, owner) = layout.member("Owner", "owner").await;
    let (mut socket, _) = owner.join("none").await;
    let list = async || Answer::to(server.request(Method::GET, "/api/v1/layouts").bearer_auth(ADMIN)).await.body;
    let summary = json!({ "id": "fork", "name": null, "link": format!("{}/#layout=fork", server.url), "paused": true, "asleep": false, "open": false, "tickRate": 30, "pieces": 4, "trains": 1, "axles": 4, "clients": 1 });
    assert_eq!(list().await, json!([summary]));

    let line = with(Plan::line(9.0).document(&[]), json!({ "name": "Zürich 東", "tickRate": 60 }));
    assert_eq!(owner.request(Method::PUT, "", Some(&line)).await.refusal(), (409, "layout_exists"));
    assert_eq!(owner.request(Method::PUT, "?replace=true", Some(&line)).await.status, 200);
    assert_eq!(socket.expect("welcome").await["tickRate"], 60);
    assert_eq!(owner.get("/document").await["name"], "Zürich 東");

    assert_eq!(owner.request(Method::DELETE, "", None).await.status, 204);
    assert_eq!(socket.closing().await, (Some(1008), Some("unknown_layout")));
    assert_eq!(list().await, json!([]));
    fork(&server).await;
    assert_eq!(owner.request(Method::GET, "/state", None).await.refusal(), (401, "unauthorized"));
}

#[tokio::test]
async fn a_layout_is_renamed_by_a_command_and_by_a_replacement_only_with_a_warning() {
    let mut server = Server::start().await;
    fork(&server).await.command(json!({ "type": "renameLayout", "name": "Club" })).await;
    server.restart().await;
    let (layout, other) = (server.at("fork"), with(Plan::line(9.0).document(&[]), json!({ "name": "Other" })));
    assert_eq!(layout.attempt(json!({ "type": "renameLayout", "name": "" })).await.status, 422);
    let kept = layout.request(Method::PUT, "?replace=true&keepName=true", Some(&other)).await.body;
    assert_eq!([&kept["warnings"], &layout.get("").await["name"]], [&json!([]), &json!("Club")]);
    let renamed = layout.request(Method::PUT, "?replace=true", Some(&other)).await.body;
    assert_eq!(renamed["warnings"][0]["detail"], r#"the layout "Club" is now called "Other""#);
}

#[tokio::test]
async fn rounded_geometry_is_as_good_for_a_picture_and_much_shorter() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let (exact, rounded) =
        (layout.get("/track?geometry=true").await, layout.get("/track?geometry=true&rounded=true").await);
    for (exact, rounded) in exact["edges"].as_array().unwrap().iter().zip(rounded["edges"].as_array().unwrap()) {
        assert_near(&rounded["geometry"]["trackCoordinates"], &exact["geometry"]["trackCoordinates"], 5.1e-5);
    }
    assert!(rounded.to_string().len() < exact.to_string().len() * 4 / 5);
}

#[tokio::test]
async fn a_packed_backdrop_has_each_point_as_steps_from_the_last() {
    let outlines = json!([{ "points": [[1, -2], [1.52, -2]] }, { "points": [[0, 0], [0, 1]], "layer": "Room" }]);
    let backdrop = json!({ "backdrop": { "layers": [{ "name": "Room" }], "outlines": outlines } });
    let server = Server::start().await;
    let packed =
        server.layout("plan", &with(Plan::line(9.0).document(&[]), backdrop)).await.get("/backdrop/packed").await;
    assert_eq!(
        packed["outlines"],
        json!([{ "steps": [20, -40, 10, 0] }, { "layer": "Room", "steps": [-30, 40, 0, 20] }])
    );
    assert_eq!([&packed["step"], &packed["rest"]["layers"]], [&json!(0.05), &json!([{ "name": "Room" }])]);
}

#[tokio::test]
async fn all_the_geometry_comes_in_one_request() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let track = layout.get("/track?geometry=true").await;
    assert_eq!(track["edges"].as_array().unwrap().len(), 5);
    for edge in track["edges"].as_array().unwrap() {
        assert_eq!(edge["geometry"], layout.get(&format!("/edges/{}", edge["objId"].as_str().unwrap())).await);
    }
    assert_eq!(track["switches"][0]["openEdges"], json!([["t1.0"], ["t1.1"]]));
    assert!(layout.get("/track").await["edges"][0].get("geometry").is_none());

    let pose = layout.get("/edges/s1/transformation?ess=12.5&isAtoB=false").await;
    assert_near(&pose["transformation"], [[12.5, 0., 0.], [-1., 0., 0.], [0., 1., 0.], [0., 0., -1.]], 1e-12);
}

#[tokio::test]
async fn trains_and_switches_have_routes_of_their_own() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    assert_eq!(layout.request(Method::PUT, "/switches/t1.Switch", Some(&json!({ "state": 1 }))).await.status, 200);
    assert_eq!(layout.request(Method::POST, "/trains", Some(&train("b", "t1.1", 20.0, 1))).await.status, 201);
    let held = json!({ "objId": "t1.Switch", "actualState": 1, "stateNames": ["straight", "curve"], "heldBy": "b", "reservedFor": null, "name": null, "locked": false });
    assert_eq!(layout.get("/switches").await, json!([held]));
    assert_eq!(layout.attempt(toggle()).await.refusal(), (409, "switch_occupied"));

    assert_eq!(layout.request(Method::DELETE, "/trains/b", None).await.status, 204);
    assert_eq!(layout.request(Method::GET, "/trains/b", None).await.refusal(), (404, "unknown_train"));
    assert_eq!(layout.get("/trains").await, layout.get("/state?axles=false").await["trains"]);
}

#[tokio::test]
async fn step_needs_a_paused_layout_and_replies_with_the_tick() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.command(json!({ "type": "deltaEss", "train": "a", "deltaEss": 20 })).await;
    assert_eq!(layout.command(json!({ "type": "step", "ticks": 7 })).await["tick"], 7);
    assert_eq!(layout.ess("a").await, 55.0);
    layout.command(json!({ "type": "resume" })).await;
    assert_eq!(layout.attempt(json!({ "type": "step", "ticks": 1 })).await.refusal(), (409, "not_paused"));
}

#[tokio::test]
async fn a_plan_is_recognised_by_its_content() {
    let server = Server::start().await;
    let plan =
        "VERSION 10 3.0.0\r\nSCALE N\r\nSTRAIGHT 7 0 0 0 0 N 2\r\n\tE 0 0 270\r\n\tE 10 0 90\r\n\tEND\r\nEND\r\n";
    let layout = server.at("plan");
    assert_eq!(
        Answer::to(layout.prepare(Method::PUT, "").header("content-type", "application/json").body(plan)).await.status,
        201
    );
    assert_near(&layout.get("/edges/x7").await["length"], 40.64, 1e-9);
}

#[tokio::test]
async fn metrics_count_what_happens() {
    let server = Server::start().await;
    fork(&server).await.attempt(json!({ "type": "stop", "train": "nobody" })).await;
    let metrics = Answer::to(server.request(Method::GET, "/metrics").bearer_auth(ADMIN)).await.body;
    for line in [
        "highball_layouts 1",
        r#"highball_commands_total{outcome="refused"} 1"#,
        r#"highball_http_requests_total{route="/api/v1/layouts/{id}/commands",status="404"} 1"#,
    ] {
        assert!(metrics.as_str().unwrap().lines().any(|found| found == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn looks_are_chosen_for_the_layout_or_a_piece_and_outlast_a_restart_and_an_export() {
    let mut server = Server::start().await;
    let mut plan = Plan::fork();
    (plan.piece("main")["look"], plan.piece("s1")["look"]) = (json!("toy"), json!("toy"));
    let layout = server.layout("fork", &plan.document(&[])).await;
    for (look, piece) in [(json!("concrete"), None), (json!("wood"), Some("t1")), (json!(null), Some("main"))] {
        layout.command(json!({ "type": "setLook", "look": look, "piece": piece })).await;
    }
    assert_eq!(layout.attempt(json!({ "type": "setLook", "look": "gold" })).await.refusal(), (422, "bad_field"));
    assert_eq!(
        layout.attempt(json!({ "type": "setLook", "piece": "nowhere" })).await.refusal(),
        (404, "unknown_piece")
    );

    server.restart().await;
    let state = server.layout("copy", &layout.get("/document").await).await.get("/state").await;
    assert_eq!([&state["look"], &state["pieceLooks"]], [&json!("concrete"), &json!({ "s1": "toy", "t1": "wood" })]);
}
