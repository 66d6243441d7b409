//! Which train covers which part of each edge.

use smallvec::SmallVec;

use crate::{
    movers::TrainId,
    track::{EdgeId, Leg, Place},
    units::{Interval, Micrometres},
};

/// For each edge, its covered parts in order of ess. None is empty, and no two overlap.
#[derive(Clone, Default)]
pub(crate) struct Occupancy(Vec<SmallVec<[(Interval, TrainId); 2]>>);

impl Occupancy {
    /// Makes room for edges in this many slots.
    pub(crate) fn fit(&mut self, edges: usize) {
        self.0.resize(edges, SmallVec::new());
    }

    pub(crate) fn on(&self, edge: EdgeId) -> &[(Interval, TrainId)] {
        &self.0[edge.slot()]
    }

    /// The index of the first part that reaches beyond `ess`.
    fn after(&self, edge: EdgeId, ess: Micrometres) -> usize {
        self.on(edge).partition_point(|(part, _)| part.high <= ess)
    }

    pub(crate) fn cover(&mut self, leg: Leg, train: TrainId) {
        let index = self.after(leg.edge, leg.part.low);
        self.0[leg.edge.slot()].insert(index, (leg.part, train));
    }

    pub(crate) fn uncover(&mut self, leg: Leg) {
        let index = self.after(leg.edge, leg.part.low);
        self.0[leg.edge.slot()].remove(index);
    }

    /// Trains cannot pass each other, so a part that changes keeps its place in the order.
    pub(crate) fn resize(&mut self, leg: Leg, part: Interval) {
        let index = self.after(leg.edge, leg.part.low);
        self.0[leg.edge.slot()][index].0 = part;
    }

    /// A train that overlaps a zone.
    pub(crate) fn within(&self, edge: EdgeId, zone: Interval) -> Option<TrainId> {
        self.over(edge, zone).next().map(|&(_, train)| train)
    }

    /// Every part that overlaps a zone.
    pub(crate) fn over(&self, edge: EdgeId, zone: Interval) -> impl Iterator<Item = &(Interval, TrainId)> {
        self.on(edge)[self.after(edge, zone.low)..].iter().take_while(move |(part, _)| part.low < zone.high)
    }

    /// The nearest train ahead on this edge, and how far off it is.
    pub(crate) fn ahead(&self, from: Place) -> Option<(Micrometres, TrainId)> {
        let parts = self.on(from.edge);
        let index = match from.is_a_to_b {
            true => self.after(from.edge, from.ess),
            false => parts.partition_point(|(part, _)| part.low < from.ess).checked_sub(1)?,
        };
        let &(part, train) = parts.get(index)?;
        Some((part.distance_from(from.ess, from.is_a_to_b)?, train))
    }
}
