//! How far track is from some places, as one would walk along it.

use pathfinding::prelude::dijkstra_reach;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    network::Network,
    span::{Point, SectionId},
};
use crate::units::{Interval, Micrometres};

/// One end of a section: whether it is the upper.
type SectionEnd = (SectionId, bool);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Origin,
    Source(usize),
    End(SectionEnd),
}

pub(crate) struct Nearness {
    sources: Vec<(SectionId, Interval)>,
    /// With the index of the nearest source.
    ends: FxHashMap<SectionEnd, (Micrometres, usize)>,
    /// The nearest first.
    pub(crate) sections: Vec<SectionId>,
}

impl Nearness {
    /// It goes no further than so many sections.
    pub(crate) fn to(network: &Network, sources: Vec<(SectionId, Interval)>, most: usize) -> Self {
        let successors = |node: &Node| match *node {
            Node::Origin => SmallVec::<[_; 4]>::from_iter((0..sources.len()).map(|source| (Node::Source(source), 0))),
            Node::Source(source) => {
                let (section, Interval { low, high }) = sources[source];
                let distances = [(false, low), (true, network.sections[section].length - high)];
                distances.into_iter().map(|(is_up, distance)| (Node::End((section, is_up)), distance.0)).collect()
            }
            Node::End((section, is_up)) => {
                let exits = network.exits(Point { section, at: Micrometres::ZERO, is_up }).iter();
                let across = (Node::End((section, !is_up)), network.sections[section].length.0);
                exits.map(|exit| (Node::End((exit.section, !exit.is_up)), 0)).chain([across]).collect()
            }
        };
        let (mut ends, mut sections) = (FxHashMap::<SectionEnd, (Micrometres, usize)>::default(), Vec::new());
        for reached in dijkstra_reach(&Node::Origin, successors) {
            let (end @ (section, is_up), source) = match (reached.node, reached.parent) {
                (Node::End(end), Some(Node::Source(source))) => (end, source),
                (Node::End(end), Some(Node::End(parent))) => (end, ends[&parent].1),
                _ => continue,
            };
            sections.extend((!ends.contains_key(&(section, !is_up))).then_some(section));
            ends.insert(end, (Micrometres(reached.total_cost), source));
            if sections.len() >= most {
                break;
            }
        }
        Self { sources, ends, sections }
    }

    /// The distance to the nearest source, and its index.
    pub(crate) fn at(&self, network: &Network, point: Point) -> Option<(Micrometres, usize)> {
        let by_end = |is_up| {
            let (distance, source) = self.ends.get(&(point.section, is_up))?;
            Some((*distance + network.rest(Point { is_up, ..point }), *source))
        };
        let here = self.sources.iter().enumerate().filter(|(_, (section, _))| *section == point.section);
        let here = here
            .map(|(index, (_, part))| ((part.low - point.at).max(point.at - part.high).max(Micrometres::ZERO), index));
        here.chain([false, true].into_iter().filter_map(by_end)).min()
    }
}
