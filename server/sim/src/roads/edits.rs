//! Laying, replacing and lifting roads under the cars, and lifting cars with them.

use std::{collections::BTreeSet, sync::Arc};

use highball_protocol::{Code, Event, Problem, roads as wire};
use serde::{Deserialize, Serialize};

use super::{
    Roadway,
    crossings::Rails,
    junctions::{CrossingLanes, Junctions},
    laps::Laps,
    network::{Network, WaypointId, check_totals},
    pilot::CarPilot,
    placing::{check_near, joining},
    races::saved_race,
    road::Road,
};
use crate::check::{self, Problems, Within};

/// A change to one road, or to the cars that have none. Its JSON is stored, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RoadEdit {
    road: Option<RoadChange>,
    /// The ids of cars to lift. A road's own go with it anyway.
    lifts: Vec<String>,
    /// What comes back.
    cars: Vec<wire::Car>,
    race: Option<wire::SavedRace>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct RoadChange {
    id: String,
    /// As the layout keeps it.
    from: Option<Arc<wire::Road>>,
    to: Option<Arc<wire::Road>>,
}

impl RoadEdit {
    fn of_road(id: &str, from: Option<Arc<wire::Road>>, to: Option<Arc<wire::Road>>) -> Self {
        Self { road: Some(RoadChange { id: id.to_owned(), from, to }), ..Self::default() }
    }

    fn of_cars(lifts: Vec<String>) -> Option<Self> {
        (!lifts.is_empty()).then(|| Self { lifts, ..Self::default() })
    }

    /// Whether somebody has since changed or lifted the road that it would.
    pub(crate) fn is_stale(&self, network: &Network) -> bool {
        self.road.as_ref().is_some_and(|RoadChange { id, from, .. }| from.is_some() && network.definition(id) != *from)
    }
}

impl Network {
    /// The roads of a document, but for those that are faulty.
    pub(super) fn build(roads: &[wire::Road], problems: &mut Problems) -> Self {
        let (mut built, mut ids) = (Vec::new(), BTreeSet::new());
        problems.each("roads", roads, |road| {
            // Once there is too much road, no more is worked out.
            let taken = || check::taken("road", &road.obj_id);
            let made = check_totals(&built).and_then(|()| Road::new(road));
            let made = made.and_then(|made| ids.insert(&road.obj_id).then_some(made).ok_or_else(taken));
            (&road.obj_id, made.map(|made| built.push(Arc::new(made))))
        });
        problems.note(Self::new(built).within("roads")).unwrap_or_default()
    }

    fn definition(&self, id: &str) -> Option<Arc<wire::Road>> {
        self.find(id).ok().map(|road| road.definition.clone())
    }

    /// The road is checked by [`Self::after`].
    pub(crate) fn laying(&self, road: &wire::Road) -> Result<RoadEdit, Problem> {
        check::check_id(&road.obj_id).within("objId")?;
        Ok(RoadEdit::of_road(&road.obj_id, self.definition(&road.obj_id), Some(Arc::new(road.clone()))))
    }

    pub(crate) fn lifting(&self, id: &str) -> Result<RoadEdit, Problem> {
        Ok(RoadEdit::of_road(id, Some(self.find(id)?.definition.clone()), None))
    }

    pub(crate) fn after(&self, changes: &[RoadEdit]) -> Result<Self, Problem> {
        let mut roads = self.roads.clone();
        for RoadChange { id, from, to } in changes.iter().flat_map(|change| &change.road) {
            if from.is_none() && self.find(id).is_ok() {
                return Err(Problem::new(Code::EditConflict, format!("somebody has since used the id {id}")).about(id));
            }
            roads.retain(|road| road.id() != id);
            roads.extend(to.as_deref().map(Road::new).transpose()?.map(Arc::new));
        }
        Self::new(roads)
    }
}

impl Roadway {
    /// What lifts every road and every car.
    pub(crate) fn clearing(&self) -> Vec<RoadEdit> {
        let roads = self.network.roads.iter().filter_map(|road| self.network.lifting(road.id()).ok());
        let cars = self.cars().filter(|car| car.road.is_none()).map(|car| car.id().to_owned());
        roads.chain(RoadEdit::of_cars(cars.collect())).collect()
    }

    /// Adopts what [`Network::after`] gave, and gives the way back.
    /// Follow with [`Self::find_junctions`], then [`Self::bring_back`].
    pub(super) fn apply_edits(&mut self, network: Network, changes: &[RoadEdit], rails: &mut Rails) -> Vec<RoadEdit> {
        let mut way_back = Vec::new();
        for change in changes {
            let (mut back, mut lifted) = (RoadEdit::default(), change.lifts.clone());
            if let Some(RoadChange { id, to, .. }) = &change.road {
                back = RoadEdit::of_road(id, network.definition(id), self.network.definition(id));
                if to.is_none() {
                    back.race = self.races.get(id).map(|race| saved_race(&self.updated(race), rails.clock()));
                    let own = self.cars().filter(|car| car.road_name(&self.network) == Some(id));
                    lifted.extend(own.map(|car| car.id().to_owned()));
                }
                self.drop_race(id);
            }
            for name in lifted {
                back.cars.extend(self.car_definition(&name));
                drop(self.remove(&name, rails));
            }
            if let Some(RoadChange { id: road, to, .. }) = change.road.clone() {
                self.unsaved.roads.insert(road.clone());
                self.events.push(if to.is_some() { Event::RoadChanged { road } } else { Event::RoadRemoved { road } });
            }
            way_back.extend((back != RoadEdit::default()).then_some(back));
        }

        let is_changed = |name: &str| changes.iter().flat_map(|change| &change.road).any(|change| change.id == name);
        let old = std::mem::replace(&mut self.network, Arc::new(network));
        for id in self.order.clone() {
            let car = &mut self.cars[id.0];
            let Some(name) = car.road_name(&old) else { continue };
            car.road = self.network.id_of(name).ok();
            let Some(road) = car.road.filter(|_| is_changed(name)) else { continue };
            let (road, motion) = (&self.network[road], &mut car.motion);
            let (route, distance) = joining(road, &car.model, motion.position, Some(motion.heading));
            motion.laps = Laps::starting(road, motion.laps.done, distance);
            if motion.pilot.take().is_some() {
                motion.pilot = check_near(road, name, motion.position).ok().map(|()| CarPilot::new(route));
                motion.wanted.speed = 0.0;
            }
            self.announce(id);
        }
        way_back
    }

    /// A car whose id or place has been taken meanwhile stays away. Gives what lifts those with no road again.
    pub(super) fn bring_back(&mut self, changes: &[RoadEdit], rails: &mut Rails) -> Option<RoadEdit> {
        let mut roadless = Vec::new();
        for change in changes {
            let cars = change.cars.iter().filter(|car| self.put_back(car, rails).is_ok());
            let back = BTreeSet::from_iter(cars.map(|car| car.id.clone()));
            if let Some(mut race) = change.race.clone() {
                race.standings.retain(|standing| back.contains(&standing.car));
                // With none of its cars, it is over.
                drop(self.resume_race(&race, rails));
            }
            roadless.extend(back.into_iter().filter(|_| change.road.is_none()));
        }
        RoadEdit::of_cars(roadless)
    }

    /// Works the junctions out afresh, with the waypoints that are near each stretch of rails. Gives the level crossings.
    pub(super) fn find_junctions(&mut self, contacts: &[&[WaypointId]]) -> Vec<CrossingLanes> {
        let crossings;
        (self.junctions, crossings) = Junctions::new(&self.network, contacts);
        (self.claimants, self.detours) = (vec![Vec::new(); self.junctions.crossings.len()], 0);
        for id in self.order.clone() {
            let pilot = self.cars[id.0].motion.pilot.take();
            self.set_pilot(id, pilot);
        }
        self.wake();
        crossings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_json<T: Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }

    #[test]
    fn a_stored_change_knows_its_road_after_a_restart() {
        let network = |road: &wire::Road| Network::build(std::slice::from_ref(road), &mut Problems::default());
        let mut road = wire::Road::new("r");
        road.points = vec![[0.0, 0.0, 0.0], [70.1, 1.0, 0.0], [30.0, 0.0, 50.3]];
        let before = network(&road);
        let change = through_json(&before.lifting("r").unwrap());
        let stored = through_json(before.roads[0].definition());
        assert!(!change.is_stale(&network(&stored)));
        road.speed_limit = Some(5.0);
        assert!(change.is_stale(&network(&road)) && change.is_stale(&Network::default()));
    }
}
