//! `spot`: tracks with a name, where jobs send wagons.

use anyhow::{Result, ensure};
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command,
    jobs::{Spot, SpotKind},
};

use super::{carry_out, carry_out_and};
use crate::{
    find,
    output::{Output, line},
    parse,
};

#[derive(Subcommand)]
pub(super) enum SpotAction {
    /// List the spots
    List { layout: String },
    /// Name some track as a place for wagons, or change such a place; what is left out stays
    Set(SetSpot),
    /// Take a spot's name off the track
    Remove {
        layout: String,
        /// Its id or name
        spot: String,
    },
}

#[derive(clap::Args)]
pub(super) struct SetSpot {
    layout: String,
    /// Its id or name; a new spot's id is letters, digits, _ and -
    spot: String,
    /// Its edges; `highball track` lists them
    edges: Vec<String>,
    /// What people call it [default: its id]
    #[arg(long)]
    name: Option<String>,
    /// What it is for [default: industry]
    #[arg(long, value_parser = parse::one_of::<SpotKind>(&["industry", "yard", "platform", "interchange", "staging"]))]
    kind: Option<SpotKind>,
    /// Add the plain track on either side, as far as the next switch, crossing, spot or buffer stop
    #[arg(long)]
    spread: bool,
}

pub(super) async fn run(action: SpotAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SpotAction::List { layout } => list(&client.layout(layout), output).await,
        SpotAction::Set(options) => set(&client.layout(&options.layout), options, output).await,
        SpotAction::Remove { layout, spot } => {
            let layout = client.layout(layout);
            let Spot { id, name, .. } = find::one(layout.spots().await?, &spot)?;
            carry_out(&layout, Command::RemoveSpot { spot: id }, format!("Removed {name}."), output).await
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No spots. `highball spot set {} SPOT EDGE --spread` makes one.", layout.id());
    output.list(&layout.spots().await?, ["SPOT", "NAME", "KIND", "EDGES"], &if_empty, |it| {
        [it.id.clone(), it.name.clone(), it.kind.to_string(), it.edges.join(", ")]
    })
}

async fn set(layout: &Layout, options: SetSpot, output: Output) -> Result<()> {
    let known = find::any(layout.spots().await?, &options.spot)?;
    let mut spot = known.unwrap_or_else(|| Spot::new(&options.spot, &options.spot, SpotKind::default(), Vec::new()));
    spot.name = options.name.unwrap_or(spot.name);
    spot.kind = options.kind.unwrap_or(spot.kind);
    if !options.edges.is_empty() {
        spot.edges = options.edges;
    }
    ensure!(!spot.edges.is_empty(), "a new spot needs an edge (`highball track LAYOUT` shows the edges)");
    let id = spot.id.clone();
    let tell = async || {
        let Spot { name, kind, edges, .. } = find::one(layout.spots().await?, &id)?;
        line(format_args!("{name} ({kind}) is on {}.", edges.join(", ")))
    };
    carry_out_and(layout, Command::SetSpot { spot, spread: Some(options.spread) }, tell, output).await
}
