//! What a plan cannot hold of a layout.

use glam::DVec3;
use highball_protocol::{Code, Look, Problem, document::Piece};

use super::{
    LAYERS,
    objects::{Object, Shape},
    text::LAYER_NAME_BYTES,
    track_scale,
    turnout::SEGMENTS,
};
use crate::{
    layout_view::{DrawnPiece, LayoutView},
    scale::Scale,
};

pub(super) fn list(
    layout: &LayoutView,
    pieces: &[DrawnPiece],
    objects: &[Object],
    scale: &Scale,
    layers: &[&str],
) -> Vec<Problem> {
    let document = &layout.document;
    let count = |test: &dyn Fn(&DrawnPiece) -> bool| pieces.iter().filter(|drawn| test(drawn)).count();
    let has_look = |drawn: &DrawnPiece| drawn.piece.settings.look.unwrap_or(document.look) != Look::default();
    let is_path = |drawn: &DrawnPiece| matches!(drawn.piece.definition, Piece::Path(_));
    let is_odd_turntable = |drawn: &DrawnPiece| drawn.piece.is_turntable() && drawn.round_pit().is_none();
    let is_cut = |object: &&Object| matches!(&object.shape, Shape::Turnout(turnout) if !turnout.is_whole());
    let turnouts = objects.iter().filter(|object| matches!(object.shape, Shape::Turnout(_)));
    let states = turnouts.filter_map(|object| object.of.piece.switch).flat_map(|switch| &switch.state_names);
    let quoting_states = states.filter(|name| name.contains('"')).count();
    let (cut_turnouts, spare_layers) = (objects.iter().filter(is_cut).count(), layers.len().saturating_sub(LAYERS));
    let long_layers = layers.iter().take(LAYERS).filter(|name| name.len() > LAYER_NAME_BYTES).count();
    let counts = [
        (Code::LeftOut, "trains that are left out", document.trains.len()),
        (Code::LeftOut, "types of vehicle that are left out", document.stock.len()),
        (Code::LeftOut, "jobs that are left out", document.switch_list.as_ref().map_or(0, |list| list.jobs.len())),
        (Code::LeftOut, "locks on switches that are left out", count(&|drawn| drawn.piece.settings.locked)),
        (Code::LeftOut, "pieces whose look is left out", count(&has_look)),
        (Code::LeftOut, "pieces whose bank or lean is left out", count(&|drawn| leans(layout, drawn))),
        (Code::Adjusted, "paths that are drawn as seen from above, with no loops or turns", count(&is_path)),
        (Code::Adjusted, "turntables that are not round, and are written as turnouts", count(&is_odd_turntable)),
        (Code::Adjusted, "spots that are only a label", document.spots.len()),
        (Code::Adjusted, "trees, houses and platforms that are only an outline", document.scenery.len()),
        (Code::Adjusted, &format!("layers after the first {LAYERS}, which are merged into layer 0"), spare_layers),
        (Code::Adjusted, &format!("names of layers that are cut to {LAYER_NAME_BYTES} bytes"), long_layers),
        (Code::Adjusted, "names of states in which a quote is written as two apostrophes", quoting_states),
        (Code::Adjusted, &format!("turnouts of over {SEGMENTS} segments, which go on as plain track"), cut_turnouts),
    ];
    let counts = counts.into_iter().filter(|(_, _, count)| *count > 0);
    let mut warnings = Vec::from_iter(counts.map(|(code, what, count)| Problem::new(code, format!("{what}: {count}"))));
    warnings.extend(layout.left_out());
    warnings.extend(scale_change(layout, scale).map(|detail| Problem::new(Code::Adjusted, detail)));
    warnings
}

/// How the plan's scale differs from the one that was wanted.
fn scale_change(layout: &LayoutView, scale: &Scale) -> Option<String> {
    let (Scale { name, ratio }, of_track) = (scale, track_scale(scale).name);
    match &layout.scale {
        None => (layout.document.backdrop.scale.is_some())
            .then(|| format!("the backdrop's scale is not known, so the plan is in {name}")),
        Some(wanted) if wanted.name != *name => {
            Some(format!("XTrackCAD has no scale called {}, so the plan is in {name}, at 1:{ratio}", wanted.name))
        }
        Some(_) => (of_track != *name).then(|| {
            format!("XTrackCAD cannot open track in {name}, so the track is in {of_track}, also at 1:{ratio}")
        }),
    }
}

/// The slight bank that a rigid piece takes on a grade does not count.
fn leans(layout: &LayoutView, drawn: &DrawnPiece) -> bool {
    let is_banked = |normal: [f64; 3], along: DVec3| {
        normal[1] < 0.0 || along.cross(DVec3::Y).normalize_or_zero().dot(normal.into()).abs() > 0.02
    };
    let mut shapes = drawn.piece.edges.iter().filter_map(|edge| layout.snapshot.track().arcs(&edge.obj_id).ok());
    shapes.any(|(start, arcs)| {
        let starts = [start].into_iter().chain(arcs.iter().map(|arc| arc.vector_b));
        starts.zip(&arcs).any(|(start, arc)| {
            let [a, b] = [start, arc.vector_b].map(DVec3::from);
            let middle = arc.vector_i.map_or(a.midpoint(b), DVec3::from);
            let ends = [(arc.normal_a, middle - a), (arc.normal_b, b - middle)];
            ends.into_iter().any(|(normal, along)| normal.is_some_and(|normal| is_banked(normal, along)))
        })
    })
}
