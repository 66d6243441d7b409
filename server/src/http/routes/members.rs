//! Members and their tokens, bans, who is here, and who else may watch.

use std::sync::Arc;

use axum::{Json, body::Body, extract::State, http::StatusCode};
use highball_protocol::{
    Access, Ban, ChatLine, Identity, Member, MemberChange, MemberToken, NewBan, NewMember, Role, device::NewToken,
};

use super::clubs;
use crate::{
    access::Caller,
    app::App,
    background::internal,
    http::{ApiResult, LayoutPath, LayoutRequest, MemberPath, Path, read_json, read_optional_json},
    identity::{self, TokenHash},
    layout::{Order, View, unknown_member},
};

/// Say whom the token stands for
#[utoipa::path(get, path = "/me", tag = "members",
    responses((status = 200, description = "The member, and their layout", body = Identity)))]
pub(super) async fn identify(caller: Caller) -> Json<Identity> {
    Json(caller.identity)
}

/// List members
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/members", tag = "members", params(LayoutPath),
    responses((status = 200, description = "In the order of their names", body = Vec<Member>)))]
pub(super) async fn list_members(request: LayoutRequest) -> ApiResult<Json<Vec<Member>>> {
    request.require(Role::Owner)?;
    Ok(Json(request.read(|view| Ok(view.state.members().list())).await?))
}

/// Add a member
///
/// Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/members", tag = "members", params(LayoutPath), request_body = NewMember,
    responses((status = 201, description = "The token is shown only this once", body = MemberToken)))]
pub(super) async fn add_member(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<MemberToken>)> {
    request.require(Role::Owner)?;
    let NewMember { name, role, .. } = read_json(body).await?;
    let (id, token) = (identity::new_id(), identity::new_token());
    request.order(Order::AddMember(Member::new(id.clone(), name, role), TokenHash::of(&token))).await?;
    Ok((StatusCode::CREATED, Json(MemberToken::new(id, token))))
}

/// Change a member's role or name
///
/// It holds at once, on open sockets too. One who may no longer drive loses their trains, which brake, and one who is
/// no longer an owner loses their invitations. Needs an owner.
#[utoipa::path(patch, path = "/layouts/{id}/members/{member}", tag = "members", params(LayoutPath, MemberPath),
    request_body = MemberChange, responses((status = 200, description = "The member as they are now", body = Member)))]
pub(super) async fn change_member(
    request: LayoutRequest,
    Path(MemberPath { member }): Path<MemberPath>,
    body: Body,
) -> ApiResult<Json<Member>> {
    request.require(Role::Owner)?;
    let change: MemberChange = read_json(body).await?;
    request.order(Order::ChangeMember(member.clone(), change)).await?;
    Ok(Json(request.read(move |view| view.state.members().find(&member)).await?))
}

/// Give a member a new token
///
/// The old one stops working, and its sockets close. Needs an owner, or that member.
#[utoipa::path(post, path = "/layouts/{id}/members/{member}/token", tag = "members", params(LayoutPath, MemberPath),
    responses((status = 200, description = "The token is shown only this once", body = MemberToken)))]
pub(super) async fn replace_token(
    request: LayoutRequest,
    Path(path): Path<MemberPath>,
) -> ApiResult<Json<MemberToken>> {
    let token = identity::new_token();
    request.order(Order::ReplaceToken(path.member.clone(), TokenHash::of(&token))).await?;
    Ok(Json(MemberToken::new(path.member, token)))
}

/// Take a new token
///
/// The old one and all your devices stop working, and their sockets close. With no body, the server chooses it. The
/// administrator's cannot be replaced here while `HIGHBALL_ADMIN_TOKEN` sets it.
#[utoipa::path(post, path = "/me/token", tag = "members", request_body = Option<NewToken>,
    responses((status = 200, description = "The token is shown only this once", body = MemberToken)))]
pub(super) async fn replace_own_token(
    State(app): State<Arc<App>>,
    caller: Caller,
    body: Body,
) -> ApiResult<Json<MemberToken>> {
    let id = caller.member().id.clone();
    let token = match read_optional_json(body).await? {
        Some(NewToken { token, .. }) => identity::check_chosen_token(&token, &id).map(|()| token)?,
        None => identity::new_token(),
    };
    let hash = TokenHash::of(&token);
    app.authenticator.require_unused(hash).await?;
    caller.require_current()?;
    if let Some(layout) = &caller.identity.layout {
        app.layouts.find(layout).await?.order(&caller.author, Order::ReplaceToken(id.clone(), hash)).await?;
    } else if let Some(club) = &caller.identity.club {
        clubs::set_token(&app, club, hash).await?;
    } else {
        // On a task of its own, so that a caller who hangs up cannot leave the store and the authenticator with different tokens.
        let replaced = tokio::spawn(async move { app.authenticator.replace_admin_token(&caller, hash).await });
        replaced.await.map_err(|_| internal())??;
        tracing::info!("the administrator took a new token");
    }
    Ok(Json(MemberToken::new(id, token)))
}

/// Remove a member
///
/// Their sockets close, and their trains brake. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/members/{member}", tag = "members", params(LayoutPath, MemberPath),
    responses((status = 204, description = "The token no longer works")))]
pub(super) async fn remove_member(request: LayoutRequest, Path(path): Path<MemberPath>) -> ApiResult<StatusCode> {
    request.order_with_no_content(Order::RemoveMember(path.member)).await
}

/// List who is here
#[utoipa::path(get, path = "/layouts/{id}/present", tag = "members", params(LayoutPath),
    responses((status = 200, description = "The members who have a socket open", body = Vec<Member>)))]
pub(super) async fn list_present(request: LayoutRequest) -> ApiResult<Json<Vec<Member>>> {
    Ok(Json(request.read(|view| Ok(view.presence.present())).await?))
}

/// Get the last lines of chat
#[utoipa::path(get, path = "/layouts/{id}/chat", tag = "members", params(LayoutPath),
    responses((status = 200, description = "Oldest first; a restart forgets them", body = Vec<ChatLine>)))]
pub(super) async fn list_chat(request: LayoutRequest) -> ApiResult<Json<Vec<ChatLine>>> {
    let is_visitor = request.caller.member().id == identity::VISITOR_ID;
    Ok(Json(request.read(move |view| Ok(view.presence.chat(is_visitor))).await?))
}

/// Open the layout to visitors, or close it
///
/// Anybody may read and watch an open layout, with no token. Needs an owner.
#[utoipa::path(put, path = "/layouts/{id}/access", tag = "members", params(LayoutPath), request_body = Access,
    responses((status = 200, description = "Stored; if it is closed, visitors' sockets close", body = Access)))]
pub(super) async fn set_access(request: LayoutRequest, body: Body) -> ApiResult<Json<Access>> {
    request.require(Role::Owner)?;
    let access: Access = read_json(body).await?;
    request.order(Order::SetOpen(access.open)).await?;
    Ok(Json(access))
}

fn bans(view: &View) -> impl Iterator<Item = Ban> {
    view.state.members().bans.iter().map(|banned| banned.ban.clone())
}

/// List bans
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath),
    responses((status = 200, description = "Oldest first", body = Vec<Ban>)))]
pub(super) async fn list_bans(request: LayoutRequest) -> ApiResult<Json<Vec<Ban>>> {
    request.require(Role::Owner)?;
    Ok(Json(request.read(|view| Ok(bans(view).collect())).await?))
}

/// Ban a member
///
/// They are removed, the invitation by which they came is revoked, and nobody at their addresses can accept another or
/// watch as a visitor. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/bans", tag = "members", params(LayoutPath), request_body = NewBan,
    responses((status = 201, description = "Their sockets close, and their trains brake", body = Ban)))]
pub(super) async fn ban(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<Ban>)> {
    request.require(Role::Owner)?;
    let wanted: NewBan = read_json(body).await?;
    let member = wanted.member.clone();
    request.order(Order::Ban(wanted)).await?;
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
    request.order_with_no_content(Order::LiftBan(path.member)).await
}
