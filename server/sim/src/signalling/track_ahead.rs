//! What lies ahead of a train, and beside it. None of this depends on signals or reservations.

use highball_protocol::End;

use crate::{
    railway::{Railway, RailwayView, Train},
    track::{EdgeId, Leg, Place},
    units::{Interval, Micrometres},
};

/// The share of its brakes that a train plans with, which leaves some for a late look.
pub(super) const BRAKING_SHARE: f64 = 0.9;
/// Edges that one look along the track takes in.
const EDGES: usize = 1_024;
/// A train is taken to run on for this long before it brakes.
const REACTION_SECONDS: f64 = 1.0;
/// A train that passes a signal goes on to the next, unless that is further than this.
pub(super) const LONGEST_BLOCK: Micrometres = Micrometres::metres(1_000);

pub(super) fn braking_distance(train: &Train, speed: f64) -> Micrometres {
    Micrometres::from_si(speed * speed / (2.0 * BRAKING_SHARE * train.consist.handling.braking.si()))
}

/// The track that a train would take from a place as the switches stand, up to a distance.
pub(super) fn open_track(railway: &Railway, from: Place, distance: Micrometres) -> impl Iterator<Item = Leg> {
    let (mut next, mut left) = (Some(from), distance);
    let legs = std::iter::from_fn(move || {
        let place = next.filter(|_| left > Micrometres::ZERO)?;
        let leg = railway.track.rest_of_edge(place).first(left);
        next = railway.track.exits(place).iter().copied().find(|exit| railway.is_open(exit.edge));
        left -= leg.length();
        Some(leg)
    });
    legs.filter(|leg| leg.length() > Micrometres::ZERO).take(EDGES)
}

/// Whether a leg goes on from a place, over a joint or not.
pub(super) fn begins_at(railway: &Railway, leg: Leg, place: Place) -> bool {
    let start = leg.tip(End::Rear).turned();
    start == place
        || railway.track.node_ahead(place).1 == Micrometres::ZERO && railway.track.exits(place).contains(&start)
}

/// The track in which a train could stop.
pub(super) fn braking_track(railway: &Railway, train: &Train) -> impl Iterator<Item = Leg> {
    let speed = train.motion.speed().si();
    let distance = braking_distance(train, speed) + Micrometres::from_si(REACTION_SECONDS * speed.abs());
    open_track(railway, train.tip(if speed > 0.0 { End::Front } else { End::Rear }), distance)
}

/// The track that nobody else can use while a train is on a leg, each with how far into the leg that begins: what it
/// fouls, and all of its switch.
pub(super) fn beside(railway: &Railway, leg: Leg) -> impl Iterator<Item = (Micrometres, EdgeId, Interval)> {
    let (edge, piece) = (&railway.track[leg.edge], railway.track.piece_of(leg.edge));
    let fouls = edge.fouls.iter().filter(move |foul| foul.zone.overlaps(leg.part));
    let others = piece.edges.iter().filter(move |&&other| piece.has_switch() && other != leg.edge);
    let others = others.map(|&other| (Micrometres::ZERO, other, railway.track.whole(other)));
    fouls.map(move |foul| (leg.distance_to(foul.zone), foul.other, foul.other_zone)).chain(others)
}

/// How far along a leg a train has to stop to be clear of each junction that it comes to, there or just beyond.
pub(super) fn clearing_points(railway: &Railway, leg: Leg) -> impl Iterator<Item = Micrometres> {
    let is_fouled = |edge: EdgeId, ess: Micrometres| {
        railway.track.piece_of(edge).has_switch()
            || railway.track[edge].fouls.iter().any(|foul| foul.zone.low <= ess && ess <= foul.zone.high)
    };
    let (end, fouls) = (leg.tip(End::Front), &railway.track[leg.edge].fouls);
    let exits = railway.track.exits(end);
    let is_at_junction = railway.track.node_ahead(end).1 == Micrometres::ZERO
        && (exits.is_empty() || exits.iter().any(|exit| is_fouled(exit.edge, exit.ess)));
    let entries =
        fouls.iter().filter(move |foul| foul.zone.overlaps(leg.part)).map(move |foul| leg.distance_to(foul.zone));
    let is_clear_before = move |&distance: &Micrometres| {
        distance > Micrometres::ZERO && !is_fouled(leg.edge, leg.first(distance - Micrometres(1)).tip(End::Front).ess)
    };
    entries.chain(is_at_junction.then_some(leg.length())).filter(is_clear_before)
}

pub(super) fn is_usable_edge(railway: &Railway, edge: EdgeId) -> bool {
    railway.is_open(edge) || can_open(railway, edge)
}

pub(super) fn can_open(railway: &Railway, edge: EdgeId) -> bool {
    !railway.track.piece_of(edge).settings.locked
}

/// Opens the first of some legs, and as many of those after it on the same piece as one state can.
pub(super) fn open_for(railway: &mut RailwayView, legs: &[Leg]) {
    let edge = &railway.track[legs[0].edge];
    let on_piece = || legs.iter().map(|leg| &railway.track[leg.edge]).take_while(|it| it.piece == edge.piece);
    let opened = |state: u32| on_piece().take_while(|it| it.is_open_in(state)).count();
    if let Some(&state) = edge.open_in.iter().rev().max_by_key(|&&state| opened(state)) {
        railway.throw(edge.piece, state);
    }
}
