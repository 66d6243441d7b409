//! The history, save points and recordings.

use serde_json::json;

use crate::{club, has};

#[tokio::test]
async fn the_history_is_paged_and_filtered() {
    let (server, owner) = club().await;
    let ann = owner.add_member(&server, "Ann", "dispatcher").await;
    ann.says("switch toggle club t1").await;
    ann.says("train remove club a").await;
    owner.says("member remove club Ann").await;

    let first = owner.says("history club --member Ann --limit 1").await;
    has(first.clone(), "ago Ann removed the train a");
    let before = first.trim_end().rsplit_once(' ').unwrap().1;
    let second = owner.json(&format!("history club --member Ann --before {before}")).await;
    assert_eq!(second["entries"].as_array().unwrap().len(), 1);
    assert_eq!((&second["entries"][0]["action"]["type"], &second["next"]), (&json!("toggle"), &json!(null)));
    has(owner.says(&format!("history club --member Ann --before {before} --no-driving")).await, "No entries.");
    assert_eq!(owner.json("history club").await, server.at("club").get("/history").await);
}

#[tokio::test]
async fn a_save_point_is_made_exported_restored_and_deleted() {
    let (_server, user) = club().await;
    let before = user.json("export club").await;
    has(user.says("savepoint add club Start").await, "Saved Start.");
    user.says("train remove club a").await;
    let list = user.says("savepoint list club").await;
    has(list.clone(), "ago Administrator no 4 pieces, 1 train, ");
    has(list, "Before Administrator removed the train a");
    assert_eq!(user.json("savepoint export club start").await, before);

    has(user.says("savepoint restore club Start").await, "Restored Start (");
    assert_eq!(user.json("export club").await, before);
    let replaced = user.json("savepoint list club").await[0]["id"].as_str().unwrap().to_owned();
    user.says(&format!("savepoint export club {replaced} replaced.json")).await;
    has(user.says("import copy replaced.json").await, "0 trains");

    user.says("savepoint delete club Start").await;
    has(user.fails("savepoint restore club Start").await, "highball savepoint list");
}

#[tokio::test]
async fn a_recording_is_started_stopped_saved_and_deleted() {
    let (_server, user) = club().await;
    has(user.fails("record save club club.recording").await, "no recording");
    has(user.says("record start club").await, "Recording: 0 inputs");
    user.says("switch toggle club t1").await;
    has(user.says("record stop club").await, "Ended because it was stopped: 1 inputs");
    has(user.says("record save club club.recording").await, "highball-server replay club.recording");

    let mut replay = std::process::Command::new(highball_tests::program("highball-server"));
    let said = replay.args(["replay", "club.recording"]).current_dir(&user.home).output().unwrap().stdout;
    let hash = user.json("record show club").await["hash"].take();
    has(String::from_utf8(said).unwrap(), &format!("{}, as recorded", hash.as_str().unwrap()));
    has(user.says("record delete club").await, "No recording.");
}
