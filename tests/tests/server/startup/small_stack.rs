//! What another system would do to the programs, as far as this one can do the same.
#![cfg(unix)]

use std::process::Stdio;

use highball_tests::{ADMIN, program};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

#[tokio::test]
async fn both_programs_run_on_the_small_stack_that_windows_gives() {
    let folder = tempfile::tempdir().unwrap();
    let with_small_stack = |name| {
        let mut command = Command::new("sh");
        command.args(["-c", r#"ulimit -s 1024 && exec "$0" "$@""#]).arg(program(name)).kill_on_drop(true);
        command.env_clear().env("HIGHBALL_ADMIN_TOKEN", ADMIN).env("HIGHBALL_CONFIG", folder.path());
        command.current_dir(folder.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let mut server = with_small_stack("highball-server").args(["--listen", "127.0.0.1:0"]).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let url = loop {
        let line = lines.next_line().await.unwrap().expect("the server ended");
        if let Some((_, rest)) = line.split_once("running at ") {
            break rest.split_once(". ").unwrap().0.to_owned();
        }
    };
    let listed =
        with_small_stack("highball").args(["--server", &url, "--token", ADMIN, "list"]).output().await.unwrap();
    assert!(String::from_utf8_lossy(&listed.stdout).contains("demo"), "{listed:?}");
}
