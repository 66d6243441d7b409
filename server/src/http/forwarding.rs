//! Works out which layout a request is about, and brings it to the node that runs that layout.

use std::sync::Arc;

use axum::{
    RequestExt,
    body::Body,
    extract::{MatchedPath, Request, State},
    middleware::Next,
    response::Response,
};
use highball_protocol::{Problem, json, limits};
use serde::Deserialize;

use super::{
    body::{after_draining, as_text, read_body},
    connection_slot::ConnectionSlot,
    error::ApiResult,
    extract::{LayoutPath, Path, bearer_token},
};
use crate::{app::App, background::internal, cluster::Location, identity::TokenHash, layout::unavailable};

/// A request that makes no sense stays here, for its handler to refuse.
pub(super) async fn to_owner(State(app): State<Arc<App>>, mut request: Request, next: Next) -> ApiResult<Response> {
    let Some(cluster) = &app.cluster else { return Ok(next.run(request).await) };
    let slot = request.extensions().get::<Arc<ConnectionSlot>>().ok_or_else(internal)?.clone();
    let owner = async {
        let is_passed_on = cluster.passed_on(request.headers())?.inspect(|_| slot.exempt()).is_some();
        let Some(layout) = layout_of(&app, &mut request).await? else { return Ok(None) };
        match app.layouts.locate(&layout).await? {
            Location::Elsewhere(_) if is_passed_on => Err(unavailable()),
            Location::Elsewhere(owner) => Ok(Some(owner)),
            Location::Here(_) | Location::Nowhere => Ok(None),
        }
    };
    match owner.await {
        Ok(Some(owner)) => Ok(cluster.pass(&owner, slot.address(&app, request.headers()), request).await?),
        Ok(None) => Ok(next.run(request).await),
        Err(refusal) => Err(after_draining(request.into_body(), refusal.into())),
    }
}

async fn layout_of(app: &App, request: &mut Request) -> Result<Option<String>, Problem> {
    #[derive(Deserialize)]
    struct Invited {
        secret: String,
    }
    let Some(route) = request.extensions().get::<MatchedPath>().cloned() else { return Ok(None) };
    match route.as_str().trim_start_matches("/api/v1") {
        route if route.starts_with("/layouts/{id}") => {
            Ok(request.extract_parts::<Path<LayoutPath>>().await.ok().map(|path| path.0.id))
        }
        route if route.starts_with("/invitations/") => {
            let body =
                read_body(std::mem::take(request.body_mut()), limits::MESSAGE_BYTES, limits::BODY_TIMEOUT).await?;
            let invited = as_text(&body).and_then(json::read);
            *request.body_mut() = Body::from(body);
            let Ok(Invited { secret }) = invited else { return Ok(None) };
            Ok(app.store.invitation(TokenHash::of(&secret)).await?.map(|(layout, _)| layout))
        }
        "/me/token" | "/me/invitation" | "/me/devices/{device}" => {
            let Some(token) = bearer_token(request.headers()) else { return Ok(None) };
            let (_, token) = app.authenticator.resolve(token).await?;
            Ok(app.store.identify(token).await?.and_then(|identity| identity.layout))
        }
        _ => Ok(None),
    }
}
