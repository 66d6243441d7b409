//! `backup`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use highball_client::Client;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::output::Output;

/// The file appears whole or not at all, and only its owner can read it.
pub(super) async fn download(client: &Client, file: &Path, output: Output) -> Result<()> {
    ensure!(!file.exists(), "{} exists already; give another name", file.display());
    let unwritable = || format!("cannot write {}", file.display());
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let mut draft = NamedTempFile::new_in(folder).with_context(unwritable)?;
    let bytes = client.backup(&mut draft).await?;
    draft.as_file().sync_all().with_context(unwritable)?;
    draft.persist_noclobber(file).with_context(unwritable)?;
    let result = json!({ "file": file.to_string_lossy(), "bytes": bytes });
    output.say(&result, format_args!("Wrote {}, of {bytes} bytes.", file.display()))
}
