//! What there is to work with and to do: stock, spots and the switch list. Commands change them.

use axum::{Json, response::Response};
use highball_protocol::{
    Stock,
    jobs::{Spot, SwitchList},
};

use crate::{
    access::Caller,
    http::{ApiResult, LayoutPath, LayoutRequest},
};

/// List the built-in stock
#[utoipa::path(get, path = "/stock", tag = "jobs",
    responses((status = 200, description = "The types that every layout has", body = Vec<Stock>)))]
pub(super) async fn list_stock(_: Caller) -> Json<Vec<Stock>> {
    Json(highball_sim::built_in_stock())
}

/// Get the roster
#[utoipa::path(get, path = "/layouts/{id}/stock", tag = "jobs", params(LayoutPath),
    responses((status = 200, description = "The built-in types, then the club's own", body = Vec<Stock>)))]
pub(super) async fn get_roster(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.stock()), Ok).await
}

/// List spots
#[utoipa::path(get, path = "/layouts/{id}/spots", tag = "jobs", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<Spot>)))]
pub(super) async fn list_spots(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.spots()), Ok).await
}

/// Get the switch list
#[utoipa::path(get, path = "/layouts/{id}/jobs", tag = "jobs", params(LayoutPath),
    responses((status = 200, description = "Null if none has been dealt", body = Option<SwitchList>)))]
pub(super) async fn get_jobs(request: LayoutRequest) -> ApiResult<Json<Option<SwitchList>>> {
    Ok(Json(request.read(|view| Ok(view.state.world()?.switch_list())).await?))
}
