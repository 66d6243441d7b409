//! Pairing codes for WiThrottle. A code travels only in one reply's body, so no log of URLs can hold it.

use axum::{Json, body::Body, http::StatusCode};
use highball_protocol::{
    Role,
    withrottle::{NewPairing, Pairing, PairingCode, ThrottleService},
};

use crate::{
    clock::unix_time,
    http::{ApiResult, LayoutPath, LayoutRequest, PairingPath, Path, read_optional_json},
    identity,
    layout::Order,
    withrottle,
};

/// Say whether the server takes WiThrottle connections
///
/// Needs a driver.
#[utoipa::path(get, path = "/layouts/{id}/withrottle", tag = "throttles", params(LayoutPath),
    responses((status = 200, description = "Its port, and who may connect", body = ThrottleService)))]
pub(super) async fn get_throttle_service(request: LayoutRequest) -> ApiResult<Json<ThrottleService>> {
    request.require(Role::Driver)?;
    Ok(Json(request.app.throttles.service(&request.id)))
}

/// Make a pairing code
///
/// A throttle whose name holds it stands for the caller, with a dispatcher's rights at most. Needs a driver.
#[utoipa::path(post, path = "/layouts/{id}/withrottle/codes", tag = "throttles", params(LayoutPath),
    request_body = Option<NewPairing>,
    responses((status = 201, description = "The code is shown only this once", body = PairingCode)))]
pub(super) async fn pair(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<PairingCode>)> {
    let member = request.caller.member();
    request.require(Role::Driver)?;
    let wanted: Option<NewPairing> = read_optional_json(body).await?;
    let mut pairing = Pairing::new(identity::new_id(), wanted.and_then(|it| it.name), member.id.clone(), unix_time());
    pairing.member_name = member.name.clone();
    let (code, hash) = withrottle::new_code();
    request.order(Order::Pair(pairing.clone(), hash)).await?;
    Ok((StatusCode::CREATED, Json(PairingCode::new(pairing, code))))
}

/// List pairing codes
///
/// The caller's own, or everybody's for an owner. Needs a driver.
#[utoipa::path(get, path = "/layouts/{id}/withrottle/codes", tag = "throttles", params(LayoutPath),
    responses((status = 200, description = "Oldest first, without their digits", body = Vec<Pairing>)))]
pub(super) async fn list_pairings(request: LayoutRequest) -> ApiResult<Json<Vec<Pairing>>> {
    request.require(Role::Driver)?;
    let asker = request.caller.author.clone();
    Ok(Json(request.read(move |view| view.state.members().list_pairings(&asker)).await?))
}

/// Revoke a pairing code
///
/// Its throttles are disconnected, and their trains brake. Needs the code's member, or an owner.
#[utoipa::path(delete, path = "/layouts/{id}/withrottle/codes/{pairing}", tag = "throttles",
    params(LayoutPath, PairingPath), responses((status = 204, description = "The code no longer works")))]
pub(super) async fn unpair(request: LayoutRequest, Path(path): Path<PairingPath>) -> ApiResult<StatusCode> {
    request.order_with_no_content(Order::Unpair(path.pairing)).await
}
