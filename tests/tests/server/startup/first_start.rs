//! The first start, and starts that have to fail.

use std::{fs, process::Command};

use highball_tests::{Answer, Database, Postgres, Server};
use reqwest::Method;
use serde_json::Value;

/// The one line that a failed start prints.
fn complaint(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len(), text.lines().count()), (Some(1), 0, 1), "{text}");
    text.trim().to_owned()
}

#[tokio::test]
async fn the_first_start_makes_the_demo_and_shows_the_token_once() {
    let mut server = Server::start_with(|command| command.env_remove("HIGHBALL_ADMIN_TOKEN")).await;
    let mut demo = server.at("demo");
    demo.token = server.output().split_once("--token ").unwrap().1.lines().next().unwrap().to_owned();
    let secret =
        server.output().split_once(&format!("{}/#layout=demo&device=", server.url)).unwrap().1[..32].to_owned();
    let signed_in =
        server.request(Method::POST, "/api/v1/devices/accept").json(&serde_json::json!({ "secret": secret }));
    assert_eq!(highball_tests::Answer::to(signed_in).await.body["id"], "admin");
    let trains = demo.get("/trains").await;
    assert_eq!([&trains[0]["autopilot"]["repeat"], &trains[1]["autopilot"]], [&Value::Bool(true), &Value::Null]);
    assert_eq!(demo.request(Method::DELETE, "", None).await.status, 204);

    server.restart().await;
    assert_eq!(server.output().matches(&demo.token).count(), 1, "in the command alone");
    assert_eq!(demo.request(Method::GET, "", None).await.refusal(), (404, "unknown_layout"));
}

#[tokio::test]
async fn every_start_says_where_the_database_is_and_the_first_that_it_is_new() {
    let mut server = Server::start_on_sqlite().await;
    server.restart().await;
    let (output, path) = (server.output(), server.database().canonicalize().unwrap());
    let said = output.lines().filter_map(|line| line.strip_suffix(path.to_str().unwrap()));
    assert_eq!(Vec::from_iter(said), ["Made a new database: ", "Database: "]);
}

#[tokio::test]
async fn logs_can_be_json() {
    let server = Server::start_with(|command| command.env("HIGHBALL_LOG_FORMAT", "json")).await;
    assert_eq!(Answer::to(server.request(Method::GET, "/readyz")).await.status, 200);
    let output = server.output();
    let line: Value = serde_json::from_str(output.lines().find(|line| line.contains("listening")).unwrap()).unwrap();
    assert_eq!([&line["level"], &line["message"], &line["address"]], ["INFO", "listening", server.address()]);
}

#[tokio::test]
async fn a_start_that_cannot_work_says_why_in_one_line() {
    let mut server = Server::start_on_sqlite().await;
    let folder = server.folder().to_owned();
    let another = || Server::command_in(&folder);
    assert_eq!(
        complaint(&mut another()),
        "highball-server: cannot open highball.db: another highball-server is using it"
    );
    assert!(complaint(another().args(["--listen", server.address()])).contains("is already in use"));
    assert!(complaint(another().args(["--listen", "8080"])).contains("HOST:PORT"));
    assert!(complaint(another().args(["--database", "sqlite://no/such/folder.db"])).contains("no/such/folder.db"));
    assert!(
        complaint(another().args(["--database", "sqlite://new.db"]).env("HIGHBALL_ADMIN_TOKEN", "short"))
            .contains("16")
    );

    assert!(
        complaint(another().args(["--database", "sqlite://new.db", "--share"])).contains("other machines can reach")
    );

    fs::write(folder.join("notes.db"), "These are not the rows that you want. ".repeat(9)).unwrap();
    assert!(complaint(another().args(["--database", "sqlite://notes.db"])).ends_with("file is not a database"));

    server.kill();
    server.store.execute("INSERT INTO _sqlx_migrations VALUES (999, 'later', 0, true, x'00', 0)").await;
    assert!(complaint(&mut another()).contains("a newer Highball has written it"));
    server.store.execute("DROP TABLE _sqlx_migrations").await;
    assert!(complaint(&mut another()).ends_with("it belongs to some other program"));
}

#[tokio::test]
async fn a_postgresql_that_will_not_do_is_named_without_its_password() {
    let (postgres, folder) = (Postgres::start(), tempfile::tempdir().unwrap());
    let database = postgres.database().await;
    let with_password = |url: &str, password: &str| url.replace("highball@", &format!("highball:{password}@"));
    let refusal = |url: &str, password: &str| {
        let said = complaint(Server::command_in(folder.path()).args(["--database", &with_password(url, password)]));
        assert!(!said.contains("secret"), "{said}");
        said
    };
    let beside = |name: &str| format!("{}/{name}", database.url.rsplit_once('/').unwrap().0);
    assert!(refusal(&beside("missing"), "secret").ends_with("database \"missing\" does not exist"));
    for password in ["1/secret", "secret/1", "secret#", "1?secret"] {
        assert!(refusal(&database.url, password).contains("percent-encoded"));
    }
    database.execute("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0").await;
    assert!(refusal(&beside("latin"), "secret").contains("its encoding is LATIN1"));
    database.execute("CREATE TABLE accounts (id INT)").await;
    assert!(refusal(&database.url, "secret").ends_with("it belongs to some other program"));

    let sound = Database { url: with_password(&postgres.database().await.url, "secret") + "?pasword=secret" };
    let server = Server::launch(Some(sound), |command| command.env("HIGHBALL_LOG", "trace")).await;
    server.assert_nowhere_on_disk("secret");
    postgres.stop();
    assert!(refusal(&database.url, "secret").contains("cannot open the PostgreSQL database test_"));
}
