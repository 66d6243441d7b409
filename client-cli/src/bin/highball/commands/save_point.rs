//! `savepoint`: copies of a whole layout, to go back to.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::history::{NewSavePoint, SavePoint};
use indicatif::DecimalBytes;

use super::files::{Destination, export};
use crate::{
    find,
    output::Output,
    words::{ago, count, yes_or_no},
};

#[derive(Subcommand)]
pub(super) enum SavePointAction {
    /// List the save points, newest first
    List { layout: String },
    /// Keep a copy of the layout as it is now
    Add { layout: String, name: String },
    /// Put the layout back to a save point, for everybody at once
    Restore(WhichSavePoint),
    /// Write a save point as a document that `import` takes, or in another format
    Export {
        #[command(flatten)]
        which: WhichSavePoint,
        #[command(flatten)]
        destination: Destination,
    },
    /// Delete a save point for good
    Delete(WhichSavePoint),
}

#[derive(clap::Args)]
pub(super) struct WhichSavePoint {
    layout: String,
    /// Its id or name
    save_point: String,
}

pub(super) async fn run(action: SavePointAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SavePointAction::List { layout } => list(&client.layout(layout), output).await,
        SavePointAction::Add { layout, name } => {
            let made = client.layout(&layout).add_save_point(&NewSavePoint::new(name)).await?;
            let back = format!("highball savepoint restore {layout} {}", made.id);
            output.say(&made, format_args!("Saved {}. `{back}` goes back to it.", made.name))
        }
        SavePointAction::Restore(which) => {
            let (layout, point) = open(client, which).await?;
            layout.restore_save_point(&point.id).await?;
            let SavePoint { name, id, time, .. } = &point;
            let which = format!("{id}, made {}: {}", ago(*time), size(&point));
            output.say(&point, format_args!("Restored {name} ({which})."))
        }
        SavePointAction::Export { which, destination } => {
            let (layout, point) = open(client, which).await?;
            export(&destination, async || Ok(layout.save_point_document(&point.id).await?), output).await
        }
        SavePointAction::Delete(which) => {
            let (layout, point) = open(client, which).await?;
            layout.delete_save_point(&point.id).await?;
            output.say(&point, format_args!("Deleted {}.", point.name))
        }
    }
}

async fn open(client: &Client, which: WhichSavePoint) -> Result<(Layout, SavePoint)> {
    let layout = client.layout(which.layout);
    let point = find::one(layout.save_points().await?, &which.save_point)?;
    Ok((layout, point))
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let header = ["SAVE POINT", "NAME", "MADE", "BY", "AUTOMATIC", "SIZE"];
    let if_empty = format!("No save points. `highball savepoint add {} NAME` makes one.", layout.id());
    output.list(&layout.save_points().await?, header, &if_empty, |it| {
        [it.id.clone(), it.name.clone(), ago(it.time), it.author_name.clone(), yes_or_no(it.automatic), size(it)]
    })
}

/// "22 pieces, 1 train, 12.30 kB".
fn size(point: &SavePoint) -> String {
    let counts = point.contents.iter().flat_map(|it| [count(it.pieces, "piece"), count(it.trains, "train")]);
    Vec::from_iter(counts.chain([DecimalBytes(point.bytes).to_string()])).join(", ")
}
