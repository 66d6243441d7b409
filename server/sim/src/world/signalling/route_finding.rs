//! Finds the way for a dispatcher's route, or says what stands in it.

use highball_protocol::{Code, Problem, signalling::TrackPoint};

use super::{claims::Owner, marks::Marks, planning::QUEUE_TOLL, search::Search, way::Way};
use crate::{
    check::Within,
    track::Place,
    train::{End, Leg, TrainId},
    units::{Interval, Micrometres},
    world::{World, spot_room::Line},
};

/// A dispatcher would rather have a free way that is this many queues longer.
const CONFLICT: i64 = 100;
/// What a route leaves of a spot's free track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);

impl World {
    pub(super) fn find_route(
        &self,
        train: Option<&str>,
        from: Option<&TrackPoint>,
        to: &TrackPoint,
    ) -> Result<Vec<Leg>, Problem> {
        let train = train.map(|train| self.find_train(train)).transpose()?;
        let goals = self.places(to, train, |other| Some(other) != train).within("to")?;
        let starts = match (train, from) {
            (Some(train), None) => self.ends_of(train),
            (None, Some(from)) => self.places(from, None, |_| false).within("from"),
            _ => Err(Problem::new(Code::BadField, "a route starts at a `train`, or at `from`")),
        }?;
        let name = to.spot.as_ref().and_then(|spot| self.spots.find(spot).ok()).map_or(&to.edge, |spot| &spot.name);
        self.free_way(&starts, &Marks::new(&self.track, goals), name)
    }

    fn ends_of(&self, id: TrainId) -> Result<Vec<Place>, Problem> {
        let train = &self.trains[id.0];
        if self.pilot(id).is_some() {
            let detail = format!("{} drives itself, and sets its own routes", train.consist.label());
            return Err(Problem::new(Code::RouteConflict, detail).about(train.id()));
        }
        Ok([End::Front, End::Rear].map(|end| train.tip(end)).into())
    }

    fn places(
        &self,
        point: &TrackPoint,
        train: Option<TrainId>,
        is_in_way: impl Fn(TrainId) -> bool,
    ) -> Result<Vec<Place>, Problem> {
        let is_bare = point.edge.is_empty() && point.ess.is_none() && point.is_a_to_b.is_none();
        match &point.spot {
            Some(spot) if is_bare => return self.ends_of_spot(spot, train, is_in_way),
            None if !point.edge.is_empty() => {}
            _ => return Err(Problem::new(Code::BadField, "give an `edge`, or else only a `spot`")),
        }
        let edge = self.track.find_edge(&point.edge).within("edge")?;
        let ess = self.track[edge].check_ess(point.ess.unwrap_or(self.track[edge].length.si() / 2.0))?;
        let ways = [true, false].into_iter().filter(|&way| point.is_a_to_b.is_none_or(|wanted| wanted == way));
        let ess = Micrometres::from_si(ess).min(self.track[edge].length);
        Ok(ways.map(|is_a_to_b| Place { edge, ess, is_a_to_b }).collect())
    }

    /// Facing out of its free track; of that which holds the whole train, if any does. A longer one may still shunt there.
    fn ends_of_spot(
        &self,
        spot: &str,
        train: Option<TrainId>,
        is_in_way: impl Fn(TrainId) -> bool,
    ) -> Result<Vec<Place>, Problem> {
        let spot = self.spots.find(spot).within("spot")?;
        let length = train.map_or(Micrometres::ZERO, |train| self.trains[train.0].consist.length);
        let room = self.room_in(spot, "", length).or_else(|_| self.room_in(spot, "", Micrometres::ZERO))?;
        let free = [length, SHORT_OF_END].map(|least| self.between_trains(&room, least, &is_in_way));
        let lines = free.into_iter().find(|lines| !lines.is_empty()).unwrap_or(room);
        let end = |line: Line| line.at((line.length() - SHORT_OF_END).max(Micrometres(1)));
        Ok(lines.iter().flat_map(Line::both_ways).map(end).collect())
    }

    fn free_way(&self, starts: &[Place], goals: &Marks, name: &str) -> Result<Vec<Leg>, Problem> {
        // The train for which it is meant stands at its start, or is coming up to that.
        let users = Vec::from_iter(starts.iter().flat_map(|&start| self.trains_at(start)));
        let conflict = |leg: Leg| {
            self.hindrance(leg, |owner| !users.contains(&owner)).filter(|_| leg.length() > Micrometres::ZERO)
        };
        let search = Search {
            starts,
            shunts: None,
            goal: &|from| goals.distance(from),
            towards: goals.towards,
            toll: &|leg| Some(Micrometres(conflict(leg).map_or(0, |_| CONFLICT * QUEUE_TOLL.0))),
        };
        let no_way = || {
            Problem::new(Code::NoWay, format!("there is no way to {name} without reversing, or moving a locked switch"))
        };
        let mut way = Way::default();
        self.lay_out(&search, &self.search(&search, &mut 0).ok_or_else(no_way)?, &mut way, None);
        let legs = Vec::from_iter(way.0.into_iter().map(|step| step.leg));

        let refuse = |code, by: &str, detail: String| Err(Problem::new(code, detail).about(by));
        for (index, &leg) in legs.iter().enumerate() {
            let (edge, piece) = (&self.track[leg.edge], self.track[leg.edge].piece);
            let passages =
                || legs[..index].iter().map(|before| &self.track[before.edge]).filter(|before| before.piece == piece);
            if let Some((_, owner)) = conflict(leg) {
                return refuse(
                    Code::RouteConflict,
                    self.owner_id(owner),
                    format!("{} is in the way at {}", self.owner_label(owner), edge.obj_id),
                );
            } else if let Some(train) = self.holder(piece).filter(|_| !self.is_open(leg.edge)) {
                let detail =
                    format!("{} is standing on {}", self.trains[train.0].consist.label(), self.switch_label(piece));
                return refuse(Code::RouteConflict, self.trains[train.0].id(), detail);
            } else if self.track[piece].has_switch()
                && !edge.open_in.iter().any(|&state| passages().all(|before| before.is_open_in(state)))
            {
                let detail =
                    format!("the way to {name} needs {} set two ways; set it in two parts", self.switch_label(piece));
                return refuse(Code::NoWay, &self.track[piece].switch_id(), detail);
            }
        }
        if legs.is_empty() { Err(Problem::new(Code::NoWay, "the route would end where it starts")) } else { Ok(legs) }
    }

    /// The members' trains that touch a place, or run up to it and could not stop.
    fn trains_at(&self, place: Place) -> impl Iterator<Item = Owner> {
        let part = Interval { low: place.ess - Micrometres(1), high: place.ess + Micrometres(1) };
        let standing = self.occupancy.over(place.edge, part).filter(|(_, train)| self.pilot(*train).is_none());
        standing.map(|&(_, train)| Owner::Train(train)).chain(self.signalling.braking.along(Leg {
            edge: place.edge,
            part,
            is_a_to_b: place.is_a_to_b,
        }))
    }
}
