//! A member is one person on any device, and a browser's sign-ins are kept in cookies.

use futures_util::future::join_all;
use highball_tests::{ADMIN, Answer, Layout, Server, eventually};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{fork, invite};

async fn call(server: &Server, token: &str, method: Method, route: &str, body: Value) -> Answer {
    let request = server.request(method, &format!("/api/v1{route}")).json(&body);
    Answer::to(if token.is_empty() { request } else { request.bearer_auth(token) }).await
}

async fn me(server: &Server, token: &str) -> Answer {
    Answer::to(server.request(Method::GET, "/api/v1/me").bearer_auth(token)).await
}

async fn secret_for(server: &Server, token: &str, body: Value) -> String {
    call(server, token, Method::POST, "/me/devices", body).await.body["secret"].as_str().unwrap().to_owned()
}

async fn use_link(server: &Server, secret: &str) -> Answer {
    call(server, "", Method::POST, "/devices/accept", json!({ "secret": secret, "name": "Phone" })).await
}

pub(crate) async fn add_device(server: &Server, token: &str) -> String {
    let secret = secret_for(server, token, json!({})).await;
    use_link(server, &secret).await.body["token"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_device_is_the_same_member_across_a_restart_until_it_is_revoked() {
    let mut server = Server::start().await;
    let (id, first) = fork(&server).await.member("One", "driver").await;
    let (mut phone, tablet) = (server.at("fork"), add_device(&server, &first.token).await);
    phone.token = add_device(&server, &tablet).await;
    server.restart().await;
    server.assert_nowhere_on_disk(&phone.token);
    let identity = me(&server, &phone.token).await.body;
    assert_eq!([&identity["member"]["id"], &identity["layout"]], [&json!(id), &json!("fork")]);
    let devices = call(&server, &first.token, Method::GET, "/me/devices", Value::Null).await.body;
    assert_eq!(Vec::from_iter(devices.as_array().unwrap().iter().map(|it| &it["name"])), ["Phone", "Phone"]);

    let (mut socket, _) = phone.join("none").await;
    let (unused, route) = (
        secret_for(&server, &phone.token, json!({})).await,
        format!("/me/devices/{}", identity["device"].as_str().unwrap()),
    );
    assert_eq!(call(&server, ADMIN, Method::DELETE, &route, Value::Null).await.refusal(), (404, "unknown_device"));
    assert_eq!(call(&server, &tablet, Method::DELETE, &route, Value::Null).await.status, 204);
    assert_eq!(socket.closing().await, (Some(1008), Some("unauthorized")));
    assert_eq!(use_link(&server, &unused).await.refusal(), (404, "unknown_link"));
    for (token, status) in [(&phone.token, 401), (&tablet, 200), (&first.token, 200)] {
        assert_eq!(me(&server, token).await.status, status);
    }
}

#[tokio::test]
async fn a_link_works_once_is_no_token_and_expires() {
    let server = Server::start().await;
    let secret = secret_for(&server, ADMIN, json!({})).await;
    assert_eq!(me(&server, &secret).await.status, 401);
    let answers = join_all((0..4).map(|_| use_link(&server, &secret))).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 1);

    let brief = json!({ "secret": secret_for(&server, ADMIN, json!({ "expiresIn": 1 })).await });
    eventually("the link expires", async || {
        call(&server, "", Method::POST, "/devices/preview", brief.clone()).await.body["code"] == "unknown_link"
    })
    .await;
    let too_long = call(&server, ADMIN, Method::POST, "/me/devices", json!({ "expiresIn": 8 * 24 * 3600 })).await;
    assert_eq!(too_long.refusal(), (422, "out_of_range"));
}

#[tokio::test]
async fn devices_are_limited_and_end_with_the_token_that_they_stand_for() {
    let server = Server::start().await;
    let (id, member) = fork(&server).await.member("One", "driver").await;
    let mut devices = Vec::new();
    for _ in 0..20 {
        devices.push(add_device(&server, &member.token).await);
    }
    assert_eq!(call(&server, &member.token, Method::POST, "/me/devices", json!({})).await.refusal(), (422, "too_many"));

    let renew =
        async |token: String| call(&server, &devices[0], Method::POST, "/me/token", json!({ "token": token })).await;
    for unfit in [format!("hb_{id}_123"), format!("hb_other_{:032x}", 7), member.token.clone()] {
        assert_eq!(renew(unfit).await.refusal(), (422, "bad_field"));
    }
    let chosen = format!("hb_{id}_{:032x}", fastrand::u128(..));
    assert_eq!(renew(chosen.clone()).await.body["token"], chosen);
    for (token, status) in [(&chosen, 200), (&member.token, 401), (&devices[0], 401), (&devices[19], 401)] {
        assert_eq!(me(&server, token).await.status, status);
    }
    let again = call(&server, &chosen, Method::POST, "/me/token", json!({ "token": chosen })).await;
    assert_eq!(again.refusal(), (422, "bad_field"));
}

#[tokio::test]
async fn a_ban_revokes_the_invitation_that_raised_the_member() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let (id, member) = layout.member("One", "viewer").await;
    let secret = invite(&layout, json!({ "role": "owner" })).await["secret"].take();
    assert_eq!(
        call(&server, &member.token, Method::POST, "/me/invitation", json!({ "secret": secret })).await.status,
        200
    );
    server.restart().await;
    layout.create("/bans", json!({ "member": id })).await;
    assert_eq!(layout.get("/invitations").await, json!([]));
}

#[tokio::test]
async fn an_invitation_raises_a_member_but_not_one_who_was_demoted() {
    let mut server = Server::start().await;
    let layout = fork(&server).await;
    let (id, member) = layout.member("One", "viewer").await;
    let other = server.layout("other", &json!({ "version": 1, "pieces": [] })).await;
    let role_by = async |server: &Server, layout: &Layout, role: &str| {
        let secret = invite(layout, json!({ "role": role })).await["secret"].take();
        call(server, &member.token, Method::POST, "/me/invitation", json!({ "secret": secret })).await
    };
    assert_eq!(role_by(&server, &layout, "builder").await.body["role"], "builder");
    assert_eq!(role_by(&server, &layout, "driver").await.refusal(), (403, "forbidden"));
    assert_eq!(role_by(&server, &other, "owner").await.refusal(), (403, "forbidden"));
    layout.request(Method::PATCH, &format!("/members/{id}"), Some(&json!({ "role": "viewer" }))).await;
    for _ in 0..2 {
        assert_eq!(role_by(&server, &layout, "driver").await.refusal(), (403, "forbidden"));
        server.restart().await;
    }
    assert_eq!(layout.get("/members").await, json!([{ "id": id, "name": "One", "role": "viewer" }]));
}

#[tokio::test]
async fn a_cookie_gives_its_token_back_to_the_page_and_authorises_nothing() {
    let server = Server::start().await;
    let exchange = |origin: &str, body: Value| {
        server.request(Method::POST, "/api/v1/sign-ins").header("origin", origin).json(&body)
    };
    let kept = exchange(&server.url.replace("http:", "https:"), json!({ "keep": ADMIN })).send().await.unwrap();
    let (cookie, manner) = kept.headers()["set-cookie"].to_str().unwrap().split_once("; ").unwrap();
    assert_eq!(manner, "Path=/api/v1/sign-ins; Max-Age=34560000; HttpOnly; SameSite=Strict; Secure");

    let cookies = format!("other=1; {cookie}; highball-torn=zz");
    assert_eq!(Answer::to(exchange(&server.url, json!({})).header("cookie", &cookies)).await.body, json!([ADMIN]));
    let foreign = Answer::to(exchange("https://elsewhere.test", json!({})).header("cookie", &cookies)).await;
    assert_eq!(foreign.refusal(), (403, "forbidden_origin"));
    assert_eq!(Answer::to(server.request(Method::GET, "/api/v1/me").header("cookie", &cookies)).await.status, 401);
}

#[tokio::test]
async fn visitors_are_not_shown_what_was_said_before_the_layout_was_opened() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    layout.command(json!({ "type": "chat", "text": "Among ourselves" })).await;
    layout.request(Method::PUT, "/access", Some(&json!({ "open": true }))).await;
    layout.command(json!({ "type": "chat", "text": "Welcome" })).await;
    let texts = |chat: &Value| Vec::from_iter(chat.as_array().unwrap().iter().map(|line| line["text"].clone()));
    let read = Answer::to(server.request(Method::GET, "/api/v1/layouts/fork/chat")).await;
    let mut visitor = server.at("fork");
    visitor.token = String::new();
    assert_eq!([texts(&read.body), texts(&visitor.join("none").await.1["chat"])], [["Welcome"]; 2]);
    assert_eq!(texts(&layout.join("none").await.1["chat"]), ["Among ourselves", "Welcome"]);
}
