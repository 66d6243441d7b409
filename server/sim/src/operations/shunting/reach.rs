//! Everywhere that a train can get to without coupling, and with which end leading.
//!
//! It changes direction only where all of it has cleared a switch, so a head shunt has to hold the whole train.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{
    model::Cut,
    network::{MARGIN, Network},
    span::{Path, Point, SectionId},
};
use crate::units::{Interval, Micrometres};

/// How far beyond a switch a train goes before it sets back.
const OVERRUN: Micrometres = Micrometres::metres(1);
/// What changing direction is taken to cost, as a distance.
const TURN_COST: Micrometres = Micrometres::metres(100);
/// The sections that are tried for one head shunt.
const HEAD_SHUNT_SECTIONS: usize = 64;

/// A part of a section, with the number of a cut that can be coupled to there.
type Obstacle = (Interval, Option<usize>);

/// The track that cuts stand on or foul.
#[derive(Default)]
pub(super) struct Obstacles<'a> {
    parts: FxHashMap<SectionId, SmallVec<[Obstacle; 2]>>,
    /// Those that stay as they are throughout a search.
    more: Option<&'a Obstacles<'a>>,
}

impl<'a> Obstacles<'a> {
    pub(super) fn beside(more: &'a Self) -> Self {
        Self { parts: FxHashMap::default(), more: Some(more) }
    }

    pub(super) fn of<'c>(network: &Network, cuts: impl IntoIterator<Item = &'c Cut>) -> Self {
        let mut obstacles = Self::default();
        cuts.into_iter().for_each(|cut| obstacles.add(network, cut, None));
        obstacles
    }

    pub(super) fn add(&mut self, network: &Network, cut: &Cut, number: Option<usize>) {
        for &span in cut.path.spans() {
            self.parts.entry(span.section()).or_default().push((span.part(), number));
            network
                .fouled_by(span)
                .for_each(|(section, part)| self.parts.entry(section).or_default().push((part, None)));
        }
    }

    /// The nearest within a point's section.
    fn ahead(&self, from: Point) -> Option<(Micrometres, Option<usize>)> {
        let parts = self.parts.get(&from.section).into_iter().flatten();
        let ahead = parts.filter_map(|&(part, cut)| Some((part.distance_from(from.at, from.is_up)?, cut)));
        ahead
            .chain(self.more.and_then(|more| more.ahead(from)))
            .min_by_key(|&(distance, cut)| (distance, cut.is_none()))
    }
}

/// A leading buffer that sets off, or comes into a section.
pub(super) struct Entry {
    pub(super) at: Point,
    /// Whether it is the one at the end of the train's path.
    pub(super) is_forward: bool,
    pub(super) cost: Micrometres,
    /// How far it can go in this section, and the cut that it touches there.
    pub(super) free: Micrometres,
    pub(super) touches: Option<usize>,
    is_hindered: bool,
    parent: Option<usize>,
    /// Where a run begins: the track under the train and up to here, and how far it was drawn on before it turned.
    start: Option<(Path, Micrometres)>,
}

impl Entry {
    pub(super) fn is_setting_off(&self) -> bool {
        self.parent.is_none()
    }

    /// How far it can go, and leave a gap.
    pub(super) fn room(&self) -> Micrometres {
        if self.is_hindered { (self.free - MARGIN).max(Micrometres::ZERO) } else { self.free }
    }
}

/// In the order of their costs.
pub(super) struct Reach(pub(super) Vec<Entry>);

impl Reach {
    /// It goes only into the sections that are `open`, though any may serve as a head shunt.
    pub(super) fn of(network: &Network, obstacles: &Obstacles, train: &Path, open: impl Fn(SectionId) -> bool) -> Self {
        let (length, mut reach, mut seen) = (train.length(), Self(Vec::new()), FxHashSet::default());
        let mut queue = Queue::default();
        for (is_forward, body) in [(true, train.clone()), (false, train.reversed())] {
            queue.push(body.end(), is_forward, Micrometres::ZERO, None, Some((body, Micrometres::ZERO)));
        }
        while let Some(mut entry) = queue.pop() {
            let Entry { at, is_forward, cost, .. } = entry;
            if !entry.is_setting_off() && !seen.insert((at, is_forward)) {
                continue;
            }
            let (index, obstacle) = (Some(reach.0.len()), obstacles.ahead(at));
            (entry.free, entry.touches) = obstacle.unwrap_or((network.rest(at), None));
            entry.is_hindered = obstacle.is_some();
            if obstacle.is_none() && open(at.section) {
                network.exits(at).iter().for_each(|&exit| queue.push(exit, is_forward, cost + entry.free, index, None));
            }

            // The switches that it could draw clear of: those under it if it is setting off, or else the one just passed.
            let under = entry.start.as_ref().filter(|_| entry.is_setting_off()).map(|(body, _)| body);
            let mut turn = |switch: Point, beyond: Path| {
                let (ways, drawn) = (network.exits(switch.turned()), length + OVERRUN - beyond.length());
                let is_new = |way: &&Point| !seen.contains(&(**way, !is_forward));
                let ahead = (ways.len() > 1 && ways.iter().any(|way| is_new(&way)))
                    .then(|| room_ahead(network, obstacles, at, drawn));
                let Some(behind) = ahead.flatten().map(|ahead| beyond.then(&ahead).reversed()) else { return };
                for &way in ways.iter().filter(is_new) {
                    queue.push(way, !is_forward, cost + drawn + TURN_COST, index, Some((behind.clone(), drawn)));
                }
            };
            match under.map(Path::spans) {
                Some(spans) => {
                    (1..spans.len()).for_each(|first| turn(spans[first].from, spans[first..].iter().copied().collect()))
                }
                None => turn(at, Path::default()),
            }
            reach.0.push(entry);
        }
        reach
    }

    /// Where a train of some length is once it has gone on from an entry, in the direction of travel.
    pub(super) fn body(&self, entry: usize, onward: &Path, length: Micrometres) -> Path {
        self.behind(entry, length - onward.length()).then(onward).last(length)
    }

    /// At least so much of the track that leads to an entry.
    fn behind(&self, entry: usize, length: Micrometres) -> Path {
        match &self.0[entry] {
            _ if length <= Micrometres::ZERO => Path::default(),
            Entry { start: Some((path, _)), .. } => path.clone(),
            Entry { parent, .. } => parent.map_or_else(Path::default, |parent| {
                let last = self.0[parent].at.span(self.0[parent].free);
                let mut path = self.behind(parent, length - last.length);
                path.extend([last]);
                path
            }),
        }
    }

    /// The entries that lead to one, from where the train sets off.
    pub(super) fn way_to(&self, entry: usize) -> impl Iterator<Item = &Entry> {
        let back = std::iter::successors(Some(&self.0[entry]), |entry| Some(&self.0[entry.parent?]));
        Vec::from_iter(back).into_iter().rev()
    }

    /// None of them is empty.
    pub(super) fn runs(&self, entry: usize, onward: &Path) -> Vec<Path> {
        let (mut runs, mut run) = (Vec::new(), Path::default());
        for entry in self.way_to(entry) {
            match (entry.parent, &entry.start) {
                (None, _) => {}
                (Some(parent), None) => run.extend([self.0[parent].at.span(self.0[parent].free)]),
                (Some(_), Some((behind, drawn))) => {
                    runs.push(run.then(&behind.between(Micrometres::ZERO, *drawn).reversed()));
                    run = behind.last(OVERRUN);
                }
            }
        }
        runs.push(run.then(onward));
        runs.retain(|run| !run.spans().is_empty());
        runs
    }
}

/// So much free track from a point on, by any way.
pub(super) fn room_ahead(network: &Network, obstacles: &Obstacles, from: Point, distance: Micrometres) -> Option<Path> {
    let mut waiting = SmallVec::<[_; 4]>::from_iter([(from, Path::default(), distance)]);
    for _ in 0..HEAD_SHUNT_SECTIONS {
        let (point, mut path, left) = waiting.pop()?;
        let span = point.span(left.min(network.rest(point)));
        if obstacles.ahead(point).is_none_or(|(free, _)| free > span.length) {
            path.extend([span]);
            if span.length == left {
                return Some(path);
            }
            waiting.extend(network.exits(point).iter().rev().map(|&exit| (exit, path.clone(), left - span.length)));
        }
    }
    None
}

/// Of two entries with one cost, the earlier comes first.
#[derive(Default)]
struct Queue {
    order: BinaryHeap<Reverse<(Micrometres, usize)>>,
    entries: Vec<Option<Entry>>,
}

impl Queue {
    fn push(
        &mut self,
        at: Point,
        is_forward: bool,
        cost: Micrometres,
        parent: Option<usize>,
        start: Option<(Path, Micrometres)>,
    ) {
        self.order.push(Reverse((cost, self.entries.len())));
        let (free, touches, is_hindered) = Default::default();
        self.entries.push(Some(Entry { at, is_forward, cost, free, touches, is_hindered, parent, start }));
    }

    fn pop(&mut self) -> Option<Entry> {
        self.entries[self.order.pop()?.0.1].take()
    }
}
