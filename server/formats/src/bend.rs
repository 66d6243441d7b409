//! Track as seen from above: level arcs and straights, with a height at each end.
//!
//! A point is (x, −z) in metres, so that north is up and a positive angle is to the left.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};
use highball_protocol::document::Arc;

/// How far track may move, in metres, when several bends are written as one.
const SIDEWAYS: f64 = 0.005;
/// The same for its height, which a plan knows only at the ends.
const UPWARDS: f64 = 0.25;
/// The same for the headings of its ends, in radians.
const ASKEW: f64 = 0.001;
/// A tilted arc is an ellipse from above, which is followed in steps of this many radians.
const STEP: f64 = 0.15;
const MOST_STEPS: f64 = 64.0;
/// A slight arc with a larger radius than this is written as a straight.
const WIDEST_RADIUS: f64 = 20_000.0;
const SLIGHT: f64 = 0.01;
/// Track that is shorter from above, as vertical track is, is drawn with what follows it.
const SHORTEST: f64 = 1e-4;

pub(crate) fn from_above(point: DVec3) -> DVec2 {
    DVec2::new(point.x, -point.z)
}

#[derive(Clone, Copy)]
pub(crate) struct Bend {
    pub ends: [DVec2; 2],
    pub heights: [f64; 2],
    /// None on a straight.
    pub centre: Option<DVec2>,
    /// Positive to the left. On a helix it is over a whole turn.
    pub sweep: f64,
}

impl Bend {
    /// The sweep must be well short of a whole turn.
    fn between(ends: [DVec2; 2], heights: [f64; 2], sweep: f64) -> Self {
        let chord = ends[1] - ends[0];
        if sweep.abs() < SLIGHT && sweep.abs() * WIDEST_RADIUS <= chord.length() {
            return Self { ends, heights, centre: None, sweep: 0.0 };
        }
        let centre = ends[0].midpoint(ends[1]) + chord.perp() / (2.0 * libm::tan(sweep / 2.0));
        Self { ends, heights, centre: Some(centre), sweep }
    }

    pub(crate) fn radius(&self) -> f64 {
        self.centre.map_or(0.0, |centre| centre.distance(self.ends[0]))
    }

    pub(crate) fn length(&self) -> f64 {
        if self.centre.is_some() { self.radius() * self.sweep.abs() } else { self.ends[0].distance(self.ends[1]) }
    }

    /// The point at a share of the way.
    pub(crate) fn at(&self, share: f64) -> DVec2 {
        match self.centre {
            Some(centre) => centre + DVec2::from_angle(self.sweep * share).rotate(self.ends[0] - centre),
            None => self.ends[0].lerp(self.ends[1], share),
        }
    }

    pub(crate) fn height(&self, share: f64) -> f64 {
        self.heights[0] + (self.heights[1] - self.heights[0]) * share
    }

    /// The unit vectors that point out of its start and its end.
    pub(crate) fn outwards(&self) -> [DVec2; 2] {
        let along = |end: DVec2| match self.centre {
            Some(centre) => (end - centre).perp() * self.sweep.signum(),
            None => self.ends[1] - self.ends[0],
        };
        [-along(self.ends[0]).normalize_or(DVec2::X), along(self.ends[1]).normalize_or(DVec2::X)]
    }

    /// The part between two shares of the way.
    pub(crate) fn part(&self, from: f64, to: f64) -> Self {
        let ends = [self.at(from), if to == 1.0 { self.ends[1] } else { self.at(to) }];
        Self { ends, heights: [self.height(from), self.height(to)], sweep: self.sweep * (to - from), ..*self }
    }

    /// In so many equal parts.
    pub(crate) fn parts(self, count: f64) -> impl Iterator<Item = Self> {
        let count = count.ceil().max(1.0);
        (0..count as usize).map(move |index| self.part(index as f64 / count, (index + 1) as f64 / count))
    }
}

/// An edge's arcs from above, one or more bends for each. There is at least one bend.
pub(crate) fn project(start: DVec3, arcs: &[Arc]) -> Vec<Bend> {
    let (mut bends, mut from, mut drawn_to) = (Vec::new(), start, start);
    for arc in arcs {
        let to = DVec3::from(arc.vector_b);
        for (middle, end) in steps(from, arc.vector_i.map_or(from.midpoint(to), DVec3::from), to) {
            if let Some(bend) = project_step([drawn_to, middle, end]) {
                bends.push(bend);
                drawn_to = end;
            }
        }
        from = to;
    }
    if bends.is_empty() {
        bends.push(Bend::between([from_above(start), from_above(start) + DVec2::X * SHORTEST], [start.y, from.y], 0.0));
    }
    bends
}

/// Of the step that has this start, middle and end, unless it is too short to draw.
// Inlined into the loop above, this is compiled wrongly by the SLP vectoriser of Rust 1.95, and straights come out bent.
#[inline(never)]
fn project_step(points: [DVec3; 3]) -> Option<Bend> {
    let ([a, i, b], heights) = (points.map(from_above), [points[0].y, points[2].y]);
    // Where track turns over, its projection doubles back, and no arc follows that.
    let is_steep = (heights[1] - heights[0]).abs() > 4.0 * a.distance(b) || (i - a).dot(b - i) <= 0.0;
    let sweep = if is_steep { 0.0 } else { 2.0 * angle(i - a, b - i) };
    (a.distance(b) >= SHORTEST).then(|| Bend::between([a, b], heights, sweep))
}

/// From one direction to another, anticlockwise. Unlike glam's own, this keeps very small angles.
pub(crate) fn angle(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// Cuts the arc that has this start, middle and end into steps, and gives the middle and the end of each.
fn steps(start: DVec3, middle: DVec3, end: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> {
    let (first, second) = (middle - start, end - middle);
    let half_sweep = libm::atan2(first.cross(second).length(), first.dot(second));
    let hump = (middle.y - start.y.midpoint(end.y)).abs();
    let is_level = hump.max((end.y - start.y).abs()) < 1e-9;
    let count = if is_level { half_sweep / (PI / 4.0) } else { (2.0 * half_sweep / STEP).max((hump / UPWARDS).sqrt()) };
    let count = count.ceil().clamp(1.0, MOST_STEPS);

    let along = (first + second).normalize_or_zero();
    let inward = (second - first).normalize_or_zero();
    let at = move |share: f64| {
        let radius = first.length() / (2.0 * libm::sin(half_sweep / 2.0));
        let angle = half_sweep * (2.0 * share - 1.0);
        middle + (along * libm::sin(angle) + inward * 2.0 * libm::sin(angle / 2.0).powi(2)) * radius
    };
    (1..=count as usize).map(move |step| match step as f64 {
        _ if count == 1.0 => (middle, end),
        step if step == count => (at((step - 0.5) / count), end),
        step => (at((step - 0.5) / count), at(step / count)),
    })
}

/// Adds the same track in fewer bends, so that a helix or a climbing curve is one again.
pub(crate) fn simplify(bends: &[Bend], simple: &mut Vec<Bend>) {
    if bends.len() < 2 {
        simple.extend(bends);
    } else if let Some(whole) = as_one(bends) {
        simple.push(whole);
    } else {
        let curvature = |index: usize| bends[index].sweep / bends[index].length();
        let change = |index: &usize| (curvature(*index) - curvature(index - 1)).abs();
        // The cut goes where the curvature changes most, but near enough to the middle to bound the depth.
        let margin = (bends.len() / 8).max(1);
        let cut = (margin..=bends.len() - margin).max_by(|one, other| change(one).total_cmp(&change(other)));
        let (first, second) = bends.split_at(cut.unwrap_or(margin));
        simplify(first, simple);
        simplify(second, simple);
    }
}

fn as_one(bends: &[Bend]) -> Option<Bend> {
    let (first, last) = (bends.first()?, bends.last()?);
    let (ends, heights) = ([first.ends[0], last.ends[1]], [first.heights[0], last.heights[1]]);
    let (length, sweep) = bends.iter().fold((0.0, 0.0), |sum, bend| (sum.0 + bend.length(), sum.1 + bend.sweep));
    let whole = if sweep.abs() < 1.5 * PI {
        Bend::between(ends, heights, sweep)
    } else {
        let centre = bends.iter().map(|bend| Some(bend.centre? * bend.length())).sum::<Option<DVec2>>()? / length;
        let over = angle(ends[0] - centre, ends[1] - centre);
        Bend { ends, heights, centre: Some(centre), sweep: over + TAU * ((sweep - over) / TAU).round() }
    };
    let mut passed = 0.0;
    let follows = bends.iter().all(|bend| {
        let shares = [0.5, 1.0].map(|share| (share, (passed + share * bend.length()) / length));
        passed += bend.length();
        shares.into_iter().all(|(own, share)| {
            bend.at(own).distance(whole.at(share)) <= SIDEWAYS
                && (bend.height(own) - whole.height(share)).abs() <= UPWARDS
        })
    });
    let [backwards, forwards] = whole.outwards();
    let askew = angle(backwards, first.outwards()[0]).abs().max(angle(forwards, last.outwards()[1]).abs());
    (follows && askew <= ASKEW).then_some(whole)
}
