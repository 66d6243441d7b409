//! Coupling, jobs, and working with other people.

use highball_tests::{
    eventually,
    track::{Plan, facing_a, train, with},
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{Cab, becomes, club};

/// The red hopper 1 in front of the blue hopper 2, facing node B.
fn wagons(edge: &str, ess: f64) -> Value {
    let hopper = |number: &str, colour| json!({ "id": format!("w{number}"), "stock": "hopper", "number": number, "colour": colour });
    with(train("wagons", edge, ess, 0), json!({ "vehicles": [hopper("1", "#c00000"), hopper("2", "#0000c0")] }))
}

#[tokio::test]
async fn a_driver_fetches_wagons_and_leaves_them_at_the_mill() {
    let (server, layout, ann) = club(Plan::fork(), &[train("pilot", "s1", 60.0, 1), wagons("s1", 80.0)]).await;
    layout.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } })).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.press("N");
    cab.shows("0 of 2 done, 0 moves, 0:00").await;
    cab.press("c");
    cab.shows("Nothing touches either end").await;

    cab.press("1");
    cab.shows("c couples").await;
    cab.press("c");
    cab.shows(" pilot1 = hopper 2 = hopper 1 ▷").await;
    let (column, row) = cab.find("hopper 1 ▷");
    assert_eq!(cab.screen().cell(row as u16, column as u16).unwrap().bgcolor(), vt100::Color::Rgb(0xc0, 0, 0));
    cab.shows("1 move, 0:02").await;

    cab.press("9");
    cab.shows("main.B is the end of the track").await;
    cab.press(" u");
    cab.shows("Choose a coupling first").await;
    cab.press("[");
    cab.shows("hopper 2  >|<  hopper 1").await;
    cab.press("u");
    cab.shows("Uncoupled hopper 1.").await;
    cab.shows("1 of 2 done").await;
    cab.shows("[✓]").await;
    cab.press("u");
    cab.shows("finished").await;
    assert_eq!(layout.train("pilot").await["vehicles"][0]["id"], "pilot1");
}

#[tokio::test]
async fn the_cab_couples_behind_itself_and_stays_with_its_engine() {
    let (server, layout, ann) =
        club(Plan::line(200.0), &[facing_a(train("pilot", "s1", 50.0, 1)), wagons("s1", 80.0)]).await;
    let mut cab = Cab::open(&server, &ann, &[]).await;
    cab.press("<");
    cab.shows("c couples").await;
    cab.press("c");
    cab.shows("◁ pilot1 = hopper 2 = hopper 1").await;

    ann.command(
        json!({ "type": "uncouple", "train": "pilot", "after": "pilot1", "leave": "front", "newTrain": "engine" }),
    )
    .await;
    cab.shows("Uncoupled hopper 2, hopper 1.").await;
    cab.press("1");
    becomes(&layout, "engine", "throttle", json!(3.0)).await;
}

#[tokio::test]
async fn a_train_is_handed_over_and_a_new_dispatcher_takes_it_back() {
    let (server, layout, ann) = club(Plan::circle(200.0), &[train("goods", "r0", 80.0, 2)]).await;
    let (bob_id, bob) = layout.member("Bob", "driver").await;
    let mut one = Cab::open(&server, &ann, &[]).await;
    one.press("1o");
    one.shows("Nobody else who may drive is here").await;
    let mut two = Cab::open(&server, &bob, &[]).await;
    one.press("o");
    one.shows("Hand the train to Bob?").await;
    one.press("\r");
    one.shows("You have handed goods to Bob.").await;
    two.shows("goods is yours now.").await;
    becomes(&layout, "goods", "driver", json!(bob_id)).await;
    one.press("t");
    one.shows("Refused: Bob is driving goods").await;

    let ann_id = id_of(&layout.get("/members").await, "Ann");
    layout.request(Method::PATCH, &format!("/members/{ann_id}"), Some(&json!({ "role": "dispatcher" }))).await;
    one.shows("You are now Ann (dispatcher).").await;
    one.press("t");
    two.shows("Ann is driving goods now.").await;
    assert_eq!(layout.train("goods").await["throttle"], 3.0);
    one.press("!");
    two.shows("Ann stopped every train.").await;
    becomes(&layout, "goods", "throttle", json!(0.0)).await;
    two.press("q");
    assert_eq!(two.end().await, 0);
}

fn id_of(members: &Value, name: &str) -> String {
    members.as_array().unwrap().iter().find(|member| member["name"] == name).unwrap()["id"].as_str().unwrap().into()
}

#[tokio::test]
async fn the_map_shows_names_locks_and_fouling_points_and_a_blocked_driver_who_is_in_the_way() {
    let (server, layout, ann) = club(Plan::fork(), &[train("goods", "s1", 60.0, 1), train("oil", "s1", 85.0, 1)]).await;
    let (_, bob) = layout.member("Bob", "driver").await;
    bob.command(json!({ "type": "deltaEss", "train": "oil", "deltaEss": 1 })).await;
    let (mut cab, mut dispatcher) = (Cab::open(&server, &ann, &[]).await, Cab::open(&server, &layout, &[]).await);
    layout.command(json!({ "type": "namePiece", "piece": "t1", "name": "Mill Jn" })).await;
    layout.command(json!({ "type": "setSpot", "spot": { "id": "q", "name": "Quarry", "edges": ["branch"] } })).await;
    for words in ["Quarry", "×", "Mill Jn in 40 m"] {
        cab.shows(words).await;
    }
    dispatcher.shows("Mill Jn").await;
    dispatcher.press("/milljn\rL");
    cab.shows("⊘Mill Jn").await;
    cab.press("n");
    cab.shows("locked").await;
    dispatcher.press("L");
    eventually("the lock is gone", async || !cab.text().contains('⊘')).await;

    cab.press("3");
    cab.shows("Blocked: oil (Bob) is in the way").await;
    cab.shows("Ahead     oil").await;
    cab.press("c");
    cab.shows("gives it up with g").await;
}
