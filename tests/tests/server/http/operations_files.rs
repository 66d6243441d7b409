//! Setting a railway's business up from files. What is read from each kind is tested with its reader.

use highball_protocol::limits;
use highball_tests::{Answer, Layout, Server};
use reqwest::Method;
use serde_json::json;

const CARS: &str = "mark,number,type,load,location,spot\nAB,007,boxcar,tea,Port,Dock\nAB,8,boxcar,,Hill,Mill\n";

async fn dock(server: &Server) -> Layout {
    let pieces = [json!({ "objId": "s", "type": "section", "vectorA": [0, 0, 0], "vectorB": [100, 0, 0] })];
    let spots = [json!({ "id": "dock", "name": "Dock", "edges": ["s"] })];
    let layout = server.layout("dock", &json!({ "version": 1, "pieces": pieces, "spots": spots })).await;
    layout.member("Dispatcher", "dispatcher").await.1
}

async fn post(layout: &Layout, route: &str, body: impl Into<String>) -> Answer {
    Answer::to(layout.prepare(Method::POST, route).body(body.into())).await
}

#[tokio::test]
async fn a_proposal_changes_nothing_until_it_is_set_up() {
    let server = Server::start().await;
    let layout = dock(&server).await;
    let proposal = post(&layout, "/proposal", CARS).await.body;
    assert_eq!(proposal["unmatched"][0]["spotName"], "Hill Mill");
    assert_eq!(layout.get("/vehicles").await, json!([]));

    assert_eq!(post(&layout, "/setup", proposal["setup"].to_string()).await.body, json!({ "warnings": [] }));
    let vehicles = layout.get("/vehicles").await;
    assert_eq!([&vehicles[0]["number"], &vehicles[0]["spot"]], ["007", "dock"]);
    assert_eq!(post(&layout, "/setup", CARS).await.body["warnings"][0]["code"], "left_out");
    assert_eq!(layout.get("/vehicles").await, vehicles);
}

#[tokio::test]
async fn the_table_goes_out_and_comes_back_with_a_change() {
    let server = Server::start().await;
    let layout = dock(&server).await;
    post(&layout, "/setup", CARS).await;
    let table = Answer::to(layout.prepare(Method::GET, "/vehicles.csv")).await;
    assert_eq!(table.headers["content-type"], "text/csv; charset=utf-8");
    assert_eq!(table.headers["content-disposition"], "attachment; filename=\"dock-vehicles.csv\"");

    let mut expected = layout.get("/vehicles").await;
    expected[0]["load"] = json!("rice");
    assert_eq!(post(&layout, "/setup", table.body.as_str().unwrap().replace("tea", "rice")).await.status, 200);
    assert_eq!(layout.get("/vehicles").await, expected);
}

#[tokio::test]
async fn a_faulty_file_changes_nothing() {
    let server = Server::start().await;
    let layout = dock(&server).await;
    let before = layout.get("/document").await;
    for (body, code) in [
        ("mark,number,length,spot\nAB,1,9,Dock\nAB,2,long,Dock\n".to_owned(), "bad_field"),
        (r#"{"location": []}"#.to_owned(), "bad_field"),
        ("<roster-config>".to_owned(), "bad_plan"),
        (String::new(), "unknown_format"),
        (" ".repeat(limits::SETUP_BYTES + 1), "too_large"),
    ] {
        assert_eq!(post(&layout, "/setup", body).await.refusal().1, code);
    }
    assert_eq!(layout.get("/document").await, before);
}
