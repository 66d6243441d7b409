//! Folds the figures into rows, on a page of about a screen's shape.

use std::{collections::BTreeSet, iter, mem};

use glam::DVec2;

use super::{
    figure::{Figure, Mark, Symbol},
    shelves::{MARGIN, Shelves},
};

const ASPECT: f64 = 16.0 / 9.0;

/// A screen shows so many columns at a comfortable size, so there is nothing to gain by a narrower page.
const NARROWEST: f64 = 72.0;

/// From one width of page to the next. The steps are coarse so that few edits lead to another.
const WIDER: f64 = 1.2;

/// The share of the picture's size that is given up to fold each row across one track fewer.
const PER_TRACK: f64 = 0.1;

/// A fold is looked for among so many places before the next. It bounds the time that folding takes.
const PLACES_TRIED: usize = 256;

/// A place where all lines are level, so that a figure can be folded.
#[derive(Clone, Copy)]
struct Gap {
    x: f64,
    tracks: usize,
    /// The real length of the shortest.
    decimetres: i64,
    /// The rows of the highest and of the lowest.
    reach: [f64; 2],
}

/// What choosing folds needs to know of a figure.
struct Outline {
    /// From left to right.
    points: Vec<DVec2>,
    gaps: Vec<Gap>,
}

/// One way to fill the page.
struct Folded {
    /// The width of a screen that shows all of it, and a share more for the tracks that are cut.
    cost: f64,
    /// By figure.
    folds: Vec<Vec<Gap>>,
    /// The upper left one of each row.
    corners: Vec<DVec2>,
}

/// The page has its upper left corner at the origin. Its new connectors are numbered from `pairs`.
pub(super) fn fold(figures: Vec<Figure>, mut pairs: usize) -> Figure {
    let mut figures = Vec::from_iter(figures.into_iter().map(|figure| (Outline::of(&figure), figure)));
    figures.sort_by_key(|(outline, _)| -((outline.width() / 8.0).max(1.0) as i64).ilog2().cast_signed());
    let (outlines, figures): (Vec<_>, Vec<_>) = figures.into_iter().unzip();
    let Folded { folds, corners, .. } = best_folds(&outlines);
    let (mut page, mut corners) = (Figure::default(), corners.into_iter());
    for (figure, folds) in figures.into_iter().zip(&folds) {
        let folds = Vec::from_iter(folds.iter().map(|gap| gap.x));
        for (row, corner) in split(figure, &folds, &mut pairs).into_iter().zip(&mut corners) {
            let shift = (corner - row.corners()[0]).floor();
            page.add(row, shift);
        }
    }
    page
}

fn best_folds(outlines: &[Outline]) -> Folded {
    let least_area = outlines.iter().map(|outline| outline.width() * 2.0 * MARGIN.y).sum::<f64>();
    let mut width = NARROWEST;
    while width * width * 2.0 < least_area * ASPECT {
        width *= WIDER;
    }
    let mut best = Folded::to(width, outlines);
    while width < best.cost * WIDER {
        width *= WIDER;
        let wider = Folded::to(width, outlines);
        best = if wider.cost < best.cost { wider } else { best };
    }
    best
}

impl Folded {
    fn to(width: f64, outlines: &[Outline]) -> Self {
        let folds = Vec::from_iter(outlines.iter().map(|outline| outline.folds(width)));
        let rows = outlines.iter().zip(&folds);
        let rows = Vec::from_iter(rows.flat_map(|(it, folds)| it.sizes(folds).map(|size| (size, !folds.is_empty()))));
        // Small figures should not stick out beyond a railway that has been folded to less than the page's width.
        let widest = rows.iter().map(|(size, _)| size.x).fold(0.0, f64::max);
        let mut shelves = Shelves::new(if widest > width / 2.0 { widest } else { width });
        let corners = rows.into_iter().map(|(size, is_folded)| shelves.add(size, is_folded)).collect();
        let tracks = Vec::from_iter(folds.iter().flatten().map(|gap| gap.tracks as f64));
        let size = shelves.size.x.max(shelves.size.y * ASPECT).max(NARROWEST);
        Self {
            cost: size * (1.0 + PER_TRACK * tracks.iter().sum::<f64>() / tracks.len().max(1) as f64),
            folds,
            corners,
        }
    }
}

impl Gap {
    /// Of ending a row here, which fills this share of the page's width. The real length of the line counts for more than even
    /// rows do, so a fold lies between two towns, and stays there when one of them is edited.
    fn cost(&self, fill: f64) -> f64 {
        self.tracks as f64 + 1_000.0 / (1_000.0 + self.decimetres as f64) + 0.5 * (1.0 - fill) * (1.0 - fill)
    }
}

impl Outline {
    fn of(figure: &Figure) -> Self {
        let mut points = Vec::from_iter(figure.points());
        points.sort_by(|one, other| one.x.total_cmp(&other.x));
        let mut changes = Vec::new();
        for line in &figure.lines {
            for [from, to] in line.strokes() {
                let level = (from.y == to.y).then_some(((line.metres * 10.0) as i64, (from.y * 16.0) as i64));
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
                let reach = span(levels.iter().map(|&(_, sixteenths)| sixteenths as f64 / 16.0));
                gaps.push(Gap { x: ((x + next) / 2.0).round(), tracks: levels.len(), decimetres, reach });
            }
        }
        // A row with no junction in it would show nothing.
        let slopes = Vec::from_iter(changes.iter().filter(|(.., level)| level.is_none()).map(|&(x, ..)| x));
        gaps.retain(|gap| (1..slopes.len()).contains(&slopes.partition_point(|&x| x < gap.x)));
        Self { points, gaps }
    }

    fn width(&self) -> f64 {
        self.points[self.points.len() - 1].x - self.points[0].x
    }

    /// The folds that cost least together. A row is too long for the page only where there is no place to fold it.
    fn folds(&self, page_width: f64) -> Vec<Gap> {
        if self.width() <= page_width {
            return Vec::new();
        }
        let ends = [self.points[0].x, self.points[0].x + self.width()].map(|x| Gap {
            x,
            tracks: 0,
            decimetres: 0,
            reach: [0.0; 2],
        });
        let gaps = [&ends[..1], &self.gaps, &ends[1..]].concat();
        // For each gap: the least cost of all up to a fold there, and the fold before.
        let mut best = vec![(0.0, 0)];
        for (index, gap) in gaps.iter().enumerate().skip(1) {
            let first = gaps.partition_point(|earlier| earlier.x < gap.x - page_width).min(index - 1);
            let tried = (first..index).take(PLACES_TRIED);
            let costs = tried.map(|last| (best[last].0 + gap.cost((gap.x - gaps[last].x) / page_width), last));
            best.extend(costs.min_by(|one, other| one.0.total_cmp(&other.0)));
        }
        let before = |&index: &usize| Some(best[index].1).filter(|&last| last > 0);
        let mut folds = Vec::from_iter(iter::successors(before(&(gaps.len() - 1)), before).map(|index| gaps[index]));
        folds.reverse();
        folds
    }

    /// Of each row.
    fn sizes(&self, folds: &[Gap]) -> impl Iterator<Item = DVec2> {
        (0..=folds.len()).map(move |row| {
            let cuts = [row.checked_sub(1).map(|row| &folds[row]), folds.get(row)];
            let [first, last] = cuts.map(|cut| cut.map(|gap| self.points.partition_point(|point| point.x < gap.x)));
            let points = &self.points[first.unwrap_or(0)..last.unwrap_or(self.points.len())];
            let cut_ends = cuts.into_iter().flatten().flat_map(|gap| gap.reach.map(|y| DVec2::new(gap.x, y)));
            let points = points.iter().copied().chain(cut_ends);
            let [[left, right], [top, bottom]] = [0, 1].map(|axis| span(points.clone().map(|point| point[axis])));
            DVec2::new(right - left, bottom - top)
        })
    }
}

fn span(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    numbers.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], number| [least.min(number), most.max(number)])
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
