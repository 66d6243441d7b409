//! Keeping former members out.

use axum::{Json, body::Body, http::StatusCode};
use highball_protocol::{Ban, NewBan, Role, json};

use super::{
    ApiResult,
    extract::{LayoutPath, MemberPath, Path, Visit, read_text},
};
use crate::{
    auth,
    layouts::View,
    room::{Order, unknown_member},
};

fn bans(view: &View) -> impl Iterator<Item = Ban> {
    view.room.members().bans.iter().map(|banned| banned.ban.clone())
}

/// List bans
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath),
    responses((status = 200, description = "Oldest first", body = Vec<Ban>)))]
pub(super) async fn list_bans(visit: Visit) -> ApiResult<Json<Vec<Ban>>> {
    auth::require(visit.caller.member(), Role::Owner)?;
    Ok(Json(visit.read(|view| Ok(bans(view).collect())).await?))
}

/// Ban a member
///
/// They are removed, the invitation by which they came is revoked, and nobody at their addresses can accept another or
/// watch as a visitor. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath), request_body = NewBan,
    responses((status = 201, description = "Their sockets close, and their trains brake", body = Ban)))]
pub(super) async fn ban(visit: Visit, body: Body) -> ApiResult<(StatusCode, Json<Ban>)> {
    auth::require(visit.caller.member(), Role::Owner)?;
    let wanted: NewBan = json::read(&read_text(body).await?)?;
    let member = wanted.member.clone();
    visit.order(Order::Ban { wanted, now: auth::unix_time() }).await?;
    let ban =
        visit.read(move |view| bans(view).find(|ban| ban.member == member).ok_or_else(|| unknown_member(&member)));
    Ok((StatusCode::CREATED, Json(ban.await?)))
}

/// Lift a ban
///
/// They need a new invitation to come back. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/bans/{member}", tag = "members", params(LayoutPath, MemberPath),
    responses((status = 204, description = "Their addresses are let in again")))]
pub(super) async fn lift_ban(visit: Visit, Path(path): Path<MemberPath>) -> ApiResult<StatusCode> {
    visit.order(Order::LiftBan(path.member)).await?;
    Ok(StatusCode::NO_CONTENT)
}
