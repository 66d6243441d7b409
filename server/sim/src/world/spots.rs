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
    track::EdgeId,
};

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

    fn remove(&mut self, id: &str) -> bool {
        let was_there = self.by_id.remove(id).is_some();
        if was_there {
            self.by_edge.retain(|_, spot| spot.id != id);
        }
        was_there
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
        self.spots.remove(&spot.id);
        self.spots.by_edge.extend(edges.into_iter().map(|edge| (edge, spot.clone())));
        self.spots.by_id.insert(spot.id.clone(), spot);
        self.note_spots_changed();
        Ok(())
    }

    pub(super) fn remove_spot(&mut self, spot: &str) -> Result<(), Problem> {
        if !self.spots.remove(spot) {
            return Err(Problem::new(Code::UnknownSpot, format!("there is no spot \"{spot}\"")));
        }
        self.events.push(Event::SpotRemoved { spot: spot.to_owned() });
        self.note_spots_changed();
        Ok(())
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
            self.track[self.track[edge].piece].edges.len() == 1
                && self.spots.at(edge).is_none_or(|other| other.id == spot)
        };
        let mut waiting: VecDeque<_> = edges.iter().copied().collect();
        while let Some(edge) = waiting.pop_front() {
            let next = self.track.adjoining(edge).filter(|&next| is_plain_and_free(next));
            waiting.extend(next.filter(|&next| edges.len() < limits::EDGES_PER_SPOT && edges.insert(next)));
        }
    }
}
