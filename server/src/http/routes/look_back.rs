//! Looking back at sessions. The newest clips come from the layout's memory, and the rest from the store.

use std::sync::Arc;

use axum::response::Response;
use highball_protocol::{
    Code, Problem,
    look_back::{Clip, LookBack, PastTrack},
    schematic::Schematic,
};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::history::require_member;
use crate::{
    app::App,
    http::{ApiResult, LayoutPath, LayoutRequest, Path, ReplyHeaders, to_json},
    layout::{
        Encoding, HashedReply,
        look_back::{self, Content, NumberedClip},
    },
};

pub(super) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(get_look_back))
        .routes(routes!(get_clip))
        .routes(routes!(get_past_track))
        .routes(routes!(get_past_schematic))
}

/// List what is kept of sessions
///
/// It has the session under way too, up to now. Members only.
#[utoipa::path(get, path = "/layouts/{id}/look-back", tag = "history", params(LayoutPath),
    responses((status = 200, description = "Each session's clips", body = LookBack)))]
async fn get_look_back(request: LayoutRequest) -> ApiResult<Response> {
    require_member(&request)?;
    // Memory first: a clip that leaves it meanwhile is then in the store.
    let fetch = async {
        let unstored = request.read(|view| Ok((view.unstored_clips(), view.state.world.is_too_large_to_sample())));
        Ok((unstored.await?, request.app.store.clips(&request.id).await?))
    };
    let list = request.large_reply(fetch, |((unstored, too_large), (mut clips, bytes))| {
        let last = clips.last().map_or(0, |(_, summary)| summary.number);
        clips.extend(unstored.iter().filter(|clip| clip.number() > last).map(NumberedClip::listed));
        to_json(&LookBack::new(look_back::sessions(&clips), bytes, too_large))
    });
    list.await
}

#[derive(Deserialize, IntoParams)]
struct ClipPath {
    /// The clip's number.
    clip: u32,
}

/// Get a clip of a session
///
/// The one under way grows. It honours `Accept-Encoding: gzip` and `If-None-Match`. Members only.
#[utoipa::path(get, path = "/layouts/{id}/look-back/clips/{clip}", tag = "history", params(LayoutPath, ClipPath),
    responses((status = 200, description = "A state, and the events and frames after it", body = Clip),
        (status = 304, description = "The same as the copy with that `ETag`")))]
async fn get_clip(request: LayoutRequest, wanted: ReplyHeaders, Path(path): Path<ClipPath>) -> ApiResult<Response> {
    respond(&request, wanted, path.clip, Content::Clip).await
}

/// Get the track of a clip
///
/// It honours `Accept-Encoding: gzip` and `If-None-Match`. Members only.
#[utoipa::path(get, path = "/layouts/{id}/look-back/clips/{clip}/track", tag = "history", params(LayoutPath, ClipPath),
    responses((status = 200, description = "As it was before the clip's `edits`", body = PastTrack),
        (status = 304, description = "The same as the copy with that `ETag`")))]
async fn get_past_track(
    request: LayoutRequest,
    wanted: ReplyHeaders,
    Path(path): Path<ClipPath>,
) -> ApiResult<Response> {
    respond(&request, wanted, path.clip, Content::Track).await
}

/// Get the schematic of a clip
///
/// It honours `Accept-Encoding: gzip` and `If-None-Match`. Members only.
#[utoipa::path(get, path = "/layouts/{id}/look-back/clips/{clip}/schematic", tag = "history", params(LayoutPath, ClipPath),
    responses((status = 200, description = "As it was at the clip's first tick", body = Schematic),
        (status = 304, description = "The same as the copy with that `ETag`")))]
async fn get_past_schematic(
    request: LayoutRequest,
    wanted: ReplyHeaders,
    Path(path): Path<ClipPath>,
) -> ApiResult<Response> {
    respond(&request, wanted, path.clip, Content::Schematic).await
}

async fn respond(request: &LayoutRequest, wanted: ReplyHeaders, number: u32, content: Content) -> ApiResult<Response> {
    require_member(request)?;
    let permit = request.caller.large_reply_permit().await?;
    let job = request.job_owner().queue().await?;
    let is_wanted = move |clip: &NumberedClip| clip.number() == u64::from(number);
    let unstored = request.read(move |view| Ok(view.unstored_clips().into_iter().find(is_wanted))).await?;
    let stored = request.app.store.clip(&request.id, number.into(), content);
    let stored = if unstored.is_none() { stored.await.map_err(Problem::from)? } else { None };
    let (chunks, encoding) = (request.layout.reply_chunks.clone(), wanted.encoding);
    let reply = job.run(move || {
        let missing = || Problem::new(Code::NotFound, format!("this layout has no clip {number}, or no longer"));
        let gzip = unstored.map(|clip| clip.gzip(content)).or(stored).ok_or_else(missing)?;
        let hash = hex::encode(&Sha256::digest(&gzip)[..16]);
        let body = if encoding == Encoding::Gzip { gzip } else { look_back::gunzip(&gzip).map_err(|_| missing())? };
        chunks.share(body).map(|chunks| HashedReply { chunks, hash })
    });
    Ok(wanted.respond(reply.await??, permit))
}
