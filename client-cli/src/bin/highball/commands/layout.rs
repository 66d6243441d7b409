//! Whole layouts: `list`, `show`, `state`, `import` and `delete`.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use highball_client::{Client, Error, Layout, Upload};
use highball_protocol::{LayoutSaved, LayoutSummary, state::State};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::{autopilot, car, clock, files, road, route, switch, track, train};
use crate::{
    findings::{FileRefused, file_name, is_fault, note_warnings},
    input,
    output::{Output, fields, json_line, json_text, line},
    shunting::has_engine,
    words::{count, or_dash},
};

#[derive(clap::Args)]
pub(super) struct Import {
    /// An id for the layout: letters, digits, _ and -
    layout: String,
    /// The file, or - for standard input
    file: PathBuf,
    /// Replace the layout if it exists; its members stay, and under a plan so do the trains and names that still fit
    #[arg(long)]
    replace: bool,
    /// Keep only the members of the layout that is replaced
    #[arg(long, requires = "replace")]
    afresh: bool,
    /// Start with the clock stopped
    #[arg(long)]
    paused: bool,
}

pub(super) async fn list(client: &Client, output: Output) -> Result<()> {
    let header = ["LAYOUT", "NAME", "PIECES", "TRAINS", "CLIENTS", "STATUS"];
    let if_empty = "No layouts. `highball build new LAYOUT` or `highball import LAYOUT FILE` makes one.";
    output.list(&client.layouts().await?, header, if_empty, |layout| {
        let [pieces, trains, clients] = [layout.pieces, layout.trains, layout.clients].map(|count| count.to_string());
        [layout.id.clone(), layout.name.clone().unwrap_or_default(), pieces, trains, clients, status(layout)]
    })
}

fn status(layout: &LayoutSummary) -> String {
    match &layout.fault {
        Some(fault) => format!("not loaded: {fault}"),
        None if layout.asleep => "asleep".into(),
        None if layout.paused => "paused".into(),
        None => "running".into(),
    }
}

pub(super) async fn show(layout: &Layout, output: Output) -> Result<()> {
    let summary = layout.summary().await?;
    if output.is_json {
        return json_line(&summary);
    }
    let size = [count(summary.pieces, "piece"), count(summary.trains, "train"), count(summary.axles, "axle")];
    fields([
        ("Layout", summary.id.clone()),
        ("Name", or_dash(summary.name.as_ref())),
        ("Status", status(&summary)),
        ("Ticks", format!("{} a second", summary.tick_rate)),
        ("Size", size.join(", ")),
        ("Open to", if summary.open { "anybody" } else { "members" }.into()),
        ("Clients", summary.clients.to_string()),
    ])?;
    if summary.fault.is_none() {
        line("")?;
        train::list(layout, output).await?;
        line("")?;
        switch::list(layout, output).await?;
        let state = layout.state_without_axles().await?;
        show_signalling(layout, &state, output).await?;
        if !state.roads.is_empty() || !state.cars.is_empty() {
            line("")?;
            road::list(layout, output).await?;
            line("")?;
            car::list(layout, output).await?;
        }
    }
    Ok(())
}

/// Only what the layout has.
async fn show_signalling(layout: &Layout, state: &State, output: Output) -> Result<()> {
    let signals = format!("{}, with the rule {}", state.signals.len(), state.signal_rule);
    let facts = [
        layout.clock().await?.map(|it| ("Fast clock", clock::reading(&it))),
        (!state.signals.is_empty()).then_some(("Signals", signals)),
        (!state.speed_limits.is_empty()).then(|| ("Speed limits", count(state.speed_limits.len(), "piece"))),
    ];
    if facts.iter().any(Option::is_some) {
        line("")?;
        fields(facts.into_iter().flatten())?;
    }
    if state.trains.iter().any(|train| train.autopilot.is_some()) {
        line("")?;
        autopilot::list(layout, output).await?;
    }
    if !state.routes.is_empty() {
        line("")?;
        route::list(layout, output).await?;
    }
    Ok(())
}

pub(super) async fn state(layout: &Layout, no_axles: bool, area: Option<[f64; 4]>, output: Output) -> Result<()> {
    let state = match area {
        Some(area) => layout.state_in_area(area).await?,
        None if no_axles => layout.state_without_axles().await?,
        None => layout.state().await?,
    };
    output.result(&state, || json_text(&serde_json::to_string_pretty(&state)?))
}

pub(super) async fn import(client: &Client, options: &Import, output: Output) -> Result<()> {
    let layout = client.layout(&options.layout);
    let saved = upload(&layout, files::read(&options.file)?, options).await?;
    if output.is_json {
        return json_line(&saved);
    }
    let LayoutSummary { id, pieces, trains, .. } = layout.summary().await?;
    let (faults, contents): (Vec<_>, Vec<_>) = saved.warnings.iter().partition(|warning| is_fault(warning));
    line(format_args!("Imported {id}: {}, {}.", count(pieces, "piece"), count(trains, "train")))?;
    contents.iter().try_for_each(|content| line(format_args!("  {}", content.detail)))?;
    note_warnings(&file_name(&options.file), faults);
    track::offer_bridges(&layout, &saved.warnings)?;
    if pieces > 0 && !layout.trains().await?.iter().any(has_engine) {
        line(format_args!("Next: highball train place {id}, for a train that suits it"))?;
    }
    line(format_args!("Next: highball drive {id}"))
}

/// The progress bar shows only on a terminal.
async fn upload(layout: &Layout, file: Vec<u8>, options: &Import) -> Result<LayoutSaved> {
    let size = file.len() as u64;
    let style = ProgressStyle::with_template("{spinner} {msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::new(size).with_style(style).with_message("Uploading").with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    let shown = bar.clone();
    let show_progress = move |sent| {
        shown.set_position(sent);
        if sent == size {
            shown.set_message("Laying the track");
        }
    };
    let upload = Upload::new(file).replace(options.replace).afresh(options.afresh).paused(options.paused);
    let saved = layout.upload(upload.on_progress(show_progress)).await;
    bar.finish_and_clear();
    saved.map_err(|error| match error {
        Error::Refused { problem, problems, .. } if !problems.is_empty() => {
            FileRefused { file: file_name(&options.file), code: problem.code, problems }.into()
        }
        error => error.into(),
    })
}

pub(super) async fn delete(layout: &Layout, yes: bool, output: Output) -> Result<()> {
    if !yes {
        let LayoutSummary { id, pieces, trains, .. } = layout.summary().await?;
        let contents = format!("{}, {} and its members", count(pieces, "piece"), count(trains, "train"));
        input::confirm_deletion(&id, &contents)?;
    }
    layout.delete().await?;
    output.say(&json!({ "deleted": layout.id() }), format_args!("Deleted {}.", layout.id()))
}
