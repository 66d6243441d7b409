//! `track`, `edge` and `warnings`: the railway as a graph, the shape of its parts, and what is odd about it.

use std::collections::HashMap;

use anyhow::Result;
use highball_client::{Client, Layout};
use highball_protocol::{
    Code, Problem,
    track::{EdgeGeometry, Pose, Track},
};

use crate::{
    output::{Output, fields, line, table},
    parse,
    words::{count, metres, numbers, point},
};

#[derive(clap::Args)]
pub(super) struct Edge {
    layout: String,
    edge: String,
    /// Show the transformation this many metres from node A
    #[arg(long, value_name = "METRES", value_parser = parse::number)]
    ess: Option<f64>,
    /// For an axle that travels from B to A
    #[arg(long, requires = "ess")]
    reversed: bool,
    /// For an axle that is put in backwards
    #[arg(long, requires = "ess")]
    inverse: bool,
}

pub(super) async fn list(layout: &Layout, geometry: bool, output: Output) -> Result<()> {
    let track = if geometry { layout.track_with_geometry().await? } else { layout.track().await? };
    output.result(&track, || print_track(&track))
}

fn print_track(track: &Track) -> Result<()> {
    let neighbours: HashMap<_, _> = track.nodes.iter().map(|node| (&node.obj_id, node.neighbour.as_deref())).collect();
    let joined = |node| neighbours.get(node).copied().flatten().unwrap_or("(end)").to_owned();
    let rows = track.edges.iter().map(|edge| {
        let (a, b) = (&edge.node_a, &edge.node_b);
        [edge.obj_id.clone(), metres(edge.length), a.clone(), joined(a), b.clone(), joined(b)]
    });
    table(["EDGE", "LENGTH", "NODE A", "JOINS", "NODE B", "JOINS"], rows, "No track.")?;
    let length = track.edges.iter().fold(0.0, |sum, edge| sum + edge.length);
    let (edges, switches) = (count(track.edges.len(), "edge"), count(track.switches.len(), "switch"));
    line(format_args!("{edges}, {switches}, {} in all.", metres(length)))
}

pub(super) async fn warnings(layout: &Layout, output: Output) -> Result<()> {
    let warnings = layout.warnings().await?;
    output.result(&warnings, || {
        warnings.iter().try_for_each(|warning| line(format_args!("{warning} [{}]", warning.code)))?;
        if warnings.is_empty() { line("No warnings.") } else { offer_bridges(layout, &warnings) }
    })
}

pub(super) fn has_overlap(warnings: &[Problem]) -> bool {
    warnings.iter().any(|warning| warning.code == Code::TrackOverlap)
}

pub(super) fn offer_bridges(layout: &Layout, warnings: &[Problem]) -> Result<()> {
    if has_overlap(warnings) {
        line(format_args!("Next: highball build bridge {}, to lift crossing tracks into bridges", layout.id()))?;
    }
    Ok(())
}

pub(super) async fn edge(client: &Client, options: &Edge, output: Output) -> Result<()> {
    let layout = client.layout(&options.layout);
    if let Some(ess) = options.ess {
        let pose = layout.pose(&options.edge, ess, !options.reversed, options.inverse).await?;
        return output.result(&pose, || print_pose(&pose));
    }
    let geometry = layout.edge(&options.edge).await?;
    output.result(&geometry, || print_geometry(&geometry))
}

fn print_pose(Pose { transformation, x3d, .. }: &Pose) -> Result<()> {
    fields([
        ("Translation", numbers(&transformation.translation())),
        ("Forward", numbers(&transformation.forward())),
        ("Up", numbers(&transformation.up())),
        ("Right", numbers(&transformation.right())),
        ("X3D rotation1", numbers(&x3d.rotation1)),
        ("X3D rotation2", numbers(&x3d.rotation2)),
    ])
}

fn print_geometry(geometry: &EdgeGeometry) -> Result<()> {
    let points = &geometry.track_coordinates;
    let shape = match geometry.abi.map(|abi| abi.radius.zip(abi.center)) {
        Some(Some((radius, centre))) => format!("an arc of radius {} about {}", metres(radius), point(centre)),
        Some(None) => "straight".into(),
        None if !geometry.rails.is_empty() => format!("a path of {}", count(geometry.rails.len(), "rail")),
        None => "a helix, an easement, or a chain of arcs and straights".into(),
    };
    fields([
        ("Length", Some(metres(geometry.length))),
        ("Shape", Some(shape)),
        ("From", points.first().copied().map(point)),
        ("To", points.last().copied().map(point)),
        ("Cross slopes", geometry.abi.map(|abi| numbers(&[abi.cross_slope_a, abi.cross_slope_b]))),
        ("Samples", Some(format!("{}, {} apart", points.len(), metres(geometry.track_element_length)))),
    ])
}
