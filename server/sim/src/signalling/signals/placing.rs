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
        let track = &railway.track;
        let is_plain = |edge: EdgeId| track.piece_of(edge).is_plain();
        let next = |place: Place| track.exits(place).first().copied().filter(|exit| is_plain(exit.edge));
        let edges = track.pieces_as_laid().into_iter().map(|piece| track[piece].edges[0]);
        let mut starts = Vec::from_iter(edges.filter(|&edge| is_plain(edge)).flat_map(|edge| {
            let at_a = Place { edge, ess: Micrometres::ZERO, is_a_to_b: true };
            [at_a, Place { ess: track[edge].length, ..at_a.turned() }]
        }));
        // Those that begin a section come first. What is left after them is rings.
        starts.sort_by_key(|start| next(start.turned()).is_some());

        let (mut seen, mut places) = (BTreeSet::new(), Vec::new());
        for start in starts {
            let section = std::iter::successors(Some(start), |&place| next(place))
                .take_while(|it| seen.insert((it.edge, it.is_a_to_b)));
            let way = Way::over(section.map(|place| track.rest_of_edge(place)));
            let Some(end) = way.0.back().map(|last| last.leg.tip(End::Front)) else { continue };
            let legs = || way.measured().map(|(from, step)| (from, step.leg));
            let clear = legs().flat_map(|(from, leg)| clearing_points(railway, leg).map(move |into| from + into));
            let (room, is_dead_end) = (clear.max().unwrap_or(way.length()), track.exits(end).is_empty());
            let blocks = (room.0 / BLOCK.0).max(if next(end).is_some() { 3 } else { 1 });
            let standing = legs().flat_map(|(from, leg)| self.along(leg).map(move |(into, _)| from + into));
            let (standing, mut ahead) = (Vec::from_iter(standing), legs().peekable());
            let block_length = room.0 / blocks;
            for block in 1..=blocks - i64::from(is_dead_end) {
                let at = Micrometres(block_length * block) - SETBACK;
                while ahead.next_if(|&(from, leg)| from + leg.length() <= at).is_some() {}
                if block_length >= SHORTEST_SECTION.0 && standing.iter().all(|&other| (other - at).abs() > SPACING) {
                    places.extend(ahead.peek().map(|&(from, leg)| leg.first(at - from).tip(End::Front)));
                }
            }
        }
        places
    }
}
