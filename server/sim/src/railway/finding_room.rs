//! Finding room for a train that comes without an exact place.

use std::cmp::Reverse;

use highball_protocol::{Code, End, Problem};

use super::{
    Railway,
    free_track::Obstacles,
    train::{Block, Consist},
};
use crate::{
    check::Within,
    track::{EdgeId, Leg, Place},
    units::{Interval, Micrometres},
};

/// How many of the longest free stretches are tried.
const PLACES_TRIED: usize = 256;
/// Free track ahead beyond this makes a place no better.
const AMPLE_RUN: Micrometres = Micrometres::metres(200);

impl Railway {
    /// Where the front goes for the middle to be as near a place as it can. Laying the train says if it is too long.
    pub(super) fn room_around(&self, consist: &Consist, middle: Place) -> Place {
        let behind = self.free_run(middle.turned(), consist.length).0;
        self.free_run(middle, (consist.length - behind).max(consist.length.half())).1
    }

    /// A place where the train holds no switch if possible, and has room to set off.
    pub(super) fn find_room(
        &mut self,
        consist: &Consist,
        only: Option<EdgeId>,
        is_a_to_b: bool,
    ) -> Result<Place, Problem> {
        let edges = self.track.edges().map(|(id, _)| id).filter(|&edge| only.is_none_or(|only| only == edge));
        let mut gaps: Vec<_> = edges.flat_map(|edge| self.gaps(edge).map(move |gap| (edge, gap))).collect();
        gaps.sort_by_key(|&(edge, gap)| (Reverse(gap.length()), &self.track[edge].obj_id));

        let mut fronts = Vec::new();
        for &(edge, gap) in gaps.iter().take(PLACES_TRIED) {
            let margin = (gap.length() - consist.length).max(Micrometres::ZERO).half();
            let at = |ess: Micrometres| Place { edge, ess, is_a_to_b };
            fronts.push(at(if is_a_to_b { gap.high - margin } else { gap.low + margin }));
            // A train that is longer than its edge may need the room ahead of that too.
            if gap.length() < consist.length {
                fronts.push(self.room_around(consist, at(gap.low + gap.length().half())));
            }
        }
        self.best_front(consist, fronts).map_err(|block| match block.filter(|_| only.is_some()) {
            Some(block) => self.no_room(consist, block),
            None => no_free_track(consist, ""),
        })
    }

    /// The same within a spot. The train faces the way that is asked for on the edge under its front, if it can.
    pub(super) fn find_room_in(&mut self, consist: &Consist, spot: &str, is_a_to_b: bool) -> Result<Place, Problem> {
        let spot = self.spots.find(spot).within("spot")?.clone();
        let room = self.room_in(&spot, consist.label(), consist.length)?;
        let fronts = self.between_trains(&room, consist.length, |_| true).into_iter().take(PLACES_TRIED).map(|line| {
            let [one, other] = line.both_ways().map(|line| line.head_of(consist.length));
            if one.is_a_to_b == is_a_to_b { one } else { other }
        });
        self.best_front(consist, fronts.collect()).map_err(|block| match block {
            Some(block) => self.no_room(consist, block),
            None => no_free_track(consist, &format!(" in {}", spot.name)),
        })
    }

    /// Gives what was in the way of the first, if none will do.
    fn best_front(&mut self, consist: &Consist, fronts: Vec<Place>) -> Result<Place, Option<Block>> {
        let (mut best, mut first_block) = (None, None);
        for front in fronts {
            match self.cover_behind(front, consist.length, Obstacles::All) {
                Ok(legs) => {
                    let holds_no_switch = !legs.iter().any(|leg| self.track.piece_of(leg.edge).has_switch());
                    let merit = (holds_no_switch, self.free_run(front, AMPLE_RUN).0);
                    self.uncover(&legs);
                    if merit == (true, AMPLE_RUN) {
                        return Ok(front);
                    }
                    best = best.filter(|&(best, _)| best >= merit).or(Some((merit, front)));
                }
                Err(block) => first_block = first_block.or(Some(block)),
            }
        }
        best.map(|(_, front)| front).ok_or(first_block)
    }

    /// How far the track is free and open from a place, up to `most`, and where that is.
    pub(super) fn free_run(&self, mut tip: Place, most: Micrometres) -> (Micrometres, Place) {
        let (mut run, mut first_edge) = (Micrometres::ZERO, None);
        while let Some(way) =
            self.free_track(tip, None, Obstacles::All).ok().filter(|way| run < most && way.trails.is_none())
        {
            // A second lap of a ring would find nothing new.
            if way.enters_edge && first_edge == Some(way.from) {
                return (most, tip);
            }
            first_edge = first_edge.or(way.enters_edge.then_some(way.from));
            let hop = way.room.min(most - run);
            (tip, run) = (Leg::from(way.from, End::Front, hop).tip(End::Front), run + hop);
        }
        (run, tip)
    }

    /// The parts of an edge that no train covers.
    pub(crate) fn gaps(&self, edge: EdgeId) -> impl Iterator<Item = Interval> {
        let covered = self.occupancy.on(edge).iter().map(|(part, _)| *part);
        let mut low = Micrometres::ZERO;
        covered
            .chain([Interval::point(self.track[edge].length)])
            .map(move |next| Interval { low: std::mem::replace(&mut low, next.high), high: next.low })
            .filter(|gap| gap.length() > Micrometres::ZERO)
    }
}

fn no_free_track(consist: &Consist, place: &str) -> Problem {
    let detail = format!("found no free track{place} for the {} m of {}", consist.length.si(), consist.label());
    Problem::new(Code::NoRoom, detail)
}
