//! Reads the bodies of requests, within bounds on their size and their time.

use std::{future::ready, time::Duration};

use axum::body::{Body, HttpBody};
use futures_util::StreamExt;
use highball_protocol::{Code, Problem, json, limits};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use super::error::ApiError;

pub(super) fn check_announced_size(body: &Body, most: usize) -> Result<(), Problem> {
    if body.size_hint().lower() > most as u64 { Err(too_large(most)) } else { Ok(()) }
}

fn too_large(most: usize) -> Problem {
    Problem::new(Code::TooLarge, format!("this request's body may take at most {most} bytes"))
}

/// Gives up on a body that is too large, that pauses for too long, or that is not whole in `time_limit`.
pub(super) async fn read_body(body: Body, most: usize, time_limit: Duration) -> Result<Vec<u8>, Problem> {
    check_announced_size(&body, most)?;
    let late = |_| Problem::new(Code::Timeout, "the request's body took too long to arrive");
    let whole = async {
        let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
        while let Some(chunk) = timeout(limits::BODY_TIMEOUT, chunks.next()).await.map_err(late)? {
            let chunk = chunk.map_err(|_| Problem::new(Code::BadRequest, "the request's body broke off"))?;
            if bytes.len() + chunk.len() > most {
                return Err(too_large(most));
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    };
    timeout(time_limit, whole).await.map_err(late)?
}

/// An empty body is none.
pub(super) async fn read_optional_json<T: DeserializeOwned>(body: Body) -> Result<Option<T>, Problem> {
    let text = read_text(body).await?;
    if text.trim().is_empty() { Ok(None) } else { json::read(&text) }
}

/// The body of any request but an upload.
pub(super) async fn read_text(body: Body) -> Result<String, Problem> {
    as_text(&read_body(body, limits::MESSAGE_BYTES, limits::BODY_TIMEOUT).await?).map(str::to_owned)
}

pub(super) async fn read_json<T: DeserializeOwned>(body: Body) -> Result<T, Problem> {
    json::read(&read_text(body).await?)
}

pub(super) fn as_text(bytes: &[u8]) -> Result<&str, Problem> {
    let text =
        str::from_utf8(bytes).map_err(|error| Problem::new(Code::BadJson, format!("JSON must be UTF-8: {error}")))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// Hanging up on a client that is still sending would reset the connection before it has read why.
pub(super) fn after_draining(body: Body, refusal: ApiError) -> ApiError {
    let drain = body.into_data_stream().take_while(|chunk| ready(chunk.is_ok())).count();
    tokio::spawn(timeout(limits::BODY_TIMEOUT, drain));
    refusal
}
