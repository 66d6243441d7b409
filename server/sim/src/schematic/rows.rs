//! Gives each lane a row: on the side on which it really lies, where its branches cross the fewest others.
//!
//! Lanes are put in order from top to bottom one by one, the long ones first, and then each is tried again among all the
//! others. Last they are packed towards the main line, which is in row 0.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    graph::{EAST, Graph, WEST},
    groups::Groups,
    lanes::Lanes,
    range_map::RangeMap,
};

const CROSSING: i64 = 2;
const WRONG_SIDE: i64 = 5;
const RETRIES: usize = 2;

/// A branch, as the diagonal that it makes between two lanes.
struct Diagonal {
    /// Its group.
    place: usize,
    /// The upper and the lower, as they really lie.
    lanes: [usize; 2],
}

struct Order {
    /// From west to east.
    diagonals: Vec<Diagonal>,
    /// For each lane, the diagonals that end on it.
    own: Vec<Vec<usize>>,
    /// For each group, the lanes that reach past it on both sides.
    passing: Vec<Vec<u32>>,
    /// Each lane's first group and its last.
    spans: Vec<[usize; 2]>,
    /// Rises from top to bottom. A lane that has not been placed has none.
    heights: Vec<Option<f64>>,
    /// The lane beside which each one belongs.
    parents: Vec<usize>,
}

/// By lane.
pub(super) fn assign(graph: &Graph, lanes: &Lanes, groups: &Groups) -> Vec<i64> {
    let mut order = Order::new(graph, lanes, groups);
    let placed = order.place_all(lanes.main);
    let mut rows = order.pack(lanes.main);
    for _ in 0..RETRIES {
        placed.iter().for_each(|&lane| order.heights[lane] = Some(rows[lane] as f64));
        placed[1..].iter().for_each(|&lane| order.place(lane));
        rows = order.pack(lanes.main);
    }
    rows
}

impl Order {
    fn new(graph: &Graph, lanes: &Lanes, groups: &Groups) -> Self {
        let count = lanes.ends.len();
        let (mut diagonals, mut own) = (Vec::new(), vec![Vec::new(); count]);
        for (place, members) in groups.members.iter().enumerate() {
            for (&vertex, side) in members.iter().flat_map(|vertex| [(vertex, WEST), (vertex, EAST)]) {
                let Some((link, is_below)) = lanes.branch(graph, vertex, side) else { continue };
                let other = lanes.of_link[link].unwrap_or(lanes.of_vertex[graph.links[link].ends[side].vertex]);
                let ends = if is_below { [lanes.of_vertex[vertex], other] } else { [other, lanes.of_vertex[vertex]] };
                ends.iter().for_each(|&lane| own[lane].push(diagonals.len()));
                diagonals.push(Diagonal { place, lanes: ends });
            }
        }
        let spans = Vec::from_iter(lanes.ends.iter().map(|ends| ends.map(|vertex| groups.of_vertex[vertex])));
        let mut passing = vec![Vec::new(); groups.members.len()];
        for (lane, &[first, last]) in spans.iter().enumerate() {
            (first + 1..last).for_each(|place| passing[place].push(lane as u32));
        }
        Self { diagonals, own, passing, spans, heights: vec![None; count], parents: vec![lanes.main; count] }
    }

    /// Gives the lanes in the order in which they were placed.
    fn place_all(&mut self, main: usize) -> Vec<usize> {
        let (mut placed, mut waiting) = (Vec::new(), BinaryHeap::from([(0, Reverse(0), main, main)]));
        while let Some((_, _, lane, parent)) = waiting.pop() {
            if self.heights[lane].is_some() {
                continue;
            }
            (self.parents[lane], self.heights[lane]) = (parent, Some(0.0));
            self.place(lane);
            placed.push(lane);
            for next in self.own[lane].iter().flat_map(|&diagonal| self.diagonals[diagonal].lanes) {
                waiting.push((self.spans[next][EAST] - self.spans[next][WEST], Reverse(placed.len()), next, lane));
            }
        }
        placed
    }

    /// How the cost of a lane changes as it is moved down past each height.
    fn changes_of_cost(&self, lane: usize) -> Vec<(f64, i64)> {
        let mut changes = Vec::new();
        for diagonal in self.own[lane].iter().map(|&diagonal| &self.diagonals[diagonal]) {
            let is_upper = diagonal.lanes[0] == lane;
            let Some(far) = self.heights[diagonal.lanes[usize::from(is_upper)]] else { continue };
            changes.push((far, if is_upper { WRONG_SIDE } else { -WRONG_SIDE }));
            let passing = self.passing[diagonal.place].iter().map(|&other| other as usize);
            let heights =
                passing.filter(|other| !diagonal.lanes.contains(other)).filter_map(|other| self.heights[other]);
            changes.extend(heights.map(|height| (height, if height > far { CROSSING } else { -CROSSING })));
        }
        let [first, last] = self.spans[lane];
        let passed = &self.diagonals[self.diagonals.partition_point(|diagonal| diagonal.place <= first)..];
        for diagonal in passed.iter().take_while(|diagonal| diagonal.place < last) {
            if let [Some(one), Some(other)] = diagonal.lanes.map(|end| self.heights[end].filter(|_| end != lane)) {
                changes.extend([(one.min(other), CROSSING), (one.max(other), -CROSSING)]);
            }
        }
        changes.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        changes
    }

    /// Where it costs least, and then as near to its parent as can be.
    fn place(&mut self, lane: usize) {
        let (changes, parent) = (self.changes_of_cost(lane), self.heights[self.parents[lane]].unwrap_or_default());
        let Some(&(top, _)) = changes.first() else { return };
        let (mut cost, mut best) = (0, (0, top - 1.0));
        for (index, &(above, change)) in changes.iter().enumerate() {
            cost += change;
            let below = changes.get(index + 1).map_or(above + 2.0, |next| next.0);
            if below > above && (cost < best.0 || cost == best.0 && above < parent) {
                best = (cost, (above + below) / 2.0);
            }
        }
        self.heights[lane] = Some(best.1);
    }

    fn pack(&self, main: usize) -> Vec<i64> {
        let mut lanes = Vec::from_iter(self.heights.iter().enumerate().filter_map(|(lane, it)| Some(((*it)?, lane))));
        lanes.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut lanes = Vec::from_iter(lanes.into_iter().map(|(_, lane)| lane));
        let middle = lanes.iter().position(|&lane| lane == main).unwrap_or_default();
        lanes[..middle].reverse();
        let mut rows = vec![0; self.spans.len()];
        self.pack_side(&lanes[..middle], -1, &mut rows);
        self.pack_side(&lanes[middle + 1..], 1, &mut rows);
        rows
    }

    /// `lanes` lead away from the main line. One whose parent lies further out is then moved out to it.
    fn pack_side(&self, lanes: &[usize], sign: i64, rows: &mut [i64]) {
        let span = |lane: usize| self.spans[lane].map(|group| group as i64);
        let (mut inside, mut outside) = (RangeMap::new(), RangeMap::new());
        for &lane in lanes {
            let depth = inside.within(span(lane)).map(|(_, depth)| depth).max().unwrap_or(0) + 1;
            inside.cover(span(lane), depth);
            rows[lane] = depth * sign;
        }
        for &lane in lanes.iter().rev() {
            let limit = outside.within(span(lane)).map(|(_, depth)| depth).min();
            if let Some(limit) = limit.filter(|_| rows[self.parents[lane]] * sign > rows[lane] * sign) {
                rows[lane] = (limit - 1) * sign;
            }
            outside.cover(span(lane), rows[lane] * sign);
        }
    }
}
