//! Gives every point of track a foot on one of the lines, by spreading out from them along the track.

use std::{cmp::Reverse, collections::BinaryHeap, iter::successors};

use glam::DVec3;

use super::Line;
use crate::train_graph::points::{PointId, Points};

/// Track is beside a line within so many metres, which a wide yard is; and within so many in height, which another deck is not.
const BESIDE: f64 = 45.0;
const SAME_LEVEL: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub(super) line: usize,
    /// Among that line's points.
    pub(super) index: usize,
    /// Where the shortest way from the lines to this point begins, its last point but one, and its length.
    pub(super) root: PointId,
    pub(super) parent: Option<PointId>,
    way: f64,
    /// How much of that way did not run along the line.
    pub(super) offset: f64,
}

/// By point.
pub(super) struct Projection(Vec<Option<Foot>>);

impl Projection {
    pub(super) fn onto(points: &Points, lines: &[Line]) -> Self {
        let (mut feet, mut queue) = (vec![None; points.len()], BinaryHeap::new());
        for (line, own) in lines.iter().enumerate() {
            for (index, &root) in own.points.iter().enumerate() {
                feet[root].get_or_insert(Foot { line, index, root, parent: None, way: 0.0, offset: 0.0 });
                queue.push(Reverse((0, root)));
            }
        }
        // Lengths are never negative, so their bits are in the same order.
        while let Some(Reverse((way, point))) = queue.pop() {
            let Some(foot) = feet[point].filter(|foot| foot.way.to_bits() == way) else { continue };
            for &(next, step) in &points[point].links {
                let (way, line) = (foot.way + step, &lines[foot.line]);
                if feet[next].is_none_or(|known| way < known.way) {
                    let index = index_beside(points, line, foot.index, points[next].position).unwrap_or(foot.index);
                    let offset = (foot.offset + step - line.separation(foot.index, index)).max(0.0);
                    feet[next] = Some(Foot { index, parent: Some(point), way, offset, ..foot });
                    queue.push(Reverse((way.to_bits(), next)));
                }
            }
        }
        Self(feet)
    }

    pub(super) fn foot(&self, point: PointId) -> Option<Foot> {
        self.0[point]
    }

    /// Along the track, of those that can be reached.
    pub(super) fn farthest(&self, among: &[PointId]) -> Option<PointId> {
        let ways = among.iter().filter_map(|&point| Some((self.foot(point)?.way.to_bits(), point)));
        ways.max().map(|(_, point)| point)
    }

    /// From a point to the lines, with both ends.
    pub(super) fn way_back(&self, from: PointId) -> Vec<PointId> {
        successors(Some(from), |&point| self.foot(point)?.parent).collect()
    }
}

/// Walks along a line for as long as that brings it nearer. Nothing unless it is beside the position all the while.
fn index_beside(points: &Points, line: &Line, mut index: usize, position: DVec3) -> Option<usize> {
    let (count, gap) = (line.points.len(), |index: usize| points[line.points[index]].position - position);
    let is_beside = |index| gap(index).length() < BESIDE && gap(index).y.abs() < SAME_LEVEL;
    loop {
        let both = [index + count - 1, index + count + 1].into_iter();
        let mut next = both.filter(|next| line.is_ring || (count..2 * count).contains(next)).map(|next| next % count);
        match next.find(|&next| gap(next).length() < gap(index).length() && is_beside(next)) {
            Some(nearer) => index = nearer,
            None => return is_beside(index).then_some(index),
        }
    }
}
