//! `scenery`: trees, houses and platforms.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command, Vector,
    scenery::{Scenery, SceneryKind},
};

use super::editor::{Trial, edit};
use crate::{
    output::Output,
    parse,
    words::{free_id, numbers, point},
};

#[derive(Subcommand)]
pub(super) enum SceneryAction {
    /// List the scenery
    List { layout: String },
    /// Put down a tree, a house or a platform
    Place {
        layout: String,
        #[arg(value_parser = parse::one_of::<SceneryKind>(&["tree", "house", "platform"]))]
        kind: SceneryKind,
        /// The middle of its base: X,Z on the ground, or X,Y,Z
        #[arg(value_parser = parse::point)]
        point: Vector,
        /// Which way its long side runs: 0 is east, along +x, and 90 is north, along -z
        #[arg(long, value_name = "DEGREES", default_value_t = 0.0, value_parser = parse::number)]
        #[arg(allow_negative_numbers = true)]
        heading: f64,
        /// An id for it [default: its kind and a number]
        #[arg(long)]
        id: Option<String>,
    },
    /// Take one away
    Remove { layout: String, id: String },
}

pub(super) async fn run(action: SceneryAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SceneryAction::List { layout } => list(&client.layout(layout), output).await,
        SceneryAction::Place { layout, kind, point, heading, id } => {
            let layout = client.layout(layout);
            let id = match id {
                Some(id) => id,
                None => free_id(kind, layout.track().await?.scenery.iter().map(|it| &it.id)),
            };
            let mut scenery = Scenery::new(id, kind, point);
            scenery.heading = heading.to_radians();
            edit(&layout, Command::PlaceScenery { scenery }, Trial::default(), output).await
        }
        SceneryAction::Remove { layout, id } => {
            edit(&client.layout(layout), Command::RemoveScenery { scenery: id }, Trial::default(), output).await
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let mut scenery = layout.track().await?.scenery;
    // A kind from a later release cannot be written as JSON.
    scenery.retain(|it| it.kind != SceneryKind::Unknown);
    let if_empty = format!("No scenery. `highball scenery place {} tree 20,-15` places some.", layout.id());
    output.list(&scenery, ["SCENERY", "KIND", "POSITION", "HEADING"], &if_empty, |it| {
        [it.id.clone(), it.kind.to_string(), point(it.position), format!("{}°", numbers(&[it.heading.to_degrees()]))]
    })
}
