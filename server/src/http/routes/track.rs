//! The track's graph and geometry, and what a builder needs to know before an edit.

use std::sync::LazyLock;

use axum::{Json, body::Body, response::Response};
use highball_protocol::{
    Problem, Request, Role,
    building::{Preview, Shape},
    track::{EdgeGeometry, Pose, Track},
};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    access::Caller,
    http::{ApiResult, LayoutPath, LayoutRequest, ObjectPath, Path, Query, ReplyHeaders, read_text},
    layout::View,
};

fn track(view: &View) -> Result<highball_sim::Track, Problem> {
    Ok(view.state.world()?.track().clone())
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TrackOptions {
    /// Give every edge its geometry
    geometry: bool,
    /// Round its points to a tenth of a millimetre, and its vectors to five decimals, which is all that a picture needs
    rounded: bool,
}

/// Get the track
///
/// It honours `Accept-Encoding: gzip` and `If-None-Match`.
#[utoipa::path(get, path = "/layouts/{id}/track", tag = "track", params(LayoutPath, TrackOptions),
    responses((status = 200, description = "Every node, edge and switch, and the scenery", body = Track),
        (status = 304, description = "The same as the copy with that `ETag`")))]
pub(super) async fn get_track(
    request: LayoutRequest,
    wanted: ReplyHeaders,
    Query(options): Query<TrackOptions>,
) -> ApiResult<Response> {
    let TrackOptions { geometry, rounded } = options;
    let name = if !geometry {
        "track"
    } else if rounded {
        "rounded geometry"
    } else {
        "geometry"
    };
    let describe = move |track: &highball_sim::Track| {
        let mut track = track.describe(geometry);
        track.edges.iter_mut().filter_map(|edge| edge.geometry.as_mut()).filter(|_| rounded).for_each(round);
        track
    };
    request.describe_once(name, wanted, track, highball_sim::Track::is_copy_of, describe).await
}

/// The last digits of a number are noise, which does not compress.
fn round(geometry: &mut EdgeGeometry) {
    let EdgeGeometry { track_coordinates, along_vectors, normal_vectors, .. } = geometry;
    for (list, scale) in [(track_coordinates, 1e4), (along_vectors, 1e5), (normal_vectors, 1e5)] {
        list.iter_mut().flatten().for_each(|number| *number = (*number * scale).round() / scale);
    }
}

/// Get an edge's geometry
#[utoipa::path(get, path = "/layouts/{id}/edges/{objId}", tag = "track", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "Its shape", body = EdgeGeometry)))]
pub(super) async fn get_edge(request: LayoutRequest, Path(edge): Path<ObjectPath>) -> ApiResult<Response> {
    request.describe(track, move |track| track.edge_geometry(&edge.obj_id)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct AxlePlace {
    /// The distance from node A
    ess: f64,
    /// Whether the train faces node B; true by default
    #[serde(rename = "isAtoB")]
    is_a_to_b: Option<bool>,
    /// absolutInverse; false by default
    inverse: Option<bool>,
}

/// Get an axle's transformation at a place
#[utoipa::path(get, path = "/layouts/{id}/edges/{objId}/transformation", tag = "track",
    params(LayoutPath, ObjectPath, AxlePlace),
    responses((status = 200, description = "As SrrTransformation, and after transfToX3D", body = Pose)))]
pub(super) async fn get_transformation(
    request: LayoutRequest,
    Path(edge): Path<ObjectPath>,
    Query(place): Query<AxlePlace>,
) -> ApiResult<Json<Pose>> {
    let (is_a_to_b, inverse) = (place.is_a_to_b.unwrap_or(true), place.inverse.unwrap_or(false));
    Ok(Json(request.read(track).await?.pose(&edge.obj_id, place.ess, is_a_to_b, inverse)?))
}

/// List what is odd about the track
#[utoipa::path(get, path = "/layouts/{id}/warnings", tag = "track", params(LayoutPath),
    responses((status = 200, description = "Corners, and track that runs through other track", body = Vec<Problem>)))]
pub(super) async fn list_warnings(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(track, |track| Ok(track.find_warnings())).await
}

/// List the shapes that `extend` lays
#[utoipa::path(get, path = "/shapes", tag = "track",
    responses((status = 200, description = "The catalogue", body = Vec<Shape>)))]
pub(super) async fn list_shapes(_: Caller) -> Json<&'static [Shape]> {
    static CATALOGUE: LazyLock<Vec<Shape>> = LazyLock::new(highball_sim::catalogue);
    Json(&CATALOGUE)
}

/// See what an edit would do
///
/// It changes nothing, and answers 200 also if the edit would be refused. Needs a builder.
#[utoipa::path(post, path = "/layouts/{id}/preview", tag = "track", params(LayoutPath), request_body = Request,
    responses((status = 200, description = "The change, and its refusal if any", body = Preview)))]
pub(super) async fn preview(request: LayoutRequest, body: Body) -> ApiResult<Response> {
    request.require(Role::Builder)?;
    let Request { command, .. } = Request::from_json(&read_text(body).await?)?;
    request.describe(move |view| Ok(view.state.world()?.preview(&command)), |describe| Ok(describe())).await
}
