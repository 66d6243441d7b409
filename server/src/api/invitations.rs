//! Invitations. A secret travels only in a link's fragment or a request's body, so no log of URLs can hold it.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use highball_protocol::{
    Member, MemberToken, Role,
    invitation::{Guest, Invitation, InvitationLink, InvitationPreview, InvitationQuery, NewInvitation},
    json,
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{
    ApiResult,
    extract::{LayoutPath, Path, Visit, read_text},
};
use crate::{
    App,
    address::Address,
    auth::{self, Author, TokenHash},
    links,
    room::Order,
};

/// Invite guests
///
/// Anybody with the link can become a member, until it expires or is revoked. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/invitations", tag = "invitations", params(LayoutPath),
    request_body = NewInvitation,
    responses((status = 201, description = "The link is shown only this once", body = InvitationLink)))]
pub(super) async fn invite(
    State(app): State<Arc<App>>,
    visit: Visit,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<(StatusCode, Json<InvitationLink>)> {
    auth::require(visit.caller.member(), Role::Owner)?;
    let wanted: NewInvitation = json::read(&read_text(body).await?)?;
    let (order, link) =
        links::invitation(&app.origins.public_url(&headers), &visit.id, &visit.caller.member().id, &wanted)?;
    visit.order(order).await?;
    Ok((StatusCode::CREATED, Json(link)))
}

/// List invitations
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/invitations", tag = "invitations", params(LayoutPath),
    responses((status = 200, description = "Those that still hold, soonest to expire first", body = Vec<Invitation>)))]
pub(super) async fn list_invitations(visit: Visit) -> ApiResult<Json<Vec<Invitation>>> {
    auth::require(visit.caller.member(), Role::Owner)?;
    let now = auth::unix_time();
    Ok(Json(visit.read(move |view| Ok(view.room.members().invitations.list(now))).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct InvitationPath {
    /// The invitation's id
    invitation: String,
}

/// Revoke an invitation
///
/// Guests who have accepted it stay members. Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/invitations/{invitation}", tag = "invitations",
    params(LayoutPath, InvitationPath), responses((status = 204, description = "The link no longer works")))]
pub(super) async fn revoke_invitation(visit: Visit, Path(path): Path<InvitationPath>) -> ApiResult<StatusCode> {
    visit.order(Order::Revoke(path.invitation)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Say what an invitation is to
#[utoipa::path(post, path = "/invitations/preview", tag = "invitations", security(()), request_body = InvitationQuery,
    responses((status = 200, description = "It holds", body = InvitationPreview)))]
pub(super) async fn preview_invitation(
    State(app): State<Arc<App>>,
    address: Address,
    body: Body,
) -> ApiResult<Json<InvitationPreview>> {
    let query: InvitationQuery = json::read(&read_text(body).await?)?;
    let (layout, invitation) = app.gate.admit_guest(&query.secret, address).await?;
    let name = app
        .layouts
        .find(&layout)
        .await?
        .read(move |view| view.room.members().admit_stranger(Some(address)).map(|()| view.summary().name))
        .await?;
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
    let guest: Guest = json::read(&read_text(body).await?)?;
    let (layout, invitation) = app.gate.admit_guest(&guest.secret, address).await?;
    let (id, token) = (auth::new_id(), auth::new_token());
    let member = Member::new(id.clone(), guest.name.trim().to_owned(), invitation.role);
    let order = Order::Accept { invitation: invitation.id, member, token: TokenHash::of(&token) };
    app.layouts
        .find(&layout)
        .await?
        .order(&Author { member: id.clone(), address: Some(address), ..Author::server() }, order)
        .await?;
    Ok((StatusCode::CREATED, Json(MemberToken::new(id, token))))
}
