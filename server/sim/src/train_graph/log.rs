//! Where each train has been. Once a second it looks at every engine, and notes those that have done something.
//!
//! A mark is a point in space and not a place on an edge, so no edit has to be carried through the log. Nothing in the
//! simulation reads it, and it allocates only for a train that it has not seen before.

mod storage;

use std::collections::{BTreeMap, VecDeque};

use glam::DVec3;
use highball_protocol::{End, limits, signalling::AutopilotStatus};
use serde::{Deserialize, Serialize};
use slab::Slab;

use crate::{
    layout::Layout,
    railway::{Railway, Train},
    track::Place,
};

/// The metres between two marks of a running train. It is well under half the smallest ring.
const SPACING: f64 = 50.0;
/// So many marks are stored together, and forgotten together.
const PAGE: usize = 512;
/// The trains that its marks may name.
const NAMES: usize = 1_024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Doing {
    Ahead,
    Back,
    Stands,
    Held,
    Deadlocked,
    Gone,
}

impl Doing {
    pub(super) fn is_running(self) -> bool {
        matches!(self, Self::Ahead | Self::Back)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) tick: u64,
    /// The fast clock's reading.
    pub(super) time: Option<f64>,
    /// Of the train's middle, in decimetres.
    position: [i32; 3],
    /// The track's direction there, x and z in hundredths, which tells two tracks apart where they cross.
    direction: [i8; 2],
    pub(super) train: u16,
    pub(super) doing: Doing,
    pub(super) waits_for: Option<u16>,
}

impl Mark {
    pub(super) fn position(&self) -> DVec3 {
        DVec3::from(self.position.map(f64::from)) / 10.0
    }

    pub(super) fn direction(&self) -> DVec3 {
        DVec3::new(self.direction[0].into(), 0.0, self.direction[1].into()) / 100.0
    }
}

#[derive(Clone)]
struct KnownTrain {
    id: String,
    last: Option<Mark>,
    /// The metres that it has run since then.
    run: f64,
    /// The tick at which it was last on the track.
    seen: u64,
}

#[derive(Clone, Default)]
pub(crate) struct TrainLog {
    /// In order of time. The first begins a page.
    marks: VecDeque<Mark>,
    /// The number of that page.
    first_page: usize,
    trains: Slab<KnownTrain>,
    by_id: BTreeMap<String, u16>,
    /// The first page with marks that have yet to be stored, and the tick of the oldest of those.
    unsaved: Option<(usize, u64)>,
}

pub(super) fn has_graph(railway: &Railway) -> bool {
    railway.track.len() <= limits::GRAPH_PIECES && railway.trains.len() <= limits::GRAPH_TRAINS
}

/// The trains that the graph shows.
pub(super) fn engines(railway: &Railway) -> impl Iterator<Item = &Train> {
    let trains = railway.trains.ids().map(|id| &railway.trains[id]);
    trains.filter(|train| train.consist.is_powered()).take(limits::GRAPH_ENGINES)
}

impl TrainLog {
    /// After each tick.
    pub(crate) fn follow(&mut self, layout: &Layout) {
        let header = &layout.railway.header;
        if (header.tick.is_multiple_of(header.tick_rate.into()) || !layout.is_moving()) && has_graph(&layout.railway) {
            self.look(layout, false);
        }
    }

    /// With `marks_all`, every train gets a mark whatever it has done.
    pub(super) fn look(&mut self, layout: &Layout, marks_all: bool) {
        let (tick, time) = (layout.railway.header.tick, layout.railway.fast_time());
        let lacks_names = self.trains.len() + 2 * limits::GRAPH_ENGINES > NAMES && self.marks.len() >= PAGE;
        if lacks_names || self.marks.len() + 2 * limits::GRAPH_ENGINES > limits::GRAPH_MARKS {
            self.forget_first_page();
        }
        for train in engines(&layout.railway) {
            let Some(index) = self.index_of(train.id()) else { continue };
            let (doing, other) = doing(layout, train);
            let waits_for = other.and_then(|other| self.index_of(other));
            let known = &mut self.trains[index.into()];
            (known.seen, known.run) = (tick, known.run + train.motion.speed().abs().si());
            let same = known.last.filter(|last| !marks_all && (last.doing, last.waits_for) == (doing, waits_for));
            if same.is_some() && doing.is_running() && known.run < SPACING {
                continue;
            }
            let middle = layout.railway.track.sample(middle_of(train));
            let position = middle.position.to_array().map(|metres| (10.0 * metres).round() as i32);
            let direction = [middle.along.x, middle.along.z].map(|share| (100.0 * share).round() as i8);
            if same.is_none_or(|last| last.position != position) {
                self.push(Mark { tick, time, position, direction, train: index, doing, waits_for });
            }
        }
        for index in 0..self.trains.capacity() {
            let last = self.trains.get(index).filter(|known| known.seen != tick).and_then(|known| known.last);
            if let Some(last) = last.filter(|last| last.doing != Doing::Gone) {
                self.push(Mark { tick, time, doing: Doing::Gone, waits_for: None, ..last });
            }
        }
    }

    pub(super) fn marks(&self) -> impl DoubleEndedIterator<Item = &Mark> {
        self.marks.iter()
    }

    /// Whether a few more looks could make it forget something.
    pub(super) fn is_nearly_full(&self) -> bool {
        self.marks.len() + PAGE > limits::GRAPH_MARKS
    }

    pub(super) fn id_of(&self, train: u16) -> &str {
        &self.trains[train.into()].id
    }

    fn index_of(&mut self, id: &str) -> Option<u16> {
        if !self.by_id.contains_key(id) && self.trains.len() < NAMES {
            let index = self.trains.insert(KnownTrain { id: id.to_owned(), last: None, run: 0.0, seen: 0 });
            self.by_id.insert(id.to_owned(), index as u16);
        }
        self.by_id.get(id).copied()
    }

    fn push(&mut self, mark: Mark) {
        // The system gives it memory only as it fills.
        self.marks.reserve_exact(limits::GRAPH_MARKS.saturating_sub(self.marks.len()));
        self.unsaved.get_or_insert((self.first_page + self.marks.len() / PAGE, mark.tick));
        self.marks.push_back(mark);
        let known = &mut self.trains[mark.train.into()];
        (known.last, known.run) = (Some(mark), 0.0);
    }

    /// A train that has stood since then gets a new mark at the next look.
    fn forget_first_page(&mut self) {
        self.marks.drain(..PAGE);
        self.first_page += 1;
        let (mut has_mark, mut is_awaited) = ([false; NAMES], [false; NAMES]);
        for mark in &self.marks {
            has_mark[usize::from(mark.train)] = true;
            mark.waits_for.into_iter().for_each(|other| is_awaited[usize::from(other)] = true);
        }
        self.trains.retain(|index, known| {
            known.last.take_if(|_| !has_mark[index]);
            has_mark[index] || is_awaited[index]
        });
        self.by_id.retain(|_, index| self.trains.contains((*index).into()));
    }
}

/// With the id of the train that it waits for.
fn doing<'a>(layout: &'a Layout, train: &'a Train) -> (Doing, Option<&'a str>) {
    let (railway, speed) = (&layout.railway, train.motion.speed().0);
    let progress = train.autopilot.as_deref();
    let by = progress.and_then(|progress| progress.waiting.as_ref()?.by.as_deref());
    let by = by.filter(|by| railway.trains.has(by));
    match progress.map(|progress| progress.status) {
        _ if speed != 0 => (if speed > 0 { Doing::Ahead } else { Doing::Back }, None),
        Some(AutopilotStatus::Waiting) => (Doing::Held, by),
        Some(AutopilotStatus::Deadlocked) => (Doing::Deadlocked, by),
        _ => {
            let now = railway.fast_time();
            let other = layout.operations.robot_waits_for(railway, train, now);
            other.map_or((Doing::Stands, None), |other| (Doing::Held, Some(other.id())))
        }
    }
}

fn middle_of(train: &Train) -> Place {
    let mut left = train.consist.length.half();
    for leg in &train.legs {
        if left <= leg.length() {
            return leg.grown(End::Front, -left).tip(End::Front);
        }
        left -= leg.length();
    }
    train.tip(End::Rear)
}
