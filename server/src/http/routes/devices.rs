//! A member's devices. A link's secret travels only in its fragment or a request's body, so no log of URLs can hold it.

use std::sync::Arc;

use axum::{
    Json,
    body::Body,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use highball_protocol::{
    Code, Identity, MemberToken, Problem,
    device::{Device, DeviceLink, DeviceSecret, NewDevice},
    limits,
};
use highball_sim::check_name;

use crate::{
    access::{Caller, links},
    app::App,
    clock::unix_time,
    http::{ApiResult, DevicePath, Path, read_json, read_optional_json},
    identity::{self, Address, TokenHash},
};

/// List your devices
#[utoipa::path(get, path = "/me/devices", tag = "devices",
    responses((status = 200, description = "Oldest first", body = Vec<Device>)))]
pub(super) async fn list_devices(State(app): State<Arc<App>>, caller: Caller) -> ApiResult<Json<Vec<Device>>> {
    Ok(Json(app.store.devices(caller.token()).await?))
}

/// Make a link that signs one more device in as you
#[utoipa::path(post, path = "/me/devices", tag = "devices", request_body = Option<NewDevice>,
    responses((status = 201, description = "It works once, and is shown only this once", body = DeviceLink)))]
pub(super) async fn make_device_link(
    State(app): State<Arc<App>>,
    caller: Caller,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<(StatusCode, Json<DeviceLink>)> {
    let wanted: NewDevice = read_optional_json(body).await?.unwrap_or_default();
    caller.require_current()?;
    let seconds = links::lifetime(wanted.expires_in, limits::USUAL_DEVICE_LINK_SECONDS, limits::DEVICE_LINK_SECONDS)?;
    require_room(&app, &caller).await?;
    let (server, layout) = (app.origins.public_url(&headers), caller.identity.layout.as_deref());
    let link = links::device(&app.store, &server, layout, caller.token(), caller.is_administrator(), seconds).await?;
    Ok((StatusCode::CREATED, Json(link)))
}

/// Revoke one of your devices
///
/// Its token stops working, its sockets close, and your unused links end.
#[utoipa::path(delete, path = "/me/devices/{device}", tag = "devices", params(DevicePath),
    responses((status = 204, description = "It is signed out")))]
pub(super) async fn revoke_device(
    State(app): State<Arc<App>>,
    caller: Caller,
    Path(DevicePath { device }): Path<DevicePath>,
) -> ApiResult<StatusCode> {
    if !app.store.devices(caller.token()).await?.iter().any(|own| own.id == device) {
        return Err(Problem::new(Code::UnknownDevice, "you have no device with that id").into());
    }
    app.store.remove_device(caller.token(), &device).await?;
    app.authenticator.devices.revoke(&device);
    Ok(StatusCode::NO_CONTENT)
}

/// Say whom a link would sign in
///
/// This does not use the link up.
#[utoipa::path(post, path = "/devices/preview", tag = "devices", security(()), request_body = DeviceSecret,
    responses((status = 200, description = "It holds", body = Identity)))]
pub(super) async fn preview_device_link(
    State(app): State<Arc<App>>,
    address: Address,
    body: Body,
) -> ApiResult<Json<Identity>> {
    let given: DeviceSecret = read_json(body).await?;
    Ok(Json(app.authenticator.admit_by_link(&given.secret, address).await?.identity))
}

/// Use a link, and become a device of its member
#[utoipa::path(post, path = "/devices/accept", tag = "devices", security(()), request_body = DeviceSecret,
    responses((status = 201, description = "The token is shown only this once", body = MemberToken)))]
pub(super) async fn accept_device_link(
    State(app): State<Arc<App>>,
    address: Address,
    body: Body,
) -> ApiResult<(StatusCode, Json<MemberToken>)> {
    let DeviceSecret { secret, name, .. } = read_json(body).await?;
    let caller = app.authenticator.admit_by_link(&secret, address).await?;
    name.as_deref().map_or(Ok(()), check_name).map_err(|problem| problem.within("name"))?;
    require_room(&app, &caller).await?;
    let token = identity::new_device_token();
    app.store.add_device(TokenHash::of(&secret), TokenHash::of(&token), name, unix_time()).await?;
    app.store.device(TokenHash::of(&token)).await?.ok_or_else(identity::unknown_link)?;
    Ok((StatusCode::CREATED, Json(MemberToken::new(caller.identity.member.id, token))))
}

async fn require_room(app: &App, caller: &Caller) -> Result<(), Problem> {
    if app.store.devices(caller.token()).await?.len() < limits::DEVICES {
        return Ok(());
    }
    Err(Problem::new(Code::TooMany, format!("a member may have {} devices; revoke one", limits::DEVICES)))
}
