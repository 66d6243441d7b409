//! The records that are not track: outlines, text, and the note of what was left out.

use std::collections::HashSet;

use glam::DVec2;
use highball_protocol::{Problem, backdrop::Label, document::Document};

use super::{NAMES, PlanWriter, text::quoted};
use crate::{
    layout_view::{footprint, on_ground},
    output::decimals,
};

const GREY: u32 = 0x80_80_80;
const POINTS_PER_INCH: f64 = 72.0;
/// The size of a name's font, and its distance from the middle of the track, in metres.
const NAME_SIZE: f64 = 2.0;

impl PlanWriter<'_> {
    pub(super) fn drawings(&mut self, document: &Document, names: &[(&str, DVec2)]) -> Result<(), Problem> {
        let backdrop = &document.backdrop;
        for outline in &backdrop.outlines {
            self.outline(&Vec::from_iter(outline.points.iter().map(on_ground)), outline.layer.as_deref())?;
        }
        document.scenery.iter().try_for_each(|scenery| self.outline(&footprint(scenery), None))?;
        backdrop.labels.iter().try_for_each(|label| self.label(label))?;

        // A layout that came from an export has its names as labels already.
        let written = backdrop.labels.iter().filter(|label| label.layer.as_deref() == Some(NAMES));
        let written: HashSet<_> = written.map(|label| label.text.as_str()).collect();
        names.iter().filter(|(name, _)| !written.contains(name)).try_for_each(|&(name, point)| {
            let mut label = Label::new(name.to_owned(), [point.x, -point.y - NAME_SIZE], 0.0, NAME_SIZE);
            label.layer = Some(NAMES.to_owned());
            self.label(&label)
        })
    }

    fn outline(&mut self, points: &[DVec2], layer: Option<&str>) -> Result<(), Problem> {
        self.begin("DRAW", layer)?;
        writeln!(self.out, " 0 0 0 0 0 0 0")?;
        match points {
            [corners @ .., last] if corners.len() > 2 && corners[0] == *last => {
                writeln!(self.out, "\tY4 {GREY} 0 {} 0", corners.len())?;
                corners.iter().try_for_each(|&corner| writeln!(self.out, "\t\t{} 0", self.point(corner)))?;
            }
            _ => points.windows(2).try_for_each(|line| {
                writeln!(self.out, "\tL3 {GREY} 0 {} 0 {} 0", self.point(line[0]), self.point(line[1]))
            })?,
        }
        self.end()
    }

    fn label(&mut self, label: &Label) -> Result<(), Problem> {
        self.begin("DRAW", label.layer.as_deref())?;
        let clockwise = decimals([(-label.heading.to_degrees()).rem_euclid(360.0)], 6);
        writeln!(self.out, " 0 0 0 {} 0 {clockwise}", self.point(on_ground(&label.position)))?;
        writeln!(self.out, "\tZ 0 0 0 0 0 {} {}", self.inches([label.size * POINTS_PER_INCH]), quoted(&label.text))?;
        self.end()
    }

    pub(super) fn note(&mut self, warnings: &[Problem]) -> Result<(), Problem> {
        if warnings.is_empty() {
            return Ok(());
        }
        let lines = String::from_iter(warnings.iter().map(|warning| format!("\n- {}", warning.detail)));
        self.begin("NOTE", None)?;
        writeln!(self.out, " 0 0 2 2 0 0 {}", quoted(&format!("Exported from Highball.{lines}")))
    }
}
