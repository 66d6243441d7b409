//! Invitations, visitors, presence and chat.

use highball_protocol::limits;
use highball_tests::{Answer, Server, Socket, eventually, track::with};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{accept, fork, invite, toggle};

#[tokio::test]
async fn an_invitation_makes_members_across_a_restart_until_it_is_revoked() {
    let mut server = Server::start_with(|command| command.env("HIGHBALL_LOG", "trace")).await;
    let layout = fork(&server).await;
    let invitation = invite(&layout, json!({ "role": "driver" })).await;
    let secret = &invitation["secret"];
    assert_eq!(invitation["link"], format!("{}/#layout=fork&invite={}", server.url, secret.as_str().unwrap()));

    server.restart().await;
    let preview = server.request(Method::POST, "/api/v1/invitations/preview").json(&json!({ "secret": secret }));
    assert_eq!(Answer::to(preview).await.body, json!({ "layout": "fork", "layoutName": null, "role": "driver" }));
    assert_eq!(accept(&server, secret, " \u{200b}").await.refusal(), (422, "bad_name"));
    let mut guest = layout.clone();
    guest.token = accept(&server, secret, "Guest").await.body["token"].as_str().unwrap().to_owned();
    assert_eq!(guest.request(Method::POST, "/invitations", Some(&json!({ "role": "owner" }))).await.status, 403);

    let listed = layout.get("/invitations").await;
    assert_eq!(
        listed,
        json!([{ "id": invitation["id"], "role": "driver", "author": "admin", "expires": invitation["expires"] }])
    );
    layout.request(Method::DELETE, &format!("/invitations/{}", invitation["id"].as_str().unwrap()), None).await;
    assert_eq!(accept(&server, secret, "Late").await.refusal(), (404, "unknown_invitation"));
    guest.command(toggle()).await;
    server.assert_nowhere_on_disk(secret.as_str().unwrap());
}

#[tokio::test]
async fn a_removed_owners_invitations_go_with_them() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let (id, owner) = layout.member("Owner", "owner").await;
    let secret = invite(&owner, json!({ "role": "owner" })).await["secret"].clone();
    layout.request(Method::DELETE, &format!("/members/{id}"), None).await;
    assert_eq!(accept(&server, &secret, "Owner").await.refusal(), (404, "unknown_invitation"));
    assert_eq!(layout.get("/invitations").await, json!([]));
}

#[tokio::test]
async fn a_guest_cannot_take_a_name_that_is_in_use() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let secret = invite(&layout, json!({ "role": "driver" })).await["secret"].clone();
    for name in ["administrator", "Guest", "Guest", "Guest"] {
        accept(&server, &secret, name).await;
    }
    let members = layout.get("/members").await;
    let names: Vec<_> = members.as_array().unwrap().iter().map(|member| &member["name"]).collect();
    assert_eq!(names, ["Guest", "Guest 2", "Guest 3", "administrator 2"]);
}

#[tokio::test]
async fn an_invitation_expires() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let secret = invite(&layout, json!({ "role": "viewer", "expiresIn": 1 })).await["secret"].clone();
    eventually("it has expired", async || layout.get("/invitations").await == json!([])).await;
    assert_eq!(accept(&server, &secret, "Late").await.refusal(), (404, "unknown_invitation"));
    let never = json!({ "role": "viewer", "expiresIn": 0 });
    assert_eq!(layout.request(Method::POST, "/invitations", Some(&never)).await.refusal(), (422, "out_of_range"));
}

#[tokio::test]
async fn behind_a_proxy_links_use_the_public_address_and_share_prints_one_that_works() {
    let server =
        Server::start_with(|command| command.args(["--share", "--public-url", "https://Trains.example/"])).await;
    let link = invite(&server.at("demo"), json!({ "role": "viewer" })).await["link"].clone();
    assert!(link.as_str().unwrap().starts_with("https://trains.example/#layout=demo&invite="), "{link}");

    assert_eq!(server.at("demo").get("").await["link"], "https://trains.example/#layout=demo");

    let output = server.output();
    let secret = output.split_once("https://trains.example/#layout=demo&invite=").unwrap().1.lines().next().unwrap();
    assert_eq!((accept(&server, &json!(secret), "Guest").await.status, output.contains('▀')), (201, true));
    assert_eq!(server.at("demo").get("/members").await[0]["role"], "driver");
}

#[tokio::test]
async fn visitors_watch_an_open_layout_and_do_nothing_else() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let set_open =
        async |open: bool| layout.request(Method::PUT, "/access", Some(&json!({ "open": open }))).await.status;
    assert_eq!(set_open(true).await, 200);
    server.restart().await;

    let status =
        async |method, route| Answer::to(server.request(method, &format!("/api/v1/layouts/fork{route}"))).await.status;
    let statuses = [
        status(Method::GET, "/track").await,
        status(Method::GET, "/members").await,
        status(Method::POST, "/commands").await,
    ];
    assert_eq!(statuses, [200, 403, 401]);
    let mut socket = Socket::open(&layout.socket_url()).await;
    socket.send(json!({ "type": "hello" })).await;
    assert_eq!(socket.expect("welcome").await["member"]["id"], "visitor");
    assert_eq!(socket.command(json!({ "type": "chat", "text": "hello" })).await["code"], "forbidden");
    assert_eq!(socket.command(json!({ "type": "ping" })).await["ok"], true);

    assert_eq!(set_open(false).await, 200);
    assert_eq!(
        (socket.closing().await, status(Method::GET, "/track").await),
        ((Some(1008), Some("unauthorized")), 401)
    );
}

#[tokio::test]
async fn a_member_is_here_from_their_first_socket_to_their_last() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let ((mut watcher, _), (id, guest)) = (layout.join("none").await, layout.member("Guest", "viewer").await);
    let ((first, _), (second, welcome)) = (guest.join("none").await, guest.join("none").await);
    assert_eq!(welcome["present"].as_array().unwrap().len(), 2);
    drop(first);
    eventually("one socket has gone", async || layout.get("").await["clients"] == 2).await;
    assert_eq!(layout.get("/present").await, welcome["present"]);

    drop(second);
    assert_eq!(watcher.expect("memberLeft").await["member"], id);
    assert_eq!(
        watcher.seen.iter().map(|message| &message["type"]).collect::<Vec<_>>(),
        ["welcome", "memberArrived", "memberLeft"]
    );
}

#[tokio::test]
async fn chat_is_said_once_and_its_last_lines_greet_a_newcomer() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let (id, viewer) = layout.member("<b>Guest</b>", "viewer").await;
    let say = |text: String| with(json!({ "type": "chat", "id": text }), json!({ "text": text }));
    for number in 0..limits::CHAT_LINES {
        layout.command(say(number.to_string())).await;
    }
    for _ in 0..2 {
        viewer.command(say("last".to_owned())).await;
    }
    for wrong in ["\u{1b}[2J".to_owned(), "x".repeat(501)] {
        assert_eq!(viewer.attempt(json!({ "type": "chat", "text": wrong })).await.refusal(), (422, "bad_name"));
    }
    let expected = (1..limits::CHAT_LINES)
        .map(|number| json!({ "member": "admin", "name": "Administrator", "text": number.to_string() }))
        .chain([json!({ "member": id, "name": "<b>Guest</b>", "text": "last" })]);
    assert_eq!(layout.join("none").await.1["chat"], Value::from_iter(expected));
}
