//! What a host's monitoring asks.

use std::{sync::Arc, time::Instant};

use axum::{extract::State, http::header, response::IntoResponse};
use highball_protocol::{Code, Problem, limits};
use tokio::time::timeout;

use crate::{access::Caller, app::App, http::ApiResult, telemetry};

/// Say that the process is alive
#[utoipa::path(get, path = "/healthz", tag = "service", security(()),
    responses((status = 200, description = "It is", body = String)))]
pub(super) async fn health() -> &'static str {
    "ok\n"
}

/// Say whether the server can take requests
///
/// It cannot while the database is not answering or cannot be written, or while it is stopping.
#[utoipa::path(get, path = "/readyz", tag = "service", security(()),
    responses((status = 200, description = "It can", body = String)))]
pub(super) async fn readiness(State(app): State<Arc<App>>) -> ApiResult<&'static str> {
    if app.stopping.is_cancelled() {
        return Err(Problem::new(Code::Unavailable, "the server is stopping").into());
    }
    if !has_database(&app).await {
        return Err(Problem::new(Code::Unavailable, "the database is not answering, or cannot be written").into());
    }
    Ok("ready\n")
}

async fn has_database(app: &App) -> bool {
    app.layouts.lease().holds(Instant::now()) && matches!(timeout(limits::LEASE, app.store.ping()).await, Ok(Ok(())))
}

/// Get Prometheus metrics
///
/// Needs the administrator.
#[utoipa::path(get, path = "/metrics", tag = "service",
    responses((status = 200, description = "In Prometheus's text format", body = String)))]
pub(super) async fn metrics(State(app): State<Arc<App>>, caller: Caller) -> ApiResult<impl IntoResponse> {
    caller.require_administrator("read the metrics")?;
    let is_up = has_database(&app).await;
    metrics::gauge!(telemetry::DATABASE_UP).set(u8::from(is_up));
    metrics::gauge!(telemetry::LAYOUTS).set(app.layouts.count() as f64);
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], telemetry::render(&app.metrics)))
}
