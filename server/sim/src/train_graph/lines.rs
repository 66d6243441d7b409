//! The graph's axis: a few lines along the railway, and a distance along one of them for every point of track.
//!
//! The main line is the shortest way between the two places that are farthest apart, or the ring that this is a part of. Track
//! that runs beside a line takes its distances from that, and a siding that leads away keeps the last one. A further line is
//! made for a place that this leaves far from any, and for a connection along which the distance would jump.

mod projection;

use projection::Projection;

use super::points::{PointId, Points};
use highball_protocol::limits;

/// In metres, and as a share of the main line: how far from any line a place may be, and how long a connection.
const BRANCH: (f64, f64) = (150.0, 0.03);
const CONNECTION: (f64, f64) = (60.0, 0.1);
/// A step in the distance that is more than two tracks side by side can differ by.
const JUMP: f64 = 40.0;
/// A ring takes the place of a line if it has this share of it.
const RING_SHARE: f64 = 0.2;
const RINGS_TRIED: usize = 50;
/// So many points of a ring come before its first place.
const LEAD_IN: usize = 4;

pub(super) struct Line {
    /// A ring's first is not repeated.
    pub(super) points: Vec<PointId>,
    /// One for each point, and for a ring also its length.
    distances: Vec<f64>,
    pub(super) is_ring: bool,
}

impl Line {
    fn new(all: &Points, points: Vec<PointId>, is_ring: bool) -> Self {
        let next = points.iter().skip(1).chain(points.first().filter(|_| is_ring));
        let distances = points.iter().zip(next).scan(0.0, |sum, (&one, &other)| {
            *sum += all.distance(one, other);
            Some(*sum)
        });
        Self { distances: [0.0].into_iter().chain(distances).collect(), points, is_ring }
    }

    pub(super) fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    pub(super) fn distance_of(&self, index: usize) -> f64 {
        self.distances[index]
    }

    /// Between two of its points, the short way round.
    fn separation(&self, one: usize, other: usize) -> f64 {
        let direct = (self.distances[one] - self.distances[other]).abs();
        if self.is_ring { direct.min(self.length() - direct) } else { direct }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LinePosition {
    pub(super) line: usize,
    pub(super) distance: f64,
}

#[derive(derive_more::Deref)]
pub(super) struct Lines<'a> {
    pub(super) points: &'a Points,
    #[deref]
    lines: Vec<Line>,
    projection: Projection,
}

impl<'a> Lines<'a> {
    /// Each place is some points. The main line begins at the end that is nearer to the first.
    pub(super) fn through(points: &'a Points, places: &[&[PointId]]) -> Self {
        let mut lines = Self { points, lines: Vec::new(), projection: Projection::onto(points, &[]) };
        let anywhere = Vec::from_iter((!points.is_empty()).then_some(0));
        let starts = || places.iter().copied().flatten().chain(anywhere.iter().filter(|_| places.is_empty()));
        for _ in 0..limits::GRAPH_LINES {
            if let Some(&start) = starts().find(|&&point| lines.position(point).is_none()) {
                lines.add_main_line(start, places);
            } else if let Some(way) = lines.connection().or_else(|| lines.branch(places)) {
                lines.add(way);
            } else {
                break;
            }
        }
        lines
    }

    /// Nothing for track that no line leads to.
    pub(super) fn position(&self, point: PointId) -> Option<LinePosition> {
        let foot = self.projection.foot(point)?;
        Some(LinePosition { line: foot.line, distance: self[foot.line].distances[foot.index] })
    }

    /// How far a point has led away from its line.
    pub(super) fn offset(&self, point: PointId) -> f64 {
        self.projection.foot(point).map_or(f64::INFINITY, |foot| foot.offset)
    }

    /// For each line, the distances at which it has a second through track, in rising order.
    pub(super) fn double_track(&self) -> Vec<Vec<f64>> {
        let is_on_line = |point| self.projection.foot(point).is_some_and(|foot| foot.parent.is_none());
        let mut links = Vec::from_iter(self.points.iter().map(|point| point.links.len()));
        let mut dead_ends = Vec::from_iter((0..links.len()).filter(|&point| links[point] == 1 && !is_on_line(point)));
        while let Some(point) = dead_ends.pop() {
            links[point] = 0;
            for &(next, _) in &self.points[point].links {
                links[next] = links[next].saturating_sub(1);
                dead_ends.extend((links[next] == 1 && !is_on_line(next)).then_some(next));
            }
        }
        let mut distances = vec![Vec::new(); self.len()];
        let through = (0..links.len()).filter(|&point| links[point] > 0 && !is_on_line(point));
        through.filter_map(|point| self.position(point)).for_each(|at| distances[at.line].push(at.distance));
        distances.iter_mut().for_each(|distances| distances.sort_by(f64::total_cmp));
        distances
    }

    fn set(&mut self, index: usize, points: Vec<PointId>, is_ring: bool) {
        self.lines.splice(index..self.lines.len().min(index + 1), [Line::new(self.points, points, is_ring)]);
        self.projection = Projection::onto(self.points, &self.lines);
    }

    /// For track that has no line yet. With fewer than two places there, it runs as far as the track does.
    fn add_main_line(&mut self, start: PointId, places: &[&[PointId]]) {
        let from = |point| Projection::onto(self.points, &[Line::new(self.points, vec![point], false)]);
        let (first, index) = (from(start), self.len());
        let reached = Vec::from_iter(places.iter().filter(|place| place.iter().any(|&it| first.foot(it).is_some())));
        let ends = match reached.len() {
            0 | 1 => Vec::from_iter(0..self.points.len()),
            _ => reached.into_iter().copied().flatten().copied().collect(),
        };
        let second = from(first.farthest(&ends).unwrap_or(start));
        self.set(index, second.way_back(second.farthest(&ends).unwrap_or(start)), false);

        if let Some(ring) =
            self.connections(CONNECTION.0).into_iter().take(RINGS_TRIED).find_map(|ends| self.ring(index, ends))
        {
            self.set(index, ring, true);
            self.cut_before_a_place(index, places);
        }
    }

    /// The ring that a connection makes with a line, if a train can run round it.
    fn ring(&self, index: usize, [one, other]: [PointId; 2]) -> Option<Vec<PointId>> {
        let (line, mut ways) = (&self[index], [one, other].map(|end| self.projection.way_back(end)));
        let root = |way: &Vec<PointId>| self.projection.foot(way[way.len() - 1]).filter(|foot| foot.line == index);
        ways.sort_by_key(|way| root(way).map(|foot| foot.index));
        let (low, high) = (root(&ways[0])?.index, root(&ways[1])?.index);
        let outwards = ways[1].iter().rev().skip(1);
        let ring = line.points[low..=high].iter().chain(outwards).chain(&ways[0][..ways[0].len() - 1]);
        let ring = Vec::from_iter(ring.copied());
        let reverses_at =
            |at: usize| self.points.is_reversal([ring.len() - 1, 0, 1].map(|step| ring[(at + step) % ring.len()]));
        let is_large = line.separation(low, high) >= RING_SHARE * line.length();
        (is_large && !reverses_at(0) && !reverses_at(high - low)).then_some(ring)
    }

    /// At the end of a ring's longest stretch with no place, so that none is cut in two.
    fn cut_before_a_place(&mut self, index: usize, places: &[&[PointId]]) {
        let near = places.iter().copied().flatten().filter_map(|&point| self.projection.foot(point));
        let mut taken = Vec::from_iter(near.filter(|it| it.line == index && it.offset < BRANCH.0).map(|it| it.index));
        taken.sort_unstable();
        let mut points = self[index].points.clone();
        let count = points.len();
        let ends = taken.iter().copied().skip(1).chain(taken.first().map(|first| first + count));
        if let Some((gap, end)) = taken.iter().zip(ends).map(|(start, end)| (end - start, end)).max() {
            points.rotate_left((end - LEAD_IN.min(gap / 2)) % count);
            self.set(index, points, true);
        }
    }

    /// The pairs of neighbours between which the distance jumps, on track that leads at least so far away. The longest come first.
    fn connections(&self, least: f64) -> Vec<[PointId; 2]> {
        let length = |ends: &[PointId; 2]| self.offset(ends[0]) + self.offset(ends[1]);
        let jumps = |ends: &[PointId; 2]| {
            let Some((one, other)) = self.projection.foot(ends[0]).zip(self.projection.foot(ends[1])) else {
                return false;
            };
            let step = JUMP + 2.0 * self.points.distance(ends[0], ends[1]);
            one.root != other.root
                && (one.line != other.line || self[one.line].separation(one.index, other.index) > step)
        };
        let links =
            self.points.iter().enumerate().flat_map(|(id, point)| point.links.iter().map(move |link| [id, link.0]));
        let mut found = Vec::from_iter(links.filter(|ends| ends[0] < ends[1] && length(ends) >= least && jumps(ends)));
        found.sort_by(|one, other| length(other).total_cmp(&length(one)));
        found
    }

    /// From one line to another, or to another part of the same.
    fn connection(&self) -> Option<Vec<PointId>> {
        let [one, other] = *self.connections(self.threshold(CONNECTION)).first()?;
        Some(self.projection.way_back(one).into_iter().rev().chain(self.projection.way_back(other)).collect())
    }

    /// From a line to the far end of the place that is farthest from any.
    fn branch(&self, places: &[&[PointId]]) -> Option<Vec<PointId>> {
        let offset = |place: &[PointId]| place.iter().map(|&point| self.offset(point)).fold(f64::INFINITY, f64::min);
        let place = places.iter().max_by(|one, other| offset(one).total_cmp(&offset(other)))?;
        let end = self.projection.farthest(place).filter(|_| offset(place) > self.threshold(BRANCH))?;
        Some(self.projection.way_back(end).into_iter().rev().collect())
    }

    fn threshold(&self, (metres, share): (f64, f64)) -> f64 {
        metres.max(share * self.first().map_or(0.0, Line::length))
    }

    /// A way that begins or ends where a line ends makes that longer.
    fn add(&mut self, way: Vec<PointId>) {
        let turned = Vec::from_iter(way.iter().rev().copied());
        let longer = self.iter().enumerate().filter(|(_, line)| !line.is_ring).find_map(|(index, line)| {
            let on = [&way, &turned].into_iter().find(|way| way.first() == line.points.last())?;
            Some((index, [&line.points[..], &on[1..]].concat()))
        });
        let (index, points) = longer.unwrap_or((self.len(), way));
        self.set(index, points, false);
    }
}
