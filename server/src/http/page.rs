//! The browser client. A release build has it embedded, and a debug build reads it from `web/dist` on each request.

use axum::{
    Router,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};
use highball_protocol::{Code, Problem};

use super::{error::ApiError, extract::Path, large_reply::ReplyHeaders};
use crate::layout::Encoding;

/// The page holds tokens and shows strangers' text, so it may run and reach nothing but what this server has.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const MISSING: &str = if cfg!(debug_assertions) {
    "A debug build of Highball reads its browser client from server/web/dist, which is missing. Run `npm ci && npm run \
     build` in server/web, and reload this page. `cargo run --release` builds the client by itself.\n"
} else {
    "This Highball server was built without its browser client. Install Node.js 20.19 or later, with npm, and build it \
     again. The `highball` command and the API, described at /docs/, work without it.\n"
};

/// `build.rs` names the folder. Beside each file is a compressed copy, whose name ends in `.gz`.
#[derive(rust_embed::Embed)]
#[folder = "$PAGE_FOLDER"]
#[allow_missing = true]
struct Files;

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let index = async |wanted| serve("index.html", "no-cache", wanted).ok_or((StatusCode::NOT_IMPLEMENTED, MISSING));
    // The names of assets change with their contents.
    let asset = async |Path(name): Path<String>, wanted| {
        serve(&format!("assets/{name}"), "public, max-age=31536000, immutable", wanted)
            .ok_or_else(|| ApiError::from(Problem::new(Code::NotFound, "the page has no such file")))
    };
    Router::new().route("/", get(index)).route("/assets/{name}", get(asset))
}

fn serve(name: &str, lifetime: &str, wanted: ReplyHeaders) -> Option<Response> {
    let is_zipped = wanted.encoding == Encoding::Gzip;
    let file = Files::get(&format!("{name}{}", if is_zipped { ".gz" } else { "" }))?;
    let media_type = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if media_type.type_() == "text" { "; charset=utf-8" } else { "" };
    let headers = [
        (header::CONTENT_TYPE, &*format!("{media_type}{charset}")),
        (header::CACHE_CONTROL, lifetime),
        (header::VARY, "Accept-Encoding"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
    ];
    Some((headers, is_zipped.then_some([(header::CONTENT_ENCODING, "gzip")]), file.data).into_response())
}
