//! How the page is served, which needs `npm run build` in `server/web`. What it does is tested in Chromium, from there.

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
    assert_eq!(page.headers["content-type"], "text/html; charset=utf-8");

    let script =
        page.body.as_str().unwrap().split('"').find(|part| part.ends_with(".js")).unwrap().trim_start_matches('.');
    let fetch =
        async |encoding| server.request(Method::GET, script).header("accept-encoding", encoding).send().await.unwrap();
    let (plain, zipped) = (fetch("identity").await, fetch("br, gzip").await);
    assert_eq!(zipped.headers()["content-encoding"], "gzip");
    assert_eq!(zipped.headers()["content-type"], "text/javascript; charset=utf-8");
    assert!(zipped.headers()["cache-control"].to_str().unwrap().contains("immutable"));
    assert!(zipped.content_length().unwrap() * 2 < plain.content_length().unwrap());
}

#[tokio::test]
async fn nothing_but_the_pages_own_files_is_served() {
    let server = Server::start().await;
    for path in ["/assets/missing.js", "/assets/..%2F..%2Fpackage.json", "/assets/%00"] {
        assert_eq!(Answer::to(server.request(Method::GET, path)).await.refusal(), (404, "not_found"), "{path}");
    }
}
