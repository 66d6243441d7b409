//! Coupling, drivers, the roster, switches, spots and jobs.

use highball_tests::{
    assert_near,
    track::{facing_a, train},
};
use serde_json::{Value, json};

use crate::{club, has};

#[tokio::test]
async fn a_train_couples_at_the_end_that_touches_and_keeps_its_id_with_its_engine() {
    let (server, user) = club().await;
    let (mut log, layout) = (user.watch("watch club"), server.at("club"));
    log.until("watching club").await;
    user.says("train place club wagons boxcar tanker --edge s1 --ess 23 --name Empties").await;
    assert_eq!(user.refusal("train couple club a").await, "nothing_to_couple");

    user.says("train nudge club a -5").await;
    user.says("step club 60").await;
    has(user.says("train ahead club a").await, "Its rear touches wagons.");
    has(user.says("train couple club empties").await, "wagons is now a1, a2, boxcar, tanker.");
    log.until("wagons is coupled to a").await;

    assert_eq!(user.refusal("train uncouple club wagons tanker").await, "nothing_to_uncouple");
    has(user.fails("train uncouple club wagons coach").await, "there is no vehicle coach");
    let told = user.says("train uncouple club wagons a2 --leave front --as a").await;
    has(told, "a is a1, a2.\nwagons is boxcar, tanker.");
    log.until("wagons leaves a1, a2 as a").await;

    user.says("train place club back hopper shunter --edge main --ess 50").await;
    has(user.says("train uncouple club back hopper --as coal").await, "back is shunter.\ncoal is hopper.");
    assert_eq!(user.json("train couple club back").await["ok"], true);
    assert_eq!(layout.train("back").await["vehicles"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_train_between_two_others_is_told_which_end_to_couple() {
    let (_server, user) = club().await;
    user.says("train place club goods hopper shunter tanker --edge main --ess 50").await;
    user.says("train uncouple club goods hopper --as coal").await;
    user.says("train uncouple club goods shunter --as oil").await;
    has(user.fails("train couple club goods").await, "touches coal at its front and oil at its rear");
    has(user.says("train couple club goods --end rear").await, "goods is now shunter, tanker.");

    // The id `goods` is free again, but its hopper is still on the track.
    user.says("train remove club goods").await;
    has(user.says("train place club goods shunter").await, "Placed goods");
}

#[tokio::test]
async fn a_train_is_handed_over_taken_and_stopped_with_all_others() {
    let (server, owner) = club().await;
    let (layout, ann) = (server.at("club"), owner.add_member(&server, "Ann", "driver").await);
    let (bob, as_bob) = layout.member("Bob", "driver").await;
    let _socket = as_bob.join("none").await;
    ann.says("train throttle club a 3").await;
    has(ann.says("train hand-over club a bob").await, "Handed a to Bob.");
    assert_eq!(layout.train("a").await["driver"], bob);
    assert_eq!(ann.refusal("train take club a").await, "train_in_use");
    assert_eq!(ann.refusal("stop-all club").await, "forbidden");

    has(owner.says("train take club a").await, "You are driving a.");
    assert_eq!(owner.refusal("train hand-over club a Nobody").await, "unknown_member");
    owner.says("train throttle club a 4").await;
    has(owner.says("stop-all club").await, "Stopped every train.");
    let train = layout.train("a").await;
    assert_eq!((&train["driver"], &train["throttle"]), (&json!("admin"), &json!(0.0)));
}

#[tokio::test]
async fn the_club_s_own_stock_is_added_changed_placed_and_removed() {
    let (server, user) = club().await;
    has(user.says("roster set club van --look boxcar --colour b03020 --name Van --number 12").await, "Added van");
    user.says("roster set club motor --length 20 --axles 2+4,16+18 --powered").await;
    has(user.says("roster set club van --number= --look hopper --length 8").await, "Changed van.");
    let roster = user.says("roster list club").await;
    has(roster.clone(), "van 8.00 m 4 no hopper #b03020 - Van");
    has(roster, "motor 20.00 m 4 yes");
    assert_eq!(user.json("roster list club").await, server.at("club").get("/stock").await);
    has(user.fails("roster set club van --colour red").await, "colour");
    assert_eq!(user.run("roster set club van --axles 1,x", "").await.status.code(), Some(2));

    has(user.says("train place club local motor van --edge main --around 50").await, "28.00 m long");
    let local = user.json("train show club local").await;
    assert_near(&local["vehicles"][0]["axles"][0]["ess"], 62.0, 1e-6);
    assert_eq!(local["vehicles"][0]["bogies"].as_array().unwrap().len(), 2);
    assert_eq!(user.refusal("roster remove club van").await, "stock_in_use");
    user.says("train remove club local").await;
    user.says("roster remove club VAN").await;
    has(user.fails("roster remove club van").await, "there is no type van");
}

#[tokio::test]
async fn a_switch_is_named_and_locked() {
    let (_server, user) = club().await;
    has(user.says("switch name club t1 Junction").await, "t1 is called Junction.");
    has(user.says("switch lock club junction").await, "Junction is locked.");
    has(user.says("switch list club").await, "1 curve yes Junction");
    has(user.fails("switch toggle club t1").await, "highball switch unlock");
    user.says("switch unlock club t1").await;
    has(user.says("switch toggle club Junction").await, "Junction is set to curve.");
    user.says("switch name club Junction").await;
    assert_eq!(user.refusal("switch toggle club Junction").await, "unknown_switch");
}

#[tokio::test]
async fn a_wagon_is_delivered_to_a_spot() {
    let (server, user) = club().await;
    has(user.says("jobs show club").await, "No jobs");
    has(user.fails("spot set club mill").await, "needs an edge");
    has(user.says("spot set club s main --spread --name Mill").await, "Mill (industry) is on main.");
    user.says("spot set club mill --kind yard").await;
    has(user.says("spot list club").await, "s Mill yard main");
    assert_eq!(user.json("spot list club").await, server.at("club").get("/spots").await);

    // The engine would lead its wagon into the siding, and be shut in.
    has(user.fails("jobs deal club --seed 7 --count 1").await, "the track may need a run-round");
    server.at("club").command(json!({ "type": "removeTrain", "train": "a" })).await;
    server.at("club").command(json!({ "type": "placeTrain", "train": facing_a(train("a", "s1", 50.0, 2)) })).await;
    has(user.says("jobs deal club --seed 7 --count 1").await, "(seed 7): 0 of 1 done, 0 moves, 0:00\n[ ] ");
    user.says("train nudge club a -150").await;
    user.says("step club 300").await;
    user.says("train uncouple club a a1").await;
    user.says("step club").await;
    let shown = user.says("jobs show club").await;
    has(shown.clone(), "finished, 1 move, 0:");
    has(shown, "[x] ");

    user.says("jobs clear club").await;
    assert_eq!(user.json("jobs show club").await, Value::Null);
    user.says("spot remove club Mill").await;
    has(user.says("spot list club").await, "No spots");
}
