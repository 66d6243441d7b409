//! What Highball's tests and benchmarks share: a real server process, a bare socket to it, and track to put on it.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

pub mod awkward_track;
mod database;
mod memory_store;
mod server;
mod socket;
pub mod stations;
pub mod towns;
pub mod track;

use std::{
    env,
    path::PathBuf,
    time::{Duration, Instant},
};

pub use database::{Database, Postgres};
pub use memory_store::MemoryStore;
use serde_json::Value;
pub use server::{ADMIN, Answer, Layout, Server};
pub use socket::{Received, Socket};

/// Long enough for a busy machine; a test that passes never waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// One of the workspace's programs, from the folder `HIGHBALL_TEST_PROGRAMS`, or else from the same profile as the running test.
pub fn program(name: &str) -> PathBuf {
    let built = || env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned();
    let folder = env::var_os("HIGHBALL_TEST_PROGRAMS").map_or_else(built, PathBuf::from);
    let path = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(path.exists(), "{} is missing: run `cargo build --workspace` first, or `tests/run`", path.display());
    path
}

/// Waits until `probe` is true.
pub async fn eventually(what: &str, mut probe: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !probe().await {
        assert!(Instant::now() < deadline, "it never came true that {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Numbers, or nested lists of them, agree within the tolerance.
#[track_caller]
pub fn assert_near(actual: impl serde::Serialize, expected: impl serde::Serialize, tolerance: f64) {
    fn agree(actual: &Value, expected: &Value, tolerance: f64) -> bool {
        match (actual, expected) {
            (Value::Array(a), Value::Array(e)) => {
                a.len() == e.len() && a.iter().zip(e).all(|(a, e)| agree(a, e, tolerance))
            }
            _ => actual.as_f64().zip(expected.as_f64()).is_some_and(|(a, e)| (a - e).abs() <= tolerance),
        }
    }
    let (actual, expected) = (serde_json::json!(actual), serde_json::json!(expected));
    assert!(agree(&actual, &expected, tolerance), "{actual}\nis not within {tolerance} of\n{expected}");
}
