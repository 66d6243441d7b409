//! Recording a layout. All of it needs an owner.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use highball_protocol::{Role, recording::Recording};

use crate::{
    app::App,
    background::internal,
    http::{build_permits::permits_to_build, error::ApiResult, extract::LayoutPath, layout_request::LayoutRequest},
    identity,
    layout::Order,
};

/// Get the state of the recording
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 200, description = "Null if there is none", body = Option<Recording>)))]
pub(super) async fn get_recording(request: LayoutRequest) -> ApiResult<Json<Option<Recording>>> {
    identity::require(request.caller.member(), Role::Owner)?;
    Ok(Json(request.read(|view| Ok(view.state.world.recording())).await?))
}

/// Start a recording
///
/// It replaces any earlier one, and is kept in memory. The layout is rebuilt from the recording's snapshot, so every socket
/// gets a new welcome. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It is running")))]
pub(super) async fn start_recording(State(app): State<Arc<App>>, request: LayoutRequest) -> ApiResult<StatusCode> {
    identity::require(request.caller.member(), Role::Owner)?;
    let _permit = permits_to_build(&app, &request.caller, Some(&request.layout)).await?;
    request.order(Order::StartRecording).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Stop the recording
///
/// It is kept until it is deleted or replaced, or the server stops. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/recording/stop", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It has ended")))]
pub(super) async fn stop_recording(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.order(Order::StopRecording).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete the recording
///
/// Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_recording(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.order(Order::DeleteRecording).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Download the recording
///
/// One that is running goes on, and the file has all of it so far. `highball-server replay` takes the file. Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/recording/file", tag = "history", params(LayoutPath),
    responses((status = 200, description = "The file, as an attachment", body = String, content_type = "text/plain")))]
pub(super) async fn download_recording(request: LayoutRequest) -> ApiResult<Response> {
    identity::require(request.caller.member(), Role::Owner)?;
    let reply =
        request.large_reply(request.read(|view| view.state.world.recording_file()), |finish| Ok(finish())).await?;
    let attachment = format!("attachment; filename=\"{}.recording\"", request.id);
    let headers = [
        (header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8")),
        (header::CONTENT_DISPOSITION, HeaderValue::try_from(attachment).map_err(|_| internal())?),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ];
    Ok((headers, reply).into_response())
}
