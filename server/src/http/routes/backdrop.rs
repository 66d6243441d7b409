//! A plan's drawings and labels, as they are stored and packed for a picture.

use std::sync::Arc;

use axum::response::Response;
use highball_protocol::{Problem, backdrop::Backdrop};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    http::{ApiResult, LayoutPath, LayoutRequest, ReplyHeaders},
    layout::View,
};

/// Half a millimetre in HO.
const STEP_METRES: f64 = 0.05;

fn backdrop(view: &View) -> Result<Arc<Backdrop>, Problem> {
    Ok(view.state.world()?.backdrop().clone())
}

/// Get the backdrop
///
/// It changes only with a new welcome. It honours `Accept-Encoding: gzip` and `If-None-Match`.
#[utoipa::path(get, path = "/layouts/{id}/backdrop", tag = "track", params(LayoutPath),
    responses((status = 200, description = "The layers, outlines and labels of its plan", body = Backdrop),
        (status = 304, description = "The same as the copy with that `ETag`")))]
pub(super) async fn get_backdrop(request: LayoutRequest, wanted: ReplyHeaders) -> ApiResult<Response> {
    request.describe_once("backdrop", wanted, backdrop, Arc::ptr_eq, |backdrop| Backdrop::clone(backdrop)).await
}

/// A backdrop whose points are small whole numbers, which compress to a third.
#[derive(Serialize, ToSchema)]
pub(super) struct PackedBackdrop {
    /// All but the outlines.
    rest: Backdrop,
    /// The length of one step, in metres.
    step: f64,
    outlines: Vec<PackedOutline>,
}

#[derive(Serialize, ToSchema)]
struct PackedOutline {
    /// The name of its layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<String>,
    /// Two for each point: its way from the point before, which may be the last outline's. The very first is from the origin.
    steps: Vec<i64>,
}

/// Get the backdrop, packed
///
/// It changes only with a new welcome. It honours `Accept-Encoding: gzip` and `If-None-Match`.
#[utoipa::path(get, path = "/layouts/{id}/backdrop/packed", tag = "track", params(LayoutPath),
    responses((status = 200, description = "Its points are rounded to a step", body = PackedBackdrop),
        (status = 304, description = "The same as the copy with that `ETag`")))]
pub(super) async fn get_packed_backdrop(request: LayoutRequest, wanted: ReplyHeaders) -> ApiResult<Response> {
    request.describe_once("packed backdrop", wanted, backdrop, Arc::ptr_eq, |backdrop| pack(backdrop)).await
}

fn pack(backdrop: &Backdrop) -> PackedBackdrop {
    let (mut rest, mut last) = (Backdrop::clone(backdrop), [0_i64; 2]);
    let mut steps_to = |point: [f64; 2]| {
        let point = point.map(|metres| (metres / STEP_METRES).round() as i64);
        let from = std::mem::replace(&mut last, point);
        [0, 1].map(|axis| point[axis].saturating_sub(from[axis]))
    };
    let outlines = std::mem::take(&mut rest.outlines).into_iter().map(|outline| PackedOutline {
        layer: outline.layer,
        steps: outline.points.into_iter().flat_map(&mut steps_to).collect(),
    });
    PackedBackdrop { outlines: outlines.collect(), rest, step: STEP_METRES }
}
