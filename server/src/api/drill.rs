//! A route that makes a layout's task panic, for the test of what follows. A release build does not have this module.

use std::sync::Arc;

use axum::{Router, routing::post};

use super::{ApiResult, extract::Visit};
use crate::App;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new().route("/api/v1/layouts/{id}/panic", post(panic_in_layout))
}

async fn panic_in_layout(visit: Visit) -> ApiResult<()> {
    visit.caller.require_administrator("make a layout panic")?;
    Ok(visit.read(|_| panic!("this is a drill")).await?)
}
