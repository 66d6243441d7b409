//! A table of who lays claim to which track, by edge and by owner.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    movers::TrainId,
    track::{EdgeId, Leg},
    units::Interval,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Train(TrainId),
    /// By its slot.
    Route(usize),
}

#[derive(Clone, Default)]
pub(crate) struct Claims {
    /// By slot, and only as long as it has to be. Each list's order depends on the past.
    by_edge: Vec<SmallVec<[(Leg, Owner); 1]>>,
    by_owner: FxHashMap<Owner, Vec<Leg>>,
}

impl Claims {
    /// Replaces all of an owner's.
    pub(crate) fn set(&mut self, owner: Owner, legs: impl IntoIterator<Item = Leg>) {
        let mut own = self.by_owner.remove(&owner).unwrap_or_default();
        own.drain(..).for_each(|leg| self.by_edge[leg.edge.slot()].retain(|(_, other)| *other != owner));
        for leg in legs.into_iter().filter(|leg| leg.part.low < leg.part.high) {
            self.by_edge.resize(self.by_edge.len().max(leg.edge.slot() + 1), SmallVec::new());
            self.by_edge[leg.edge.slot()].push((leg, owner));
            own.push(leg);
        }
        if !own.is_empty() {
            self.by_owner.insert(owner, own);
        }
    }

    pub(crate) fn clear(&mut self, owner: Owner) {
        self.set(owner, []);
    }

    pub(crate) fn clear_all(&mut self) {
        self.by_owner.drain().flat_map(|(_, legs)| legs).for_each(|leg| self.by_edge[leg.edge.slot()].clear());
    }

    pub(crate) fn of(&self, owner: Owner) -> &[Leg] {
        self.by_owner.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn on(&self, edge: EdgeId) -> &[(Leg, Owner)] {
        self.by_edge.get(edge.slot()).map_or(&[], SmallVec::as_slice)
    }

    pub(crate) fn over(&self, edge: EdgeId, part: Interval) -> impl Iterator<Item = (Leg, Owner)> {
        self.on(edge).iter().copied().filter(move |(leg, _)| leg.part.overlaps(part))
    }

    /// The owners who run over some of a leg in its direction.
    pub(crate) fn along(&self, leg: Leg) -> impl Iterator<Item = Owner> {
        self.over(leg.edge, leg.part).filter(move |(other, _)| other.is_a_to_b == leg.is_a_to_b).map(|(_, owner)| owner)
    }
}
