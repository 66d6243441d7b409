//! `record`: all that happens on a layout, for `highball-server replay`.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::Subcommand;
use highball_client::{Client, Layout};
use serde_json::json;

use crate::output::{Output, line};

#[derive(Subcommand)]
pub(super) enum RecordAction {
    /// Start from the layout as it is now, in place of any earlier recording
    Start { layout: String },
    /// Show how far the recording has got
    Show { layout: String },
    /// End the recording; the server keeps it until it stops
    Stop { layout: String },
    /// Download all that has been recorded so far
    Save { layout: String, file: PathBuf },
    /// Throw the recording away
    Delete { layout: String },
}

pub(super) async fn run(action: RecordAction, client: &Client, output: Output) -> Result<()> {
    let layout = match action {
        RecordAction::Start { layout } => client.layout(&layout).start_recording().await.map(|()| layout)?,
        RecordAction::Stop { layout } => client.layout(&layout).stop_recording().await.map(|()| layout)?,
        RecordAction::Delete { layout } => client.layout(&layout).delete_recording().await.map(|()| layout)?,
        RecordAction::Show { layout } => layout,
        RecordAction::Save { layout, file } => {
            let (text, name) = (client.layout(layout).recording_file().await?, file.display());
            fs::write(&file, text).with_context(|| format!("cannot write {name}"))?;
            let wrote = format!("Wrote {name}. `highball-server replay {name}` runs it again.");
            return output.say(&json!({ "file": file.to_string_lossy() }), wrote);
        }
    };
    show(&client.layout(layout), output).await
}

async fn show(layout: &Layout, output: Output) -> Result<()> {
    let (recording, id) = (layout.recording().await?, layout.id());
    output.result(&recording, || {
        let Some(it) = &recording else {
            return line(format_args!("No recording. `highball record start {id}` starts one."));
        };
        let state = it.ended.as_ref().map_or("Recording".to_owned(), |reason| format!("Ended because {reason}"));
        let (inputs, size) = (it.inputs, it.bytes.div_ceil(1024));
        line(format_args!("{state}: {inputs} inputs from tick {} to {}, {size} KiB.", it.first_tick, it.last_tick))?;
        it.hash.iter().try_for_each(|hash| line(format_args!("The state hash is {hash}.")))?;
        line(format_args!("`highball record save {id} FILE` downloads it."))
    })
}
