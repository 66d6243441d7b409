//! Orders: how far a train may go, and whom it is to wait for. A pilot obeys its train's; a member is only told.

mod following;
mod storage;

use std::{cell::Cell, collections::BTreeMap};

use highball_protocol::{
    Code, End, Event, Problem, limits,
    signalling::{Limit, Order, OrderStatus, TrackPoint},
};

use super::{
    Signalling,
    goals::{Goals, places_at},
    search::{Manoeuvres, WaySearch},
    track_ahead::is_usable_edge,
    way::{TrainBody, Way},
};
use crate::{
    check::{self, Within, check_remark},
    members::Actor,
    movers::TrainId,
    railway::{Railway, RailwayView, Train},
    track::{Place, Track},
    units::{Micrometres, Speed},
};

/// The name under which they are stored.
const ORDERS: &str = "orders";

#[derive(Clone, Default)]
pub(super) struct Orders {
    /// By the ids of their trains.
    held: BTreeMap<String, HeldOrder>,
    last_number: u32,
}

#[derive(Clone)]
pub(super) struct HeldOrder {
    order: Order,
    limit: Option<Place>,
    /// Whether its train and the one that it waits for have been apart, so that one which is there already has to come again.
    has_been_apart: bool,
}

impl Orders {
    pub(super) fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub(super) fn of(&self, train: &Train) -> Option<&HeldOrder> {
        self.held.get(train.id())
    }

    /// Announces and stores whatever it changes.
    fn change(&mut self, railway: &mut RailwayView, train: &str, change: impl FnOnce(&mut Order)) {
        let Some(held) = self.held.get_mut(train) else { return };
        let before = held.order.clone();
        change(&mut held.order);
        if held.order != before {
            announce(railway, &held.order);
        }
    }

    pub(super) fn note_arrival(&mut self, railway: &mut RailwayView, id: TrainId) {
        let train = railway.trains[id].id().to_owned();
        self.change(railway, &train, |order| order.status = OrderStatus::AtLimit);
    }
}

impl HeldOrder {
    fn new(railway: &Railway, mut order: Order, limit: Option<Place>) -> Result<Self, Problem> {
        let engine_of = |train: &str, named| railway.trains.find(train).map(|id| engine_of(&railway.trains[id], named));
        order.engine = Some(engine_of(&order.train, order.engine.take())?);
        let awaited = order.wait_for.as_deref().map(|train| engine_of(train, order.awaited_engine.take()));
        order.awaited_engine = awaited.transpose().within("waitFor")?;
        check::field("waitFor", order.wait_for.as_ref() != Some(&order.train), "a train cannot wait for itself")?;
        order.note.as_deref().map(|note| check_remark("a note", note)).transpose().within("note")?;
        order.limit = limit.map(|place| describe_limit(&railway.track, place));
        Ok(Self { order, limit, has_been_apart: false })
    }

    fn end(self, railway: &mut RailwayView, fulfilled: bool) {
        railway.mark_unsaved(ORDERS);
        railway.announce(Event::OrderEnded { number: self.order.number, train: self.order.train, fulfilled });
    }

    pub(super) fn number(&self) -> u32 {
        self.order.number
    }

    /// Nothing if its train is to stay where it is.
    pub(super) fn limit_ahead(&self) -> Option<Place> {
        self.limit.filter(|_| self.order.status == OrderStatus::Running)
    }

    /// The spot that it names, within which a train has come far enough.
    pub(super) fn spot(&self) -> Option<&str> {
        self.order.to.as_ref()?.spot.as_deref()
    }

    pub(super) fn awaited_train(&self) -> Option<&str> {
        self.order.wait_for.as_deref()
    }
}

impl Signalling {
    pub(crate) fn last_order_number(&self) -> u32 {
        self.orders.last_number
    }

    pub(super) fn give_order(
        &mut self,
        railway: &mut RailwayView,
        train: &str,
        to: Option<&TrackPoint>,
        wait_for: Option<&str>,
        note: Option<&str>,
    ) -> Result<(), Problem> {
        let id = railway.trains.find(train)?;
        let others = self.orders.held.len() - usize::from(self.orders.held.contains_key(train));
        check::at_most(others + 1, limits::ORDERS, "orders on a layout")?;
        let limit = to.map(|to| self.find_limit(railway, id, to)).transpose().within("to")?;
        // Numbers only have to tell an order from the ones before it.
        let mut number = self.orders.last_number % u32::MAX + 1;
        while self.orders.held.values().any(|held| held.number() == number) {
            number = number % u32::MAX + 1;
        }
        let mut order = Order::new(number, train.to_owned());
        (order.to, order.wait_for, order.note) = (to.cloned(), wait_for.map(Into::into), note.map(Into::into));
        let held = HeldOrder::new(railway, order, limit)?;

        self.drop_order(railway, train, false);
        self.orders.last_number = held.number();
        announce(railway, &held.order);
        self.orders.held.insert(train.to_owned(), held);
        self.heed_order(railway, id);
        Ok(())
    }

    /// The end of the shortest way that the train could take to a point.
    fn find_limit(&self, railway: &Railway, id: TrainId, to: &TrackPoint) -> Result<Place, Problem> {
        let train = &railway.trains[id];
        let is_parked = |other| other != id && self.is_parked(railway, other);
        let goals = Goals::new(&railway.track, places_at(railway, to, Some(id), is_parked)?);
        let rolling_end = if train.motion.rolling < Speed::ZERO { End::Rear } else { End::Front };
        let mut body = TrainBody::of(train, self.leading_end_of(id).unwrap_or(rolling_end));
        let may_reverse = !train.has_own_schedule() || train.may_reverse();
        let search = WaySearch {
            railway,
            starts: &[body.head(), body.tail()][..if may_reverse { 2 } else { 1 }],
            manoeuvres: Manoeuvres { length: train.consist.length, may_reverse, may_ride: true },
            goal: &|from| goals.distance(from),
            towards: goals.towards,
            penalty: &|leg| is_usable_edge(railway, leg.edge).then_some(Micrometres::ZERO),
        };
        let no_way = || Problem::new(Code::NoWay, format!("{} has no way there", train.consist.label()));
        search.lay_out(&search.find(&Cell::new(0)).ok_or_else(no_way)?, &mut Way::default(), Some(&mut body));
        Ok(body.head())
    }

    pub(super) fn acknowledge_order(
        &mut self,
        railway: &mut RailwayView,
        by: &Actor,
        train: &str,
        number: u32,
    ) -> Result<(), Problem> {
        let held = self.order_of(railway, railway.available_to(by, train)?)?;
        if held.number() != number {
            let detail = format!("order {} holds now, and not order {number}", held.number());
            return Err(Problem::new(Code::NoOrder, detail).within("number"));
        }
        self.orders.change(railway, train, |order| order.acknowledged = true);
        Ok(())
    }

    pub(super) fn cancel_order(&mut self, railway: &mut RailwayView, train: &str) -> Result<(), Problem> {
        let id = railway.trains.find(train)?;
        self.order_of(railway, id)?;
        self.drop_order(railway, train, false);
        self.heed_order(railway, id);
        Ok(())
    }

    fn order_of(&self, railway: &Railway, id: TrainId) -> Result<&HeldOrder, Problem> {
        let train = &railway.trains[id];
        let missing = || Problem::new(Code::NoOrder, format!("{} has no order", train.consist.label()));
        self.orders.of(train).ok_or_else(missing)
    }

    fn drop_order(&mut self, railway: &mut RailwayView, train: &str, fulfilled: bool) {
        self.orders.held.remove(train).into_iter().for_each(|held| held.end(railway, fulfilled));
    }
}

fn announce(railway: &mut RailwayView, order: &Order) {
    railway.mark_unsaved(ORDERS);
    railway.announce(Event::OrderChanged { order: Box::new(order.clone()) });
}

/// The vehicle that is named, if the train has it; or else its first engine, or its first vehicle.
fn engine_of(train: &Train, named: Option<String>) -> String {
    let vehicles = &train.consist.vehicles;
    let named = vehicles.iter().find(|vehicle| Some(&vehicle.id) == named.as_ref());
    named.or_else(|| vehicles.iter().find(|vehicle| vehicle.powered)).unwrap_or(&vehicles[0]).id.clone()
}

fn describe_limit(track: &Track, place: Place) -> Limit {
    Limit::new(track[place.edge].obj_id.clone(), place.ess.si(), place.is_a_to_b, track.sample(place).position.into())
}
