//! Who may enter a junction. A car needs room beyond it, and its turn; one that has no room does not hold up those who
//! are bound elsewhere.

use super::{
    Roadway,
    crossings::Rails,
    junctions::JunctionId,
    network::RoadId,
    pilot::{CLOSE_GAP, CarPilot, Claim, HARD_BRAKING, stopping_distance},
    road::{Follower, LaneRoute, scramble},
    traffic::{FAR_LINKS, Sight, Sighting},
};
use crate::movers::CarId;

/// What it leaves before a junction.
const STOP_LINE: f64 = 1.0;
/// So many cars may follow one through while others wait.
const CONVOY: u8 = 3;
/// How far past a junction it looks for room, besides its own length.
const LOOK_BEYOND: f64 = 40.0;
/// Seeds that it tries, for another branch than one that is full.
const OTHER_WAYS: u32 = 8;

impl Roadway {
    /// Claims the next junction, and stops short of any that is not granted. Gives the gap to keep to the car ahead.
    pub(super) fn claim_junction(&self, id: CarId, pilot: &mut CarPilot, rails: &Rails, sight: &mut Sight) -> f64 {
        let (car, old, gap) = (&self[id], pilot.claim.take(), pilot.gap());
        let Some(road) = car.road else { return gap };
        let mut entries = self.entries(road, &sight.lane);
        let Some((junction, stop, inside)) = entries.next() else { return gap };
        let second = entries.next().map_or(f64::INFINITY, |(_, stop, _)| stop.away);
        drop(entries);

        let (is_inside, nose) = (stop.waypoint == inside, car.model.chassis.nose());
        let is_over_line = is_inside || stop.away < nose;
        let is_same = |old: &Claim| {
            self.junctions.at(road, old.inside) == Some(junction) && (is_inside || old.way_in == stop.waypoint)
        };
        let fresh = Claim { way_in: stop.waypoint, inside, since: rails.tick(), ..Claim::default() };
        let mut claim = old.filter(is_same).unwrap_or(fresh);
        let crossing = self.junctions.crossings[junction.0];
        let is_closed = crossing.is_some_and(|crossing| rails.crossings.all[crossing].view.closed);

        let mut waits_for = None;
        if is_over_line {
            claim.is_granted = true;
        } else if claim.is_granted {
            let cannot_stop = || stop.away - nose < stopping_distance(car.motion.actual.speed, HARD_BRAKING);
            claim.is_granted = !is_closed || cannot_stop();
        } else if sight.free_lane().clear < stop.away {
            // A car that is behind another may not ask, or it could hold up those whom that one is waiting for.
            sight.limit.tighten(stop.away - nose - STOP_LINE, sight.free_lane().by);
            return gap;
        } else if !is_closed {
            let in_the_way = self.choose_exit(id, pilot, &mut claim, sight);
            waits_for = in_the_way.or_else(|| self.take_turn(id, junction, &mut claim));
            claim.is_granted = !claim.lacks_room && waits_for.is_none();
        }
        sight.limit.tighten(if claim.is_granted { second } else { stop.away } - nose - STOP_LINE, waits_for);
        pilot.claim = Some(claim);
        if is_over_line { CLOSE_GAP } else { gap }
    }

    /// Each junction in sight, with the waypoint before it and the first in it. Those are the same if the car is in it.
    fn entries(&self, road: RoadId, lane: &[Sighting]) -> impl Iterator<Item = (JunctionId, Sighting, u32)> {
        (0..lane.len()).filter_map(move |index| {
            let (junction, before) = (self.junctions.at(road, lane[index].waypoint)?, lane[index.saturating_sub(1)]);
            let is_entry = index == 0 || self.junctions.at(road, before.waypoint).is_none();
            is_entry.then_some((junction, before, lane[index].waypoint))
        })
    }

    /// A car that has been let into the junction at a waypoint, if there is one there.
    pub(super) fn car_in_junction(&self, road: RoadId, waypoint: u32) -> Option<CarId> {
        let is_granted = |&car: &CarId| self[car].motion.pilot.and_then(|it| it.claim).is_some_and(|it| it.is_granted);
        let claimants = self.claimants[self.junctions.at(road, waypoint)?.0].iter().copied();
        claimants.filter(is_granted).min_by_key(|&car| self[car].id())
    }

    /// Gives the car that goes first, if any does: one from another way that is in the junction, or has waited longer.
    fn take_turn(&self, id: CarId, junction: JunctionId, claim: &mut Claim) -> Option<CarId> {
        let others = self.claimants[junction.0].iter().filter(|&&other| other != id);
        let others = others.filter_map(|&other| Some((other, self[other].motion.pilot?.claim?)));
        let is_on_road = |other: CarId| self[other].road == self[id].road;
        let way_in = claim.way_in;
        let is_same_way = |&(other, theirs): &(CarId, Claim)| is_on_road(other) && theirs.way_in == way_in;
        let convoy = others.clone().filter(|other| is_same_way(other) && other.1.is_granted);
        claim.follows = convoy.map(|(_, theirs)| theirs.follows.saturating_add(1)).max().unwrap_or(0);

        let goes_first = |&(other, theirs): &(CarId, Claim)| {
            // Short cars must not take all the room that a long one is waiting for.
            let is_rival = !theirs.lacks_room || is_on_road(other) && theirs.way_out == claim.way_out;
            let is_earlier = (theirs.since, self[other].id()) < (claim.since, self[id].id());
            theirs.is_granted || is_rival && is_earlier && !(1..=CONVOY).contains(&claim.follows)
        };
        let first = others.filter(|other| !is_same_way(other) && goes_first(other));
        first.min_by_key(|&(other, theirs)| (!theirs.is_granted, self[other].id())).map(|(other, _)| other)
    }

    /// Notes where the car leaves the junction, and gives the car that leaves it no room there, if one does. If another
    /// branch then has room, the car takes that from its next look on.
    fn choose_exit(&self, id: CarId, pilot: &mut CarPilot, claim: &mut Claim, sight: &mut Sight) -> Option<CarId> {
        let (road, inside) = (self[id].road?, claim.inside);
        let follower = pilot.follower(&self.network[road], &self[id]);
        let exit = self.exit(road, &follower, inside);
        let asked = *claim;
        let mut lack_of_room = |follower: &Follower, exit| self.lack_of_room(id, follower, &asked, exit, sight);
        let in_the_way = exit.and_then(|(_, away)| lack_of_room(&follower, away));
        (claim.way_out, claim.lacks_room) = (exit.unwrap_or_default().0, in_the_way.is_some());

        let mut tried = vec![claim.way_out];
        for seed in (0..OTHER_WAYS).take_while(|_| claim.lacks_room).map(|salt| scramble(follower.route.seed, salt)) {
            let other = Follower { route: LaneRoute { seed, ..follower.route }, ..follower };
            let exit = self.exit(road, &other, inside).filter(|exit| !tried.contains(&exit.0));
            let Some((way_out, away)) = exit else { continue };
            if lack_of_room(&other, away).is_none() {
                pilot.route = other.route;
                return None;
            }
            tried.push(way_out);
        }
        in_the_way
    }

    /// The first waypoint after the junction that a car enters at `inside`, if it does, and how far off that is. A
    /// junction that runs out of sight counts as ending there.
    fn exit(&self, road: RoadId, follower: &Follower, inside: u32) -> Option<(u32, f64)> {
        let (mut away, mut exit) = (-follower.beyond(), None);
        for (LaneRoute { waypoint, .. }, link) in follower.lanes.along(follower.route).take(FAR_LINKS) {
            if exit.is_some() || waypoint == inside {
                exit = Some((waypoint, away));
                if self.junctions.at(road, waypoint).is_none() {
                    break;
                }
            }
            away += link.length;
        }
        exit
    }

    /// The car ahead, unless it is sure to leave room beyond an exit that is so far off. Traffic is trusted to move up as
    /// far as it can, but not where a train would have to wait for that.
    fn lack_of_room(&self, id: CarId, on: &Follower, claim: &Claim, exit: f64, sight: &mut Sight) -> Option<CarId> {
        let (road, length) = (self[id].road?, |car: CarId| 2.0 * self[car].body.half_length);
        sight.see(on, exit + length(id) + LOOK_BEYOND);
        self.see_cars(id, 0.0, sight);
        // Cars that are crossing take its turn, and not its room.
        let junction = self.junctions.at(road, claim.inside)?;
        sight.leaders.retain(|leader| {
            let (other, is_claimant) = (&self[leader.car], self.claimants[junction.0].contains(&leader.car));
            let theirs = other.motion.pilot.and_then(|pilot| pilot.claim).filter(|it| is_claimant && it.is_granted);
            theirs.is_none_or(|theirs| (other.road, theirs.way_in) == (Some(road), claim.way_in))
        });
        let has_rails = self.junctions.crossings[junction.0].is_some();
        let next = self.entries(road, &sight.lane).map(|(_, stop, _)| stop.away).find(|&away| away >= exit);
        let stop_line = next.map_or(sight.horizon(), |away| away - STOP_LINE);

        // From the furthest car back, where each will begin once it stands.
        let mut tail = f64::INFINITY;
        for leader in sight.leaders.iter().rev() {
            let pilot = self[leader.car].motion.pilot.filter(|_| leader.follows_lane && !has_rails);
            let moved_up = pilot.map(|pilot| (tail - pilot.gap()).min(stop_line) - length(leader.car));
            tail = (leader.tail + stopping_distance(leader.speed, HARD_BRAKING)).max(moved_up.unwrap_or(f64::MIN));
        }
        let gap = self[id].motion.pilot?.gap();
        sight.free_lane().by.filter(|_| tail < (exit + length(id) + gap).min(sight.horizon()))
    }
}
