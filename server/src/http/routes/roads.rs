//! Roads, cars and level crossings. Every change here is a command underneath.

use std::sync::Arc;

use axum::{Json, body::Body, http::StatusCode, response::Response};
use highball_protocol::{
    Code, Command, Problem, Request, Role, json, limits,
    roads::{CarState, KartTrack, LevelCrossing, Road, RoadGraph, RoadPlace, Standing},
};
use serde::{Deserialize, de::IgnoredAny};
use utoipa::{IntoParams, ToSchema};

use crate::{
    http::{
        ApiResult, LayoutPath, LayoutRequest, ObjectPath, Path, Query, after_draining, as_text, check_announced_size,
        read_body,
    },
    layout::View,
};

/// List roads
#[utoipa::path(get, path = "/layouts/{id}/roads", tag = "roads", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<RoadGraph>)))]
pub(super) async fn list_roads(request: LayoutRequest) -> ApiResult<Response> {
    let describe = |roads: Vec<Arc<highball_sim::Road>>| Ok(Vec::from_iter(roads.iter().map(|road| road.describe())));
    request.describe(|view| Ok(view.state.world()?.roads()), describe).await
}

/// Get a road
#[utoipa::path(get, path = "/layouts/{id}/roads/{objId}", tag = "roads", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "Its quads and its graph", body = RoadGraph)))]
pub(super) async fn get_road(request: LayoutRequest, Path(road): Path<ObjectPath>) -> ApiResult<Response> {
    request.describe(move |view| view.state.world()?.road(&road.obj_id), |road| Ok(road.describe())).await
}

/// A road, or SuperTuxKart's files.
#[derive(ToSchema, serde::Serialize)]
#[serde(untagged)]
enum RoadUpload {
    Road(Road),
    KartTrack(KartTrack),
}

impl RoadUpload {
    /// Serde's own untagged reading would not say where a fault is.
    fn read(text: &str) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "a road")]
        struct Files {
            quads_xml: Option<IgnoredAny>,
            graph_xml: Option<IgnoredAny>,
        }
        let Files { quads_xml, graph_xml } = json::read(text)?;
        if quads_xml.or(graph_xml).is_some() {
            json::read(text).map(Self::KartTrack)
        } else {
            json::read(text).map(Self::Road)
        }
    }

    fn into_road(self, obj_id: String, options: &RoadUploadOptions) -> Result<Road, Problem> {
        let mut road = match self {
            Self::Road(road) => road,
            Self::KartTrack(mut track) => {
                if options.base64 {
                    highball_formats::decode_kart_files(&mut track)?;
                }
                highball_formats::kart_road(&track)?
            }
        };
        if !road.obj_id.is_empty() && road.obj_id != obj_id {
            let detail = format!("the path says {obj_id}, and the body says {}", road.obj_id);
            return Err(Problem::new(Code::BadId, detail).within("objId"));
        }
        road.obj_id = obj_id;
        Ok(road)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct RoadUploadOptions {
    /// True if quadsXml and graphXml hold the files' bytes in base64, and not their text
    #[serde(default)]
    base64: bool,
}

/// Lay or replace a road
///
/// The same as the command `setRoad`, but it takes a larger body, and SuperTuxKart's files. Needs a builder.
#[utoipa::path(put, path = "/layouts/{id}/roads/{objId}", tag = "roads", params(LayoutPath, ObjectPath, RoadUploadOptions),
    request_body = RoadUpload,
    responses(
        (status = 201, description = "Laid and stored", body = RoadGraph),
        (status = 200, description = "Replaced and stored", body = RoadGraph)))]
pub(super) async fn put_road(
    request: ApiResult<LayoutRequest>,
    Path(path): Path<ObjectPath>,
    Query(options): Query<RoadUploadOptions>,
    body: Body,
) -> ApiResult<(StatusCode, Response)> {
    let most = if options.base64 { limits::BASE64_ROAD_BYTES } else { limits::ROAD_BYTES };
    let announced = check_announced_size(&body, most);
    let admitted = async {
        let request = request?;
        request.require(Role::Builder).and(announced)?;
        ApiResult::Ok((request.permits_to_build().await?, request))
    };
    let (permit, request) = match admitted.await {
        Ok(admitted) => admitted,
        Err(refusal) => return Err(after_draining(body, refusal)),
    };
    let (bytes, obj_id) = (read_body(body, most, limits::UPLOAD_TIMEOUT).await?, path.obj_id.clone());
    let read =
        move || (as_text(&bytes).and_then(RoadUpload::read).and_then(|it| it.into_road(obj_id, &options)), permit);
    let (road, _permit) = request.job_owner().run(read).await?;
    let (road, obj_id) = (road?, path.obj_id.clone());
    let is_new = request.read(move |view| Ok(view.state.world()?.road(&obj_id).is_err())).await?;
    request.command(Request::new(None, Command::SetRoad { road })).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, get_road(request, Path(path)).await?))
}

/// Lift a road
///
/// The same as the command `removeRoad`.
#[utoipa::path(delete, path = "/layouts/{id}/roads/{objId}", tag = "roads", params(LayoutPath, ObjectPath),
    responses((status = 204, description = "It is gone, with its cars")))]
pub(super) async fn delete_road(request: LayoutRequest, Path(road): Path<ObjectPath>) -> ApiResult<StatusCode> {
    request.command(Request::new(None, Command::RemoveRoad { road: road.obj_id })).await.map(|_| StatusCode::NO_CONTENT)
}

/// Rank a road's cars
#[utoipa::path(get, path = "/layouts/{id}/roads/{objId}/standings", tag = "roads", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "Those in its race, or else all; the leader first", body = Vec<Standing>)))]
pub(super) async fn get_standings(request: LayoutRequest, Path(road): Path<ObjectPath>) -> ApiResult<Response> {
    request.describe(move |view| view.state.world()?.standings(&road.obj_id), Ok).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub(super) struct PointQuery {
    x: f64,
    y: f64,
    z: f64,
    /// The distance a moment ago, which decides on a quad that is driven twice
    previous: Option<f64>,
}

/// Find how far round a road a point is
#[utoipa::path(get, path = "/layouts/{id}/roads/{objId}/place", tag = "roads",
    params(LayoutPath, ObjectPath, PointQuery),
    responses((status = 200, description = "On the road or off it", body = RoadPlace)))]
pub(super) async fn get_place(
    request: LayoutRequest,
    Path(road): Path<ObjectPath>,
    Query(PointQuery { x, y, z, previous }): Query<PointQuery>,
) -> ApiResult<Response> {
    let look = move |view: &View| view.state.world()?.road(&road.obj_id);
    request.describe(look, move |road| road.place_of([x, y, z], previous)).await
}

/// List cars
#[utoipa::path(get, path = "/layouts/{id}/cars", tag = "roads", params(LayoutPath),
    responses((status = 200, description = "In the order of their ids", body = Vec<CarState>)))]
pub(super) async fn list_cars(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.snapshot()), |snapshot| Ok(snapshot.cars())).await
}

/// Get a car
#[utoipa::path(get, path = "/layouts/{id}/cars/{objId}", tag = "roads", params(LayoutPath, ObjectPath),
    responses((status = 200, description = "As it is now", body = CarState)))]
pub(super) async fn get_car(request: LayoutRequest, Path(car): Path<ObjectPath>) -> ApiResult<Json<CarState>> {
    Ok(Json(request.read(move |view| view.state.world()?.car_state(&car.obj_id)).await?))
}

/// List level crossings
#[utoipa::path(get, path = "/layouts/{id}/crossings", tag = "roads", params(LayoutPath),
    responses((status = 200, description = "With their barriers", body = Vec<LevelCrossing>)))]
pub(super) async fn list_crossings(request: LayoutRequest) -> ApiResult<Response> {
    request.describe(|view| Ok(view.state.world()?.level_crossings()), Ok).await
}
