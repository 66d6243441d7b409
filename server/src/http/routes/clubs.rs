//! Clubs: their quotas and tokens, and exporting or erasing all that one has.

mod archive;

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, Request, StatusCode, header},
    response::Response,
};
use highball_protocol::{
    Code, MemberToken, Problem,
    club::{Club, ClubSaved, QuotaChange},
    limits,
};

use crate::{
    access::Caller,
    app::App,
    background::internal,
    cluster::Location,
    http::{ApiResult, ClubPath, Path, attachment, read_json},
    identity::{self, TokenHash},
    layout::{Order, unavailable},
};

/// List clubs
///
/// Needs the administrator.
#[utoipa::path(get, path = "/clubs", tag = "clubs",
    responses((status = 200, description = "In the order of their ids", body = Vec<Club>)))]
pub(super) async fn list_clubs(State(app): State<Arc<App>>, caller: Caller) -> ApiResult<Json<Vec<Club>>> {
    caller.require_administrator("list the clubs")?;
    Ok(Json(app.store.clubs().await?))
}

/// Describe a club
///
/// Needs the administrator, or that club.
#[utoipa::path(get, path = "/clubs/{club}", tag = "clubs", params(ClubPath),
    responses((status = 200, description = "Its quota and its layouts", body = Club)))]
pub(super) async fn get_club(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(ClubPath { club }): Path<ClubPath>,
) -> ApiResult<Json<Club>> {
    caller.require_club(&club)?;
    Ok(Json(find(&app, &club).await?))
}

/// Make a club, or change its quota
///
/// Needs the administrator.
#[utoipa::path(put, path = "/clubs/{club}", tag = "clubs", params(ClubPath), request_body = QuotaChange,
    responses(
        (status = 201, description = "Made; the token is shown only this once", body = ClubSaved),
        (status = 200, description = "Changed", body = ClubSaved)))]
pub(super) async fn put_club(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(ClubPath { club }): Path<ClubPath>,
    body: Body,
) -> ApiResult<(StatusCode, Json<ClubSaved>)> {
    caller.require_administrator("make or change a club")?;
    highball_sim::check_id(&club)?;
    let (change, token): (QuotaChange, _) = (read_json(body).await?, identity::new_token());
    let too_many = || Problem::new(Code::TooMany, format!("a server may have at most {} clubs", limits::CLUBS));
    let record = app.store.set_club(&club, &change, TokenHash::of(&token)).await?;
    let is_new = record.ok_or_else(too_many)?.token == TokenHash::of(&token);
    app.authenticator.review_club(&club).await?;
    tracing::info!(club, is_new, "club stored");
    let saved = ClubSaved::new(find(&app, &club).await?, is_new.then_some(token));
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(saved)))
}

/// Give a club a new token
///
/// The old one stops working, and its sockets close. Needs the administrator, or that club.
#[utoipa::path(post, path = "/clubs/{club}/token", tag = "clubs", params(ClubPath),
    responses((status = 200, description = "The token is shown only this once", body = MemberToken)))]
pub(super) async fn replace_club_token(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(ClubPath { club }): Path<ClubPath>,
) -> ApiResult<Json<MemberToken>> {
    caller.require_club(&club)?;
    find(&app, &club).await?;
    let token = identity::new_token();
    set_token(&app, &club, TokenHash::of(&token)).await?;
    Ok(Json(MemberToken::new(identity::KEEPER_ID.to_owned(), token)))
}

/// Export all that a club has
///
/// For each layout: its document, members, bans, invitations, history and save points. Needs the administrator, or that club.
#[utoipa::path(get, path = "/clubs/{club}/export", tag = "clubs", params(ClubPath),
    responses((status = 200, description = "A zip archive, as an attachment", content((String = "application/zip")))))]
pub(super) async fn export_club(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(ClubPath { club }): Path<ClubPath>,
) -> ApiResult<Response> {
    caller.require_club(&club)?;
    let (club, permit) = (find(&app, &club).await?, caller.large_reply_permit().await?);
    // Once the reply has begun, it can no longer say that the server is busy.
    drop(app.permits_to_build(&caller, None).await?);
    Ok(attachment(&format!("{}.zip", club.id), "application/zip", archive::stream(app, caller, club, permit)))
}

/// Erase a club
///
/// Its token and all its layouts go, with their members, history and save points. If it fails half way, ask again. Needs
/// the administrator.
#[utoipa::path(delete, path = "/clubs/{club}", tag = "clubs", params(ClubPath),
    responses((status = 204, description = "It is gone")))]
pub(super) async fn erase_club(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(ClubPath { club }): Path<ClubPath>,
    headers: HeaderMap,
) -> ApiResult<StatusCode> {
    caller.require_administrator("erase a club")?;
    find(&app, &club).await?;
    // Nobody is given it, so the club can make no more layouts meanwhile.
    set_token(&app, &club, TokenHash::of(&identity::new_token())).await?;
    for id in find(&app, &club).await?.layouts {
        delete_wherever(&app, &caller, &id, &headers).await?;
    }
    if !app.store.remove_club(&club).await? {
        return Err(Problem::new(Code::Unavailable, "the club has just made another layout; try again").into());
    }
    app.authenticator.review_club(&club).await?;
    tracing::info!(club, "club erased");
    Ok(StatusCode::NO_CONTENT)
}

/// The node that runs the layout is asked in the caller's name.
async fn delete_wherever(app: &App, caller: &Caller, id: &str, headers: &HeaderMap) -> Result<(), Problem> {
    match (app.layouts.locate(id).await?, app.cluster.as_ref().zip(caller.author.address)) {
        (Location::Here(layout), _) => layout.order(&caller.author, Order::Delete).await.map(drop),
        (Location::Elsewhere(node), Some((cluster, address))) => {
            let token = headers.get(header::AUTHORIZATION).ok_or_else(internal)?;
            let request = Request::delete(format!("/api/v1/layouts/{id}")).header(header::AUTHORIZATION, token);
            let answer = cluster.pass(&node, address, request.body(Body::empty()).map_err(|_| internal())?).await?;
            if answer.status().is_success() { Ok(()) } else { Err(unavailable()) }
        }
        _ => Ok(()),
    }
}

pub(super) async fn set_token(app: &App, club: &str, token: TokenHash) -> Result<(), Problem> {
    app.store.set_club_token(club, token).await?;
    app.authenticator.review_club(club).await
}

async fn find(app: &App, id: &str) -> Result<Club, Problem> {
    let unknown = || Problem::new(Code::UnknownClub, format!("there is no club \"{id}\""));
    let record = app.store.club(id).await?.ok_or_else(unknown)?;
    Ok(Club::new(record.club, record.quota, app.store.layouts_of(id).await?))
}
