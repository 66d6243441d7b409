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

use super::{Railway, storage::SPOTS};
use crate::{
    check::{self, Within, check_id, check_name},
    inherit_report::InheritReport,
    track::{EdgeId, Relocation, Track},
    units::Micrometres,
};

#[derive(Clone, Default)]
pub(crate) struct Spots {
    /// Shared with snapshots.
    pub(super) by_id: BTreeMap<String, Arc<Spot>>,
    by_edge: HashMap<EdgeId, Arc<Spot>>,
}

impl Spots {
    pub(crate) fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    /// Whether none has been made, changed or removed since a snapshot took these.
    pub(crate) fn are(&self, earlier: &[Arc<Spot>]) -> bool {
        self.by_id.values().map(Arc::as_ptr).eq(earlier.iter().map(Arc::as_ptr))
    }

    /// In the order of their ids.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Spot> {
        self.by_id.values().map(|spot| &**spot)
    }

    pub(crate) fn at(&self, edge: EdgeId) -> Option<&Spot> {
        self.by_edge.get(&edge).map(|spot| &**spot)
    }

    pub(crate) fn find(&self, id: &str) -> Result<&Spot, Problem> {
        let missing = || Problem::new(Code::UnknownSpot, format!("there is no spot \"{id}\""));
        self.by_id.get(id).map(|spot| &**spot).ok_or_else(missing)
    }

    /// The spot of each new edge that takes the place of some in spots: the one that has most of it.
    fn successors(&self, relocation: &Relocation) -> BTreeMap<EdgeId, &Spot> {
        let mut shares = BTreeMap::<(EdgeId, &str), Micrometres>::new();
        for (spot, successors) in relocation.edges().filter_map(|(edge, successors)| Some((self.at(edge)?, successors)))
        {
            successors.iter().for_each(|it| *shares.entry((it.new.edge, &spot.id)).or_default() += it.new.length());
        }
        let mut shares = Vec::from_iter(shares);
        shares.sort_by_key(|(_, share)| *share);
        shares.into_iter().map(|((edge, spot), _)| (edge, &*self.by_id[spot])).collect()
    }

    /// `track` is the one on which it was set.
    fn remove(&mut self, id: &str, track: &Track) {
        let Some(spot) = self.by_id.remove(id) else { return };
        for edge in track.find_edges(&spot.edges) {
            self.by_edge.remove(&edge);
        }
    }
}

impl Railway {
    /// A spot of a document, which may not replace an earlier one.
    pub(super) fn add_spot(&mut self, spot: &Spot) -> Result<(), Problem> {
        if self.spots.by_id.contains_key(&spot.id) {
            return Err(check::taken("spot", &spot.id)).within("id");
        }
        self.set_spot(spot, false)
    }

    pub(crate) fn set_spot(&mut self, spot: &Spot, spread: bool) -> Result<(), Problem> {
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

    pub(crate) fn remove_spot(&mut self, id: &str) {
        self.spots.remove(id, &self.track);
        self.note_spot_removed(id);
    }

    /// After an edit, which may bring the parts of spots back with their track. Gives the ids of those that have changed,
    /// and the parts whose track is gone.
    pub(crate) fn relocate_spots(
        &mut self,
        old: &Track,
        relocation: &Relocation,
        returning: &[Spot],
    ) -> (BTreeSet<String>, Vec<Spot>) {
        let touched = relocation.edges().filter_map(|(edge, _)| self.spots.at(edge)).chain(returning);
        let touched = BTreeMap::from_iter(touched.map(|spot| (&spot.id, spot)));
        let present = touched
            .into_iter()
            .map(|(id, spot)| self.spots.find(id).map_or_else(|_| with_edges(spot, Vec::new()), Spot::clone));
        let mut revised = BTreeMap::from_iter(present.map(|spot| (spot.id.clone(), spot)));

        let mut lost = Vec::new();
        for spot in revised.values_mut() {
            let edge = |name: &String| old.find_edge(name).ok();
            let gone = spot.edges.extract_if(.., |name| edge(name).is_some_and(|edge| relocation.is_gone(edge)));
            let edges =
                Vec::from_iter(gone.filter(|name| edge(name).is_some_and(|it| relocation.successors(it).is_empty())));
            if !edges.is_empty() {
                lost.push(with_edges(spot, edges));
            }
        }
        let successors = self.spots.successors(relocation);
        let back = returning.iter().flat_map(|spot| spot.edges.iter().map(move |edge| (edge, spot)));
        let back = back.filter_map(|(edge, spot)| Some((self.track.find_edge(edge).ok()?, spot)));
        for (edge, spot) in BTreeMap::from_iter(back.chain(successors)) {
            revised.entry(spot.id.clone()).and_modify(|spot| spot.edges.push(self.track[edge].obj_id.clone()));
        }

        revised.keys().for_each(|id| self.spots.remove(id, old));
        for spot in revised.values_mut() {
            spot.edges.sort();
            spot.edges.truncate(limits::EDGES_PER_SPOT);
            spot.location.take_if(|location| !self.locations.contains_key(location));
            if self.set_spot(spot, false).is_err() {
                self.note_spot_removed(&spot.id);
            }
        }
        (revised.into_keys().collect(), lost)
    }

    /// A spot that would go with its track, and is not among those expected to; with one of its edges.
    pub(crate) fn lost_spot(&self, relocation: &Relocation, expected: &BTreeSet<String>) -> Option<(&Spot, EdgeId)> {
        let mut lost = BTreeMap::<&str, usize>::new();
        let new_spots = self.spots.successors(relocation);
        for (spot, successors) in relocation.edges().filter_map(|(edge, its)| Some((self.spots.at(edge)?, its))) {
            // Where two edges become one, only one of their spots gets it.
            if !successors.iter().any(|it| new_spots.get(&it.new.edge).is_some_and(|new| new.id == spot.id)) {
                *lost.entry(&spot.id).or_default() += 1;
            }
        }
        let mut spots = lost.into_iter().map(|(id, edges)| (&*self.spots.by_id[id], edges));
        let (spot, _) = spots.find(|(spot, edges)| spot.edges.len() == *edges && !expected.contains(&spot.id))?;
        Some((spot, self.track.find_edge(&spot.edges[0]).ok()?))
    }

    /// Takes over the spots of a layout that this one replaces.
    pub(super) fn inherit_spots(&mut self, old: &Self, relocation: &Relocation, report: &mut InheritReport) {
        let mut spots =
            BTreeMap::from_iter(old.spots.by_id.iter().map(|(id, spot)| (id, with_edges(spot, Vec::new()))));
        for (edge, spot) in old.spots.successors(relocation) {
            spots.entry(&spot.id).and_modify(|spot| spot.edges.push(self.track[edge].obj_id.clone()));
        }
        spots.into_values().for_each(|spot| report.note("spots", &spot.name, self.set_spot(&spot, false).is_ok()));
    }

    fn note_spot_removed(&mut self, id: &str) {
        self.events.push(Event::SpotRemoved { spot: id.to_owned() });
        self.note_spots_changed();
    }

    fn note_spots_changed(&mut self) {
        self.unsaved.fields.insert(SPOTS);
        self.activity.is_rearranged = true;
    }

    fn check_spot(&self, spot: &Spot) -> Result<BTreeSet<EdgeId>, Problem> {
        check_id(&spot.id).within("id")?;
        check_name(&spot.name).within("name")?;
        let kinds = "the kinds are `industry`, `yard`, `platform`, `interchange` and `staging`";
        check::field("kind", spot.kind != SpotKind::Unknown, kinds)?;
        spot.location.iter().try_for_each(|id| self.find_location(id).map(drop)).within("location")?;
        check::words("accepts", &spot.accepts)?;
        check::words("receives", &spot.receives)?;
        check::words("ships", &spot.ships)?;
        spot.rate.map(|rate| check::in_range("rate", rate, limits::SPOT_RATE)).transpose()?;
        let is_new = !self.spots.by_id.contains_key(&spot.id);
        check::at_most(self.spots.by_id.len() + usize::from(is_new), limits::SPOTS, "spots on a layout")?;
        check::at_most(spot.edges.len(), limits::EDGES_PER_SPOT, "edges in a spot").within("edges")?;
        check::field("edges", !spot.edges.is_empty(), "a spot needs at least one edge")?;
        let edges = check::each("edges", &spot.edges, |_, name| {
            let edge = self.track.find_edge(name)?;
            let Some(other) = self.spots.at(edge).filter(|other| other.id != spot.id) else { return Ok(edge) };
            Err(Problem::new(Code::DuplicateId, format!("{name} belongs to {} already", other.name)))
        })?;
        Ok(BTreeSet::from_iter(edges))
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

fn with_edges(spot: &Spot, edges: Vec<String>) -> Spot {
    let mut spot = spot.clone();
    spot.edges = edges;
    spot
}
