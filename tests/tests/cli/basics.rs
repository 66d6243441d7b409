//! Logins, layouts, driving, watching and errors.

use std::{io::ErrorKind, net::TcpListener};

use highball_tests::{
    ADMIN, PATIENCE, Server, assert_near,
    track::{Plan, train},
};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::{User, club, has};

#[tokio::test]
async fn a_login_is_checked_remembered_and_forgotten() {
    let (server, user) = (Server::start().await, User::new());
    let file = user.home.path().join("config/login.json");
    has(user.fails(&format!("login {} --token wrong", server.url)).await, "token");
    assert!(!file.exists());

    let login = user.run(&format!("login {}/", server.url), &format!("{ADMIN}\n")).await;
    assert!(login.status.success() && !format!("{login:?}").contains(ADMIN), "{login:?}");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    has(user.says("whoami").await, &format!("owner on every layout at {}", server.url));
    assert_eq!(user.json(&format!("--server {} whoami", server.address())).await["member"]["id"], "admin");

    has(user.says("logout").await, "Logged out");
    has(user.fails(&format!("--server {} whoami", server.url)).await, "not logged in");
}

#[tokio::test]
async fn a_remembered_token_goes_to_no_other_server() {
    let (_server, user) = club().await;
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    other.set_nonblocking(true).unwrap();
    has(user.fails(&format!("--server http://{} list", other.local_addr().unwrap())).await, "not logged in");
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_layout_is_imported_exported_and_deleted() {
    let server = Server::start().await;
    let user = User::admin_of(&server).await;
    has(user.says("list").await, "No layouts");
    user.write("fork.json", &Plan::fork().document(&[train("a", "s1", 50.0, 2)]));
    has(user.says("import club fork.json").await, "Imported club: 4 pieces, 1 train.");
    has(user.fails("import club fork.json").await, "--replace");
    assert_eq!(user.json("import club fork.json --replace --paused").await, json!({ "warnings": [] }));
    has(user.says("list").await, "club 4 1 0 paused");
    has(user.says("show club").await, "t1 straight - 0 straight, 1 curve");

    user.says("export club copy.json").await;
    user.says("import copy copy.json").await;
    assert_eq!(user.json("export copy").await, server.at("club").get("/document").await);

    has(user.fails("delete copy").await, "--yes");
    user.says("delete copy --yes").await;
    assert_eq!(user.json("list").await, json!([user.json("show club").await]));
}

#[tokio::test]
async fn an_import_tells_of_warnings_and_of_every_problem() {
    let (_server, user) = club().await;
    let empty = user.run("import empty -", &Plan::default().document(&[]).to_string()).await;
    assert!(empty.status.success());
    has(String::from_utf8(empty.stderr).unwrap(), "[no_track]");

    let mut plan = Plan::fork();
    plan.piece("main")["neighbourB"] = "nowhere.A".into();
    plan.piece("branch")["neighbourB"] = "nowhere.B".into();
    user.write("bad.json", &plan.document(&[]));
    let told = user.fails("import bad bad.json").await;
    assert_eq!(told.lines().count(), 3, "{told}");
    has(told.clone(), "pieces[2]");
    has(told, "pieces[3]");
    let error: Value = serde_json::from_str(&user.fails("--json import bad bad.json").await).unwrap();
    assert_eq!((&error["code"], &error["problems"][1]["code"]), (&json!("bad_document"), &json!("unknown_node")));
    has(user.fails("import bad missing.json").await, "missing.json");
}

#[tokio::test]
async fn trains_are_placed_from_stock_and_moved() {
    let (server, user) = club().await;
    let layout = server.at("club");
    has(user.says("stock").await, "shunter 8.00 m 2 yes");
    has(user.says("train place club goods shunter boxcar").await, "Placed goods, 20.00 m long");
    user.says("train remove club goods").await;
    has(user.fails("train place club goods rocket").await, "highball roster list");

    user.says("train place club goods shunter boxcar --edge main --ess 40 --reversed --max-speed 12").await;
    has(user.says("train show club goods").await, "goods-1 shunter 8.00 m yes 2 main at 42.50 m");
    user.says("train nudge club goods -2.5").await;
    has(user.says("step club 60").await, "Stepped to tick 60");
    assert_near(layout.ess("goods").await, 45.0, 1e-6);

    assert_eq!(user.json("train throttle club goods -30").await["ok"], true);
    has(user.says("train list club").await, "goods 2 20.00 m 0.0 m/s -12.0 m/s");
    user.says("train release club goods").await;
    user.says("train stop club goods").await;
    let goods = user.json("train show club goods").await;
    assert_eq!((&goods["driver"], &goods["throttle"]), (&Value::Null, &json!(0.0)));
    assert_eq!(user.json("train list club").await, layout.get("/trains").await);
    assert_eq!(user.json("state club").await, layout.get("/state").await);

    user.says("resume club").await;
    has(user.fails("step club").await, "highball pause");
    user.says("pause club").await;
    assert_eq!(user.json("state club --no-axles").await["paused"], true);
}

#[tokio::test]
async fn switches_are_thrown_by_short_name_and_state_name() {
    let (server, user) = club().await;
    has(user.says("switch toggle club t1").await, "t1 is set to curve.");
    has(user.says("switch set club t1.Switch Straight").await, "t1 is set to straight.");
    assert_eq!(user.json("switch set club t1 1").await["ok"], true);
    assert_eq!(user.json("switch list club").await[0]["actualState"], 1);
    has(user.fails("switch set club t1 2").await, "it has 0 straight, 1 curve");

    for _ in 0..2 {
        user.says(r#"send club {"type":"toggle","switch":"t1.Switch","id":"once"}"#).await;
        assert_eq!(server.at("club").get("/state").await["switches"]["t1.Switch"], 0);
    }
    user.says("train nudge club a 60").await;
    user.says("step club 100").await;
    has(user.says("switch list club").await, "t1 straight a");
    has(user.fails("switch toggle club t1").await, "a is standing on t1");
}

#[tokio::test]
async fn track_and_edges_are_inspected() {
    let (server, user) = club().await;
    let layout = server.at("club");
    has(user.says("track club").await, "s1 100.00 m s1.A (end) s1.B t1.A");
    has(user.says("edge club t1.1").await, "an arc of radius 60.00 m");
    has(user.says("edge club s1 --ess 12.5 --reversed").await, "Translation: 12.5, 0, 0\nForward: -1, 0, 0");
    assert_eq!(user.json("track club --geometry").await, layout.get("/track?geometry=true").await);
    assert_eq!(user.json("edge club s1").await, layout.get("/edges/s1").await);
    let pose = layout.get("/edges/t1.1/transformation?ess=3&isAtoB=true&inverse=true").await;
    assert_eq!(user.json("edge club t1.1 --ess 3 --inverse").await, pose);
}

#[tokio::test]
async fn a_new_member_gets_a_command_that_works_beside_the_owner_s_login() {
    let (_server, user) = club().await;
    let added = user.says("member add club Ann").await;
    let invitation = added.split_once("highball ").unwrap().1.split_once(" drive club\n").unwrap().0;
    has(User::new().says(&format!("{invitation} whoami")).await, "Ann, driver on club");

    let token = invitation.rsplit_once(' ').unwrap().1;
    let as_ann = user.command("whoami").env("HIGHBALL_TOKEN", token).output().await.unwrap();
    has(String::from_utf8(as_ann.stdout).unwrap(), "Ann, driver on club");
    let help = user.command("--help").env("HIGHBALL_TOKEN", token).output().await.unwrap();
    assert!(help.status.success() && !format!("{help:?}").contains(token));
    has(user.fails(&format!("--token {token} pause club")).await, "highball whoami");

    let namesake = user.json("member add club Ann --role viewer").await;
    has(user.says("member list club").await, "Ann viewer");
    has(user.fails("member remove club Ann").await, "several members");
    user.says(&format!("member remove club {}", namesake["id"].as_str().unwrap())).await;
    user.says("member remove club Ann").await;
    assert_eq!(user.json("member list club").await, json!([]));
    has(user.fails(&format!("--token {token} whoami")).await, "highball login");
}

#[tokio::test]
async fn watch_prints_only_frames_and_ends_quietly_with_its_reader() {
    let server = Server::start().await;
    let layout = server.layout("club", &Plan::circle(200.0).document(&[train("a", "r0", 30.0, 1)])).await;
    let user = User::new();
    let mut watch = user.watch(&format!("--server {} --token {ADMIN} watch club --frames bincode --json", server.url));
    let first = watch.json().await;
    assert_eq!((&first["type"], &first["keyframe"]), (&json!("frame"), &json!(true)));
    let axle = &layout.train("a").await["vehicles"][0]["axles"][0];
    assert_near(&first["movers"][0]["axles"][0], &axle["transformation"], 2e-3);

    layout.command(json!({ "type": "throttle", "train": "a", "speed": 5 })).await;
    layout.command(json!({ "type": "resume" })).await;
    for _ in 0..10 {
        assert_eq!(watch.json().await["type"], "frame");
    }
    drop(watch.lines);
    let end = timeout(PATIENCE, watch.child.wait_with_output()).await.unwrap().unwrap();
    assert!(end.status.success() && end.stderr.is_empty(), "{end:?}");
}

#[tokio::test]
async fn watch_keeps_a_log_across_a_restart() {
    let (mut server, user) = club().await;
    let (mut log, mut events) = (user.watch("watch club"), user.watch("watch club --json --events --frames none"));
    log.until("watching club: 1 train, 1 switch, paused").await;
    assert_eq!(events.json().await["type"], "welcome");
    user.says("switch toggle club t1").await;
    log.until("switch t1 is set to curve").await;
    assert_eq!(events.json().await, json!({ "type": "switchChanged", "switch": "t1.Switch", "actualState": 1 }));

    server.restart().await;
    log.until("connection lost").await;
    log.until("watching club").await;
    user.says("resume club").await;
    user.says("train throttle club a -8").await;
    for words in ["a runs at -", "a is blocked: s1.A is the end of the track", "a stands"] {
        log.until(words).await;
    }
}

#[tokio::test]
async fn an_error_is_one_line_that_cannot_steer_the_terminal() {
    let (mut server, user) = club().await;
    let cases = [
        ("show nowhere", "highball list"),
        ("train stop club b", "highball train list"),
        ("member remove club \u{1b}[2J\n", r"\u{1b}[2J\n"),
        ("delete .. --yes", "is not an id"),
        ("send club {}", "not a command"),
        ("drive club", "needs a terminal"),
    ];
    for (line, words) in cases {
        let told = user.fails(line).await;
        assert!(told.starts_with("error: ") && !told.trim_end().contains(char::is_control), "{told:?}");
        has(told, words);
    }
    server.kill();
    has(user.fails("list").await, &format!("cannot reach {}", server.url));
}

#[tokio::test]
async fn completions_need_no_server() {
    for shell in ["bash", "zsh", "fish"] {
        has(User::new().says(&format!("completions {shell}")).await, "max-speed");
    }
}

#[tokio::test]
async fn a_guest_joins_by_a_link_chats_and_is_watched_by_a_visitor() {
    let server = Server::start_with(|command| command).await;
    let (owner, guest, visitor) = (User::admin_of(&server).await, User::new(), User::new());
    let shown = owner.says("invitation add demo --hours 2").await;
    let link = shown.lines().find(|line| line.starts_with("http")).unwrap();
    assert!(shown.starts_with("For 2 hours") && shown.contains('▀'), "{shown}");
    assert!(guest.says(&format!("join {link} Guest")).await.starts_with("Logged in as Guest, driver on demo"));

    let id = owner.json("invitation list demo").await[0]["id"].as_str().unwrap().to_owned();
    owner.says(&format!("invitation revoke demo {id}")).await;
    assert!(visitor.fails(&format!("join {link} Latecomer")).await.contains("revoked"));

    for line in ["chat demo all aboard", "train horn demo goods", "train jump demo goods"] {
        guest.says(line).await;
    }
    assert!(guest.says("train ahead demo goods").await.contains("front loop-out 32.00 m yes"));
    owner.says("look demo toy --piece viaduct").await;

    let visit = |line: &str| format!("--server {} --visitor {line}", server.url);
    visitor.fails(&visit("chat demo")).await;
    owner.says("open demo").await;
    guest.says("chat demo welcome").await;
    let chat = visitor.says(&visit("chat demo")).await;
    assert!(chat.contains("Guest welcome") && !chat.contains("all aboard"), "{chat}");
    assert_eq!(visitor.json(&visit("state demo")).await["pieceLooks"], json!({ "viaduct": "toy" }));
    let _socket = server.at("demo").join("none").await;
    assert!(visitor.says(&visit("who demo")).await.contains("Administrator owner"));
    owner.says("close demo").await;
    visitor.fails(&visit("who demo")).await;
}
