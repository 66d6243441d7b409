//! Keeping former members out.

use axum::{Json, body::Body, http::StatusCode};
use highball_protocol::{Ban, NewBan, Role, json};

use crate::{
    clock::unix_time,
    http::{
        body::read_text,
        error::ApiResult,
        extract::{LayoutPath, MemberPath, Path},
        layout_request::LayoutRequest,
    },
    identity,
    layout::{Order, View, unknown_member},
};

fn bans(view: &View) -> impl Iterator<Item = Ban> {
    view.state.members().bans.iter().map(|banned| banned.ban.clone())
}

/// List bans
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath),
    responses((status = 200, description = "Oldest first", body = Vec<Ban>)))]
pub(super) async fn list_bans(request: LayoutRequest) -> ApiResult<Json<Vec<Ban>>> {
    identity::require(request.caller.member(), Role::Owner)?;
    Ok(Json(request.read(|view| Ok(bans(view).collect())).await?))
}

/// Ban a member
///
/// They are removed, the invitation by which they came is revoked, and nobody at their addresses can accept another or
/// watch as a visitor. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath), request_body = NewBan,
    responses((status = 201, description = "Their sockets close, and their trains brake", body = Ban)))]
pub(super) async fn ban(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<Ban>)> {
    identity::require(request.caller.member(), Role::Owner)?;
    let wanted: NewBan = json::read(&read_text(body).await?)?;
    let member = wanted.member.clone();
    request.order(Order::Ban { wanted, now: unix_time() }).await?;
    let ban =
        request.read(move |view| bans(view).find(|ban| ban.member == member).ok_or_else(|| unknown_member(&member)));
    Ok((StatusCode::CREATED, Json(ban.await?)))
}

/// Lift a ban
///
/// They need a new invitation to come back. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/bans/{member}", tag = "members", params(LayoutPath, MemberPath),
    responses((status = 204, description = "Their addresses are let in again")))]
pub(super) async fn lift_ban(request: LayoutRequest, Path(path): Path<MemberPath>) -> ApiResult<StatusCode> {
    request.order(Order::LiftBan(path.member)).await?;
    Ok(StatusCode::NO_CONTENT)
}
