//! Places and stretches on the sections of a [`Network`](super::network::Network).

use smallvec::SmallVec;

use crate::units::{Interval, Micrometres};

pub(crate) type SectionId = usize;

/// A place on a section, and a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub(crate) section: SectionId,
    pub(crate) at: Micrometres,
    /// Whether it faces away from the section's start.
    pub(crate) is_up: bool,
}

impl Point {
    pub(crate) fn turned(self) -> Self {
        Self { is_up: !self.is_up, ..self }
    }

    pub(crate) fn after(self, distance: Micrometres) -> Self {
        Self { at: if self.is_up { self.at + distance } else { self.at - distance }, ..self }
    }

    pub(crate) fn span(self, length: Micrometres) -> Span {
        Span { from: self, length }
    }

    /// How far ahead some of its section begins and ends. What lies behind is below zero.
    pub(crate) fn distances_to(self, Interval { low, high }: Interval) -> Interval {
        match self.is_up {
            true => Interval { low: low - self.at, high: high - self.at },
            false => Interval { low: self.at - high, high: self.at - low },
        }
    }
}

/// Some of one section, with a direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) from: Point,
    pub(crate) length: Micrometres,
}

impl Span {
    pub(crate) fn section(self) -> SectionId {
        self.from.section
    }

    pub(crate) fn to(self) -> Point {
        self.from.after(self.length)
    }

    pub(crate) fn part(self) -> Interval {
        Interval { low: self.from.at.min(self.to().at), high: self.from.at.max(self.to().at) }
    }

    pub(crate) fn reversed(self) -> Self {
        self.to().turned().span(self.length)
    }
}

/// Spans that follow each other. None is empty, and none goes straight on from the last within its section.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Path(SmallVec<[Span; 3]>);

impl Path {
    pub(crate) fn spans(&self) -> &[Span] {
        &self.0
    }

    pub(crate) fn length(&self) -> Micrometres {
        self.0.iter().fold(Micrometres::ZERO, |sum, span| sum + span.length)
    }

    /// It faces outwards. The path must not be empty.
    pub(crate) fn end(&self) -> Point {
        self.0[self.0.len() - 1].to()
    }

    pub(crate) fn reversed(&self) -> Self {
        Self(self.0.iter().rev().map(|span| span.reversed()).collect())
    }

    /// What lies between two distances from its start.
    pub(crate) fn between(&self, low: Micrometres, high: Micrometres) -> Self {
        let mut come = Micrometres::ZERO;
        Self::from_iter(self.0.iter().map(|span| {
            let (from, to) = ((low - come).max(Micrometres::ZERO), (high - come).min(span.length));
            come += span.length;
            span.from.after(from).span(to - from)
        }))
    }

    pub(crate) fn last(&self, length: Micrometres) -> Self {
        self.between(self.length() - length, self.length())
    }

    pub(crate) fn then(mut self, more: &Self) -> Self {
        self.extend(more.0.iter().copied());
        self
    }
}

impl Extend<Span> for Path {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        for span in spans.into_iter().filter(|span| span.length > Micrometres::ZERO) {
            match self.0.last_mut().filter(|last| last.to() == span.from) {
                Some(last) => last.length += span.length,
                None => self.0.push(span),
            }
        }
    }
}

impl FromIterator<Span> for Path {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut path = Self::default();
        path.extend(spans);
        path
    }
}

/// What is left of an interval without some others, in order.
pub(crate) fn without(whole: Interval, taken: impl IntoIterator<Item = Interval>) -> Vec<Interval> {
    let mut taken = Vec::from_iter(taken.into_iter().filter(|part| part.overlaps(whole)));
    taken.sort_unstable();
    let mut low = whole.low;
    let gaps = taken.into_iter().chain([Interval::point(whole.high)]).map(|part| {
        let gap = Interval { low, high: part.low };
        low = low.max(part.high);
        gap
    });
    gaps.filter(|gap| gap.low < gap.high).collect()
}
