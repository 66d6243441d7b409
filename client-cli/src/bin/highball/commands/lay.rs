//! `build lay` and `build path`: shapes in a row, each at the end of the one before.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command, Vector,
    building::{Extension, Meeting, TrackChange},
    document::PathSection,
    json,
};
use serde::Deserialize;

use super::editor::{Trial, edit_with};
use crate::{
    building::{SIZES, newest_end},
    find, input,
    output::Output,
    parse,
};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Lay {
    layout: String,
    /// `highball build shapes` lists them
    #[arg(required = true)]
    shapes: Vec<String>,
    /// Lay the whole row this many times
    #[arg(long, value_name = "TIMES", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1000))]
    repeat: u16,
    #[command(flatten)]
    start: Start,
    /// Which of the first piece's own nodes goes there: B1 lays a turnout by its branch [default: A]
    #[arg(long, value_name = "NODE")]
    entry: Option<String>,
    #[command(flatten)]
    laying: LayOptions,
    #[command(flatten)]
    sizes: Sizes,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sizes, each for every shape in the row that takes it")]
pub(super) struct Sizes {
    /// Seen from above
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    length: Option<f64>,
    /// Of its curves
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    radius: Option<f64>,
    /// How far its curves turn
    #[arg(long, value_name = "DEGREES", value_parser = parse::number)]
    angle: Option<f64>,
    /// How much higher its far end is
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    rise: Option<f64>,
    /// How far its far end leans into the curve
    #[arg(long, value_name = "DEGREES", value_parser = parse::number)]
    bank: Option<f64>,
}

#[derive(Default, clap::Args)]
pub(super) struct Start {
    /// The open end at which to start [default: that of the last piece]
    #[arg(long, value_name = "NODE")]
    at: Option<String>,
    /// Start new track at this point instead: X,Z on the ground, or X,Y,Z
    #[arg(long, value_name = "POINT", value_parser = parse::point, conflicts_with = "at")]
    position: Option<Vector>,
    /// Which way it runs from there: 0 is east, along +x, and 90 is north, along -z
    #[arg(long, value_name = "DEGREES", value_parser = parse::number, allow_negative_numbers = true, requires = "position")]
    heading: Option<f64>,
}

#[derive(clap::Args)]
pub(super) struct LayOptions {
    /// Make a crossing where it meets other track
    #[arg(long)]
    cross: bool,
    /// Make a bridge where it meets other track
    #[arg(long, conflicts_with = "cross")]
    bridge: bool,
    /// An id for the first new piece [default: the server chooses]
    #[arg(long)]
    pub(super) id: Option<String>,
    #[command(flatten)]
    pub(super) trial: Trial,
}

impl LayOptions {
    pub(super) fn meeting(&self) -> Option<Meeting> {
        self.cross.then_some(Meeting::Crossing).or(self.bridge.then_some(Meeting::Bridge))
    }
}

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
    lay(&client.layout(options.layout), row, options.start, options.laying, output).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a list of points, or an object with points and sections")]
struct PathFile {
    points: Vec<Vector>,
    sections: Option<Vec<PathSection>>,
}

pub(super) async fn path(layout: &Layout, file: &Path, start: Start, laying: LayOptions, output: Output) -> Result<()> {
    let PathFile { points, sections } = input::parsed(file, |text| {
        let is_list = text.trim_start().starts_with('[');
        if is_list { Ok(PathFile { points: json::read(text)?, sections: None }) } else { json::read(text) }
    })?;
    let mut piece = Extension::new("path");
    (piece.points, piece.sections) = (Some(points), sections);
    lay(layout, vec![piece], start, laying, output).await
}

async fn lay(layout: &Layout, row: Vec<Extension>, start: Start, mut laying: LayOptions, output: Output) -> Result<()> {
    let mut next = Some(start);
    edit_with(layout, laying.trial, output, async |editor| {
        for mut piece in row {
            let Start { at, position, heading } = next.take().context("the track has joined up, so no end is left")?;
            piece.node = if at.is_none() && position.is_none() { usual_end(layout).await? } else { at };
            (piece.position, piece.heading) = (position, heading.map(f64::to_radians));
            (piece.obj_id, piece.meeting) = (laying.id.take(), laying.meeting());
            next = match editor.make(Command::Extend(piece)).await? {
                // A piece that was only tried has no node to build on.
                Some(change) if laying.trial.dry_run => beyond(&change),
                Some(change) => {
                    change.open_ends.into_iter().next().map(|end| Start { at: Some(end), ..Start::default() })
                }
                None => Some(Start::default()),
            };
        }
        Ok(())
    })
    .await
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
