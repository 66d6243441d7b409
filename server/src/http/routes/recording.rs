//! Recording a layout. All of it needs an owner.

use axum::{Json, http::StatusCode, response::Response};
use highball_protocol::{Role, recording::Recording};

use crate::{
    http::{ApiResult, LayoutPath, LayoutRequest, attachment},
    layout::Order,
};

/// Get the state of the recording
///
/// Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 200, description = "Null if there is none", body = Option<Recording>)))]
pub(super) async fn get_recording(request: LayoutRequest) -> ApiResult<Json<Option<Recording>>> {
    request.require(Role::Owner)?;
    Ok(Json(request.read(|view| Ok(view.state.world.recording())).await?))
}

/// Start a recording
///
/// It replaces any earlier one, and is kept in memory. The layout is rebuilt from the recording's snapshot, so every socket
/// gets a new welcome. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It is running")))]
pub(super) async fn start_recording(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.require(Role::Owner)?;
    let _permit = request.permits_to_build().await?;
    request.order_with_no_content(Order::StartRecording).await
}

/// Stop the recording
///
/// It is kept until it is deleted or replaced, or the server stops. Needs an owner.
#[utoipa::path(post, path = "/layouts/{id}/recording/stop", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It has ended")))]
pub(super) async fn stop_recording(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.order_with_no_content(Order::StopRecording).await
}

/// Delete the recording
///
/// Needs an owner.
#[utoipa::path(delete, path = "/layouts/{id}/recording", tag = "history", params(LayoutPath),
    responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_recording(request: LayoutRequest) -> ApiResult<StatusCode> {
    request.order_with_no_content(Order::DeleteRecording).await
}

/// Download the recording
///
/// One that is running goes on, and the file has all of it so far. `highball-server replay` takes the file. Needs an owner.
#[utoipa::path(get, path = "/layouts/{id}/recording/file", tag = "history", params(LayoutPath),
    responses((status = 200, description = "The file, as an attachment", body = String, content_type = "text/plain")))]
pub(super) async fn download_recording(request: LayoutRequest) -> ApiResult<Response> {
    request.require(Role::Owner)?;
    let reply =
        request.large_reply(request.read(|view| view.state.world.recording_file()), |finish| Ok(finish())).await?;
    Ok(attachment(&format!("{}.recording", request.id), "text/plain; charset=utf-8", reply))
}
