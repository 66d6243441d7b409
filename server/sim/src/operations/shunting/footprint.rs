//! The track that some work takes up or fouls.

use rustc_hash::FxHashMap;

use super::{
    network::Network,
    span::{Path, SectionId},
    step::Step,
};
use crate::units::Interval;

/// In each section, from the first place that is used to the last.
#[derive(Clone, Default)]
pub(crate) struct Footprint(FxHashMap<SectionId, Interval>);

impl Footprint {
    pub(crate) fn of<'a>(network: &Network, steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let mut footprint = Self::default();
        for step in steps {
            let paths = step.runs.iter().chain([&step.train.path]).chain(step.action.cut().map(|cut| &cut.path));
            paths.for_each(|path| footprint.add(network, path));
        }
        footprint
    }

    pub(crate) fn add(&mut self, network: &Network, path: &Path) {
        for &span in path.spans() {
            network
                .fouled_by(span)
                .chain([(span.section(), span.part())])
                .for_each(|(section, part)| self.grow(section, part));
        }
    }

    pub(crate) fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|(&section, &part)| self.grow(section, part));
    }

    fn grow(&mut self, section: SectionId, part: Interval) {
        let own = self.0.entry(section).or_insert(part);
        *own = Interval { low: own.low.min(part.low), high: own.high.max(part.high) };
    }

    /// Whether vehicles on a path would be in the way.
    pub(crate) fn covers(&self, path: &Path) -> bool {
        path.spans().iter().any(|span| self.0.get(&span.section()).is_some_and(|own| own.overlaps(span.part())))
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.0.iter().any(|(section, own)| other.0.get(section).is_some_and(|theirs| own.overlaps(*theirs)))
    }
}
