//! The running railway: its state, commands, trains and switches. Every change here is a command underneath.

use axum::{Json, body::Body, http::StatusCode, response::Response};
use highball_protocol::{
    Code, Command, Problem, Reply, Request,
    document::Train,
    json,
    state::{Ahead, State, SwitchStatus, TrainState},
};
use highball_sim::{Detail, Snapshot};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    http::{ApiResult, LayoutPath, LayoutRequest, ObjectPath, Path, Query, read_json, read_text},
    layout::{Area, PayloadSize, View},
};

fn snapshot(view: &View, detail: Detail, area: Area) -> Result<Snapshot, Problem> {
    let world = view.state.world()?;
    if area == Area::WHOLE {
        return PayloadSize::of_all(world).check(detail).map(|()| world.snapshot());
    }
    let seen =
        Vec::from_iter(world.movers().map(|id| (id, world.extent(id))).filter(|(_, extent)| area.would_see(extent)));
    seen.iter().fold(PayloadSize::default(), |sum, (_, extent)| sum + PayloadSize::of(extent)).check(detail)?;
    Ok(world.snapshot_of(seen.into_iter().map(|(id, _)| id)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct StateOptions {
    /// False leaves out axles and bogies
    axles: Option<bool>,
    /// As `minX,minZ,maxX,maxZ`: only the trains and cars in or near that
    area: Option<String>,
}

/// Get the state
#[utoipa::path(get, path = "/layouts/{id}/state", tag = "railway", params(LayoutPath, StateOptions),
    responses((status = 200, description = "Every switch and train at one tick", body = State)))]
pub(super) async fn get_state(request: LayoutRequest, Query(options): Query<StateOptions>) -> ApiResult<Response> {
    let detail = if options.axles == Some(false) { Detail::Vehicles } else { Detail::Axles };
    let read = |area: String| {
        json::read(&format!("[{area}]"))
            .map_err(|_| Problem::new(Code::BadRequest, "write an area as minX,minZ,maxX,maxZ").within("area"))
    };
    let area = Area::new(options.area.map(read).transpose()?)?;
    request.describe(move |view| snapshot(view, detail, area), move |snapshot| Ok(snapshot.state(detail))).await
}

/// Send a command
///
/// The reply comes when the command is stored. With an `id`, it is safe to send again.
#[utoipa::path(post, path = "/layouts/{id}/commands", tag = "railway", params(LayoutPath), request_body = Request,
    responses((status = 200, description = "Carried out and stored", body = Reply)))]
pub(super) async fn post_command(request: LayoutRequest, body: Body) -> ApiResult<Json<Reply>> {
    request.command(Request::from_json(&read_text(body).await?)?).await.map(Json)
}

/// List trains
#[utoipa::path(get, path = "/layouts/{id}/trains", tag = "railway", params(LayoutPath),
    responses((status = 200, description = "Without their axles", body = Vec<TrainState>)))]
pub(super) async fn list_trains(request: LayoutRequest) -> ApiResult<Response> {
    let look = |view: &View| snapshot(view, Detail::Vehicles, Area::WHOLE);
    request.describe(look, |snapshot| Ok(snapshot.state(Detail::Vehicles).trains)).await
}

/// Get a train
#[utoipa::path(get, path = "/layouts/{id}/trains/{objId}", tag = "railway", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "With its axles", body = TrainState)))]
pub(super) async fn get_train(request: LayoutRequest, Path(train): Path<ObjectPath>) -> ApiResult<Response> {
    request.describe(move |view| view.state.world()?.train_state(&train.obj_id), Ok).await
}

/// List the switches that a train would come to, and the trains that touch it
#[utoipa::path(get, path = "/layouts/{id}/trains/{objId}/ahead", tag = "railway", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "Beyond each of its ends", body = Ahead)))]
pub(super) async fn look_ahead(request: LayoutRequest, Path(train): Path<ObjectPath>) -> ApiResult<Json<Ahead>> {
    Ok(Json(request.read(move |view| view.state.world()?.ahead(&train.obj_id)).await?))
}

/// Place a train
///
/// The same as the command `placeTrain`.
#[utoipa::path(post, path = "/layouts/{id}/trains", tag = "railway", params(LayoutPath), request_body = Train,
    responses((status = 201, description = "Placed and stored", body = Reply)))]
pub(super) async fn place_train(request: LayoutRequest, body: Body) -> ApiResult<(StatusCode, Json<Reply>)> {
    let train = read_json(body).await?;
    Ok((StatusCode::CREATED, Json(request.command(Request::new(None, Command::PlaceTrain { train })).await?)))
}

/// Remove a train
///
/// The same as the command `removeTrain`.
#[utoipa::path(delete, path = "/layouts/{id}/trains/{objId}", tag = "railway", params(LayoutPath, ObjectPath),
    responses((status = 204, description = "Removed and stored")))]
pub(super) async fn remove_train(request: LayoutRequest, Path(train): Path<ObjectPath>) -> ApiResult<StatusCode> {
    request.command(Request::new(None, Command::RemoveTrain { train: train.obj_id })).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List switches
#[utoipa::path(get, path = "/layouts/{id}/switches", tag = "railway", params(LayoutPath),
    responses((status = 200, description = "How each is set", body = Vec<SwitchStatus>)))]
pub(super) async fn list_switches(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.switch_statuses()), Ok).await
}

/// Get a switch
#[utoipa::path(get, path = "/layouts/{id}/switches/{objId}", tag = "railway", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "How it is set", body = SwitchStatus)))]
pub(super) async fn get_switch(
    request: LayoutRequest,
    Path(switch): Path<ObjectPath>,
) -> ApiResult<Json<SwitchStatus>> {
    Ok(Json(request.read(move |view| view.state.world()?.switch_status(&switch.obj_id)).await?))
}

/// The state to put a switch in.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SwitchSetting {
    /// From 0.
    state: u32,
}

/// Set a switch
///
/// The same as the command `setSwitch`.
#[utoipa::path(put, path = "/layouts/{id}/switches/{objId}", tag = "railway", params(LayoutPath, ObjectPath),
    request_body = SwitchSetting, responses((status = 200, description = "Set and stored", body = Reply)))]
pub(super) async fn set_switch(
    request: LayoutRequest,
    Path(switch): Path<ObjectPath>,
    body: Body,
) -> ApiResult<Json<Reply>> {
    let SwitchSetting { state } = read_json(body).await?;
    request.command(Request::new(None, Command::SetSwitch { switch: switch.obj_id, state })).await.map(Json)
}
