//! Centre lines: chains of straights and arcs that can be bent to new ends without making a corner.

use glam::DVec2;

/// A change of heading, in radians, that no rider would notice.
const UNNOTICED: f64 = 0.001;

/// A shorter span has no direction worth keeping.
const SHORTEST_SPAN: f64 = 1e-4;

/// The chord of a wider arc is too short to fix its shape.
const WIDEST_SWEEP_DEGREES: f64 = 270.0;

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

    /// An arc of up to a full circle, anticlockwise if the sweep is positive.
    pub(crate) fn arc(centre: DVec2, start: DVec2, sweep_degrees: f64) -> Self {
        let parts = if sweep_degrees.abs() > WIDEST_SWEEP_DEGREES { 2 } else { 1 };
        let turn = sweep_degrees.to_radians() / f64::from(parts);
        let spoke = |part: u8| turned(start - centre, turn * f64::from(part));
        Self::new(start, (0..parts).map(|part| Span { chord: spoke(part + 1) - spoke(part), turn }))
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

    pub(crate) fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// For each span, its middle if it is curved, and its end.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (Option<DVec2>, DVec2)> {
        self.spans.iter().scan(self.start, |point, span| {
            let middle = (span.turn != 0.0).then(|| *point + span.to_middle());
            *point += span.chord;
            Some((middle, *point))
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

fn turned(vector: DVec2, radians: f64) -> DVec2 {
    DVec2::new(libm::cos(radians), libm::sin(radians)).rotate(vector)
}

fn angle(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}
