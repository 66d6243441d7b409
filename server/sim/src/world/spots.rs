//! Named tracks, where wagons can be left.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    sync::Arc,
};

use highball_protocol::{
    Code, Event, Problem,
    jobs::{Spot, SpotKind},
    limits,
};

use super::World;
use crate::{
    check::{self, Within, check_id, check_name},
    track::{EdgeId, Track},
};

/// The spots of some edges, by their objIds.
pub(super) type Sites = BTreeMap<String, Arc<Spot>>;

#[derive(Default)]
pub(super) struct Spots {
    /// Shared with snapshots.
    pub(super) by_id: BTreeMap<String, Arc<Spot>>,
    by_edge: HashMap<EdgeId, Arc<Spot>>,
}

impl Spots {
    pub(super) fn at(&self, edge: EdgeId) -> Option<&Spot> {
        self.by_edge.get(&edge).map(|spot| &**spot)
    }

    pub(super) fn shared(&self, edge: EdgeId) -> Option<Arc<Spot>> {
        self.by_edge.get(&edge).cloned()
    }

    /// `track` is the one on which it was set.
    pub(super) fn remove(&mut self, id: &str, track: &Track) -> Option<Arc<Spot>> {
        let spot = self.by_id.remove(id)?;
        for edge in spot.edges.iter().filter_map(|edge| track.find_edge(edge).ok()) {
            self.by_edge.remove(&edge);
        }
        Some(spot)
    }
}

impl World {
    /// In the order of their ids.
    pub fn spots(&self) -> Vec<Spot> {
        self.spots.by_id.values().map(|spot| (**spot).clone()).collect()
    }

    /// A spot of a document, which may not replace an earlier one.
    pub(super) fn add_spot(&mut self, spot: &Spot) -> Result<(), Problem> {
        if self.spots.by_id.contains_key(&spot.id) {
            return Err(check::taken("spot", &spot.id)).within("id");
        }
        self.set_spot(spot, false)
    }

    pub(super) fn set_spot(&mut self, spot: &Spot, spread: bool) -> Result<(), Problem> {
        let mut edges = self.check_spot(spot)?;
        if spread {
            self.spread(&spot.id, &mut edges);
        }
        let mut spot = spot.clone();
        spot.edges = edges.iter().map(|&edge| self.track[edge].obj_id.clone()).collect();
        spot.edges.sort();
        self.events.push(Event::SpotChanged { spot: spot.clone() });

        let spot = Arc::new(spot);
        self.spots.remove(&spot.id, &self.track);
        self.spots.by_edge.extend(edges.into_iter().map(|edge| (edge, spot.clone())));
        self.spots.by_id.insert(spot.id.clone(), spot);
        self.note_spots_changed();
        Ok(())
    }

    pub(super) fn remove_spot(&mut self, spot: &str) -> Result<(), Problem> {
        if self.spots.remove(spot, &self.track).is_none() {
            return Err(Problem::new(Code::UnknownSpot, format!("there is no spot \"{spot}\"")));
        }
        self.events.push(Event::SpotRemoved { spot: spot.to_owned() });
        self.note_spots_changed();
        Ok(())
    }

    /// After an edit: spots lose the edges that are gone, and gain those that `heirs` gives them by objId.
    pub(super) fn revise_spots(&mut self, old: &Track, lost: &Sites, heirs: Sites) {
        let mut revised = BTreeMap::new();
        for spot in lost.values().chain(heirs.values()) {
            revised.entry(spot.id.clone()).or_insert_with(|| {
                let present = self.spots.remove(&spot.id, old);
                let mut spot = Spot::clone(present.as_ref().unwrap_or(spot));
                spot.edges.retain(|edge| present.is_some() && !lost.contains_key(edge));
                spot
            });
        }
        for (edge, spot) in heirs {
            revised.entry(spot.id.clone()).and_modify(|spot| spot.edges.push(edge));
        }
        for (id, mut spot) in revised {
            spot.edges.truncate(limits::EDGES_PER_SPOT);
            if self.set_spot(&spot, false).is_err() {
                self.events.push(Event::SpotRemoved { spot: id });
                self.note_spots_changed();
            }
        }
    }

    fn note_spots_changed(&mut self) {
        self.unsaved.spots = true;
        self.doubt_jobs();
    }

    fn check_spot(&self, spot: &Spot) -> Result<BTreeSet<EdgeId>, Problem> {
        check_id(&spot.id).within("id")?;
        check_name(&spot.name).within("name")?;
        if spot.kind == SpotKind::Unknown {
            return Err(Problem::new(Code::BadField, "the kinds are `industry`, `yard` and `platform`").within("kind"));
        }
        let is_new = !self.spots.by_id.contains_key(&spot.id);
        check::at_most(self.spots.by_id.len() + usize::from(is_new), limits::SPOTS, "spots on a layout")?;
        check::at_most(spot.edges.len(), limits::EDGES_PER_SPOT, "edges in a spot").within("edges")?;
        if spot.edges.is_empty() {
            return Err(Problem::new(Code::BadField, "a spot needs at least one edge").within("edges"));
        }
        let free_edge = |name: &str| {
            let edge = self.track.find_edge(name)?;
            match self.spots.at(edge).filter(|other| other.id != spot.id) {
                Some(other) => {
                    Err(Problem::new(Code::DuplicateId, format!("{name} belongs to {} already", other.name)))
                }
                None => Ok(edge),
            }
        };
        spot.edges
            .iter()
            .enumerate()
            .map(|(index, name)| free_edge(name).within(format_args!("edges[{index}]")))
            .collect()
    }

    fn spread(&self, spot: &str, edges: &mut BTreeSet<EdgeId>) {
        let is_plain_and_free = |edge: EdgeId| {
            self.track.piece_of(edge).is_plain() && self.spots.at(edge).is_none_or(|other| other.id == spot)
        };
        let mut waiting: VecDeque<_> = edges.iter().copied().collect();
        while let Some(edge) = waiting.pop_front() {
            let next = self.track.adjoining(edge).filter(|&next| is_plain_and_free(next));
            waiting.extend(next.filter(|&next| edges.len() < limits::EDGES_PER_SPOT && edges.insert(next)));
        }
    }
}
