//! Roles, tokens and bans.

use highball_tests::Server;
use serde_json::json;

use crate::{User, club, has};

#[tokio::test]
async fn a_member_gets_another_role_name_and_token() {
    let (server, owner) = club().await;
    let ann = owner.add_member(&server, "Ann", "driver").await;
    assert_eq!(owner.run("member change club Ann", "").await.status.code(), Some(2));
    has(owner.says("member change club ann --role dispatcher --name Anne").await, "Anne is now dispatcher on club.");
    ann.says("stop-all club").await;

    let new = owner.json("member rotate-token club Anne").await;
    assert_eq!(ann.refusal("whoami").await, "unauthorized");
    has(ann.says(&format!("--token {} whoami", new["token"].as_str().unwrap())).await, "Anne, dispatcher");
}

#[tokio::test]
async fn a_driver_makes_lists_and_revokes_a_pairing_code_and_switches_lights() {
    let (server, owner) = club().await;
    let ann = owner.add_member(&server, "Ann", "driver").await;
    has(ann.says("pairing add club Phone").await, "until its host starts it with --withrottle");
    has(owner.says("pairing list club").await, "Phone Ann");
    let id = ann.json("pairing list club").await[0]["id"].take();
    ann.says(&format!("pairing revoke club {}", id.as_str().unwrap())).await;
    has(ann.says("pairing list club").await, "No pairing codes");

    for (line, lights) in [("train lights club a", json!(true)), ("train lights club a --off", json!(null))] {
        ann.says(line).await;
        assert_eq!(server.at("club").train("a").await["vehicles"][0]["lights"], lights);
    }
}

#[tokio::test]
async fn a_rotated_token_replaces_the_remembered_one_only_if_that_is_the_same_member_s() {
    let (server, admin) = club().await;
    let ann = admin.add_member(&server, "Ann", "owner").await;
    has(ann.says("member rotate-token club Ann").await, "It is kept in");
    let token = ann.json("rotate-token").await["token"].as_str().unwrap().to_owned();
    has(ann.says("whoami").await, "Ann, owner");

    has(admin.says(&format!("--token {token} rotate-token")).await, "not remembered here");
    assert_eq!(admin.json("whoami").await["member"]["id"], "admin");
    assert_eq!(ann.refusal("whoami").await, "unauthorized");
    assert_eq!(admin.refusal("rotate-token").await, "token_fixed");
}

#[tokio::test]
async fn the_administrator_rotates_a_token_that_the_server_made() {
    let server = Server::start_with(|command| command.env_remove("HIGHBALL_ADMIN_TOKEN").arg("--no-demo")).await;
    let (output, user) = (server.output(), User::new());
    let old = output.split_once("--token ").unwrap().1.lines().next().unwrap();
    user.says(&format!("login {} --token {old}", server.url)).await;
    has(user.says("rotate-token").await, "It is kept in");
    assert_eq!(user.json("whoami").await["member"]["id"], "admin");
    assert_eq!(user.refusal(&format!("--token {old} whoami")).await, "unauthorized");
}

#[tokio::test]
async fn an_invitation_that_no_phone_could_follow_says_so() {
    let warning = "works only on this computer";
    let server = Server::start_with(|command| command).await;
    has(User::admin_of(&server).await.says("invitation add demo").await, warning);

    let server = Server::start_with(|command| command.args(["--public-url", "https://trains.club.example"])).await;
    assert!(!User::admin_of(&server).await.says("invitation add demo").await.contains(warning));
}

#[tokio::test]
async fn a_guest_is_banned_and_the_ban_is_lifted() {
    let (_server, owner) = club().await;
    let (link, guest) = (owner.json("invitation add club").await["link"].as_str().unwrap().to_owned(), User::new());
    guest.says(&format!("join {link} Guest")).await;
    has(owner.says("ban add club Guest --reason speeding --keep-invitation").await, "Banned Guest from club");
    assert_eq!(guest.refusal("whoami").await, "unauthorized");
    has(owner.says("ban list club").await, "speeding");
    owner.says("ban lift club guest").await;
    assert_eq!(owner.json("ban list club").await, json!([]));
    has(owner.fails("ban lift club Guest").await, "there is no banned member Guest");

    guest.says(&format!("join {link} Guest")).await;
    owner.says("ban add club Guest").await;
    assert_eq!(owner.json("invitation list club").await, json!([]));
}

#[tokio::test]
async fn a_name_that_two_members_have_is_refused_with_their_ids() {
    let (server, owner) = club().await;
    let mut ids = Vec::new();
    for name in ["Ann", "ann"] {
        let ann = owner.add_member(&server, name, "driver").await;
        ann.says("switch toggle club t1").await;
        ids.push(ann.json("whoami").await["member"]["id"].as_str().unwrap().to_owned());
    }
    let lists_both = async |line: &str| {
        let refusal = owner.fails(line).await;
        has(refusal.clone(), "several members are called Ann");
        ids.iter().for_each(|id| has(refusal.clone(), id));
    };
    for line in ["member change club Ann --role viewer", "member rotate-token club Ann", "member remove club Ann"] {
        lists_both(line).await;
    }
    lists_both("ban add club Ann").await;
    lists_both("train hand-over club a Ann").await;

    owner.says(&format!("member remove club {}", ids[0])).await;
    lists_both("history club --member Ann").await;
    has(owner.says("member remove club Ann").await, "Removed ann");
}

#[tokio::test]
async fn a_club_is_made_used_exported_and_erased() {
    let ((server, admin), keeper) = (club().await, User::new());
    let said = admin.says("club set north --layouts 1").await;
    keeper.says(said.lines().last().unwrap().trim().strip_prefix("highball ").unwrap()).await;
    has(keeper.says("whoami").await, "owner on the layouts of north");
    let (link, second) = (said.lines().find(|line| line.contains("#device=")).unwrap().trim(), User::new());
    has(second.says(&format!("login {link}")).await, "owner on the layouts of north");
    assert_eq!(second.refusal(&format!("login {link}")).await, "unknown_link");
    keeper.says("build new yard").await;
    assert_eq!(keeper.refusal("build new shed").await, "over_quota");
    has(keeper.says("club list").await, "1 of 1");

    let file = server.folder().join("north.zip");
    keeper.says(&format!("club export north {}", file.display())).await;
    assert!(std::fs::read(file).unwrap().starts_with(b"PK"));
    has(admin.says("club rotate-token north").await, "--token hb_");
    assert_eq!(keeper.refusal("list").await, "unauthorized");
    admin.says("club erase north --yes").await;
    assert_eq!(admin.refusal("show yard").await, "unknown_layout");
}
