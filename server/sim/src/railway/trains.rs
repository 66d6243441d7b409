//! The table of trains: by slot, by id, and by the ids of their vehicles.

use std::{
    collections::{BTreeMap, HashMap},
    ops::{Index, IndexMut},
    sync::Arc,
};

use highball_protocol::{Code, Problem};
use slab::Slab;

use super::train::{Consist, Train};
use crate::movers::TrainId;

#[derive(Clone, Default)]
pub(crate) struct Trains {
    slots: Slab<Train>,
    by_id: BTreeMap<String, TrainId>,
    by_vehicle: HashMap<String, TrainId>,
    axles: usize,
}

impl Index<TrainId> for Trains {
    type Output = Train;

    fn index(&self, id: TrainId) -> &Train {
        &self.slots[id.0]
    }
}

impl IndexMut<TrainId> for Trains {
    fn index_mut(&mut self, id: TrainId) -> &mut Train {
        &mut self.slots[id.0]
    }
}

impl Trains {
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn vehicles(&self) -> usize {
        self.by_vehicle.len()
    }

    pub(crate) fn axles(&self) -> usize {
        self.axles
    }

    /// By slot, which is no order that users should see.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Train> {
        self.slots.iter().map(|(_, train)| train)
    }

    /// In the order of the trains' own ids.
    pub(crate) fn ids(&self) -> impl Iterator<Item = TrainId> {
        self.by_id.values().copied()
    }

    pub(crate) fn find(&self, id: &str) -> Result<TrainId, Problem> {
        let missing = || Problem::new(Code::UnknownTrain, format!("there is no train \"{id}\""));
        self.by_id.get(id).copied().ok_or_else(missing)
    }

    pub(crate) fn with_vehicle(&self, vehicle: &str) -> Option<&Train> {
        self.by_vehicle.get(vehicle).map(|&id| &self[id])
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub(super) fn has_vehicle(&self, id: &str) -> bool {
        self.by_vehicle.contains_key(id)
    }

    pub(super) fn contains(&self, id: TrainId) -> bool {
        self.slots.contains(id.0)
    }

    pub(super) fn next_id(&self) -> TrainId {
        TrainId(self.slots.vacant_key())
    }

    pub(super) fn insert(&mut self, train: Train) -> TrainId {
        let id = self.next_id();
        self.by_id.insert(train.id().to_owned(), id);
        self.by_vehicle.extend(train.consist.vehicles.iter().map(|vehicle| (vehicle.id.clone(), id)));
        self.axles += train.consist.axles.len();
        TrainId(self.slots.insert(train))
    }

    pub(super) fn remove(&mut self, id: TrainId) -> Train {
        let train = self.slots.remove(id.0);
        self.by_id.remove(train.id());
        train.consist.vehicles.iter().for_each(|vehicle| _ = self.by_vehicle.remove(&vehicle.id));
        self.axles -= train.consist.axles.len();
        train
    }

    /// It has the same id and the same vehicles.
    pub(super) fn set_consist(&mut self, id: TrainId, consist: Consist) {
        self.axles = self.axles + consist.axles.len() - self[id].consist.axles.len();
        self[id].consist = Arc::new(consist);
    }
}
