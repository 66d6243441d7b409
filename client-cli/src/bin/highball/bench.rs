//! `highball bench`: a load generator.
//!
//! A `run` opens bare sockets to a `target`, which is the user's layout or a temporary one. Each `viewer` reads no more of
//! a message than `wire` needs for its tick, and adds to the `counters`, from which the `results` are made.

mod counters;
mod options;
mod results;
mod run;
mod target;
mod temporary_layout;
#[path = "../../transport.rs"]
mod transport;
mod viewer;
mod wire;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use highball_client::{Client, Error, Layout, Upload};
use highball_protocol::Code;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tokio::select;

pub(crate) use self::options::Bench;
use self::{results::Results, target::Target, temporary_layout::TemporaryLayout, wire::Server};
use crate::{output::Output, termination::ending_signal};

pub(crate) async fn run(server: &str, token: Option<String>, options: &Bench, output: Output) -> Result<()> {
    ensure!(options.drivers <= options.clients, "--drivers are among the --clients, so there cannot be more of them");
    let client = token.as_ref().map_or_else(|| Client::visitor(server), |token| Client::new(server, token))?;
    let server = Server::new(client.server(), token)?;
    let style = ProgressStyle::with_template("{spinner} {msg} {wide_bar} {pos}/{len}")?;
    let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));

    let (results, tidied) = match &options.layout {
        Some(id) => {
            let target = Target::existing(&client.layout(id), options).await?;
            (run::measure(&server, &target, options, &bar).await, Ok(()))
        }
        None => on_a_temporary_layout(&client, &server, options, &bar).await?,
    };
    bar.finish_and_clear();
    let printed = results.and_then(|results| output.result(&results, || results.print()));
    // A layout that is left behind matters more than why the run failed.
    tidied.and(printed)
}

/// Gives the outcome of the run, and that of deleting its layout.
async fn on_a_temporary_layout(
    client: &Client,
    server: &Server,
    options: &Bench,
    bar: &ProgressBar,
) -> Result<(Result<Results>, Result<()>)> {
    ensure!(options.drivers <= options.size.trains, "each driver needs a train: give more --trains");
    let temporary = TemporaryLayout::new(&options.size)?;
    let is_administrator = server.token.is_some() && client.identity().await?.layout.is_none();
    ensure!(
        is_administrator,
        "only the administrator can make a layout: name one to watch, as in `highball bench demo`"
    );
    let random = getrandom::u64().map_err(|error| anyhow!("no random numbers: {error}"))?;
    let layout = client.layout(format!("bench-{random:016x}"));
    let target = Target::temporary(layout.id(), &temporary, options);

    let interrupted = ending_signal().context("cannot listen for signals")?;
    bar.set_message("Laying the track");
    // An interruption waits for this. Otherwise the layout could appear after it was deleted.
    let results = match layout.upload(Upload::new(temporary.document)).await {
        Err(error @ Error::Refused { .. }) if error.code() != Some(&Code::Unavailable) => return Err(error.into()),
        // It may have been made all the same.
        Err(error) => Err(error.into()),
        Ok(_) => select! {
            biased;
            () = interrupted => Err(anyhow!("interrupted")),
            results = run::measure(server, &target, options, bar) => results,
        },
    };
    bar.set_message("Deleting the layout");
    let left_behind = || format!("the layout may be left behind: `highball delete {}` deletes it", layout.id());
    Ok((results, delete(&layout).await.with_context(left_behind)))
}

async fn delete(layout: &Layout) -> Result<()> {
    select! {
        () = ending_signal()? => Err(anyhow!("interrupted")),
        deleted = layout.delete() => match deleted {
            Err(error) if error.code() != Some(&Code::UnknownLayout) => Err(error.into()),
            _ => Ok(()),
        },
    }
}
