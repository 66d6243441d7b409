//! Operating sessions: the railway's business, the session, hints and proposals. Commands change them.

use axum::response::Response;
use highball_protocol::{
    Role,
    operations::{Hint, Location, Proposal, Service, Session, VehicleRecord},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::{ApiResult, LayoutPath, LayoutRequest, Path};

/// List locations
#[utoipa::path(get, path = "/layouts/{id}/locations", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<Location>)))]
pub(super) async fn list_locations(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.locations()), Ok).await
}

/// List services
#[utoipa::path(get, path = "/layouts/{id}/services", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<Service>)))]
pub(super) async fn list_services(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.services()), Ok).await
}

/// List vehicles
#[utoipa::path(get, path = "/layouts/{id}/vehicles", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "Where each is, and where it is going", body = Vec<VehicleRecord>)))]
pub(super) async fn list_vehicles(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.vehicle_records()), Ok).await
}

/// Get the session
#[utoipa::path(get, path = "/layouts/{id}/session", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "The one that is being held, or the last; or null", body = Option<Session>)))]
pub(super) async fn get_session(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.session()), Ok).await
}

#[derive(Deserialize, IntoParams)]
pub(super) struct JobPath {
    /// The job's id.
    job: String,
}

/// Get a hint for a job
///
/// Drivers and above.
#[utoipa::path(get, path = "/layouts/{id}/session/jobs/{job}/hint", tag = "operations", params(LayoutPath, JobPath),
    responses((status = 200, description = "What a robot would do next", body = Hint)))]
pub(super) async fn get_job_hint(request: LayoutRequest, Path(path): Path<JobPath>) -> ApiResult<Response> {
    request.require(Role::Driver)?;
    request.describe(move |view| view.state.world()?.hint(Some(&path.job)), |plan| Ok(plan())).await
}

/// Get a hint for the switch list
///
/// Drivers and above.
#[utoipa::path(get, path = "/layouts/{id}/jobs/hint", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "What a robot would do next", body = Hint)))]
pub(super) async fn get_list_hint(request: LayoutRequest) -> ApiResult<Response> {
    request.require(Role::Driver)?;
    request.describe(|view| view.state.world()?.hint(None), |plan| Ok(plan())).await
}

/// Propose a set-up
///
/// Dispatchers and above. It adds to what the layout has, going by its sidings and its plan's labels, and changes nothing.
#[utoipa::path(get, path = "/layouts/{id}/proposal", tag = "operations", params(LayoutPath),
    responses((status = 200, description = "Locations, spots, cars and services", body = Proposal)))]
pub(super) async fn get_proposal(request: LayoutRequest) -> ApiResult<Response> {
    request.require(Role::Dispatcher)?;
    request.describe(|view| view.state.world()?.proposal(), |propose| Ok(propose())).await
}
