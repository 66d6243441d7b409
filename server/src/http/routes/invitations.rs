//! Invitations. A secret travels only in a link's fragment or a request's body, so no log of URLs can hold it.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use highball_protocol::{
    Code, Member, MemberToken, Problem, Role,
    invitation::{Guest, Invitation, InvitationLink, InvitationPreview, InvitationQuery, NewInvitation},
};

use crate::{
    access::{Caller, links},
    app::App,
    clock::unix_time,
    http::{ApiResult, InvitationPath, LayoutPath, LayoutRequest, Path, read_json},
    identity::{self, Address, Author, TokenHash},
    layout::{Order, View},
};

/// Invite guests
///
/// Anybody with the link can become a member, until it expires or is revoked. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/invitations", tag = "invitations", params(LayoutPath),
    request_body = NewInvitation,
    responses((status = 201, description = "The link is shown only this once", body = InvitationLink)))]
pub(super) async fn invite(
    request: LayoutRequest,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<(StatusCode, Json<InvitationLink>)> {
    request.require(Role::Owner)?;
    let wanted: NewInvitation = read_json(body).await?;
    let server = request.app.origins.public_url(&headers);
    let (order, link) = links::invitation(&server, &request.id, &request.caller.member().id, &wanted)?;
    request.order(order).await?;
    Ok((StatusCode::CREATED, Json(link)))
}

/// List invitations
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/invitations", tag = "invitations", params(LayoutPath),
    responses((status = 200, description = "Those that still hold, soonest to expire first", body = Vec<Invitation>)))]
pub(super) async fn list_invitations(request: LayoutRequest) -> ApiResult<Json<Vec<Invitation>>> {
    request.require(Role::Owner)?;
    let now = unix_time();
    Ok(Json(request.read(move |view| Ok(view.state.members().invitations.list(now))).await?))
}

/// Revoke an invitation
///
/// Guests who have accepted it stay members. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/invitations/{invitation}", tag = "invitations",
    params(LayoutPath, InvitationPath), responses((status = 204, description = "The link no longer works")))]
pub(super) async fn revoke_invitation(
    request: LayoutRequest,
    Path(path): Path<InvitationPath>,
) -> ApiResult<StatusCode> {
    request.order_with_no_content(Order::Revoke(path.invitation)).await
}

/// Say what an invitation is to
#[utoipa::path(post, path = "/invitations/preview", tag = "invitations", security(()), request_body = InvitationQuery,
    responses((status = 200, description = "It holds", body = InvitationPreview)))]
pub(super) async fn preview_invitation(
    State(app): State<Arc<App>>,
    address: Address,
    body: Body,
) -> ApiResult<Json<InvitationPreview>> {
    let query: InvitationQuery = read_json(body).await?;
    let (layout, invitation) = app.authenticator.admit_guest(&query.secret, address).await?;
    let look = move |view: &View| view.state.members().admit_stranger(Some(address)).map(|()| view.summary().name);
    let name = app.layouts.find(&layout).await?.read(look).await?;
    Ok(Json(InvitationPreview::new(layout, name, invitation.role)))
}

/// Accept an invitation
#[utoipa::path(post, path = "/invitations/accept", tag = "invitations", security(()), request_body = Guest,
    responses((status = 201, description = "The guest is a member; the token is shown only this once", body = MemberToken)))]
pub(super) async fn accept_invitation(
    State(app): State<Arc<App>>,
    address: Address,
    body: Body,
) -> ApiResult<(StatusCode, Json<MemberToken>)> {
    let guest: Guest = read_json(body).await?;
    let (layout, invitation) = app.authenticator.admit_guest(&guest.secret, address).await?;
    let (id, token) = (identity::new_id(), identity::new_token());
    let member = Member::new(id.clone(), guest.name.trim().to_owned(), invitation.role);
    let order = Order::Join { invitation: Some(invitation.id), member, token: TokenHash::of(&token) };
    let author = Author { member: id.clone(), address: Some(address), ..Author::server() };
    app.layouts.find(&layout).await?.order(&author, order).await?;
    Ok((StatusCode::CREATED, Json(MemberToken::new(id, token))))
}

/// Take an invitation's higher role, as the member that you are
///
/// It is refused if an owner has ever lowered your role.
#[utoipa::path(post, path = "/me/invitation", tag = "invitations", request_body = InvitationQuery,
    responses((status = 200, description = "The member as they are now", body = Member)))]
pub(super) async fn raise_role(
    State(app): State<Arc<App>>,
    caller: Caller,
    address: Address,
    body: Body,
) -> ApiResult<Json<Member>> {
    let query: InvitationQuery = read_json(body).await?;
    let (id, invitation) = app.authenticator.admit_guest(&query.secret, address).await?;
    if caller.identity.layout.as_ref() != Some(&id) {
        return Err(Problem::new(Code::Forbidden, "this token is not for the invitation's layout").into());
    }
    let layout = app.layouts.find(&id).await?;
    layout.order(&caller.author, Order::Raise(invitation.id)).await?;
    Ok(Json(layout.read(move |view| view.state.members().find(&caller.author.member)).await?))
}
