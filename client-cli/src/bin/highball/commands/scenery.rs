//! `scenery`: trees, houses and platforms.

use anyhow::Result;
use highball_client::{
    Client, Layout,
    protocol::{
        Command,
        scenery::{Scenery, SceneryKind},
    },
};

use super::editor::edit;
use crate::{
    args::{SceneryAction, Trial},
    output::{Output, table},
    words::{free_id, numbers, point},
};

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
    let row = |it: &Scenery| {
        [it.id.clone(), it.kind.to_string(), point(it.position), format!("{}°", numbers(&[it.heading.to_degrees()]))]
    };
    let if_empty = format!("No scenery. `highball scenery place {} tree 20,-15` places some.", layout.id());
    output.result(&scenery, || table(["SCENERY", "KIND", "POSITION", "HEADING"], scenery.iter().map(row), &if_empty))
}
