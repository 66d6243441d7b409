//! One number for all that is stored of a world.

use std::{
    fmt,
    hash::{DefaultHasher, Hasher},
};

use serde::{Deserialize, Serialize};

use super::{SavedWorld, World};
use crate::SocketId;

/// It goes by ids, and never by slots, handles or connections, so a reload keeps it. It is the same only within one
/// [`BUILD`](crate::BUILD).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateHash(u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl World {
    pub fn state_hash(&self) -> StateHash {
        self.saved().state_hash()
    }
}

impl SavedWorld {
    /// It hashes the JSON, so a field that is added to what is stored cannot be left out. It puts this in the form that
    /// is hashed, in which every connection is lost.
    pub fn state_hash(&mut self) -> StateHash {
        // It counts only whether a driver has a connection. A store sorts ids in its own way.
        self.laid = self.laid.max(self.ordinals.last().map_or(0, |last| last + 1));
        let trains = self.trains.iter_mut().map(|(_, train)| &mut train.driver);
        for driver in trains.chain(self.roads.cars.iter_mut().map(|(_, car)| &mut car.driver)).flatten() {
            driver.link = driver.link.and(Some(SocketId::LOST));
        }
        self.scenery.sort_by(|one, other| one.id.cmp(&other.id));
        self.trains.sort_by(|one, other| one.1.id.cmp(&other.1.id));
        self.roads.roads.sort_by(|one, other| one.obj_id.cmp(&other.obj_id));
        self.roads.cars.sort_by(|one, other| one.1.id.cmp(&other.1.id));

        let mut hasher = DefaultHasher::new();
        hasher.write(&serde_json::to_vec(&self).expect("what is stored can be written as JSON"));
        StateHash(hasher.finish())
    }
}
