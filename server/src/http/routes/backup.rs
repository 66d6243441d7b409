//! The administrator's download of the whole database.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::State,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::StreamExt;
use highball_protocol::{Code, Problem};
use tokio::fs::File;
use tokio_util::io::ReaderStream;

use crate::{access::Caller, app::App, background::wait_for_permit, http::ApiResult};

const CHUNK_BYTES: usize = 256 << 10;

/// Download a backup
///
/// It is the whole database as of one moment, as a SQLite file, which `highball-server restore` takes back. Needs the
/// administrator.
#[utoipa::path(get, path = "/backup", tag = "service",
    responses((status = 200, description = "The file", body = String, content_type = "application/vnd.sqlite3")))]
pub(super) async fn get_backup(State(app): State<Arc<App>>, caller: Caller) -> ApiResult<Response> {
    caller.require_administrator("make a backup")?;
    let permit = wait_for_permit(&app.backups, "another backup").await?;
    let made = async {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("backup.db");
        let layouts = app.store.database.back_up(&path).await?;
        let file = File::open(&path).await?;
        anyhow::Ok((layouts, file.metadata().await?.len(), file, folder))
    };
    let (layouts, bytes, file, folder) = made.await.map_err(|error| {
        tracing::error!("cannot make a backup: {error:#}");
        Problem::new(Code::Unavailable, format!("cannot make a backup: {error:#}"))
    })?;
    tracing::info!(layouts, bytes, "backup made");
    let held = (folder, permit);
    let chunks = ReaderStream::with_capacity(file, CHUNK_BYTES).inspect(move |_| {
        let _until_sent = &held;
    });
    let kind = [(header::CONTENT_TYPE, "application/vnd.sqlite3"), (header::CACHE_CONTROL, "no-store")];
    Ok((kind, [(header::CONTENT_LENGTH, bytes)], Body::from_stream(chunks)).into_response())
}
