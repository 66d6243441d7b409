//! The REST API. Handlers authenticate, bound and decode, and hold no railway logic. Each is registered once, which
//! gives both its route and its OpenAPI description.

mod backup;
mod bans;
mod club_archive;
mod clubs;
mod description;
#[cfg(debug_assertions)]
mod drill;
mod error;
mod export;
mod extract;
mod forwarding;
mod invitations;
mod jobs;
mod layouts;
mod members;
mod page;
mod pairings;
mod past;
mod railway;
mod recording;
mod roads;
mod service;
mod signalling;
mod track;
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
use error::ApiError;
pub(crate) use error::ApiResult;
pub(crate) use extract::{LayoutPath, Path};
use highball_protocol::{Code, Problem};
use tower_http::{catch_panic::CatchPanicLayer, cors::CorsLayer};
use utoipa_axum::{router::OpenApiRouter, routes};
use utoipa_swagger_ui::SwaggerUi;

use crate::{App, telemetry};

fn routes() -> OpenApiRouter<Arc<App>> {
    let version_1 = OpenApiRouter::new()
        .routes(routes!(members::identify))
        .routes(routes!(members::replace_own_token))
        .routes(routes!(backup::get_backup))
        .routes(routes!(jobs::list_stock))
        .routes(routes!(layouts::list_layouts))
        .routes(routes!(layouts::get_layout, layouts::put_layout, layouts::delete_layout))
        .routes(routes!(layouts::get_document))
        .routes(routes!(export::export_layout))
        .routes(routes!(crate::ws::open_socket))
        .routes(routes!(track::get_track))
        .routes(routes!(track::get_edge))
        .routes(routes!(track::get_transformation))
        .routes(routes!(track::get_backdrop))
        .routes(routes!(track::list_warnings))
        .routes(routes!(track::list_shapes))
        .routes(routes!(track::preview))
        .routes(routes!(railway::get_state))
        .routes(routes!(railway::post_command))
        .routes(routes!(railway::list_trains, railway::place_train))
        .routes(routes!(railway::get_train, railway::remove_train))
        .routes(routes!(railway::look_ahead))
        .routes(routes!(railway::list_switches))
        .routes(routes!(railway::get_switch, railway::set_switch))
        .routes(routes!(signalling::list_signals))
        .routes(routes!(signalling::list_routes))
        .routes(routes!(signalling::get_clock))
        .routes(routes!(roads::list_roads))
        .routes(routes!(roads::get_road, roads::put_road, roads::delete_road))
        .routes(routes!(roads::get_standings))
        .routes(routes!(roads::get_place))
        .routes(routes!(roads::list_cars))
        .routes(routes!(roads::get_car))
        .routes(routes!(roads::list_crossings))
        .routes(routes!(jobs::get_roster))
        .routes(routes!(jobs::list_spots))
        .routes(routes!(jobs::get_jobs))
        .routes(routes!(past::get_history))
        .routes(routes!(past::list_save_points, past::save))
        .routes(routes!(past::delete_save_point))
        .routes(routes!(past::get_saved_document))
        .routes(routes!(past::restore))
        .routes(routes!(recording::get_recording, recording::start_recording, recording::delete_recording))
        .routes(routes!(recording::stop_recording))
        .routes(routes!(recording::download_recording))
        .routes(routes!(members::list_members, members::add_member))
        .routes(routes!(members::change_member, members::remove_member))
        .routes(routes!(members::replace_token))
        .routes(routes!(bans::list_bans, bans::ban))
        .routes(routes!(bans::lift_ban))
        .routes(routes!(clubs::list_clubs))
        .routes(routes!(clubs::get_club, clubs::put_club, clubs::erase_club))
        .routes(routes!(clubs::replace_club_token))
        .routes(routes!(clubs::export_club))
        .routes(routes!(members::list_present))
        .routes(routes!(members::list_chat))
        .routes(routes!(members::set_access))
        .routes(routes!(pairings::get_throttle_service))
        .routes(routes!(pairings::list_pairings, pairings::pair))
        .routes(routes!(pairings::unpair))
        .routes(routes!(invitations::list_invitations, invitations::invite))
        .routes(routes!(invitations::revoke_invitation))
        .routes(routes!(invitations::preview_invitation))
        .routes(routes!(invitations::accept_invitation));
    OpenApiRouter::new()
        .nest("/api/v1", version_1)
        .routes(routes!(service::health))
        .routes(routes!(service::readiness))
        .routes(routes!(service::metrics))
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let (router, paths) = routes().split_for_parts();
    #[cfg(debug_assertions)]
    let router = router.merge(drill::routes());
    // By default the page would send the description to a validator on the internet.
    let swagger = utoipa_swagger_ui::Config::default().validator_url("none");
    let cors = CorsLayer::new()
        .allow_origin(app.origins.others().to_vec())
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE]);
    let refuse = |code, detail| ApiError::from(Problem::new(code, detail));
    router
        .merge(page::routes())
        .route("/messages.schema.json", get(async || Json(description::messages())))
        .route("/document.schema.json", get(async || Json(description::document())))
        .merge(
            SwaggerUi::new("/docs")
                .external_url_unchecked("/openapi.json", description::openapi(paths))
                .config(swagger),
        )
        .fallback(async move || refuse(Code::NotFound, "there is no such route; /docs/ lists them"))
        .method_not_allowed_fallback(async move || {
            refuse(Code::MethodNotAllowed, "this route does not take that method")
        })
        .layer(middleware::from_fn_with_state(app.clone(), forwarding::to_owner))
        .layer(CatchPanicLayer::custom(move |_| ApiError::from(extract::internal()).into_response()))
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
