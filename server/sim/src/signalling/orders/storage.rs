//! Orders in documents and the store, and over track that has changed.

use highball_protocol::{
    Problem,
    signalling::{Limit, Order, OrderStatus},
};

use super::{HeldOrder, ORDERS, Orders, announce, describe_limit};
use crate::{
    check::{self, Problems, Within},
    fields::{FieldWriter, SavedFields},
    inherit_report::InheritReport,
    railway::{Railway, RailwayView},
    signalling::goals::relocated_point,
    track::{Place, Relocation, Track},
    units::Micrometres,
};

impl Orders {
    /// By their numbers.
    pub(in crate::signalling) fn states(&self) -> Vec<Order> {
        let mut orders = Vec::from_iter(self.held.values().map(|held| held.order.clone()));
        orders.sort_by_key(|order| order.number);
        orders
    }

    pub(in crate::signalling) fn write_fields(&self, fields: &mut FieldWriter) {
        fields.put(ORDERS, || (self.last_number, self.states()));
    }

    pub(in crate::signalling) fn restore(
        &mut self,
        railway: &Railway,
        fields: &SavedFields,
        problems: &mut Problems,
    ) -> Result<(), Vec<Problem>> {
        let orders: Vec<Order>;
        (self.last_number, orders) = fields.get(ORDERS)?;
        self.load(railway, &orders, problems);
        Ok(())
    }

    pub(in crate::signalling) fn load(&mut self, railway: &Railway, orders: &[Order], problems: &mut Problems) {
        problems.each("orders", orders, |order| (&order.train, self.add(railway, order)));
    }

    fn add(&mut self, railway: &Railway, order: &Order) -> Result<(), Problem> {
        let is_repeated =
            self.held.contains_key(&order.train) || self.held.values().any(|it| it.number() == order.number);
        check::field("number", !is_repeated, "an earlier order has this number, or this train")?;
        check::field("status", order.status != OrderStatus::Unknown, "it is `running`, `atLimit` or `overrun`")?;
        let mut names = order.to.iter().flat_map(|to| to.spot.iter().chain([&to.edge])).filter(|it| !it.is_empty());
        names.try_for_each(|name| check::check_name(name)).within("to")?;
        let limit = order.limit.as_ref().map(|limit| place_of(&railway.track, limit)).transpose().within("limit")?;
        self.held.insert(order.train.clone(), HeldOrder::new(railway, order.clone(), limit)?);
        self.last_number = self.last_number.max(order.number);
        Ok(())
    }

    /// A train whose limit has been lifted is to hold where it is. Gives the trains whose limits have changed.
    pub(in crate::signalling) fn relocate(
        &mut self,
        railway: &mut RailwayView,
        old: &Track,
        relocation: &Relocation,
    ) -> Vec<String> {
        let moved = self.held.values_mut().filter(|held| held.limit.is_some_and(|it| relocation.is_gone(it.edge)));
        let relocate = |held: &mut HeldOrder| {
            held.relocate([old, &railway.track], relocation);
            announce(railway, &held.order);
            held.order.train.clone()
        };
        moved.map(relocate).collect()
    }

    /// Takes over the orders of a layout that this one replaces, once its trains stand.
    pub(in crate::signalling) fn inherit(
        &mut self,
        railway: &Railway,
        (old, old_track): (&Self, &Track),
        relocation: &Relocation,
        report: &mut InheritReport,
    ) {
        self.last_number = old.last_number;
        for mut held in old.held.values().cloned() {
            let had_limit = held.limit.is_some();
            held.relocate([old_track, &railway.track], relocation);
            held.order.wait_for.take_if(|train| railway.trains.find(train).is_err());
            let is_kept = self.add(railway, &held.order).is_ok() && had_limit == held.limit.is_some();
            report.note("orders", &held.order.train, is_kept);
        }
    }
}

impl HeldOrder {
    fn relocate(&mut self, tracks: [&Track; 2], relocation: &Relocation) {
        self.limit = self.limit.and_then(|limit| relocation.place(limit));
        self.order.limit = self.limit.map(|limit| describe_limit(tracks[1], limit));
        self.order.to = self.limit.and(self.order.to.as_ref()).and_then(|to| relocated_point(to, tracks, relocation));
    }
}

fn place_of(track: &Track, limit: &Limit) -> Result<Place, Problem> {
    let edge = track.find_edge(&limit.edge).within("edge")?;
    let ess = Micrometres::from_si(track[edge].check_ess(limit.ess)?).min(track[edge].length);
    Ok(Place { edge, ess, is_a_to_b: limit.is_a_to_b })
}
