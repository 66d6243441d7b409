//! What the store does, in memory.

use std::collections::BTreeMap;

use highball_protocol::{
    document::{Piece, Train},
    jobs::{Spot, SwitchList},
    scenery::Scenery,
};
use highball_sim::{Changes, SavedWorld, TrainRecord, World};

#[derive(Default)]
pub(crate) struct Shelf {
    pieces: Vec<(u64, Piece)>,
    scenery: Vec<Scenery>,
    spots: Vec<Spot>,
    definitions: BTreeMap<String, Train>,
    records: BTreeMap<String, TrainRecord>,
    switch_list: Option<SwitchList>,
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
}
