//! `jobs`: the switch list.

use anyhow::Result;
use highball_client::{Client, Layout, protocol::Command};

use super::{carry_out, carry_out_and};
use crate::{
    args::JobsAction,
    output::{Output, line},
    words::{progress, task},
};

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
