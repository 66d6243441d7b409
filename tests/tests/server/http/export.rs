//! Layouts as files. What is in each format is tested with its writer.

use highball_protocol::limits;
use highball_tests::{Answer, Server, track::Plan};
use reqwest::Method;
use serde_json::json;

use crate::{fork, toggle};

#[tokio::test]
async fn a_viewer_gets_each_format_as_an_attachment_that_cannot_run() {
    let server = Server::start().await;
    let (_, viewer) = fork(&server).await.member("Guest", "viewer").await;
    for (format, media_type, mark) in [
        ("json", "application/json", "\"pieces\":["),
        ("x3d", "model/x3d+xml", "<TriangleStripSet"),
        ("svg", "image/svg+xml", "cm in N<"),
        ("xtc", "text/plain; charset=utf-8", "\nSCALE N\n"),
    ] {
        let reply = viewer.prepare(Method::GET, &format!("/export?format={format}&scale=n")).send().await.unwrap();
        let headers = reply.headers();
        assert_eq!(headers["content-type"], media_type);
        assert_eq!(headers["content-disposition"], format!("attachment; filename=\"fork.{format}\"").as_str());
        assert_eq!(headers["content-security-policy"], "default-src 'none'; sandbox");
        assert_eq!(headers["x-content-type-options"], "nosniff");
        assert!(reply.text().await.unwrap().contains(mark), "{format}");
    }
}

#[tokio::test]
async fn an_exported_document_comes_back_byte_for_byte() {
    let server = Server::start().await;
    let (layout, copy) = (fork(&server).await, server.at("copy"));
    layout.command(toggle()).await;
    let text = layout.prepare(Method::GET, "/export").send().await.unwrap().text().await.unwrap();
    assert_eq!(Answer::to(copy.prepare(Method::PUT, "").body(text.clone())).await.status, 201);
    assert_eq!(copy.prepare(Method::GET, "/export").send().await.unwrap().text().await.unwrap(), text);
    assert_eq!(layout.get("/export").await, layout.get("/document").await);
}

/// Each of its trains is spelt out in 3 MB.
#[tokio::test]
async fn an_export_that_is_far_longer_than_its_upload_comes_back() {
    let axle = |index: u8| json!({ "offset": f64::from(index) / 64.0, "inverse": true, "bogie": 100 + index });
    let train = |train: u32| {
        let vehicle = |index| json!({ "id": format!("v{train}-{index}"), "stock": "well" });
        let vehicles = Vec::from_iter((0..1_000).map(vehicle));
        json!({ "id": format!("t{train}"), "edge": "s1", "ess": 1_001 * (train + 1), "vehicles": vehicles })
    };
    let mut document = Plan::line(30_000.0).document(&Vec::from_iter((0..24).map(train)));
    document["stock"] = json!([{ "id": "well", "length": 1, "axles": Vec::from_iter((0..64).map(axle)) }]);
    let server = Server::start().await;
    let upload = async |id: &str, text: String| {
        assert_eq!(Answer::to(server.at(id).prepare(Method::PUT, "?paused=true").body(text)).await.status, 201);
        server.at(id).prepare(Method::GET, "/export").send().await.unwrap().text().await.unwrap()
    };
    let text = upload("first", document.to_string()).await;
    assert!(text.len() > limits::DOCUMENT_BYTES, "{}", text.len());
    assert!(upload("second", text.clone()).await == text);
}

#[tokio::test]
async fn a_stranger_an_unknown_format_and_an_unknown_scale_are_refused() {
    let server = Server::start().await;
    let layout = fork(&server).await;
    let get = async |query: &str| layout.request(Method::GET, &format!("/export?{query}"), None).await;
    assert_eq!(get("format=pdf").await.refusal(), (400, "bad_request"));
    assert_eq!(get("format=xtc&scale=huge").await.refusal().1, "bad_field");
    assert_eq!(Answer::to(server.request(Method::GET, "/api/v1/layouts/fork/export")).await.status, 401);
}
