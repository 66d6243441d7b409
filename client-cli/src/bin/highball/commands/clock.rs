//! `clock`: the time of day on a layout.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{Command, signalling::Clock};

use super::{carry_out, carry_out_and};
use crate::{
    output::{Output, line},
    parse,
    schedules::clock_rate,
};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(super) struct ClockOptions {
    /// The layout whose clock to read
    #[arg(required = true)]
    layout: Option<String>,
    #[command(subcommand)]
    action: Option<ClockAction>,
}

#[derive(Subcommand)]
pub(super) enum ClockAction {
    /// Start the clock, or change its time or rate
    Set {
        layout: String,
        /// Such as 08:30 [default: its present time, or noon]
        time: Option<String>,
        /// Its seconds for each real one; 0 stops it [default: its present rate, or 1]
        #[arg(long, value_parser = parse::number)]
        rate: Option<f64>,
    },
    /// Take the clock away; departure times are then ignored
    Off { layout: String },
}

pub(super) async fn run(options: ClockOptions, client: &Client, output: Output) -> Result<()> {
    match options.action {
        None => show(&client.layout(options.layout.unwrap_or_default()), output).await,
        Some(ClockAction::Set { layout, time, rate }) => {
            let (layout, clock) = (client.layout(layout), Some(Clock::new(time, rate)));
            carry_out_and(&layout, Command::SetClock { clock }, async || show(&layout, output).await, output).await
        }
        Some(ClockAction::Off { layout }) => {
            carry_out(&client.layout(layout), Command::SetClock { clock: None }, "Took the clock away.", output).await
        }
    }
}

async fn show(layout: &Layout, output: Output) -> Result<()> {
    let clock = layout.clock().await?;
    output.result(&clock, || match &clock {
        Some(clock) => line(format_args!("{}.", reading(clock))),
        None => line(format_args!("No fast clock. `highball clock set {} 08:00 --rate 6` starts one.", layout.id())),
    })
}

pub(super) fn reading(Clock { time, rate, .. }: &Clock) -> String {
    time.iter().cloned().chain(rate.map(clock_rate)).collect::<Vec<_>>().join(", ")
}
