//! `build lay` and `build path`: shapes in a row, each at the end of the one before.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use highball_client::{
    Client, Layout,
    protocol::{
        Command, Vector,
        building::{Extension, TrackChange},
        document::PathSection,
        json,
    },
};
use serde::Deserialize;

use super::editor::edit_with;
use crate::{
    args::{Lay, Making, Sizes, Start},
    building::{SIZES, newest_end},
    find, input,
    output::Output,
};

pub(super) async fn shapes(client: &Client, options: Lay, output: Output) -> Result<()> {
    let catalogue = client.shapes().await?;
    let shapes = options.shapes.iter().map(|wanted| find::one(catalogue.clone(), wanted));
    let shapes = shapes.collect::<Result<Vec<_>>>()?;
    let mut row: Vec<_> = shapes.iter().map(|shape| Extension::new(&shape.id)).collect();

    let Sizes { length, radius, angle, rise, bank } = options.sizes;
    for (size, given) in SIZES.iter().zip([length, radius, angle, rise, bank]) {
        let Some(given) = given else { continue };
        let mut takers =
            row.iter_mut().zip(&shapes).filter(|(_, shape)| shape.sizes.contains_key(size.name)).peekable();
        ensure!(
            takers.peek().is_some(),
            "no shape in the row takes --{} (`highball build shapes` shows their sizes)",
            size.name
        );
        takers.for_each(|(piece, _)| *(size.field)(piece) = Some(size.for_server(given)));
    }
    let mut row: Vec<_> = (0..options.repeat).flat_map(|_| row.clone()).collect();
    if let Some(first) = row.first_mut() {
        first.entry = options.entry;
    }
    lay(&client.layout(options.layout), row, options.start, options.making, output).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a list of points, or an object with points and sections")]
struct PathFile {
    points: Vec<Vector>,
    sections: Option<Vec<PathSection>>,
}

pub(super) async fn path(layout: &Layout, file: &Path, start: Start, making: Making, output: Output) -> Result<()> {
    let PathFile { points, sections } = read_path(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut piece = Extension::new("path");
    (piece.points, piece.sections) = (Some(points), sections);
    lay(layout, vec![piece], start, making, output).await
}

fn read_path(file: &Path) -> Result<PathFile> {
    let text = input::text(file)?;
    let is_list = text.trim_start().starts_with('[');
    Ok(if is_list { PathFile { points: json::read(&text)?, sections: None } } else { json::read(&text)? })
}

async fn lay(layout: &Layout, row: Vec<Extension>, start: Start, mut making: Making, output: Output) -> Result<()> {
    let mut next = Some(start);
    edit_with(layout, making.trial, output, async |editor| {
        for mut piece in row {
            let Start { at, position, heading } = next.take().context("the track has joined up, so no end is left")?;
            piece.node = if at.is_none() && position.is_none() { usual_end(layout).await? } else { at };
            (piece.position, piece.heading) = (position, heading.map(f64::to_radians));
            (piece.obj_id, piece.meeting) = (making.id.take(), making.meeting());
            next = match editor.make(Command::Extend(piece)).await? {
                // A piece that was only tried has no node to build on.
                Some(change) if making.trial.dry_run => beyond(&change),
                Some(change) => change.open_ends.into_iter().next().map(|end| start_at(Some(end))),
                None => Some(start_at(None)),
            };
        }
        Ok(())
    })
    .await
}

fn start_at(at: Option<String>) -> Start {
    Start { at, position: None, heading: None }
}

/// Where the likeliest open end of an edit is, and which way it points.
fn beyond(change: &TrackChange) -> Option<Start> {
    let end = change.open_ends.first()?;
    let edge = change.added.edges.iter().find(|edge| edge.node_a == *end || edge.node_b == *end)?;
    let (points, along) = edge.geometry.as_ref().map(|it| (&it.track_coordinates, &it.along_vectors))?;
    let (position, [x, _, z]) = if edge.node_b == *end {
        (*points.last()?, *along.last()?)
    } else {
        (*points.first()?, along.first()?.map(|part| -part))
    };
    Some(Start { at: None, position: Some(position), heading: Some((-z).atan2(x).to_degrees()) })
}

/// None on a layout with no track.
async fn usual_end(layout: &Layout) -> Result<Option<String>> {
    let track = layout.track().await?;
    let end = newest_end(&track).map(str::to_owned);
    let ways_out = "`highball build turnout` makes one, and --position starts new track";
    ensure!(end.is_some() || track.edges.is_empty(), "{} has no open end ({ways_out})", layout.id());
    Ok(end)
}
