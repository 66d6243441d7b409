//! What the store does with a world, in memory.

use std::collections::BTreeMap;

use highball_protocol::{
    backdrop::Backdrop,
    document::{Piece, Stock, Train},
    jobs::{Spot, SwitchList},
    roads::{Car, Race, Road},
    scenery::Scenery,
};
use highball_sim::{
    CarRecord, Changes, Header, JournalEntry, RoadChanges, SavedRoads, SavedSignalling, SavedWorld, SignallingChanges,
    TrainRecord, World,
};

#[derive(Default)]
pub struct Shelf {
    header: Option<Header>,
    pieces: Vec<(u64, Piece)>,
    scenery: Vec<Scenery>,
    backdrop: Backdrop,
    stock: Vec<Stock>,
    spots: Vec<Spot>,
    definitions: BTreeMap<String, Train>,
    records: BTreeMap<String, TrainRecord>,
    switch_list: Option<SwitchList>,
    roads: BTreeMap<String, Road>,
    cars: BTreeMap<String, Car>,
    car_records: BTreeMap<String, CarRecord>,
    races: Vec<Race>,
    signalling: SavedSignalling,
    laid: u64,
    journal: BTreeMap<u64, JournalEntry>,
}

fn update<T>(kept: &mut T, changed: Option<T>) {
    if let Some(changed) = changed {
        *kept = changed;
    }
}

impl Shelf {
    pub fn reload(&mut self, changes: Changes) -> World {
        self.store(changes);
        World::restore(self.load()).unwrap()
    }

    pub fn store(&mut self, changes: Changes) {
        if let Some(track) = changes.track {
            let (pieces, scenery) = (track.definitions().collect(), track.scenery().cloned().collect());
            *self = Self { pieces, scenery, ..Self::default() };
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
        self.scenery.retain(|scenery| changes.planted.iter().all(|new| new.id != scenery.id));
        self.scenery.extend(changes.planted);
        self.header = Some(changes.header);
        update(&mut self.backdrop, changes.backdrop.as_deref().cloned());
        update(&mut self.stock, changes.stock);
        update(&mut self.spots, changes.spots);
        update(&mut self.switch_list, changes.switch_list);
        self.definitions.retain(|id, _| !changes.removed.contains(id));
        self.definitions
            .extend(changes.placed.iter().map(|consist| consist.definition()).map(|train| (train.id.clone(), train)));
        self.records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
        update(&mut self.laid, changes.laid);
        changes.journal.dropped.iter().for_each(|entry| drop(self.journal.remove(&entry.number)));
        self.journal.extend(changes.journal.added.into_iter().map(|entry| (entry.number, entry)));
        self.store_signalling(changes.signalling);
        self.store_roads(changes.roads);
    }

    fn store_signalling(&mut self, SignallingChanges { signals, routes, rule, clock }: SignallingChanges) {
        update(&mut self.signalling.signals, signals);
        update(&mut self.signalling.routes, routes);
        update(&mut self.signalling.rule, rule);
        update(&mut self.signalling.clock, clock);
    }

    fn store_roads(&mut self, changes: RoadChanges) {
        self.roads.retain(|id, _| !changes.lifted.contains(id));
        self.roads
            .extend(changes.laid.iter().map(|road| (road.definition().obj_id.clone(), road.definition().clone())));
        self.cars.retain(|id, _| !changes.removed.contains(id));
        self.cars.extend(changes.placed.iter().map(|car| (car.definition().id.clone(), car.definition().clone())));
        self.car_records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
        update(&mut self.races, changes.races);
    }

    pub fn load(&self) -> SavedWorld {
        let cars = self.cars.iter().map(|(id, car)| (car.clone(), self.car_records[id].clone())).collect();
        SavedWorld {
            header: self.header.clone().unwrap(),
            signalling: self.signalling.clone(),
            roads: SavedRoads { roads: self.roads.values().cloned().collect(), cars, races: self.races.clone() },
            pieces: self.pieces.iter().map(|(_, piece)| piece.clone()).collect(),
            ordinals: self.pieces.iter().map(|(ordinal, _)| *ordinal).collect(),
            laid: self.laid,
            journal: self.journal.values().cloned().collect(),
            scenery: self.scenery.clone(),
            backdrop: self.backdrop.clone(),
            stock: self.stock.clone(),
            spots: self.spots.clone(),
            switch_list: self.switch_list.clone(),
            trains: self.definitions.iter().map(|(id, train)| (train.clone(), self.records[id].clone())).collect(),
        }
    }
}
