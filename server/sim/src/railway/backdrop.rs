//! Checks what a plan shows besides its track.

use std::collections::HashSet;

use highball_protocol::{Problem, backdrop::Backdrop, limits};

use crate::check::{self, Within, check_name};

/// A measure, in which a piece of track is 1.
pub(crate) fn backdrop_size(backdrop: &Backdrop) -> usize {
    backdrop.labels.len() + points(backdrop) / 16
}

fn points(backdrop: &Backdrop) -> usize {
    backdrop.outlines.iter().map(|outline| outline.points.len()).sum()
}

pub(crate) fn check(backdrop: &Backdrop) -> Result<(), Problem> {
    let point = |&[x, z]: &[f64; 2]| check::point([x, 0.0, z]).map(drop);
    check::optional_name("scale", &backdrop.scale)?;
    check::at_most(backdrop.layers.len(), limits::LAYERS, "layers").within("layers")?;
    check::at_most(backdrop.labels.len(), limits::LABELS, "labels").within("labels")?;
    check::at_most(points(backdrop), limits::OUTLINE_POINTS, "points in all outlines").within("outlines")?;

    let mut names = HashSet::new();
    check::each("layers", &backdrop.layers, |_, layer| {
        check_name(&layer.name).within("name")?;
        if names.insert(&layer.name) { Ok(()) } else { Err(check::taken("layer", &layer.name)) }
    })?;
    check::each("outlines", &backdrop.outlines, |_, outline| {
        check::field("points", outline.points.len() >= 2, "an outline needs at least two points")?;
        outline.points.iter().try_for_each(point).within("points")?;
        check::optional_name("layer", &outline.layer)
    })?;
    check::each("labels", &backdrop.labels, |_, label| {
        check_name(&label.text).within("text")?;
        point(&label.position).within("position")?;
        check::heading(label.heading)?;
        check::in_range("size", label.size, limits::LABEL_SIZE)?;
        check::optional_name("layer", &label.layer)
    })?;
    Ok(())
}
