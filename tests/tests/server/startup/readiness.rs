//! `/readyz` fails while nothing can be stored, and recovers with no help from any layout.

use highball_tests::{Answer, Server, eventually};
use reqwest::Method;

use crate::{fork, toggle};

async fn readiness(server: &Server) -> u16 {
    Answer::to(server.request(Method::GET, "/readyz")).await.status
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_idle_server_is_not_ready_while_its_files_cannot_grow() {
    use rlimit::{INFINITY, Resource, prlimit};

    let server = Server::start_on_sqlite().await;
    let limit_files = |bytes| prlimit(server.pid() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
    let log = || server.folder().join("highball.db-wal").metadata().unwrap().len();
    let before = log();
    assert_eq!((readiness(&server).await, log()), (200, before), "asking writes nothing");
    limit_files(before);
    assert_eq!(readiness(&server).await, 503);
    limit_files(INFINITY);
    assert_eq!(readiness(&server).await, 200);
}

#[tokio::test]
async fn after_a_failed_commit_it_is_not_ready_until_a_write_works() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    // No commit gets by the first, and no other write by the second.
    server.store.execute("ALTER TABLE history RENAME TO away").await;
    server.store.fail("BEFORE INSERT ON settings").await;
    assert_eq!(layout.attempt(toggle()).await.refusal(), (503, "unavailable"));
    assert_eq!([readiness(&server).await, readiness(&server).await], [503, 503]);

    server.store.execute("ALTER TABLE away RENAME TO history").await;
    server.store.drop_trigger().await;
    eventually("it is ready", async || readiness(&server).await == 200).await;
}
