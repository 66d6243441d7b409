//! The history, and save points.

use axum::{Json, body::Body, http::StatusCode, response::Response};
use highball_protocol::{
    Code, Problem, Role,
    document::Document,
    history::{History, HistoryQuery, NewSavePoint, SavePoint},
    json, limits,
    traits::Topic,
};
use highball_sim::World;

use crate::{
    http::{ApiResult, LayoutPath, LayoutRequest, Path, Query, SavePointPath, read_json, to_json},
    identity,
    layout::Order,
    store::Page,
};

const USUAL_PAGE: u32 = 100;

/// Get a page of the history
///
/// Only owners see what was done to members, bans and invitations.
#[utoipa::path(get, path = "/layouts/{id}/history", tag = "history", params(LayoutPath, HistoryQuery),
    responses((status = 200, description = "Who did what, newest first", body = History)))]
pub(super) async fn get_history(request: LayoutRequest, Query(wanted): Query<HistoryQuery>) -> ApiResult<Response> {
    require_member(&request)?;
    let length = wanted.limit.unwrap_or(USUAL_PAGE);
    if !limits::HISTORY_PAGE.contains(&length) {
        let detail = format!("a page has from 1 to {} entries", limits::HISTORY_PAGE.end());
        return Err(Problem::new(Code::OutOfRange, detail).within("limit").into());
    }
    wanted.member.as_deref().map_or(Ok(()), highball_sim::check_id).map_err(|problem| problem.within("member"))?;
    let first = if wanted.driving == Some(false) { Topic::Railway } else { Topic::Driving };
    let last = if request.caller.member().role >= Role::Owner { Topic::Members } else { Topic::Railway };
    let page = Page { before: wanted.before, length, member: wanted.member, topics: first..=last };
    let history = async { Ok(request.app.store.history(&request.id, page).await?) };
    request.large_reply(history, |history| to_json(&history)).await
}

/// List save points
///
/// Of automatic ones that hold the same, it has only the oldest.
#[utoipa::path(get, path = "/layouts/{id}/savepoints", tag = "history", params(LayoutPath),
    responses((status = 200, description = "Newest first", body = Vec<SavePoint>)))]
pub(super) async fn list_save_points(request: LayoutRequest) -> ApiResult<Json<Vec<SavePoint>>> {
    require_member(&request)?;
    Ok(Json(request.app.store.save_points(&request.id).await?))
}

/// Make a save point
///
/// It holds all that an export does. Needs a dispatcher.
#[utoipa::path(post, path = "/layouts/{id}/savepoints", tag = "history", params(LayoutPath),
    request_body = NewSavePoint, responses((status = 201, description = "Made and stored", body = SavePoint)))]
pub(super) async fn save(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<SavePoint>)> {
    request.require(Role::Dispatcher)?;
    let (NewSavePoint { name, .. }, id) = (read_json(body).await?, identity::new_id());
    // One at a time, so that other layouts' commits get their turns in between.
    let _permit = request.permits_to_build().await?;
    if request.app.store.bytes_of_named_save_points(&request.id).await? >= limits::SAVE_POINT_BYTES {
        let most = limits::SAVE_POINT_BYTES >> 20;
        let detail = format!("this layout's named save points have used up their {most} MiB; an owner can delete some");
        return Err(Problem::new(Code::TooMany, detail).into());
    }
    request.order(Order::Save { id: id.clone(), name }).await?;
    Ok((StatusCode::CREATED, Json(find(&request, &id).await?)))
}

/// Delete a save point
///
/// Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/savepoints/{savepoint}", tag = "history",
    params(LayoutPath, SavePointPath), responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_save_point(
    request: LayoutRequest,
    Path(path): Path<SavePointPath>,
) -> ApiResult<StatusCode> {
    request.require(Role::Owner)?;
    request.order_with_no_content(Order::DeleteSavePoint(find(&request, &path.savepoint).await?)).await
}

/// Export a save point
#[utoipa::path(get, path = "/layouts/{id}/savepoints/{savepoint}/document", tag = "history",
    params(LayoutPath, SavePointPath),
    responses((status = 200, description = "The layout as it was, in a form that PUT takes back", body = Document)))]
pub(super) async fn get_saved_document(request: LayoutRequest, Path(path): Path<SavePointPath>) -> ApiResult<Response> {
    require_member(&request)?;
    request.large_reply(document(&request, &path.savepoint), |document| Ok(document.into_bytes())).await
}

/// Restore a save point
///
/// The present is saved first. Members and bans stay as they are, and every socket gets a new welcome. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/savepoints/{savepoint}/restore", tag = "history",
    params(LayoutPath, SavePointPath), responses((status = 204, description = "Put back and stored")))]
pub(super) async fn restore(request: LayoutRequest, Path(path): Path<SavePointPath>) -> ApiResult<StatusCode> {
    request.require(Role::Owner)?;
    let point = find(&request, &path.savepoint).await?;
    let permit = request.permits_to_build().await?;
    let (text, paused) = (document(&request, &point.id).await?, request.read(|view| Ok(view.summary().paused)).await?);
    // Not read as an upload is, whose limits on size a layout may have outgrown.
    let build = move || {
        (json::read(&text).map_err(|problem| vec![problem]).and_then(|it| World::from_save_point(it, paused)), permit)
    };
    let (world, _permit) = request.job_owner().run(build).await?;
    let world = Box::new(world?);
    request.caller.author.quota().map_or(Ok(()), |quota| world.check_quota(quota))?;
    request.order_with_no_content(Order::Restore { point, world }).await
}

pub(super) fn require_member(request: &LayoutRequest) -> Result<(), Problem> {
    if request.caller.member().id == identity::VISITOR_ID {
        let detail = "a layout's past is for its members; ask an owner for an invitation";
        return Err(Problem::new(Code::Forbidden, detail));
    }
    Ok(())
}

async fn find(request: &LayoutRequest, id: &str) -> Result<SavePoint, Problem> {
    request.app.store.save_point(&request.id, id).await?.ok_or_else(|| unknown(id))
}

async fn document(request: &LayoutRequest, id: &str) -> Result<String, Problem> {
    request.app.store.saved_document(&request.id, id).await?.ok_or_else(|| unknown(id))
}

fn unknown(id: &str) -> Problem {
    Problem::new(Code::UnknownSavePoint, format!("there is no save point \"{id}\""))
}
