//! A layout as a file to keep.

use axum::{
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use highball_formats::Export;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    background::internal,
    http::{
        error::ApiResult,
        extract::{LayoutPath, Query},
        layout_request::LayoutRequest,
    },
};

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Json,
    X3d,
    Svg,
    Xtc,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ExportOptions {
    /// The layout document (the default), an X3D scene, an SVG plan or an XTrackCAD plan
    #[param(inline)]
    format: Format,
    /// The model's scale for a plan, such as `N` or `1:43.5`; by default the backdrop's, or else HO
    scale: Option<String>,
}

/// Export a layout as a file
///
/// What an XTrackCAD plan cannot hold is listed in a note in the plan.
#[utoipa::path(get, path = "/layouts/{id}/export", tag = "layouts", params(LayoutPath, ExportOptions),
    responses((status = 200, description = "The file, as an attachment", content(
        (highball_protocol::document::Document = "application/json"),
        (String = "model/x3d+xml"), (String = "image/svg+xml"), (String = "text/plain")))))]
pub(super) async fn export_layout(request: LayoutRequest, Query(options): Query<ExportOptions>) -> ApiResult<Response> {
    let (format, extension, media_type) = match options.format {
        Format::Json => (Export::Document, "json", "application/json"),
        Format::X3d => (Export::X3d, "x3d", "model/x3d+xml"),
        Format::Svg => (Export::Svg, "svg", "image/svg+xml"),
        Format::Xtc => (Export::XTrackCad, "xtc", "text/plain; charset=utf-8"),
    };
    let snapshot = request.read(|view| Ok(view.state.world()?.snapshot()));
    let write = move |snapshot| highball_formats::export(&snapshot, format, options.scale.as_deref());
    let reply = request.large_reply(snapshot, move |snapshot| Ok(write(snapshot)?.text.into_bytes())).await?;

    let attachment = format!("attachment; filename=\"{}.{extension}\"", request.id);
    let headers = [
        (header::CONTENT_TYPE, HeaderValue::from_static(media_type)),
        (header::CONTENT_DISPOSITION, HeaderValue::try_from(attachment).map_err(|_| internal())?),
        // An SVG is a page to a browser, and this origin holds people's tokens.
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'none'; sandbox")),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    ];
    Ok((headers, reply).into_response())
}
