//! The backups that a server makes of its own SQLite file.

use std::{fs, path::Path};

use highball_tests::{Server, eventually};
use reqwest::Method;

use super::{file, refused, run};
use crate::{fork, metric, toggle};

const SCHEMA: &str = "SELECT MAX(version) FROM _sqlx_migrations";

fn names(folder: &Path) -> Vec<String> {
    let files = folder.read_dir().into_iter().flatten();
    let mut names = Vec::from_iter(files.map(|file| file.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[tokio::test]
async fn a_start_makes_the_daily_backup_if_it_is_due_and_keeps_the_last_fourteen() {
    let mut server = Server::start_on_sqlite().await;
    let (whole, folder) = (fork(&server).await.get("/document").await, server.folder().join("backups"));
    let old = Vec::from_iter((10..24).map(|day| format!("highball-200001{day}-040000.db")));
    let others = ["highball-mine.db", "other-20000101-040000.db"].map(String::from);
    fs::create_dir_all(folder.join("highball-unfinished.db")).unwrap();
    for name in old.iter().chain(&others).map(String::as_str).chain(["highball-unfinished.db/backup"]) {
        fs::write(folder.join(name), "").unwrap();
    }
    server.restart().await;
    eventually("the oldest has gone", async || !folder.join(&old[0]).exists()).await;

    let mut left = names(&folder);
    let new = left.remove(13);
    assert_eq!(left, [&old[1..], &others[..]].concat());
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.join(&new).metadata().unwrap()) & 0o777, 0o600);
    assert_eq!(Server::start_on(&file(&folder, &new)).await.at("fork").get("/document").await, whole);
}

#[tokio::test]
async fn a_daily_backup_that_fails_is_reported_and_stops_nothing() {
    let mut server = Server::start_on_sqlite().await;
    let layout = fork(&server).await;
    fs::write(server.folder().join("backups"), "in the way").unwrap();
    server.restart().await;
    eventually("it is logged", async || server.output().contains("cannot make the daily backup")).await;
    assert_eq!(metric(&server, "highball_backup_failures_total").await, 1.0);
    layout.command(toggle()).await;
}

#[tokio::test]
async fn a_database_is_migrated_only_once_it_has_a_backup_of_the_old_schema() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, backups) = (folder.path(), folder.path().join("backups"));
    let released = Path::new(env!("CARGO_MANIFEST_DIR")).join("golden/databases/1/sqlite.db");
    fs::copy(released, folder.join("highball.db")).unwrap();
    let database = file(folder, "highball.db");

    fs::write(&backups, "in the way").unwrap();
    refused(run(Server::command_in(folder)).await, "it is not upgraded without a backup: cannot write");
    assert_eq!(database.number(SCHEMA).await, 1);

    fs::remove_file(&backups).unwrap();
    let server = Server::start_on(&database).await;
    let backup = file(&backups, "highball-schema-1.db");
    assert!(database.number(SCHEMA).await > 1);
    assert_eq!([backup.number(SCHEMA).await, backup.number("SELECT COUNT(*) FROM save_points").await], [1, 2]);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&backups.metadata().unwrap()) & 0o777, 0o700);

    // What the migration has worked out of the old save points is true, and their parts can still be swept.
    let layout = server.at("golden");
    for point in layout.get("/savepoints").await.as_array().unwrap() {
        let route = format!("/savepoints/{}", point["id"].as_str().unwrap());
        let document = layout.prepare(Method::GET, &format!("{route}/document")).send().await.unwrap();
        assert_eq!(point["bytes"], document.bytes().await.unwrap().len());
        assert_eq!(point["author"].as_str().unwrap() == "admin", point["name"] == "Start");
        layout.request(Method::DELETE, &route, None).await;
    }
    eventually("no part is left", async || database.number("SELECT COUNT(*) FROM document_parts").await == 0).await;
}
