//! `signal`: where signals stand, what they show, and what comes of passing a red one.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command,
    signalling::{Signal, SignalRule},
};

use super::{carry_out, carry_out_and};
use crate::{
    find,
    output::{Output, line},
    parse,
    places::Places,
    words::{count, free_id, metres},
};

#[derive(Subcommand)]
pub(super) enum SignalAction {
    /// List the signals, and what they show
    List { layout: String },
    /// Put a signal up, or move the one with that --id
    Place(PlaceSignal),
    /// Put signals before every junction and along the open line, wherever there are none
    Auto { layout: String },
    /// Take a signal down
    Remove {
        layout: String,
        #[arg(required_unless_present = "all")]
        signal: Option<String>,
        /// Take them all down
        #[arg(long, conflicts_with = "signal")]
        all: bool,
    },
    /// Show or choose what happens to a member's train that passes a red signal
    Rule {
        layout: String,
        /// Its driver is told; or it is braked too, and throttles are held to speed limits
        #[arg(value_parser = parse::one_of::<SignalRule>(&["tell", "brake"]))]
        rule: Option<SignalRule>,
    },
}

#[derive(clap::Args)]
pub(super) struct PlaceSignal {
    layout: String,
    /// An edge, a spot or a piece's name
    place: String,
    /// Its distance from that edge's node A
    #[arg(value_name = "METRES", value_parser = parse::number)]
    ess: f64,
    /// For trains that run towards node A, not node B
    #[arg(long)]
    reversed: bool,
    /// An id for it [default: sig and a number]
    #[arg(long)]
    id: Option<String>,
}

pub(super) async fn run(action: SignalAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SignalAction::List { layout } => list(&client.layout(layout), output).await,
        SignalAction::Place(options) => place(&client.layout(&options.layout), &options, output).await,
        SignalAction::Auto { layout } => place_all(&client.layout(layout), output).await,
        SignalAction::Remove { layout, signal: Some(signal), .. } => {
            let done = format!("Took down {signal}.");
            carry_out(&client.layout(layout), Command::RemoveSignal { signal }, done, output).await
        }
        SignalAction::Remove { layout, signal: None, .. } => {
            carry_out(&client.layout(layout), Command::RemoveSignals {}, "Took down every signal.", output).await
        }
        SignalAction::Rule { layout, rule: Some(rule) } => {
            let done = format!("The rule is {}.", signal_rule(rule));
            carry_out(&client.layout(layout), Command::SetSignalRule { rule }, done, output).await
        }
        SignalAction::Rule { layout, rule: None } => {
            let rule = find::settings(&client.layout(layout)).await?.signal_rule;
            output.say(&rule, format_args!("The rule is {}.", signal_rule(rule)))
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No signals. `highball signal auto {}` places them all.", layout.id());
    output.list(&layout.signals().await?, ["SIGNAL", "ASPECT", "EDGE", "AT", "TOWARDS"], &if_empty, |it| {
        [it.id.clone(), it.aspect.to_string(), it.edge.clone(), metres(it.ess), towards(it.is_a_to_b).into()]
    })
}

async fn place(layout: &Layout, options: &PlaceSignal, output: Output) -> Result<()> {
    let edge = Places::of(layout).await?.edge(&options.place)?;
    let id = match &options.id {
        Some(id) => id.clone(),
        None => free_id("sig", layout.signals().await?.iter().map(|signal| &signal.id)),
    };
    let (at, node) = (metres(options.ess), towards(!options.reversed));
    let done = format!("{id} stands on {edge} at {at}, for trains that run towards node {node}.");
    let signal = Signal::new(id, edge, options.ess, !options.reversed);
    carry_out(layout, Command::PlaceSignal { signal }, done, output).await
}

async fn place_all(layout: &Layout, output: Output) -> Result<()> {
    let (id, before) = (layout.id(), layout.signals().await?.len());
    let tell = async || match layout.signals().await?.len().saturating_sub(before) {
        0 => line("Found no place that needs a signal."),
        new => line(format_args!("Placed {}. `highball build undo {id}` takes that back.", count(new, "signal"))),
    };
    carry_out_and(layout, Command::PlaceSignals {}, tell, output).await
}

fn towards(is_a_to_b: bool) -> &'static str {
    if is_a_to_b { "B" } else { "A" }
}

/// Its name, and what it means.
fn signal_rule(rule: SignalRule) -> String {
    match rule {
        SignalRule::Tell => "tell: a driver who passes a red signal is told".into(),
        SignalRule::Brake => "brake: a train that passes a red signal is braked, and speed limits are enforced".into(),
        _ => rule.to_string(),
    }
}
