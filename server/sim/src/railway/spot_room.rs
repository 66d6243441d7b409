//! Where in a spot a train can stand. Stops, routes and placing all go by this.

use std::collections::{BTreeSet, VecDeque};

use highball_protocol::{Code, End, Problem, jobs::Spot};

use super::Railway;
use crate::{
    movers::TrainId,
    track::{EdgeId, Leg, Place},
    units::{Interval, Micrometres},
};

/// Track that one train could cover, in order. It is never empty, and each leg's front is at the next one's rear.
#[derive(Clone)]
pub(crate) struct Line(Vec<Leg>);

impl Line {
    pub(crate) fn length(&self) -> Micrometres {
        self.0.iter().fold(Micrometres::ZERO, |sum, leg| sum + leg.length())
    }

    pub(crate) fn both_ways(&self) -> [Self; 2] {
        [self.clone(), Self(self.0.iter().rev().map(|leg| leg.reversed()).collect())]
    }

    /// The place so far along it, facing on.
    pub(crate) fn at(&self, distance: Micrometres) -> Place {
        let (from, leg) =
            self.measured().take_while(|&(from, _)| from < distance).last().unwrap_or((distance, self.0[0]));
        leg.first(distance - from).tip(End::Front)
    }

    pub(crate) fn middle(&self) -> Place {
        self.at(self.length().half())
    }

    /// Where the leading buffer is of a train that stands in its middle.
    pub(crate) fn head_of(&self, train: Micrometres) -> Place {
        self.at(Micrometres(((self.length() + train).0 + 1) / 2))
    }

    pub(crate) fn holds(&self, leg: Leg) -> bool {
        self.0.iter().any(|own| own.edge == leg.edge && own.part.low <= leg.part.low && leg.part.high <= own.part.high)
    }

    /// Each leg, after the distance at which it begins.
    fn measured(&self) -> impl Iterator<Item = (Micrometres, Leg)> {
        self.0.iter().scan(Micrometres::ZERO, |come, &leg| {
            *come += leg.length();
            Some((*come - leg.length(), leg))
        })
    }

    /// Between two distances.
    fn part(&self, Interval { low, high }: Interval) -> Self {
        let within = self.measured().filter(|&(from, leg)| from < high && low < from + leg.length());
        Self(
            within
                .map(|(from, leg)| leg.first(high - from).grown(End::Rear, (from - low).min(Micrometres::ZERO)))
                .collect(),
        )
    }

    /// The distances between which nothing is `taken` of its edges, in order.
    fn gaps(&self, taken: impl Fn(Leg) -> Vec<Interval>) -> Vec<Interval> {
        let mut closed = Vec::new();
        for (from, leg) in self.measured() {
            closed.extend(taken(leg).into_iter().filter(|part| part.overlaps(leg.part)).map(|part| {
                let (start, length) =
                    (from + leg.distance_to(part), part.high.min(leg.part.high) - part.low.max(leg.part.low));
                (start, start + length)
            }));
        }
        closed.push((self.length(), self.length()));
        closed.sort_unstable();
        let mut low = Micrometres::ZERO;
        let gaps = closed.into_iter().map(|(start, end)| {
            let gap = Interval { low, high: start };
            low = low.max(end);
            gap
        });
        gaps.filter(|gap| gap.low < gap.high).collect()
    }
}

impl Railway {
    /// The parts of a spot that are clear of turnouts and crossings, and long enough for a train. If there are none, the
    /// train may stand over those that are inside the spot.
    pub(crate) fn room_in(&self, spot: &Spot, train: &str, length: Micrometres) -> Result<Vec<Line>, Problem> {
        let junctions = |leg: Leg| match self.track.piece_of(leg.edge).has_switch() {
            true => vec![leg.part],
            false => self.track[leg.edge].fouls.iter().map(|foul| foul.zone).collect(),
        };
        let (mut clear, mut whole) = (Vec::new(), Vec::new());
        for line in self.lines_of(spot) {
            let gaps = line.gaps(junctions);
            clear.extend(gaps.iter().map(|&gap| line.part(gap)));
            // A spot with no clear track at all is meant as it is.
            let ends = gaps.first().zip(gaps.last()).map(|(first, last)| Interval { low: first.low, high: last.high });
            whole.push(ends.map_or_else(|| line.clone(), |ends| line.part(ends)));
        }
        let longest = whole.iter().map(Line::length).max().unwrap_or_default();
        let fitting = [clear, whole].map(|lines| Vec::from_iter(lines.into_iter().filter(|it| it.length() >= length)));
        fitting.into_iter().find(|lines| !lines.is_empty()).ok_or_else(|| {
            let (name, length, longest) = (&spot.name, length.si().ceil(), longest.si().floor());
            let detail = format!("{train} is {length} m long, and {name} holds {longest} m clear of its turnouts");
            Problem::new(Code::NoRoom, detail).about(&spot.id)
        })
    }

    /// The parts of some lines that are free of some trains, and at least so long.
    pub(crate) fn between_trains(
        &self,
        lines: &[Line],
        length: Micrometres,
        is_in_way: impl Fn(TrainId) -> bool,
    ) -> Vec<Line> {
        let covered = |leg: Leg| {
            Vec::from_iter(self.occupancy.over(leg.edge, leg.part).filter(|it| is_in_way(it.1)).map(|it| it.0))
        };
        let gaps = lines.iter().flat_map(|line| line.gaps(covered).into_iter().map(move |gap| (line, gap)));
        gaps.filter(|(_, gap)| gap.length() >= length).map(|(line, gap)| line.part(gap)).collect()
    }

    /// Each of a spot's edges is in one. Plain track comes first, so that a turnout goes with the track that it is in.
    fn lines_of(&self, spot: &Spot) -> Vec<Line> {
        let mut edges = Vec::from_iter(self.track.find_edges(&spot.edges));
        edges.sort_by_key(|&edge| self.track.piece_of(edge).has_switch());
        let (mut left, mut lines) = (BTreeSet::<EdgeId>::from_iter(edges.iter().copied()), Vec::new());
        for edge in edges {
            if !left.remove(&edge) {
                continue;
            }
            let mut legs = VecDeque::from([Leg { edge, part: self.track.whole(edge), is_a_to_b: true }]);
            let mut next = |tip: Place| {
                let exit = self.track.exits(tip).iter().find(|exit| left.remove(&exit.edge))?;
                Some(self.track.rest_of_edge(*exit))
            };
            while let Some(leg) = next(legs[legs.len() - 1].tip(End::Front)) {
                legs.push_back(leg);
            }
            while let Some(leg) = next(legs[0].tip(End::Rear)) {
                legs.push_front(leg.reversed());
            }
            lines.push(Line(legs.into()));
        }
        lines
    }
}
