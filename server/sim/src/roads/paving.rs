//! Laying, replacing and lifting roads under the cars.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{Code, Event, Problem, roads as wire};

use super::{
    Network, Rails, Road, Roadway, Spot, definition_of,
    junctions::{Gates, Junctions},
    laps::Laps,
    network::check_totals,
    placing::{check_near, joining},
    road_name,
    traffic::Pilot,
};
use crate::{
    check::{self, Problems},
    handles::Handles,
};

/// A change to one road. Turned round, it is the way back.
#[derive(Clone)]
pub(crate) struct Repaving {
    id: String,
    from: Option<Arc<Road>>,
    to: Option<Arc<Road>>,
    /// Those that come back with a road that was lifted.
    pub(crate) cars: Vec<wire::Car>,
}

impl Repaving {
    /// A measure of its memory.
    pub(crate) fn size(&self) -> usize {
        self.from.iter().chain(&self.to).map(|road| road.size()).sum::<usize>() + self.cars.len()
    }

    /// Whether somebody has since replaced or lifted the road that it would.
    pub(crate) fn is_stale(&self, network: &Network) -> bool {
        self.from.as_ref().is_some_and(|from| !network.find(&self.id).is_ok_and(|road| Arc::ptr_eq(road, from)))
    }
}

impl Network {
    /// The roads of a document, but for those that are faulty.
    pub(crate) fn build(roads: &[wire::Road], problems: &mut Problems) -> Self {
        let (mut built, mut ids) = (Vec::new(), BTreeSet::new());
        problems.each("roads", roads, |road| {
            // Once there is too much road, no more is worked out.
            let made = check_totals(&built).and_then(|()| Road::new(road)).and_then(|made| {
                ids.insert(&road.obj_id)
                    .then(|| built.push(Arc::new(made)))
                    .ok_or_else(|| check::taken("road", &road.obj_id))
            });
            (&road.obj_id, made)
        });
        problems.note(Self::new(built).map_err(|problem| problem.within("roads"))).unwrap_or_default()
    }

    pub(crate) fn laying(&self, road: &wire::Road) -> Result<Repaving, Problem> {
        let (from, to) = (self.find(&road.obj_id).ok().cloned(), Some(Arc::new(Road::new(road)?)));
        Ok(Repaving { id: road.obj_id.clone(), from, to, cars: Vec::new() })
    }

    pub(crate) fn lifting(&self, id: &str) -> Result<Repaving, Problem> {
        Ok(Repaving { id: id.to_owned(), from: Some(self.find(id)?.clone()), to: None, cars: Vec::new() })
    }

    pub(crate) fn after(&self, changes: &[Repaving]) -> Result<Self, Problem> {
        if let Some(Repaving { id, .. }) = changes.iter().find(|it| it.from.is_none() && self.find(&it.id).is_ok()) {
            return Err(Problem::new(Code::EditConflict, format!("somebody has since used the id {id}")).about(id));
        }
        let kept = self.roads.iter().filter(|road| changes.iter().all(|change| change.id != road.id()));
        Self::new(kept.chain(changes.iter().flat_map(|change| &change.to)).cloned().collect())
    }
}

impl Roadway {
    /// Follow with [`Self::cross`].
    pub(crate) fn new(network: Network) -> Self {
        Self { network: Arc::new(network), unsaved: super::Unsaved::everything(), ..Self::default() }
    }

    /// Adopts what [`Network::after`] gave, and gives the way back. Follow with [`Self::cross`], then [`Self::bring_back`].
    pub(crate) fn repave(&mut self, network: Network, changes: &[Repaving], rails: &mut impl Rails) -> Vec<Repaving> {
        let mut way_back = Vec::new();
        for Repaving { id, from, to, .. } in changes.iter().cloned() {
            self.drop_race(&id);
            let lifted = self.cars().filter(|car| to.is_none() && road_name(&self.network, car) == Some(&id));
            let cars = Vec::from_iter(lifted.map(|car| definition_of(&self.network, car)));
            cars.iter().for_each(|car| drop(self.remove(&car.id, rails)));
            let road = id.clone();
            self.events.push(if to.is_some() { Event::RoadChanged { road } } else { Event::RoadRemoved { road } });
            self.unsaved.roads.insert(id.clone());
            way_back.push(Repaving { id, from: to, to: from, cars });
        }

        let old = std::mem::replace(&mut self.network, Arc::new(network));
        for id in self.order.clone() {
            let car = &mut self.cars[id.0];
            let Some(name) = road_name(&old, car) else { continue };
            car.road = self.network.id_of(name).ok();
            let Some(road) = car.road.filter(|_| changes.iter().any(|change| change.id == name)) else { continue };
            let (road, motion) = (&self.network[road], &mut car.motion);
            let (route, distance) = joining(road, &car.model, motion.position, Some(motion.heading));
            motion.laps = Laps::starting(road, motion.laps.done, distance);
            if motion.pilot.take().is_some() {
                motion.pilot = check_near(road, name, motion.position).ok().map(|()| Pilot::new(route));
                motion.wanted.speed = 0.0;
            }
            self.announce(id);
        }
        way_back
    }

    /// A car whose id or place has been taken meanwhile stays away.
    pub(crate) fn bring_back(&mut self, changes: &[Repaving], handles: &mut Handles, rails: &mut impl Rails) {
        changes.iter().flat_map(|change| &change.cars).for_each(|car| drop(self.place(car, handles, rails)));
    }

    /// Works the junctions out afresh, with the waypoints that are near each stretch of rails. Gives the level crossings.
    pub(crate) fn cross(&mut self, contacts: &[&[Spot]]) -> Vec<Gates> {
        let gates;
        (self.junctions, gates) = Junctions::new(&self.network, contacts);
        self.claimants = vec![Vec::new(); self.junctions.crossings.len()];
        for id in self.order.clone() {
            let pilot = self.cars[id.0].motion.pilot.take();
            self.set_pilot(id, pilot);
        }
        self.wake();
        gates
    }

    /// Tells the railway afresh where every car is.
    pub(crate) fn show_to(&self, rails: &mut impl Rails) {
        self.order.iter().for_each(|&id| rails.put(id, Some(&self[id].body)));
    }
}
