//! `jobs`: the switch list.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{Command, jobs::JobKind};

use super::{carry_out, carry_out_and};
use crate::{
    output::{Output, line},
    parse,
    words::{progress, task},
};

#[derive(Subcommand)]
pub(super) enum JobsAction {
    /// Show the switch list, with its moves and time
    Show { layout: String },
    /// Deal a new switch list
    Deal {
        layout: String,
        /// The same seed deals the same list while the wagons stand the same [default: a random one]
        #[arg(long)]
        seed: Option<u32>,
        /// Wagons to leave at spots, or a train to make up [default: as last time]
        #[arg(long, value_parser = parse::one_of::<JobKind>(&["deliver", "makeUp"]))]
        kind: Option<JobKind>,
        /// How many wagons, at most [default: as last time, or 5]
        #[arg(long)]
        count: Option<u32>,
    },
    /// Throw the switch list away
    Clear { layout: String },
}

pub(super) async fn run(action: JobsAction, client: &Client, output: Output) -> Result<()> {
    match action {
        JobsAction::Show { layout } => show(&client.layout(layout), output).await,
        JobsAction::Deal { layout, seed, kind, count } => {
            let layout = client.layout(layout);
            let tell = async || show(&layout, output).await;
            carry_out_and(&layout, Command::DealJobs { seed, kind, count }, tell, output).await
        }
        JobsAction::Clear { layout } => {
            carry_out(&client.layout(layout), Command::ClearJobs {}, "Cleared the switch list.", output).await
        }
    }
}

async fn show(layout: &Layout, output: Output) -> Result<()> {
    let list = layout.switch_list().await?;
    output.result(&list, || {
        let Some(list) = &list else {
            return line(format_args!("No jobs. `highball jobs deal {}` deals some.", layout.id()));
        };
        line(format_args!("{} (seed {}): {}", task(list), list.seed, progress(list, list.seconds)))?;
        list.jobs.iter().try_for_each(|job| line(format_args!("[{}] {}", if job.done { 'x' } else { ' ' }, job.text)))
    })
}
