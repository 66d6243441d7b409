//! Large replies and files as HTTP responses, with compression and revalidation for those that are cached.

use std::convert::Infallible;

use axum::{
    body::Body,
    extract::FromRequestParts,
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, request},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use derive_more::AsRef;
use tokio::sync::OwnedSemaphorePermit;

use crate::layout::{Encoding, HashedReply};

/// What a request's headers say of the reply that it wants.
pub(crate) struct ReplyHeaders {
    pub(super) encoding: Encoding,
    /// The entity tags of the copies that the client has.
    has: Vec<String>,
}

impl<S: Sync> FromRequestParts<S> for ReplyHeaders {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut request::Parts, _: &S) -> Result<Self, Infallible> {
        let request = &parts.headers;
        let weight = |wanted: &str| {
            items(request, header::ACCEPT_ENCODING).find_map(|item| {
                let (name, weight) = item.split_once(';').unwrap_or((item, "q=1"));
                let weight = weight.split_once('=').and_then(|(_, weight)| weight.trim().parse::<f32>().ok());
                weight.filter(|_| name.trim().eq_ignore_ascii_case(wanted))
            })
        };
        let takes_gzip = weight("gzip").or_else(|| weight("*")).is_some_and(|weight| weight > 0.0);
        let has = items(request, header::IF_NONE_MATCH).map(|tag| tag.trim_start_matches("W/").to_owned()).collect();
        Ok(Self { encoding: if takes_gzip { Encoding::Gzip } else { Encoding::Plain }, has })
    }
}

impl ReplyHeaders {
    pub(crate) fn respond(&self, reply: HashedReply, permit: Option<OwnedSemaphorePermit>) -> Response {
        let tag = format!("\"{}\"", reply.hash);
        let headers = [
            // Weak, since it stands for both encodings.
            (header::ETAG, format!("W/{tag}")),
            (header::CACHE_CONTROL, "private, no-cache".to_owned()),
            (header::VARY, "Accept-Encoding".to_owned()),
        ];
        if self.has.iter().any(|has| *has == tag || has == "*") {
            return (StatusCode::NOT_MODIFIED, headers).into_response();
        }
        let encoding = (self.encoding == Encoding::Gzip).then_some([(header::CONTENT_ENCODING, "gzip")]);
        (headers, encoding, respond(reply.chunks, permit)).into_response()
    }
}

fn items(request: &HeaderMap, name: HeaderName) -> impl Iterator<Item = &str> {
    let lines = request.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).map(str::trim)
}

/// Counts against its member until the last byte has been sent.
#[derive(AsRef)]
struct LastChunk {
    #[as_ref([u8])]
    bytes: Bytes,
    _permit: Option<OwnedSemaphorePermit>,
}

/// As JSON. Each part is let go as soon as it has been sent.
pub(crate) fn respond(mut chunks: Vec<Bytes>, permit: Option<OwnedSemaphorePermit>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
        (header::CONTENT_LENGTH, chunks.iter().map(Bytes::len).sum::<usize>().into()),
    ];
    let last = chunks.pop().map(|bytes| Bytes::from_owner(LastChunk { bytes, _permit: permit }));
    let chunks = chunks.into_iter().chain(last).map(Ok::<_, Infallible>);
    (headers, Body::from_stream(futures_util::stream::iter(chunks))).into_response()
}

/// A file to save. An SVG is a page to a browser, and this origin holds people's tokens, so nothing in it may run.
pub(super) fn attachment(name: &str, media_type: &str, file: impl IntoResponse) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &format!("attachment; filename=\"{name}\"")),
        (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, file).into_response()
}
