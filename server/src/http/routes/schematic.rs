//! The dispatcher's diagram of the track.

use axum::response::Response;
use highball_protocol::schematic::Schematic;
use highball_sim::SchematicSource;

use crate::{
    http::{ApiResult, LayoutPath, LayoutRequest, ReplyHeaders},
    layout::View,
};

/// Get the schematic
///
/// It changes only with the track, the locations and the spots. It honours `Accept-Encoding: gzip` and `If-None-Match`.
#[utoipa::path(get, path = "/layouts/{id}/schematic", tag = "track", params(LayoutPath),
    responses((status = 200, description = "All the track, straightened and folded into rows", body = Schematic),
        (status = 304, description = "The same as the copy with that `ETag`")))]
pub(super) async fn get_schematic(request: LayoutRequest, wanted: ReplyHeaders) -> ApiResult<Response> {
    let source = |view: &View| Ok(view.state.world()?.schematic_source());
    request.describe_once("schematic", wanted, source, SchematicSource::is_copy_of, SchematicSource::draw).await
}
