//! What the store does with a world, in memory.

use std::collections::BTreeMap;

use highball_protocol::{
    document::{Piece, Train},
    roads::{Car, Road},
    scenery::Scenery,
};
use highball_sim::{
    CarRecord, Changes, Header, JournalEntry, RailwayChanges, RoadChanges, SavedFields, SavedRailway, SavedRoads,
    SavedWorld, TrainRecord, World,
};

#[derive(Default)]
pub struct MemoryStore {
    header: Option<Header>,
    pieces: Vec<(u64, Piece)>,
    scenery: Vec<Scenery>,
    definitions: BTreeMap<String, Train>,
    records: BTreeMap<String, TrainRecord>,
    roads: BTreeMap<String, Road>,
    cars: BTreeMap<String, Car>,
    car_records: BTreeMap<String, CarRecord>,
    fields: SavedFields,
    journal: BTreeMap<u64, JournalEntry>,
}

impl MemoryStore {
    pub fn reload(&mut self, changes: Changes) -> World {
        self.commit(changes);
        World::restore(self.load()).unwrap()
    }

    pub fn commit(&mut self, Changes { header, railway, roads, fields, journal }: Changes) {
        self.store_railway(railway);
        self.store_roads(roads);
        self.header = Some(header);
        self.fields.store(&fields);
        journal.dropped.iter().for_each(|entry| drop(self.journal.remove(&entry.number)));
        self.journal.extend(journal.added.into_iter().map(|entry| (entry.number, entry)));
    }

    fn store_railway(&mut self, changes: RailwayChanges) {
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
        self.scenery.retain(|scenery| !changes.removed_scenery.contains(&scenery.id));
        self.scenery.retain(|scenery| changes.added_scenery.iter().all(|new| new.id != scenery.id));
        self.scenery.extend(changes.added_scenery);
        self.definitions.retain(|id, _| !changes.removed.contains(id));
        self.definitions
            .extend(changes.placed.iter().map(|consist| consist.definition()).map(|train| (train.id.clone(), train)));
        self.records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
    }

    fn store_roads(&mut self, changes: RoadChanges) {
        self.roads.retain(|id, _| !changes.lifted.contains(id));
        self.roads
            .extend(changes.laid.iter().map(|road| (road.definition().obj_id.clone(), road.definition().clone())));
        self.cars.retain(|id, _| !changes.removed.contains(id));
        self.cars.extend(changes.placed.iter().map(|car| (car.definition().id.clone(), car.definition().clone())));
        self.car_records.extend(changes.moved.into_iter().map(|record| (record.id.clone(), record)));
    }

    pub fn load(&self) -> SavedWorld {
        let cars = self.cars.iter().map(|(id, car)| (car.clone(), self.car_records[id].clone())).collect();
        let railway = SavedRailway {
            pieces: self.pieces.iter().map(|(_, piece)| piece.clone()).collect(),
            ordinals: self.pieces.iter().map(|(ordinal, _)| *ordinal).collect(),
            scenery: self.scenery.clone(),
            trains: self.definitions.iter().map(|(id, train)| (train.clone(), self.records[id].clone())).collect(),
        };
        SavedWorld {
            header: self.header.clone().unwrap(),
            railway,
            roads: SavedRoads { roads: self.roads.values().cloned().collect(), cars },
            fields: self.fields.clone(),
            journal: self.journal.values().cloned().collect(),
        }
    }
}
