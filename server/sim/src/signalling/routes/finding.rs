//! Finds the way for a dispatcher's route, or says what stands in it.

use std::cell::Cell;

use highball_protocol::{Code, End, Problem, signalling::TrackPoint};

use crate::{
    check::Within,
    movers::TrainId,
    railway::{Owner, Railway},
    signalling::{
        Signalling,
        goals::{Goals, places_at},
        search::{Manoeuvres, QUEUE_PENALTY, WaySearch},
        track_ahead::is_usable_edge,
        way::Way,
    },
    track::{Leg, Place},
    units::{Interval, Micrometres},
};

/// A dispatcher would rather have a free way that is this many queues longer.
const CONFLICT: i64 = 100;

impl Signalling {
    pub(super) fn find_route(
        &self,
        railway: &Railway,
        train: Option<&str>,
        from: Option<&TrackPoint>,
        to: &TrackPoint,
        work: &Cell<i64>,
    ) -> Result<Vec<Leg>, Problem> {
        let train = train.map(|train| railway.trains.find(train)).transpose()?;
        let goals = places_at(railway, to, train, |other| Some(other) != train).within("to")?;
        let starts = match (train, from) {
            (Some(train), None) => self.ends_of(railway, train),
            (None, Some(from)) => places_at(railway, from, None, |_| false).within("from"),
            _ => Err(Problem::new(Code::BadField, "a route starts at a `train`, or at `from`")),
        }?;
        let name = to.spot.as_ref().and_then(|spot| railway.spots.find(spot).ok()).map_or(&to.edge, |spot| &spot.name);
        self.free_way(railway, &starts, &Goals::new(&railway.track, goals), name, work)
    }

    fn ends_of(&self, railway: &Railway, id: TrainId) -> Result<Vec<Place>, Problem> {
        let train = &railway.trains[id];
        if self.pilot(id).is_some() {
            let detail = format!("{} drives itself, and sets its own routes", train.consist.label());
            return Err(Problem::new(Code::RouteConflict, detail).about(train.id()));
        }
        Ok([End::Front, End::Rear].map(|end| train.tip(end)).into())
    }

    fn free_way(
        &self,
        railway: &Railway,
        starts: &[Place],
        goals: &Goals,
        name: &str,
        work: &Cell<i64>,
    ) -> Result<Vec<Leg>, Problem> {
        // The train for which it is meant stands at its start, or is coming up to that.
        let users = Vec::from_iter(starts.iter().flat_map(|&start| self.trains_at(railway, start)));
        let is_other = |owner| !users.contains(&owner);
        let conflict = |leg| self.first_hindrance(railway, leg, is_other).filter(|_| leg.length() > Micrometres::ZERO);
        let search = WaySearch {
            railway,
            starts,
            manoeuvres: Manoeuvres::default(),
            goal: &|from| goals.distance(from),
            towards: goals.towards,
            penalty: &|leg| {
                is_usable_edge(railway, leg.edge)
                    .then(|| Micrometres(conflict(leg).map_or(0, |_| CONFLICT * QUEUE_PENALTY.0)))
            },
        };
        let no_way = || format!("there is no way to {name} without reversing, or moving a locked switch");
        let found = search.find(work).ok_or_else(|| Problem::new(Code::NoWay, no_way()))?;
        let mut way = Way::default();
        search.lay_out(&found, &mut way, None);
        let legs = Vec::from_iter(way.track_used(Micrometres::ZERO));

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
