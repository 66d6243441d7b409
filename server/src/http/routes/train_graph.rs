//! The train graph.

use std::{sync::Arc, time::Instant};

use axum::response::Response;
use highball_protocol::{limits, train_graph::TrainGraph};
use highball_sim::GraphSource;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    app::App,
    http::{ApiResult, LayoutPath, LayoutRequest, ReplyHeaders},
    layout::View,
};

pub(super) fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new().routes(routes!(get_train_graph))
}

/// Get the train graph
///
/// All who ask within a few seconds share one, unless something other than driving has been changed meanwhile.
#[utoipa::path(get, path = "/layouts/{id}/train-graph", tag = "signalling", params(LayoutPath),
    responses((status = 200, description = "Each train as planned, as run and as expected", body = TrainGraph)))]
async fn get_train_graph(request: LayoutRequest, wanted: ReplyHeaders) -> ApiResult<Response> {
    let describe = |source: &GraphSource| {
        let deadline = Instant::now() + limits::GRAPH_FORECAST_TIME;
        source.graph(|| Instant::now() < deadline)
    };
    let look = |view: &View| view.state.world()?.graph_source();
    request.describe_once("train graph", wanted, look, GraphSource::stands_for, describe).await
}
