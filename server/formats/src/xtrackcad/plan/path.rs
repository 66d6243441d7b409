//! Centre lines: chains of straights and arcs that can be bent to new ends without making a corner.

use std::f64::consts::{FRAC_PI_6, FRAC_PI_8};

use glam::DVec2;

use crate::bend::angle;

/// A change of heading, in radians, that no rider would notice.
const UNNOTICED: f64 = 0.001;

/// A shorter span has no direction worth keeping.
const SHORTEST_SPAN: f64 = 1e-4;

/// The chord of a wider arc is too short to fix its shape.
const WIDEST_SWEEP_DEGREES: f64 = 270.0;

/// Over how much track a kink is smoothed. Any more would move long track far from where it is drawn.
const STEERING_REACH: f64 = 3.0;

/// Each span starts where the one before it ends.
#[derive(Clone, Debug)]
pub(crate) struct Path {
    start: DVec2,
    spans: Vec<Span>,
}

/// A straight or an arc, in no particular place.
#[derive(Clone, Copy, Debug)]
struct Span {
    chord: DVec2,
    /// The change of heading along it, in radians anticlockwise.
    turn: f64,
}

impl Path {
    pub(crate) fn straight(start: DVec2, end: DVec2) -> Self {
        Self::new(start, [Span { chord: end - start, turn: 0.0 }])
    }

    /// Anticlockwise if the sweep is positive.
    pub(crate) fn arc(centre: DVec2, start: DVec2, sweep_degrees: f64) -> Self {
        let parts =
            if sweep_degrees.abs() > WIDEST_SWEEP_DEGREES { (sweep_degrees.abs() / 180.0).ceil() as u8 } else { 1 };
        let turn = sweep_degrees.to_radians() / f64::from(parts);
        let spoke = |part: u8| turned(start - centre, turn * f64::from(part));
        Self::new(start, (0..parts).map(|part| Span { chord: spoke(part + 1) - spoke(part), turn }))
    }

    /// Follows a smooth curve, which `at` gives for each share of the way from 0 to 1, with two arcs for every 22° or so.
    pub(crate) fn following(at: impl Fn(f64) -> DVec2) -> Self {
        // Looking a little to each side also finds the direction where a Bezier's control point lies on its end.
        let heading = |share: f64| (at((share + 1e-5).min(1.0)) - at((share - 1e-5).max(0.0))).normalize_or_zero();
        let turning: f64 =
            (0..8).map(|step| angle(heading(f64::from(step) / 8.0), heading(f64::from(step + 1) / 8.0)).abs()).sum();
        let (steps, mut spans) = (2.0 + (turning / FRAC_PI_8).round().min(14.0), Vec::new());
        for step in 0..steps as u8 {
            let [from, to] = [step, step + 1].map(|step| f64::from(step) / steps);
            let headings = [heading(from), heading(to)];
            Span { chord: at(to) - at(from), turn: angle(headings[0], headings[1]) }.steer(headings, &mut spans);
        }
        Self::new(at(0.0), spans)
    }

    pub(crate) fn bezier([a, b, c, d]: [DVec2; 4]) -> Self {
        Self::following(|t| {
            a + ((b - a) * 3.0 * (1.0 - t) * (1.0 - t) + (c - a) * 3.0 * t * (1.0 - t) + (d - a) * t * t) * t
        })
    }

    /// Turned clockwise about the origin, then moved.
    pub(crate) fn placed(&self, origin: DVec2, bearing: f64) -> Self {
        let turn = |vector| turned(vector, -bearing.to_radians());
        Self {
            start: origin + turn(self.start),
            spans: self.spans.iter().map(|span| Span { chord: turn(span.chord), ..*span }).collect(),
        }
    }

    fn new(start: DVec2, spans: impl IntoIterator<Item = Span>) -> Self {
        Self { start, spans: spans.into_iter().filter(|span| span.chord.length() >= SHORTEST_SPAN).collect() }
    }

    pub(crate) fn start(&self) -> DVec2 {
        self.start
    }

    pub(crate) fn end(&self) -> DVec2 {
        self.spans.iter().fold(self.start, |point, span| point + span.chord)
    }

    /// The start and the end, each with the direction in which the path leaves there.
    pub(crate) fn tips(&self) -> [(DVec2, DVec2); 2] {
        let backwards = self.spans.first().map_or(DVec2::ZERO, |span| -span.headings()[0]);
        let forwards = self.spans.last().map_or(DVec2::ZERO, |span| span.headings()[1]);
        [(self.start, backwards), (self.end(), forwards)]
    }

    pub(crate) fn length(&self) -> f64 {
        self.spans.iter().map(|span| span.length()).sum()
    }

    /// Once it is fit to climb.
    pub(crate) fn span_count(&self) -> usize {
        self.spans.iter().map(|span| span.parts(FRAC_PI_6)).sum()
    }

    pub(crate) fn is_straight(&self) -> bool {
        self.spans.iter().all(|span| span.turn.abs() <= 10.0 * UNNOTICED)
    }

    /// In arcs of 30° at most: one through three points at rising heights is a tilted circle, and climbs unevenly.
    pub(crate) fn fit_to_climb(&self) -> Self {
        self.in_turns_of(FRAC_PI_6)
    }

    /// Points along it, close enough to draw it through.
    pub(crate) fn points(&self) -> Vec<DVec2> {
        [self.start].into_iter().chain(self.in_turns_of(FRAC_PI_6 / 2.0).arcs().map(|(_, (end, _))| end)).collect()
    }

    fn in_turns_of(&self, most: f64) -> Self {
        let cut = |span: &Span| {
            let (span, parts) = (*span, span.parts(most));
            (0..parts).map(move |part| span.part(part as f64 / parts as f64, (part + 1) as f64 / parts as f64))
        };
        Self { start: self.start, spans: self.spans.iter().flat_map(cut).collect() }
    }

    /// Between the same ends, with the heading at each turned by an angle.
    pub(crate) fn steered(mut self, turns: [f64; 2]) -> Self {
        for turn in turns {
            if let Some(&first) = self.spans.first().filter(|_| turn.abs() > UNNOTICED) {
                let share = (STEERING_REACH / first.length()).min(0.5);
                let (head, mut spans) = (first.part(0.0, share), Vec::new());
                head.steer([turned(head.headings()[0], turn), head.headings()[1]], &mut spans);
                self.spans.splice(..1, spans.into_iter().chain([first.part(share, 1.0)]));
            }
            self = self.reversed();
        }
        self
    }

    /// For each span, its middle if it is curved, and its end; each with its share of the way.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (Option<(DVec2, f64)>, (DVec2, f64))> {
        let length = self.length();
        self.spans.iter().scan((self.start, 0.0), move |(point, share), span| {
            let middle = (span.turn != 0.0).then(|| (*point + span.to_middle(), *share + span.length() / length / 2.0));
            (*point, *share) = (*point + span.chord, *share + span.length() / length);
            Some((middle, (*point, *share)))
        })
    }

    pub(crate) fn reversed(&self) -> Self {
        let spans = self.spans.iter().rev().map(|span| Span { chord: -span.chord, turn: -span.turn });
        Self { start: self.end(), spans: spans.collect() }
    }

    /// Adds the shape of `next`, moved to start at this path's end.
    pub(crate) fn extend(&mut self, next: &Self) {
        self.spans.extend(&next.spans);
    }

    /// The same shape between other ends, with the same heading at each. It has at most twice as many spans.
    ///
    /// Every point moves by a blend of what the two ends move, so the whole length shares the bend. The blend is a
    /// smoothstep, whose slope is zero at both ends.
    pub(crate) fn bent_to(&self, start: DVec2, end: DVec2) -> Self {
        let (length, stretch) = (self.length(), (end - start) - (self.end() - self.start));
        let shift = |part: f64| stretch * part * part * (3.0 - 2.0 * part);
        let slope = |part: f64| stretch * 6.0 * part * (1.0 - part) / length;
        let mut spans = Vec::with_capacity(self.spans.len());
        let mut from = 0.0;
        for span in &self.spans {
            let to = from + span.length() / length;
            let moved = Span { chord: span.chord + shift(to) - shift(from), turn: span.turn };
            let [first, last] = span.headings();
            moved.steer([first + slope(from), last + slope(to)], &mut spans);
            from = to;
        }
        Self { start, spans }
    }
}

impl Span {
    fn parts(self, widest_turn: f64) -> usize {
        ((self.turn.abs() / widest_turn - 1e-6).ceil() as usize).max(1)
    }

    /// Between two shares of its length.
    fn part(self, from: f64, to: f64) -> Self {
        let turn = self.turn * (to - from);
        let scale = if self.turn == 0.0 { to - from } else { libm::sin(turn / 2.0) / libm::sin(self.turn / 2.0) };
        Self { chord: turned(self.chord, self.turn * (from + to - 1.0) / 2.0) * scale, turn }
    }

    fn length(self) -> f64 {
        let half = self.turn / 2.0;
        self.chord.length() * if half == 0.0 { 1.0 } else { half / libm::sin(half) }
    }

    /// The direction of travel at its start and at its end.
    fn headings(self) -> [DVec2; 2] {
        [-0.5, 0.5].map(|side| turned(self.chord.normalize_or_zero(), side * self.turn))
    }

    fn to_middle(self) -> DVec2 {
        (self.chord - self.chord.perp() * libm::tan(self.turn / 4.0)) / 2.0
    }

    /// Adds this span if it has the wanted headings, and otherwise two tangent arcs over the same chord that do.
    fn steer(self, wanted: [DVec2; 2], spans: &mut Vec<Self>) {
        let [first, last] = self.headings();
        let (first_error, last_error) = (angle(first, wanted[0]), angle(last, wanted[1]));
        if first_error.abs().max(last_error.abs()) <= UNNOTICED {
            return spans.push(self);
        }
        // The two arcs may meet anywhere on the single arc that turns as much as they do together.
        let turn = self.turn + last_error - first_error;
        let chord = Self { turn, ..self }.to_middle();
        let leading = Self { chord, turn: 2.0 * angle(wanted[0], chord) };
        spans.extend([leading, Self { chord: self.chord - chord, turn: turn - leading.turn }]);
    }
}

pub(crate) fn turned(vector: DVec2, radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians)).rotate(vector)
}
