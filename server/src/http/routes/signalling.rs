//! Signals, routes and the fast clock. Commands change them.

use axum::{Json, response::Response};
use highball_protocol::signalling::{Clock, Reservation, Route, SignalState};

use crate::http::{ApiResult, LayoutPath, LayoutRequest};

/// List signals
#[utoipa::path(get, path = "/layouts/{id}/signals", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<SignalState>)))]
pub(super) async fn list_signals(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.signals()), Ok).await
}

/// List the routes that are set
#[utoipa::path(get, path = "/layouts/{id}/routes", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<Route>)))]
pub(super) async fn list_routes(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.routes()), Ok).await
}

/// List the track that trains on autopilot have reserved
#[utoipa::path(get, path = "/layouts/{id}/reservations", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "In the order of the trains' ids", body = Vec<Reservation>)))]
pub(super) async fn list_reservations(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.reservations()), Ok).await
}

/// Read the fast clock
#[utoipa::path(get, path = "/layouts/{id}/clock", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "Null if the layout has none", body = Option<Clock>)))]
pub(super) async fn get_clock(request: LayoutRequest) -> ApiResult<Json<Option<Clock>>> {
    Ok(Json(request.read(|view| Ok(view.state.world()?.clock())).await?))
}
