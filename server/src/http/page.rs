//! The browser client, which `build.rs` embeds.

use axum::{
    Router,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::get,
};

/// The page holds tokens and shows strangers' text, so it may run and reach nothing but what this server has.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const MISSING: &str = "This Highball server was built without its browser client. Install Node.js 20.19 or later, with \
    npm, and build it again. The `highball` command and the API, described at /docs/, work without it.\n";

/// Empty if the page could not be built.
const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

struct File {
    route: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
}

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    if FILES.is_empty() {
        return Router::new().route("/", get((StatusCode::NOT_IMPLEMENTED, MISSING)));
    }
    FILES.iter().fold(Router::new(), |router, file| router.route(file.route, get(async |headers| file.serve(&headers))))
}

impl File {
    fn serve(&self, request: &HeaderMap) -> Response {
        let content_type = match self.route.rsplit_once('.').map(|(_, extension)| extension) {
            None => "text/html; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            Some(_) => "application/octet-stream",
        };
        // The names of assets change with their contents.
        let lifetime = if self.route == "/" { "no-cache" } else { "public, max-age=31536000, immutable" };
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CACHE_CONTROL, lifetime),
            (header::VARY, "Accept-Encoding"),
            (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
        ];
        let encodings = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if encodings.split(',').any(|encoding| encoding.trim() == "gzip") {
            return (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzip).into_response();
        }
        (headers, self.plain).into_response()
    }
}
