//! How the embedded page is served. What it does is tested in Chromium, from `server/web`.

use highball_tests::{Answer, Server};
use reqwest::Method;

#[tokio::test]
async fn the_page_has_a_strict_policy_and_its_assets_are_compressed_and_cached() {
    let server = Server::start().await;
    let page = Answer::to(server.request(Method::GET, "/")).await;
    assert_eq!(page.status, 200, "{page:?}");
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe") && !policy.contains('*'));
    assert_eq!(page.headers["cache-control"], "no-cache");

    let script =
        page.body.as_str().unwrap().split('"').find(|part| part.ends_with(".js")).unwrap().trim_start_matches('.');
    let fetch =
        async |encoding| server.request(Method::GET, script).header("accept-encoding", encoding).send().await.unwrap();
    let (plain, zipped) = (fetch("identity").await, fetch("br, gzip").await);
    assert_eq!(zipped.headers()["content-encoding"], "gzip");
    assert!(zipped.headers()["cache-control"].to_str().unwrap().contains("immutable"));
    assert!(zipped.content_length().unwrap() * 2 < plain.content_length().unwrap());
}
