//! Signals, routes and the fast clock. Commands change them.

use axum::{Json, response::Response};
use highball_protocol::signalling::{Clock, Route, SignalState};

use super::{
    ApiResult,
    extract::{LayoutPath, Visit},
};

/// List signals
#[utoipa::path(get, path = "/layouts/{id}/signals", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<SignalState>)))]
pub(super) async fn list_signals(visit: Visit) -> ApiResult<Response> {
    visit.describe(|view| Ok(view.room.world()?.signals()), Ok).await
}

/// List the routes that are set
#[utoipa::path(get, path = "/layouts/{id}/routes", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<Route>)))]
pub(super) async fn list_routes(visit: Visit) -> ApiResult<Response> {
    visit.describe(|view| Ok(view.room.world()?.routes()), Ok).await
}

/// Read the fast clock
#[utoipa::path(get, path = "/layouts/{id}/clock", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "Null if the layout has none", body = Option<Clock>)))]
pub(super) async fn get_clock(visit: Visit) -> ApiResult<Json<Option<Clock>>> {
    Ok(Json(visit.read(|view| Ok(view.room.world()?.clock())).await?))
}
