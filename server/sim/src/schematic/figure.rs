//! Some of the picture, in the grid's units.

use std::mem;

use glam::DVec2;

use super::run::Run;

#[derive(Default)]
pub(super) struct Figure {
    pub(super) lines: Vec<Line>,
    pub(super) marks: Vec<Mark>,
}

pub(super) struct Line {
    /// From left to right.
    pub(super) points: Vec<DVec2>,
    /// As long as the line.
    pub(super) run: Run,
    /// That of its link.
    pub(super) openness: i64,
    /// Whether the track ends at its left end, and at its right.
    pub(super) dead_ends: [bool; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) at: DVec2,
    pub(super) symbol: Symbol,
}

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Connector { pair: usize, facing: i8 },
    Switch { piece: usize },
}

pub(super) fn length_of(points: &[DVec2]) -> f64 {
    points.windows(2).map(|stroke| stroke[0].distance(stroke[1])).sum()
}

impl Line {
    pub(super) fn strokes(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.points.windows(2).map(|stroke| [stroke[0], stroke[1]])
    }

    /// All but the strokes that lead to dead ends. Those stay whole at a fold, and stick out beyond it.
    pub(super) fn foldable(&self) -> &[DVec2] {
        let [left, right] = self.dead_ends.map(usize::from);
        &self.points[left..(self.points.len() - right).max(left + 1)]
    }

    pub(super) fn point_at(&self, mut along: f64) -> DVec2 {
        for [from, to] in self.strokes() {
            if along <= from.distance(to) {
                return from.move_towards(to, along);
            }
            along -= from.distance(to);
        }
        self.points[self.points.len() - 1]
    }

    /// Keeps what is left of `x`, where the line has to be level, and gives the rest.
    pub(super) fn split_off(&mut self, x: f64) -> Self {
        let mut points = self.points.split_off(self.points.partition_point(|point| point.x < x));
        let cut = DVec2::new(x, points[0].y);
        self.points.push(cut);
        points.insert(0, cut);
        let along = length_of(&self.points);
        let run = self.run.between(along, self.run.length);
        self.run = self.run.between(0.0, along);
        let dead_ends = [false, mem::take(&mut self.dead_ends[1])];
        Self { points, run, openness: self.openness, dead_ends }
    }
}

impl Figure {
    pub(super) fn points(&self) -> impl Iterator<Item = DVec2> {
        self.lines.iter().flat_map(|line| &line.points).copied()
    }

    /// The upper left corner, and the lower right.
    pub(super) fn corners(&self) -> [DVec2; 2] {
        let first = self.points().next().unwrap_or_default();
        self.points().fold([first; 2], |[least, most], point| [least.min(point), most.max(point)])
    }

    pub(super) fn size(&self) -> DVec2 {
        let [least, most] = self.corners();
        most - least
    }

    /// Whether it has no more junctions than one passing loop has.
    pub(super) fn is_plain(&self) -> bool {
        self.lines.len() <= 4
    }

    pub(super) fn add(&mut self, mut other: Self, shift: DVec2) {
        other.lines.iter_mut().flat_map(|line| &mut line.points).for_each(|point| *point += shift);
        other.marks.iter_mut().for_each(|mark| mark.at += shift);
        self.lines.append(&mut other.lines);
        self.marks.append(&mut other.marks);
    }
}
