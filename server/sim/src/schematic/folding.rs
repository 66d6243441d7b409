//! Folds the figures into rows, on a page of about a screen's shape.

use std::{collections::BTreeSet, mem};

use glam::DVec2;

use super::figure::{Figure, Mark, Symbol};

const ASPECT: f64 = 16.0 / 9.0;

/// Around the page, and around each figure on it. It holds the connectors' labels, and names.
pub(super) const MARGIN: DVec2 = DVec2::new(3.0, 2.0);

/// A screen shows so many columns at a comfortable size, so there is nothing to gain by a narrower page.
const NARROWEST: f64 = 64.0;

/// From one width of page to the next. The steps are coarse so that few edits lead to another.
const WIDER: f64 = 1.2;

/// The share of a row by which a fold may move to find a better place.
const LEEWAY: f64 = 0.2;

/// The share of the picture's size that is given up to fold each row across one track fewer.
const PER_TRACK: f64 = 0.05;

/// A place where all lines are level, so that a figure can be folded.
#[derive(Clone, Copy)]
struct Gap {
    x: f64,
    tracks: usize,
    /// The real length of the shortest.
    decimetres: i64,
}

/// What choosing folds needs to know of a figure.
struct Outline {
    /// From left to right.
    points: Vec<DVec2>,
    gaps: Vec<Gap>,
}

/// The page has its upper left corner at the origin. Its new connectors are numbered from `pairs`.
pub(super) fn fold(figures: Vec<Figure>, mut pairs: usize) -> Figure {
    let mut figures = Vec::from_iter(figures.into_iter().map(|figure| (Outline::of(&figure), figure)));
    figures.sort_by_key(|(outline, _)| -((outline.width() / 8.0).max(1.0) as i64).ilog2().cast_signed());
    let (outlines, figures): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
    let width = best_width(&outlines);
    let (mut page, mut shelves) = (Figure::default(), Shelves::new(&outlines, width));
    for (figure, outline) in figures.into_iter().zip(&outlines) {
        let folds = Vec::from_iter(outline.folds(width).iter().map(|gap| gap.x));
        for row in split(figure, &folds, &mut pairs) {
            let [least, most] = row.corners();
            page.add(row, shelves.add(most - least, !folds.is_empty()) - least);
        }
    }
    page
}

fn best_width(outlines: &[Outline]) -> f64 {
    let least_area = outlines.iter().map(|outline| outline.width() * 2.0 * MARGIN.y).sum::<f64>();
    let (mut width, mut best) = (NARROWEST, (f64::INFINITY, NARROWEST));
    while width * width * 2.0 < least_area * ASPECT {
        width *= WIDER;
    }
    while width < best.0 * WIDER * WIDER {
        let (mut shelves, mut tracks, mut rows) = (Shelves::new(outlines, width), 0, 1);
        for outline in outlines {
            let folds = outline.folds(width);
            outline.sizes(&folds).for_each(|size| _ = shelves.add(size, !folds.is_empty()));
            (tracks, rows) = (tracks + folds.iter().map(|gap| gap.tracks).sum::<usize>(), rows + folds.len());
        }
        let size = shelves.size.x.max(shelves.size.y * ASPECT).max(NARROWEST);
        let cost = size * (1.0 + PER_TRACK * tracks as f64 / (rows - 1).max(1) as f64);
        if cost < best.0 {
            best = (cost, width);
        }
        width *= WIDER;
    }
    best.1
}

impl Outline {
    fn of(figure: &Figure) -> Self {
        let mut points = Vec::from_iter(figure.points());
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        let mut changes = Vec::new();
        for (index, line) in figure.lines.iter().enumerate() {
            for [from, to] in line.strokes() {
                let level = (from.y == to.y).then_some(((line.metres * 10.0) as i64, index));
                changes.extend([(from.x, true, level), (to.x, false, level)]);
            }
        }
        changes.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        let (mut gaps, mut levels, mut diagonals) = (Vec::new(), BTreeSet::new(), 0);
        for (&(x, begins, level), &(next, ..)) in changes.iter().zip(&changes[1..]) {
            match level {
                Some(level) if begins => _ = levels.insert(level),
                Some(level) => _ = levels.remove(&level),
                None => diagonals += if begins { 1 } else { -1 },
            }
            if let Some(&(decimetres, _)) = levels.first().filter(|_| diagonals == 0 && next - x >= 2.0) {
                gaps.push(Gap { x: ((x + next) / 2.0).round(), tracks: levels.len(), decimetres });
            }
        }
        Self { points, gaps }
    }

    fn width(&self) -> f64 {
        self.points[self.points.len() - 1].x - self.points[0].x
    }

    /// For rows of about equal length. Each is across the fewest tracks, and then on the longest open line.
    fn folds(&self, page_width: f64) -> Vec<Gap> {
        let rows = (self.width() / page_width).ceil();
        let (length, mut folds) = (self.width() / rows, Vec::<Gap>::new());
        for x in (1..rows as usize).map(|row| self.points[0].x + length * row as f64) {
            let within = |reach: f64| {
                let [first, last] = [x - reach, x + reach].map(|x| self.gaps.partition_point(|gap| gap.x < x));
                self.gaps[first..last].iter().min_by_key(|gap| (gap.tracks, -gap.decimetres))
            };
            folds.extend(within(length * LEEWAY).or_else(|| within(length * 0.45)));
        }
        folds
    }

    /// Of each row. A level line that passes right through one is left out.
    fn sizes(&self, folds: &[Gap]) -> impl Iterator<Item = DVec2> {
        let (mut rest, mut left) = (&self.points[..], self.points[0].x);
        folds.iter().map(|gap| gap.x).chain([left + self.width()]).map(move |right| {
            let (row, later) = rest.split_at(rest.partition_point(|point| point.x <= right));
            let [top, bottom] = row.iter().fold([0.0_f64; 2], |[top, bottom], it| [top.min(it.y), bottom.max(it.y)]);
            let size = DVec2::new(right - left, bottom - top);
            (rest, left) = (later, right);
            size
        })
    }
}

/// Sets figures out as words are on a page.
struct Shelves {
    width: f64,
    next: DVec2,
    size: DVec2,
}

impl Shelves {
    fn new(outlines: &[Outline], width: f64) -> Self {
        // Small figures should not stick out beyond a railway that has been folded to less than the page's width.
        let widest =
            outlines.iter().map(|outline| outline.width() / (outline.width() / width).ceil()).fold(0.0, f64::max);
        let width = if widest > width / 2.0 { widest } else { width };
        Self { width: width + 2.0 * MARGIN.x, next: DVec2::ZERO, size: DVec2::ZERO }
    }

    /// Gives its upper left corner. A row of a folded figure has a shelf to itself.
    fn add(&mut self, size: DVec2, is_alone: bool) -> DVec2 {
        let size = size.ceil() + 2.0 * MARGIN;
        if is_alone || self.next.x + size.x > self.width {
            self.next = DVec2::new(0.0, self.size.y);
        }
        let corner = self.next;
        self.size = self.size.max(corner + size);
        self.next.x += if is_alone { f64::INFINITY } else { size.x };
        corner + MARGIN
    }
}

fn split(figure: Figure, folds: &[f64], pairs: &mut usize) -> Vec<Figure> {
    let mut rows = Vec::from_iter((0..=folds.len()).map(|_| Figure::default()));
    let row_of = |point: DVec2| folds.partition_point(|&x| x < point.x);
    figure.marks.into_iter().for_each(|mark| rows[row_of(mark.at)].marks.push(mark));
    for mut line in figure.lines {
        let (first, last) = (row_of(line.points[0]), row_of(line.points[line.points.len() - 1]));
        for row in first..last {
            let rest = line.split_off(folds[row]);
            for (row, facing) in [(row, 1), (row + 1, -1)] {
                rows[row].marks.push(Mark { at: rest.points[0], symbol: Symbol::Connector { pair: *pairs, facing } });
            }
            *pairs += 1;
            rows[row].lines.push(mem::replace(&mut line, rest));
        }
        rows[last].lines.push(line);
    }
    rows
}
