//! REST, the WebSocket route and the page. Handlers authenticate, bound and decode, and hold no railway logic.

mod body;
mod connection_slot;
mod description;
mod error;
mod extract;
mod forwarding;
mod large_reply;
mod layout_request;
mod listener;
mod page;
mod routes;
mod uploaded_file;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{MatchedPath, Request},
    http::{Method, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use body::{after_draining, as_text, check_announced_size, read_body, read_json, read_optional_json, read_text};
use connection_slot::ConnectionSlot;
use error::{ApiError, ApiResult};
use extract::{
    ClubPath, DevicePath, InvitationPath, LayoutPath, MemberPath, ObjectPath, PairingPath, Path, Query, SavePointPath,
};
use highball_protocol::{Code, Problem};
use large_reply::{ReplyHeaders, attachment};
use layout_request::{LayoutRequest, to_json};
pub(crate) use listener::{bind, serve};
use tower_http::{catch_panic::CatchPanicLayer, cors::CorsLayer};
use uploaded_file::UploadedFile;
use utoipa_swagger_ui::SwaggerUi;

use crate::{app::App, background::internal, telemetry};

pub(crate) fn router(app: Arc<App>) -> Router {
    let (router, paths) = routes::all().split_for_parts();
    // By default the page would send the description to a validator on the internet.
    let swagger = utoipa_swagger_ui::Config::default().validator_url("none");
    let docs = SwaggerUi::new("/docs").external_url_unchecked("/openapi.json", description::openapi(paths));
    let cors = CorsLayer::new()
        .allow_origin(app.origins.others.clone())
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE]);
    let refuse = |code, detail| ApiError::from(Problem::new(code, detail));
    router
        .merge(page::routes())
        .route("/messages.schema.json", get(async || Json(description::messages())))
        .route("/document.schema.json", get(async || Json(description::document())))
        .merge(docs.config(swagger))
        .fallback(async move || refuse(Code::NotFound, "there is no such route; /docs/ lists them"))
        .method_not_allowed_fallback(async move || {
            refuse(Code::MethodNotAllowed, "this route does not take that method")
        })
        .layer(middleware::from_fn_with_state(app.clone(), forwarding::to_owner))
        .layer(CatchPanicLayer::custom(move |_| ApiError::from(internal()).into_response()))
        .layer(middleware::from_fn(observe))
        .layer(cors)
        .with_state(app)
}

/// Records the route's pattern and not the path, so that neither the log nor the metrics hold what a stranger typed.
async fn observe(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let method = request.method().clone();
    let response = next.run(request).await;
    let status = response.status().as_u16();
    tracing::debug!(%method, route, status, "request");
    metrics::counter!(telemetry::REQUESTS, "route" => route, "status" => status.to_string()).increment(1);
    response
}
