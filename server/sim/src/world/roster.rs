//! Keeping a layout's roster.

use std::sync::Arc;

use highball_protocol::{Code, Event, Problem, Stock, document};

use super::World;
use crate::{
    check::{self, Within},
    train::{Consist, TrainId, Vehicle},
};

impl World {
    /// The built-in types, then the club's own.
    pub fn stock(&self) -> Vec<Stock> {
        self.roster.describe()
    }

    /// A type of a document, which may not replace an earlier one.
    pub(super) fn add_stock(&mut self, stock: &document::Stock) -> Result<(), Problem> {
        if self.roster.has_own(&stock.id) {
            return Err(check::taken("type", &stock.id)).within("id");
        }
        self.roster.set(stock)
    }

    pub(super) fn set_stock(&mut self, stock: &document::Stock) -> Result<(), Problem> {
        self.roster.set(stock)?;
        self.announce_stock(&stock.id);
        for id in self.trains_with(&stock.id) {
            // A definition spells out lengths and axles, so nothing but the livery can come out differently.
            let consist = Consist::new(&self.trains[id.0].consist.definition(), &self.roster);
            self.trains[id.0].consist = Arc::new(consist.expect("a train's own definition is sound"));
            self.trains[id.0].handle = self.handles.next();
            let train = self.introduce(id);
            self.events.push(Event::TrainChanged { train });
        }
        Ok(())
    }

    pub(super) fn remove_stock(&mut self, stock: &str) -> Result<(), Problem> {
        if !self.roster.has_own(stock) {
            return Err(Problem::new(Code::UnknownStock, format!("the club has no type \"{stock}\" of its own")));
        }
        if let Some(train) = self.trains_with(stock).first() {
            let detail = format!("{} has a vehicle of the type {stock}", self.trains[train.0].consist.label());
            return Err(Problem::new(Code::StockInUse, detail));
        }
        self.roster.remove(stock);
        self.announce_stock(stock);
        Ok(())
    }

    fn announce_stock(&mut self, stock: &str) {
        self.unsaved.stock = true;
        self.events.push(Event::StockChanged { stock: stock.to_owned() });
    }

    fn trains_with(&self, stock: &str) -> Vec<TrainId> {
        let is_of_type = |vehicle: &Vehicle| vehicle.stock.as_ref().is_some_and(|it| it.id == stock);
        self.train_ids
            .values()
            .copied()
            .filter(|id| self.trains[id.0].consist.vehicles.iter().any(is_of_type))
            .collect()
    }
}
