//! The files in `deploy/` name only what the server has. `deploy/check` tries them with the programs that read them.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use highball_tests::{ADMIN, Answer, Server};
use reqwest::Method;

use crate::fork;

fn path(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file)
}

fn read(file: &str) -> String {
    fs::read_to_string(path(file)).unwrap()
}

/// The names in a text that start with one of these.
fn names<'a>(text: &'a str, prefixes: &[&str]) -> BTreeSet<&'a str> {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let names: BTreeSet<_> = words.filter(|word| prefixes.iter().any(|prefix| word.starts_with(prefix))).collect();
    assert!(!names.is_empty(), "nothing starts with {prefixes:?} in:\n{text}");
    names
}

/// Nothing has gone wrong on this server, so this also shows that counters of failures start at zero.
#[tokio::test]
async fn every_metric_in_the_alerts_and_the_dashboard_is_served() {
    let server = Server::start().await;
    fork(&server).await;
    let answer = Answer::to(server.request(Method::GET, "/metrics").bearer_auth(ADMIN)).await;
    let samples = answer.body.as_str().unwrap().lines().filter(|line| !line.starts_with('#'));
    let served: BTreeSet<_> = samples.filter_map(|line| line.split(['{', ' ']).next()).collect();

    let prefixes: &[_] = if cfg!(target_os = "linux") { &["highball_", "process_"] } else { &["highball_"] };
    for file in ["deploy/monitoring/alerts.yml", "deploy/monitoring/dashboard.json"] {
        let text = read(file);
        let missing: Vec<_> = names(&text, prefixes).into_iter().filter(|name| !served.contains(name)).collect();
        assert!(missing.is_empty(), "{file} names {missing:?}, but the server has {served:?}");
    }
}

#[test]
fn every_alert_has_a_case_and_is_explained() {
    let [rules, cases, manual] =
        ["deploy/monitoring/alerts.yml", "deploy/monitoring/alerts.test.yml", "docs/reference/monitoring.md"].map(read);
    let alerts = |text| names(text, &["Highball"]).into_iter().filter(|&name| name != "Highball").collect::<Vec<_>>();
    assert_eq!(alerts(&rules), alerts(&cases));
    assert_eq!(alerts(&rules), alerts(&manual));
}

#[test]
fn every_variable_that_is_set_is_a_setting() {
    let help = Server::command_in(&path(".")).arg("--help").output().unwrap();
    let help = String::from_utf8(help.stdout).unwrap();
    let settings = names(&help, &["HIGHBALL_"]);
    for file in ["deploy/Dockerfile", "deploy/compose.yaml", "deploy/debian/postinst"] {
        let text = read(file);
        let unknown: Vec<_> = names(&text, &["HIGHBALL_"]).into_iter().filter(|it| !settings.contains(it)).collect();
        assert!(unknown.is_empty(), "{file} sets {unknown:?}, which the server does not read");
    }
}
