//! The command `bridgeCrossings`, for plans that give no heights.
//!
//! How far each node rises is the least solution of some inequalities: a joint's two nodes rise alike, no piece is
//! steeper than a gradient, and at each crossing one track is a bridge's height above the other. Crossings are added
//! one by one, each the cheaper way round, and one that contradicts the others is left as it is.

use std::collections::{BTreeSet, BinaryHeap};

use highball_protocol::{Problem, limits};

use super::{draft::Draft, heights::can_slope};
use crate::{
    catalogue::{BRIDGE_HEIGHT, unsuitable},
    check::{self, Work},
    track::{Crossing, NodeId, SpatialIndex, Track},
    units::Micrometres,
};

/// The gentlest that bridges the most crossings is taken.
const GRADIENTS: [f64; 5] = [0.04, 0.07, 0.12, 0.2, 0.28];
/// Only joints rise, so a longer edge is cut down to this much round a crossing if that helps.
const DECK: f64 = 20.0;
const ROUNDS_OF_CUTTING: usize = 4;

impl Draft<'_> {
    /// `held` has the ordinals of pieces that cannot move.
    pub(crate) fn bridge_crossings(&mut self, held: &BTreeSet<u64>) -> Result<(), Problem> {
        check::at_most(self.track.len(), limits::BRIDGED_PIECES, "pieces on a layout whose crossings are lifted")?;
        self.allow_much();
        let mut best = self.plan_bridges(held)?;
        if best.left > 0 {
            let mut cut = self.clone();
            (0..ROUNDS_OF_CUTTING).try_for_each(|_| cut.cut_decks(held))?;
            let better = cut.plan_bridges(held)?;
            if better.left < best.left {
                (*self, best) = (cut, better);
            }
        }
        if best.rises.is_empty() {
            return Err(unsuitable(match best.left {
                0 => "no tracks cross without headroom",
                _ => "the crossings that are left have no room for ramps, or trains stand where those would go",
            }));
        }
        self.raise(best.rises)?;
        // Nothing has moved as seen from above, where a plan's track may be closer than a builder's.
        self.remnants = self.laid.values().copied().collect();
        self.inspect()
    }

    /// Those that have headroom come first, since they have to keep it.
    fn crossings(&self) -> Result<Vec<Crossing>, Problem> {
        let (track, spatial_index) = (&self.track, SpatialIndex::of(&self.track));
        let mut crossings: Vec<_> = track.crossings(&spatial_index).take(limits::BRIDGED_CROSSINGS + 1).collect();
        check::at_most(crossings.len(), limits::BRIDGED_CROSSINGS, "places where tracks cross")?;
        for crossing in crossings.iter_mut().filter(|it| track[it.edges[0]].obj_id > track[it.edges[1]].obj_id) {
            crossing.edges.reverse();
            crossing.points.reverse();
        }
        crossings.sort_by_key(|it| {
            (!it.has_headroom(), it.edges.map(|edge| &track[edge].obj_id), Micrometres::from_si(it.points[0].x))
        });
        Ok(crossings)
    }

    fn cut_decks(&mut self, held: &BTreeSet<u64>) -> Result<(), Problem> {
        let crossings = self.crossings()?.into_iter().filter(|crossing| !crossing.has_headroom());
        let sides = crossings.flat_map(|crossing| crossing.edges.into_iter().zip(crossing.points));
        let mut seen = BTreeSet::new();
        for (edge, point) in Vec::from_iter(sides.filter(|&(edge, _)| seen.insert(edge))) {
            let (piece, curve) = (self.track.piece_of(edge), &self.track[edge].curve);
            if piece.can_be_cut() && !held.contains(&piece.ordinal) && curve.length() > 2.0 * DECK {
                let ess = curve.nearest(point).1;
                self.split_off(edge, ess - DECK / 2.0, ess + DECK / 2.0)?;
            }
        }
        Ok(())
    }

    fn plan_bridges(&self, held: &BTreeSet<u64>) -> Result<Bridges, Problem> {
        let (crossings, mut work, mut best) = (self.crossings()?, self.work.clone(), None::<Bridges>);
        for gradient in GRADIENTS {
            let (mut levels, mut left) = (Levels::new(&self.track, held, gradient), 0);
            for crossing in &crossings {
                left += usize::from(!levels.separate(crossing, &mut work)?);
            }
            if best.as_ref().is_none_or(|best| left < best.left) {
                let rises = levels.rises.iter().take(self.track.bounds()[1]).enumerate().filter(|(_, rise)| rise.0 > 0);
                best = Some(Bridges { rises: rises.map(|(slot, rise)| (NodeId::at(slot), rise.si())).collect(), left });
            }
            if left == 0 {
                break;
            }
        }
        Ok(best.unwrap_or_default())
    }
}

#[derive(Default)]
struct Bridges {
    rises: Vec<(NodeId, f64)>,
    /// How many crossings still lack headroom.
    left: usize,
}

/// By the slots of nodes, and then one more place for the lower track of each crossing.
struct Levels<'a> {
    track: &'a Track,
    rises: Vec<Micrometres>,
    /// Who has to rise with each, and by at least how much more.
    followers: Vec<Vec<(usize, Micrometres)>>,
    is_held: Vec<bool>,
}

impl<'a> Levels<'a> {
    fn new(track: &'a Track, held: &BTreeSet<u64>, gradient: f64) -> Self {
        let count = track.bounds()[1];
        let (mut followers, mut is_held) = (vec![Vec::new(); count], vec![false; count]);
        for (_, piece) in track.pieces() {
            let play = if can_slope(track, piece) { gradient * track[piece.edges[0]].curve.length() } else { 0.0 };
            for (index, &node) in piece.nodes.iter().enumerate() {
                let next = piece.nodes[(index + 1) % piece.nodes.len()];
                let more = (track[node].position.y - track[next].position.y - play).min(0.0);
                followers[node.slot()].push((next.slot(), Micrometres::from_si(if play == 0.0 { 0.0 } else { more })));
                followers[node.slot()].extend(track[node].neighbour.map(|other| (other.slot(), Micrometres::ZERO)));
                is_held[node.slot()] = held.contains(&piece.ordinal);
            }
        }
        Self { track, rises: vec![Micrometres::ZERO; count], followers, is_held }
    }

    /// Says whether it could be done.
    fn separate(&mut self, crossing: &Crossing, work: &mut Work) -> Result<bool, Problem> {
        let mut ways = Vec::new();
        let is_above = |over: usize| crossing.points[over].y > crossing.points[1 - over].y;
        for over in (0..2).filter(|&over| !crossing.has_headroom() || is_above(over)) {
            let before = self.rises.clone();
            let is_possible = self.lift(crossing, over, work)?;
            let cost = self.rises.iter().zip(&before).map(|(now, then)| now.0 - then.0).sum::<i64>();
            // A tunnel belongs underneath.
            ways.extend(is_possible.then_some((self.track.piece_of(crossing.edges[over]).settings.tunnel, cost, over)));
            self.followers.truncate(before.len());
            self.is_held.truncate(before.len());
            self.rises = before;
        }
        let Some((.., over)) = ways.into_iter().min() else { return Ok(false) };
        self.lift(crossing, over, work)?;
        for node in self.ends(crossing, 1 - over) {
            self.followers[node].push((self.rises.len() - 1, Micrometres::ZERO));
        }
        Ok(true)
    }

    fn ends(&self, crossing: &Crossing, side: usize) -> [usize; 2] {
        self.track[crossing.edges[side]].nodes().map(NodeId::slot)
    }

    /// Raises one track above the other, and all that has to follow. It fails if that raises the other in turn.
    fn lift(&mut self, crossing: &Crossing, over: usize, work: &mut Work) -> Result<bool, Problem> {
        let lacking = BRIDGE_HEIGHT - (crossing.points[over].y - crossing.points[1 - over].y);
        let lacking = Micrometres::from_si(if crossing.has_headroom() { lacking.min(0.0) } else { lacking });
        let under = self.ends(crossing, 1 - over);
        let floor = self.rises[under[0]].max(self.rises[under[1]]);
        self.followers.push(self.ends(crossing, over).map(|node| (node, lacking)).into());
        self.rises.push(floor);
        self.is_held.push(false);

        let mut waiting = BinaryHeap::from([(floor, self.rises.len() - 1)]);
        while let Some((rise, place)) = waiting.pop() {
            work.spend(1)?;
            for &(follower, more) in &self.followers[place] {
                if rise + more > self.rises[follower] {
                    if self.is_held[follower] || (under.contains(&follower) && rise + more > floor) {
                        return Ok(false);
                    }
                    self.rises[follower] = rise + more;
                    waiting.push((rise + more, follower));
                }
            }
        }
        Ok(true)
    }
}
