//! Finds the way for a dispatcher's route, or says what stands in it.

use std::cell::Cell;

use highball_protocol::{Code, End, Problem, signalling::TrackPoint};

use crate::{
    check::Within,
    movers::TrainId,
    railway::{Line, Owner, Railway},
    signalling::{
        Signalling,
        goals::Goals,
        search::{QUEUE_PENALTY, WaySearch},
        way::Way,
    },
    track::{Leg, Place},
    units::{Interval, Micrometres},
};

/// A dispatcher would rather have a free way that is this many queues longer.
const CONFLICT: i64 = 100;
/// What a route leaves of a spot's free track.
const SHORT_OF_END: Micrometres = Micrometres::metres(1);

impl Signalling {
    pub(super) fn find_route(
        &self,
        railway: &Railway,
        train: Option<&str>,
        from: Option<&TrackPoint>,
        to: &TrackPoint,
    ) -> Result<Vec<Leg>, Problem> {
        let train = train.map(|train| railway.trains.find(train)).transpose()?;
        let goals = places_at(railway, to, train, |other| Some(other) != train).within("to")?;
        let starts = match (train, from) {
            (Some(train), None) => self.ends_of(railway, train),
            (None, Some(from)) => places_at(railway, from, None, |_| false).within("from"),
            _ => Err(Problem::new(Code::BadField, "a route starts at a `train`, or at `from`")),
        }?;
        let name = to.spot.as_ref().and_then(|spot| railway.spots.find(spot).ok()).map_or(&to.edge, |spot| &spot.name);
        self.free_way(railway, &starts, &Goals::new(&railway.track, goals), name)
    }

    fn ends_of(&self, railway: &Railway, id: TrainId) -> Result<Vec<Place>, Problem> {
        let train = &railway.trains[id];
        if self.pilot(id).is_some() {
            let detail = format!("{} drives itself, and sets its own routes", train.consist.label());
            return Err(Problem::new(Code::RouteConflict, detail).about(train.id()));
        }
        Ok([End::Front, End::Rear].map(|end| train.tip(end)).into())
    }

    fn free_way(&self, railway: &Railway, starts: &[Place], goals: &Goals, name: &str) -> Result<Vec<Leg>, Problem> {
        // The train for which it is meant stands at its start, or is coming up to that.
        let users = Vec::from_iter(starts.iter().flat_map(|&start| self.trains_at(railway, start)));
        let is_other = |owner| !users.contains(&owner);
        let conflict = |leg| self.first_hindrance(railway, leg, is_other).filter(|_| leg.length() > Micrometres::ZERO);
        let search = WaySearch {
            railway,
            starts,
            shunts: None,
            goal: &|from| goals.distance(from),
            towards: goals.towards,
            penalty: &|leg| Some(Micrometres(conflict(leg).map_or(0, |_| CONFLICT * QUEUE_PENALTY.0))),
        };
        let no_way = || format!("there is no way to {name} without reversing, or moving a locked switch");
        let found = search.find(&Cell::new(0)).ok_or_else(|| Problem::new(Code::NoWay, no_way()))?;
        let mut way = Way::default();
        search.lay_out(&found, &mut way, None);
        let legs = Vec::from_iter(way.0.into_iter().map(|step| step.leg));

        let refuse = |code, by: &str, detail: String| Err(Problem::new(code, detail).about(by));
        for (index, &leg) in legs.iter().enumerate() {
            let (track, edge) = (&railway.track, &railway.track[leg.edge]);
            let (piece, switch) = (&track[edge.piece], || railway.switch_label(edge.piece));
            let passages = || legs[..index].iter().map(|it| &track[it.edge]).filter(|it| it.piece == edge.piece);
            let suits_all = |&state: &u32| passages().all(|before| before.is_open_in(state));
            if let Some((_, owner)) = conflict(leg) {
                let detail = format!("{} is in the way at {}", railway.owner_label(owner), edge.obj_id);
                return refuse(Code::RouteConflict, railway.owner_id(owner), detail);
            } else if let Some(train) = railway.train_on(edge.piece).filter(|_| !railway.is_open(leg.edge)) {
                let detail = format!("{} is standing on {}", railway.trains[train].consist.label(), switch());
                return refuse(Code::RouteConflict, railway.trains[train].id(), detail);
            } else if piece.has_switch() && !edge.open_in.iter().any(suits_all) {
                let detail = format!("the way to {name} needs {} set two ways; set it in two parts", switch());
                return refuse(Code::NoWay, &piece.switch_id(), detail);
            }
        }
        if legs.is_empty() { Err(Problem::new(Code::NoWay, "the route would end where it starts")) } else { Ok(legs) }
    }

    /// The members' trains that touch a place, or run up to it and could not stop.
    fn trains_at(&self, railway: &Railway, place: Place) -> impl Iterator<Item = Owner> {
        let part = Interval { low: place.ess - Micrometres(1), high: place.ess + Micrometres(1) };
        let standing = railway.occupancy.over(place.edge, part).filter(|(_, train)| self.pilot(*train).is_none());
        let coming = self.braking.along(Leg { edge: place.edge, part, is_a_to_b: place.is_a_to_b });
        standing.map(|&(_, train)| Owner::Train(train)).chain(coming)
    }
}

fn places_at(
    railway: &Railway,
    point: &TrackPoint,
    train: Option<TrainId>,
    is_in_way: impl Fn(TrainId) -> bool,
) -> Result<Vec<Place>, Problem> {
    let is_bare = point.edge.is_empty() && point.ess.is_none() && point.is_a_to_b.is_none();
    match &point.spot {
        Some(spot) if is_bare => return ends_of_spot(railway, spot, train, is_in_way),
        None if !point.edge.is_empty() => {}
        _ => return Err(Problem::new(Code::BadField, "give an `edge`, or else only a `spot`")),
    }
    let edge = railway.track.find_edge(&point.edge).within("edge")?;
    let ess = railway.track[edge].check_ess(point.ess.unwrap_or(railway.track[edge].length.si() / 2.0))?;
    let ways = [true, false].into_iter().filter(|&way| point.is_a_to_b.is_none_or(|wanted| wanted == way));
    let ess = Micrometres::from_si(ess).min(railway.track[edge].length);
    Ok(ways.map(|is_a_to_b| Place { edge, ess, is_a_to_b }).collect())
}

/// Facing out of its free track; of that which holds the whole train, if any does. A longer one may still shunt there.
fn ends_of_spot(
    railway: &Railway,
    spot: &str,
    train: Option<TrainId>,
    is_in_way: impl Fn(TrainId) -> bool,
) -> Result<Vec<Place>, Problem> {
    let spot = railway.spots.find(spot).within("spot")?;
    let length = train.map_or(Micrometres::ZERO, |train| railway.trains[train].consist.length);
    let room = railway.room_in(spot, "", length).or_else(|_| railway.room_in(spot, "", Micrometres::ZERO))?;
    let free = [length, SHORT_OF_END].map(|least| railway.between_trains(&room, least, &is_in_way));
    let lines = free.into_iter().find(|lines| !lines.is_empty()).unwrap_or(room);
    let end = |line: Line| line.at((line.length() - SHORT_OF_END).max(Micrometres(1)));
    Ok(lines.iter().flat_map(Line::both_ways).map(end).collect())
}
