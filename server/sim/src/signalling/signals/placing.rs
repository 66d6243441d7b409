//! Where a layout lacks signals.

use std::collections::BTreeSet;

use highball_protocol::End;

use super::Signals;
use crate::{
    railway::Railway,
    signalling::{track_ahead::clearing_points, way::Way},
    track::{EdgeId, Place},
    units::Micrometres,
};

/// The least track between junctions that gets signals, how far before a junction one stands, the
/// length of a block on the open line, and how near one may be to another.
const SHORTEST_SECTION: Micrometres = Micrometres::metres(30);
const SETBACK: Micrometres = Micrometres::metres(2);
const BLOCK: Micrometres = Micrometres::metres(400);
const SPACING: Micrometres = Micrometres::metres(25);

impl Signals {
    /// One before each junction, in each direction, and more along plain track that is long.
    pub(super) fn missing_signals(&self, railway: &Railway) -> Vec<Place> {
        let is_plain = |edge: EdgeId| railway.track.piece_of(edge).is_plain();
        let next = |place: Place| railway.track.exits(place).first().copied().filter(|exit| is_plain(exit.edge));
        let edges = railway
            .track
            .pieces_as_laid()
            .into_iter()
            .map(|piece| railway.track[piece].edges[0])
            .filter(|&edge| is_plain(edge));
        let mut starts = Vec::from_iter(edges.flat_map(|edge| {
            [
                Place { edge, ess: Micrometres::ZERO, is_a_to_b: true },
                Place { edge, ess: railway.track[edge].length, is_a_to_b: false },
            ]
        }));
        // Those that begin a section come first. What is left after them is rings.
        starts.sort_by_key(|start| next(start.turned()).is_some());

        let (mut seen, mut places) = (BTreeSet::new(), Vec::new());
        for start in starts {
            let section = std::iter::successors(Some(start), |&place| next(place))
                .take_while(|it| seen.insert((it.edge, it.is_a_to_b)));
            let way = Way(section.map(|place| railway.track.rest_of_edge(place).into()).collect());
            let Some((from, last)) = way.measured().last() else { continue };
            let (end, length) = (last.leg.tip(End::Front), from + last.leg.length());
            let clear = way
                .measured()
                .flat_map(|(from, step)| clearing_points(railway, step.leg).map(move |into| from + into))
                .max();
            let (room, is_dead_end) = (clear.unwrap_or(length), railway.track.exits(end).is_empty());
            let blocks = (room.0 / BLOCK.0).max(if next(end).is_some() { 3 } else { 1 });
            let standing =
                way.measured().flat_map(|(from, step)| self.along(step.leg).map(move |(into, _)| from + into));
            let (standing, mut steps) = (Vec::from_iter(standing), way.measured().peekable());
            for at in (1..=blocks - i64::from(is_dead_end)).map(|block| Micrometres(room.0 / blocks * block) - SETBACK)
            {
                while steps.next_if(|(from, step)| *from + step.leg.length() <= at).is_some() {}
                let is_wanted =
                    room.0 / blocks >= SHORTEST_SECTION.0 && standing.iter().all(|&other| (other - at).abs() > SPACING);
                places.extend(
                    steps.peek().filter(|_| is_wanted).map(|(from, step)| step.leg.first(at - *from).tip(End::Front)),
                );
            }
        }
        places
    }
}
