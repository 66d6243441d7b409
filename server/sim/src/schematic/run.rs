//! The edges that lie along a stretch of the picture.

/// Shorter parts are only what rounding has left.
const TINY: f64 = 1e-9;

/// It is measured in metres until it is drawn, and then in the grid's units.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub(super) length: f64,
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) edge: usize,
    pub(super) ess: [f64; 2],
    /// From the run's beginning. It rises.
    pub(super) along: [f64; 2],
}

impl Part {
    fn between(self, from: f64, to: f64) -> Option<Self> {
        let ([start, end], [first, last]) = (self.along, self.ess);
        let along = [start.max(from), end.min(to)];
        let ess = along.map(|at| if at == end { last } else { first + (last - first) * (at - start) / (end - start) });
        let is_left = along[1] - along[0] > TINY || along == self.along;
        is_left.then(|| Self { ess, along: along.map(|at| at - from), ..self })
    }
}

impl Run {
    pub(super) fn of(edge: usize, ess: [f64; 2]) -> Self {
        let length = (ess[1] - ess[0]).abs();
        Self { length, parts: vec![Part { edge, ess, along: [0.0, length] }] }
    }

    /// Runs that are drawn as one, as long as the longest.
    pub(super) fn shared(runs: Vec<Self>) -> Self {
        let length = runs.iter().map(|run| run.length).fold(0.0, f64::max);
        Self { length, parts: runs.into_iter().flat_map(|run| run.stretched(length).parts).collect() }
    }

    pub(super) fn reverse(&mut self) {
        self.parts.reverse();
        for part in &mut self.parts {
            part.ess.reverse();
            part.along = [self.length - part.along[1], self.length - part.along[0]];
        }
    }

    pub(super) fn append(&mut self, next: Self) {
        let moved = |part: Part| Part { along: part.along.map(|at| at + self.length), ..part };
        self.parts.extend(next.parts.into_iter().map(moved));
        self.length += next.length;
    }

    pub(super) fn between(&self, from: f64, to: f64) -> Self {
        Self { length: to - from, parts: self.parts.iter().filter_map(|part| part.between(from, to)).collect() }
    }

    /// Removes so much from its beginning (0) or its end (1), and gives that as seen from there.
    pub(super) fn take(&mut self, end: usize, length: f64) -> Self {
        let at = if end == 0 { length } else { self.length - length };
        let (first, mut second) = (self.between(0.0, at), self.between(at, self.length));
        if end == 0 {
            *self = second;
            return first;
        }
        *self = first;
        second.reverse();
        second
    }

    pub(super) fn stretched(self, length: f64) -> Self {
        let scale = length / self.length;
        self.remeasured(length, |at| at * scale)
    }

    pub(super) fn remeasured(mut self, length: f64, measure: impl Fn(f64) -> f64) -> Self {
        self.parts.iter_mut().for_each(|part| part.along = part.along.map(&measure));
        Self { length, ..self }
    }
}
