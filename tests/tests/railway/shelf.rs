//! What the store does, in memory.

use std::collections::BTreeMap;

use highball_protocol::{
    document::{Piece, Train},
    jobs::{Spot, SwitchList},
    roads::{Car, Race, Road},
    scenery::Scenery,
};
use highball_sim::{
    CarRecord, Changes, RoadChanges, SavedRoads, SavedSignalling, SavedWorld, SignallingChanges, TrainRecord, World,
};

#[derive(Default)]
pub(crate) struct Shelf {
    pieces: Vec<(u64, Piece)>,
    scenery: Vec<Scenery>,
    spots: Vec<Spot>,
    definitions: BTreeMap<String, Train>,
    records: BTreeMap<String, TrainRecord>,
    switch_list: Option<SwitchList>,
    roads: BTreeMap<String, Road>,
    cars: BTreeMap<String, Car>,
    car_records: BTreeMap<String, CarRecord>,
    races: Vec<Race>,
    signalling: SavedSignalling,
}

impl Shelf {
    pub(crate) fn reload(&mut self, changes: Changes) -> World {
        if let Some(track) = changes.track {
            (self.pieces, self.scenery) = (track.definitions().collect(), track.scenery().cloned().collect());
        }
        self.pieces.retain(|(_, piece)| !changes.lifted.iter().any(|id| id == piece.obj_id()));
        for (ordinal, changed) in changes.pieces {
            match self.pieces.iter_mut().find(|(_, piece)| piece.obj_id() == changed.obj_id()) {
                Some((_, piece)) => *piece = changed,
                None => self.pieces.push((ordinal, changed)),
            }
        }
        self.pieces.sort_by_key(|(ordinal, _)| *ordinal);
        self.scenery.retain(|scenery| !changes.swept.contains(&scenery.id));
        self.scenery.extend(changes.planted);
        self.spots = changes.spots.unwrap_or(std::mem::take(&mut self.spots));
        self.switch_list = changes.switch_list.unwrap_or(self.switch_list.take());
        self.definitions.retain(|id, _| !changes.removed.contains(id));
        self.definitions
            .extend(changes.placed.iter().map(|consist| consist.definition()).map(|train| (train.id.clone(), train)));
        self.records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
        let saved = SavedWorld {
            header: changes.header,
            signalling: self.reload_signalling(changes.signalling),
            roads: self.reload_roads(changes.roads),
            pieces: self.pieces.iter().map(|(_, piece)| piece.clone()).collect(),
            laid: self.pieces.last().map_or(0, |(ordinal, _)| ordinal + 1),
            scenery: self.scenery.clone(),
            backdrop: Default::default(),
            stock: vec![],
            spots: self.spots.clone(),
            switch_list: self.switch_list.clone(),
            trains: self.definitions.iter().map(|(id, train)| (train.clone(), self.records[id].clone())).collect(),
        };
        World::restore(saved).unwrap()
    }

    fn reload_signalling(
        &mut self,
        SignallingChanges { signals, routes, rule, clock }: SignallingChanges,
    ) -> SavedSignalling {
        let old = std::mem::take(&mut self.signalling);
        let (signals, routes) = (signals.unwrap_or(old.signals), routes.unwrap_or(old.routes));
        self.signalling =
            SavedSignalling { signals, routes, rule: rule.unwrap_or(old.rule), clock: clock.unwrap_or(old.clock) };
        self.signalling.clone()
    }

    fn reload_roads(&mut self, changes: RoadChanges) -> SavedRoads {
        self.roads.retain(|id, _| !changes.lifted.contains(id));
        self.roads
            .extend(changes.laid.iter().map(|road| (road.definition().obj_id.clone(), road.definition().clone())));
        self.cars.retain(|id, _| !changes.removed.contains(id));
        self.cars.extend(changes.placed.iter().map(|car| (car.definition().id.clone(), car.definition().clone())));
        self.car_records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
        self.races = changes.races.unwrap_or(std::mem::take(&mut self.races));
        let cars = self.cars.iter().map(|(id, car)| (car.clone(), self.car_records[id].clone())).collect();
        SavedRoads { roads: self.roads.values().cloned().collect(), cars, races: self.races.clone() }
    }
}
