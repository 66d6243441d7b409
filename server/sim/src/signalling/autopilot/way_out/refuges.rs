//! The places to which one train could move. Of all the places on a track, only two are of use: the first at which the
//! whole train is off the track that others want, and the last before a junction, a buffer stop or another train.

use super::arrangement::{Arrangement, Concession, Move, STUCK};
use crate::{
    railway::{Claims, Owner},
    signalling::{
        hindrances::claimants,
        search::{Manoeuvres, WaySearch},
        track_ahead::clearing_points,
        way::Way,
    },
    track::{Leg, Place},
    units::Micrometres,
};

/// What a train leaves before and behind it.
const GAP: Micrometres = Micrometres::metres(1);

/// How a train that enters an edge stands to the track that others want.
#[derive(Clone, Copy)]
struct Clearing {
    /// How much further it has to go to be off it.
    left: Micrometres,
    /// Whether it has had a place since.
    has_place: bool,
    /// It has come through the stuck train, which could never get by it unless the track forks first.
    needs_fork: bool,
}

pub(super) struct Refuges<'a> {
    pub(super) arrangement: &'a Arrangement<'a>,
    pub(super) member: usize,
    pub(super) wanted: &'a Claims,
    /// Whether it may go through trains that could make way.
    pub(super) passes: bool,
}

impl Refuges<'_> {
    /// So many, or a few more.
    pub(super) fn nearest(&self, count: usize) -> Vec<Move> {
        let Self { arrangement, member, passes, .. } = *self;
        let (railway, body, may_reverse) =
            (arrangement.railway, arrangement.bodies[member], arrangement.may_reverse(member));
        let search = WaySearch {
            railway,
            starts: &[body.head(), body.tail()][..if may_reverse { 2 } else { 1 }],
            manoeuvres: Manoeuvres { length: self.length(), may_reverse, may_ride: true },
            goal: &|_| None,
            towards: None,
            penalty: &|leg| arrangement.penalty(member, leg, passes),
        };
        let mut moves = Vec::new();
        search.explore(arrangement.work, |place, before, way_to| {
            let leg = railway.track.rest_of_edge(place);
            let mut clearing = self.on_leg(before.unwrap_or_else(|| self.on_setting_off(place)), leg);
            for distance in self.places(leg, &mut clearing) {
                let mut way = Way::default();
                search.lay_out(&way_to(distance), &mut way, None);
                let Some(way) = way.shortened(GAP).filter(|way| way.length() > GAP) else { continue };
                let berth = body.clone().after(&way);
                if arrangement.can_go_on_from(member, &berth) {
                    moves.push(Move { train: arrangement.members[member].id, from: body.head(), way, berth });
                }
            }
            clearing.left -= leg.length();
            clearing.needs_fork &= railway.track.exits(place).len() < 2;
            (moves.len() < count).then_some(clearing)
        });
        moves
    }

    fn length(&self) -> Micrometres {
        self.arrangement.railway.trains[self.arrangement.members[self.member].id].consist.length
    }

    /// From where it stands, or else after a turn.
    fn on_setting_off(&self, place: Place) -> Clearing {
        let mut body = self.arrangement.bodies[self.member].clone();
        if place == body.tail() {
            body.turn();
        } else if place != body.head() {
            return Clearing { left: self.length(), has_place: true, needs_fork: false };
        }
        body.legs().rev().fold(
            Clearing { left: Micrometres::ZERO, has_place: true, needs_fork: false },
            |before, leg| {
                let clearing = self.on_leg(before, leg);
                Clearing { left: clearing.left - leg.length(), ..clearing }
            },
        )
    }

    fn on_leg(&self, mut clearing: Clearing, leg: Leg) -> Clearing {
        let Self { arrangement, member, wanted, passes } = *self;
        clearing.needs_fork |= passes && arrangement.others_on(member, leg).any(|(_, other)| other == STUCK);
        let own = Owner::Train(arrangement.members[member].id);
        let from_end = claimants(arrangement.railway, wanted, leg.reversed()).filter(|&(_, owner)| owner != own);
        let from_end = from_end.map(|(distance, _)| distance).chain(clearing.needs_fork.then_some(Micrometres::ZERO));
        if let Some(from_end) = from_end.min() {
            (clearing.left, clearing.has_place) = (leg.length() - from_end + self.length(), false);
        }
        clearing
    }

    /// The distances into a leg, each with the gap before the train.
    fn places(&self, leg: Leg, clearing: &mut Clearing) -> Vec<Micrometres> {
        let Self { arrangement, member, passes, .. } = *self;
        let railway = arrangement.railway;
        if railway.track.piece_of(leg.edge).has_switch() {
            return Vec::new();
        }
        let others = arrangement.others_on(member, leg).filter(|&(_, other)| !(passes && arrangement.can_move(other)));
        let parked =
            arrangement.distance_to_parked(leg).filter(|_| !(passes && arrangement.concession == Concession::Help));
        let obstacle = others.map(|(distance, _)| distance).chain(parked).min();
        let free = obstacle.unwrap_or(leg.length());

        let just_clear =
            Some((clearing.left + GAP).max(Micrometres::ZERO) + GAP).filter(|&it| !clearing.has_place && it <= free);
        clearing.has_place |= just_clear.is_some();
        let last = clearing_points(railway, leg).chain(obstacle).filter(|&it| it <= free && it >= clearing.left + GAP);
        let mut places = Vec::from_iter(just_clear.into_iter().chain(last));
        places.sort_unstable();
        places.dedup();
        places
    }
}
