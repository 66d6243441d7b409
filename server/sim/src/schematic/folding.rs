//! Folds the figures into rows, on a page of about a screen's shape.
//!
//! A row that is too long is folded at its best gap, and so on with each part. The rows are less even than they could be. But
//! a row that grows is the only one to be folded again, where evening them out would move every fold.

use std::{collections::BTreeSet, f64::consts::SQRT_2, mem};

use glam::DVec2;

use super::{
    figure::{Figure, Mark, Symbol},
    shelves::{self, MARGIN},
};

const ASPECT: f64 = 16.0 / 9.0;

/// A screen shows so many columns at a comfortable size, so there is nothing to gain by a narrower page.
const NARROWEST: f64 = 80.0;

/// From one width of page to the next. The steps are coarse so that few edits lead to another.
const WIDER: f64 = SQRT_2;

/// The share of the page's width that a row fills on average.
const USUAL_FILL: f64 = 0.9;

/// A row should fill this share at least.
const LEAST_FILL: f64 = 0.55;

/// A row may fall short of that by this share, for each track fewer that its fold cuts.
const PER_TRACK: f64 = 0.2;

/// A place where all lines are level, so that a figure can be folded.
#[derive(Clone, Copy)]
struct Gap {
    x: f64,
    tracks: usize,
    /// The least of theirs.
    openness: i64,
}

/// The page has its upper left corner at the origin. Its new connectors are numbered from `pairs`.
pub(super) fn fold(mut figures: Vec<Figure>, mut pairs: usize) -> Figure {
    let width = page_width(&figures);
    // Small figures come last, and the plain ones last of those. A finer order by size would change whenever one grows.
    let most_lines = figures.iter().map(|figure| figure.lines.len()).max().unwrap_or_default();
    figures.sort_by_key(|figure| (4 * figure.lines.len() < most_lines).then(|| figure.is_plain()));
    let rows = Vec::from_iter(figures.into_iter().map(|figure| {
        let folds = folds(&figure, width);
        split(figure, &folds, &mut pairs)
    }));
    shelves::arrange(rows, width)
}

/// It follows from how much there is to draw, and not from how well the folds turn out, which any edit may change.
fn page_width(figures: &[Figure]) -> f64 {
    let area = |figure: &Figure| (figure.size().x + 2.0 * MARGIN.x) * (usual_height(figure) + 2.0 * MARGIN.y);
    let ideal = (figures.iter().map(area).sum::<f64>() * ASPECT).sqrt() / USUAL_FILL;
    NARROWEST * WIDER.powf((ideal / NARROWEST).log(WIDER).round().max(0.0))
}

/// Of its rows, once it is folded. One large yard does not make them all high.
fn usual_height(figure: &Figure) -> f64 {
    let count = figure.points().count() as f64;
    let mean = figure.points().map(|point| point.y).sum::<f64>() / count;
    4.0 * figure.points().map(|point| (point.y - mean).abs()).sum::<f64>() / count
}

impl Gap {
    /// Of folding a row here into two, which fill these shares of the page's width. Between lines that are alike, the first
    /// row's length decides.
    fn cost(&self, [first, second]: [f64; 2]) -> f64 {
        self.tracks as f64
            + (LEAST_FILL - first.min(second)).max(0.0) / PER_TRACK
            + 1_000.0 / (1_000.0 + self.openness as f64)
            + 0.001 * (first - USUAL_FILL).abs().min(1.0)
    }
}

/// From left to right.
fn gaps(figure: &Figure) -> Vec<Gap> {
    let mut changes = Vec::new();
    for (index, line) in figure.lines.iter().enumerate() {
        for [from, to] in line.foldable().windows(2).map(|stroke| [stroke[0], stroke[1]]) {
            let level = (from.y == to.y).then_some((line.openness, index));
            changes.extend([(from.x, true, level), (to.x, false, level)]);
        }
    }
    changes.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    let (mut gaps, mut levels, mut diagonals) = (Vec::new(), BTreeSet::new(), 0);
    for (&(x, begins, level), &(next, ..)) in changes.iter().zip(changes.iter().skip(1)) {
        match level {
            Some(level) if begins => _ = levels.insert(level),
            Some(level) => _ = levels.remove(&level),
            None => diagonals += if begins { 1 } else { -1 },
        }
        if let Some(&(openness, _)) = levels.first().filter(|_| diagonals == 0 && next - x >= 2.0) {
            gaps.push(Gap { x: ((x + next) / 2.0).round(), tracks: levels.len(), openness });
        }
    }
    // A row with no junction in it would show nothing.
    let slopes = Vec::from_iter(changes.iter().filter(|(.., level)| level.is_none()).map(|&(x, ..)| x));
    gaps.retain(|gap| (1..slopes.len()).contains(&slopes.partition_point(|&x| x < gap.x)));
    gaps
}

/// Their columns, from left to right. A row is too long for the page only where there is no place to fold it.
fn folds(figure: &Figure, page_width: f64) -> Vec<f64> {
    let ([left, right], gaps) = (figure.corners(), gaps(figure));
    let (mut folds, mut rows) = (Vec::new(), vec![(left.x, &gaps[..], right.x)]);
    while let Some((left, gaps, right)) = rows.pop() {
        let costs = gaps.iter().map(|gap| gap.cost([gap.x - left, right - gap.x].map(|width| width / page_width)));
        if right - left > page_width
            && let Some((best, _)) = costs.enumerate().min_by(|one, other| one.1.total_cmp(&other.1))
        {
            let x = gaps[best].x;
            folds.push(x);
            rows.extend([(left, &gaps[..best], x), (x, &gaps[best + 1..], right)]);
        }
    }
    folds.sort_by(f64::total_cmp);
    folds
}

fn split(figure: Figure, folds: &[f64], pairs: &mut usize) -> Vec<Figure> {
    let mut rows = Vec::from_iter((0..=folds.len()).map(|_| Figure::default()));
    let row_of = |point: DVec2| folds.partition_point(|&x| x < point.x);
    figure.marks.into_iter().for_each(|mark| rows[row_of(mark.at)].marks.push(mark));
    for mut line in figure.lines {
        let points = line.foldable();
        let (first, last) = (row_of(points[0]), row_of(points[points.len() - 1]));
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
