//! Routes that make a layout's task panic or stall, for the tests of what follows. A release build does not have this module.

use std::{
    convert::Infallible,
    sync::{Arc, mpsc},
    task::Poll,
};

use axum::{Router, body::Body, routing::post};
use bytes::Bytes;
use tokio::sync::oneshot;

use crate::{
    app::App,
    background::internal,
    http::{ApiResult, LayoutRequest},
};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new().route("/layouts/{id}/panic", post(panic_in_layout)).route("/layouts/{id}/stall", post(stall_layout))
}

async fn panic_in_layout(request: LayoutRequest) -> ApiResult<()> {
    request.caller.require_administrator("make a layout panic")?;
    Ok(request.read(|_| panic!("the administrator asked for this panic")).await?)
}

/// The reply's head comes when the turn has begun, and the turn lasts until the client hangs up.
async fn stall_layout(request: LayoutRequest) -> ApiResult<Body> {
    request.caller.require_administrator("make a layout stall")?;
    let ((begin, begun), (release, released)) = (oneshot::channel(), mpsc::channel::<()>());
    tokio::spawn(async move { request.read(move |_| Ok((begin.send(()), released.recv()))).await });
    begun.await.map_err(|_| internal())?;
    Ok(Body::from_stream(futures_util::stream::poll_fn(move |_| {
        let _kept = &release;
        Poll::<Option<Result<Bytes, Infallible>>>::Pending
    })))
}
