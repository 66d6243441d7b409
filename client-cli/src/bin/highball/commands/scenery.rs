//! `scenery`: trees, houses and platforms.

use std::collections::HashSet;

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
    words::{numbers, point},
};

pub(super) async fn run(action: SceneryAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SceneryAction::List { layout } => list(&client.layout(layout), output).await,
        SceneryAction::Place { layout, kind, point, heading, id } => {
            let layout = client.layout(layout);
            let id = match id {
                Some(id) => id,
                None => free_id(&layout.track().await?.scenery, kind),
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

fn free_id(others: &[Scenery], kind: SceneryKind) -> String {
    let taken: HashSet<_> = others.iter().map(|it| &it.id).collect();
    (1..).map(|number| format!("{kind}{number}")).find(|id| !taken.contains(id)).unwrap_or_default()
}
