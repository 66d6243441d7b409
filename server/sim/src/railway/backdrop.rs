//! Checks what a plan shows besides its track.

use std::collections::HashSet;

use highball_protocol::{Code, Problem, backdrop::Backdrop, limits};

use crate::check::{self, Within, check_name};

/// A measure, in which a piece of track is 1.
pub(crate) fn backdrop_size(backdrop: &Backdrop) -> usize {
    backdrop.labels.len() + points(backdrop) / 16
}

fn points(backdrop: &Backdrop) -> usize {
    backdrop.outlines.iter().map(|outline| outline.points.len()).sum()
}

pub(crate) fn check(backdrop: &Backdrop) -> Result<(), Problem> {
    let optional = |name: &Option<String>| name.as_deref().map_or(Ok(()), check_name);
    let point = |&[x, z]: &[f64; 2]| check::point([x, 0.0, z]).map(drop);
    optional(&backdrop.scale).within("scale")?;
    check::at_most(backdrop.layers.len(), limits::LAYERS, "layers").within("layers")?;
    check::at_most(backdrop.labels.len(), limits::LABELS, "labels").within("labels")?;
    check::at_most(points(backdrop), limits::OUTLINE_POINTS, "points in all outlines").within("outlines")?;

    let mut names = HashSet::new();
    check::each("layers", &backdrop.layers, |_, layer| {
        check_name(&layer.name).within("name")?;
        if names.insert(layer.name.clone()) { Ok(()) } else { Err(check::taken("layer", &layer.name)) }
    })?;
    check::each("outlines", &backdrop.outlines, |_, outline| {
        if outline.points.len() < 2 {
            return Err(Problem::new(Code::BadField, "an outline needs at least two points").within("points"));
        }
        outline.points.iter().try_for_each(point).within("points")?;
        optional(&outline.layer).within("layer")
    })?;
    check::each("labels", &backdrop.labels, |_, label| {
        check_name(&label.text).within("text")?;
        point(&label.position).within("position")?;
        check::heading(label.heading)?;
        check::in_range("size", label.size, limits::LABEL_SIZE)?;
        optional(&label.layer).within("layer")
    })?;
    Ok(())
}
