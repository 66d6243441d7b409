//! Keeping a layout's roster.
//!
//! A vehicle follows its type in whatever it has like the type. That goes by value, since the store and documents spell
//! every vehicle out, and so it is the same after a restart or an export.

use std::{
    collections::{HashSet, VecDeque},
    mem,
};

use highball_protocol::{Code, End, Event, Problem, document, limits};

use super::{
    Railway,
    control::TrainControl,
    free_track::Obstacles,
    storage::STOCK,
    train::{Block, Consist, Vehicle},
};
use crate::{
    catalogue::Roster,
    check::{self, Within},
    movers::TrainId,
    track::Leg,
    units::{Micrometres, Speed},
};

impl Railway {
    /// A type of a document or a set-up, which may not replace an earlier one.
    pub(crate) fn add_stock(&mut self, stock: &document::Stock) -> Result<(), Problem> {
        if self.roster.has_own(&stock.id) {
            return Err(check::taken("type", &stock.id)).within("id");
        }
        self.roster.set(stock).map(|()| self.announce_stock(&stock.id))
    }

    pub(super) fn set_stock(
        &mut self,
        control: &mut impl TrainControl,
        stock: &document::Stock,
    ) -> Result<(), Problem> {
        let mut roster = self.roster.clone();
        roster.set(stock)?;
        let (mut changed, mut axles) = (Vec::new(), self.trains.axles());
        for id in self.trains_with(&stock.id) {
            let consist = with_changed_type(&self.trains[id].consist, &stock.id, [&self.roster, &roster])?;
            self.check_power(id, &consist)?;
            axles = axles + consist.axles.len() - self.trains[id].consist.axles.len();
            check::at_most(axles, limits::AXLES, "axles on a layout")?;
            changed.push((id, consist));
        }
        self.check_growth(self.track.len(), axles)?;
        self.fit_all(&changed)?;

        self.roster = roster;
        self.announce_stock(&stock.id);
        self.adopt_consists(control, changed);
        Ok(())
    }

    /// A train that is under power cannot lose its last engine.
    fn check_power(&self, id: TrainId, consist: &Consist) -> Result<(), Problem> {
        let train = &self.trains[id];
        if consist.is_powered() || (train.motion.throttle == Speed::ZERO && !train.drives_itself()) {
            return Ok(());
        }
        let detail = format!("{} is running, and would have no engine; stop it first", consist.label());
        Err(Problem::new(Code::NoPower, detail).about(train.id()))
    }

    /// Makes the track under each train as long as its new consist, or changes nothing.
    fn fit_all(&mut self, changed: &[(TrainId, Consist)]) -> Result<(), Problem> {
        let mut before = Vec::new();
        let fitted = changed.iter().try_for_each(|(id, consist)| {
            before.push((*id, self.trains[*id].legs.clone()));
            self.fit(*id, consist)
        });
        if fitted.is_err() {
            before.into_iter().rev().for_each(|(id, legs)| self.stand_on(id, legs));
        }
        fitted
    }

    /// The front stays where it is, unless there is too little room behind.
    fn fit(&mut self, id: TrainId, consist: &Consist) -> Result<(), Problem> {
        let mut more = consist.length - self.trains[id].consist.length;
        if more <= Micrometres::ZERO {
            self.stand_on(id, front_part(&self.trains[id].legs, consist.length));
            return Ok(());
        }
        let Err(behind) = self.lengthen(id, End::Rear, &mut more) else { return Ok(()) };
        let Err(ahead) = self.lengthen(id, End::Front, &mut more) else { return Ok(()) };
        let [behind, ahead] = [behind, ahead].map(|block| self.describe(block).detail);
        let (name, length, lacking) = (consist.label(), consist.length.si(), more.si());
        let detail = format!(
            "{name} would be {length} m long, which is {lacking} m more than there is room for; move it first. Behind it: \
             {behind}. Ahead of it: {ahead}"
        );
        Err(Problem::new(Code::NoRoom, detail).about(&consist.id))
    }

    /// Moves one buffer outwards over the switches as they stand, and counts down what is `left` to go.
    fn lengthen(&mut self, id: TrainId, end: End, left: &mut Micrometres) -> Result<(), Block> {
        while *left > Micrometres::ZERO {
            let way = self.free_track(self.trains[id].tip(end), None, Obstacles::All)?;
            way.trails.map_or(Ok(()), |(piece, _)| Err(Block::Switch(piece)))?;
            let hop = way.room.min(*left);
            self.grow(id, end, &way, hop);
            *left -= hop;
        }
        Ok(())
    }

    fn stand_on(&mut self, id: TrainId, legs: VecDeque<Leg>) {
        let old = mem::replace(&mut self.trains[id].legs, legs);
        self.uncover(&old);
        self.trains[id].legs.iter().for_each(|&leg| self.occupancy.cover(leg, id));
    }

    fn adopt_consists(&mut self, control: &mut impl TrainControl, changed: Vec<(TrainId, Consist)>) {
        let (mut ids, mut resized) = (Vec::new(), Vec::new());
        for (id, consist) in changed {
            resized.extend((consist.length != self.trains[id].consist.length).then_some(id));
            self.set_consist(id, consist);
            self.trains[id].handle = self.handles.next();
            ids.push(id);
        }
        let obstacles = HashSet::<&TrainId>::from_iter(&resized);
        self.unblock(|_, block| matches!(block, Block::Train(by) | Block::Foul(by, _) if obstacles.contains(&by)));
        for id in resized {
            // Its buffers have moved, so a pilot has to plan afresh.
            self.set_block(id, None);
            let progress = self.trains[id].autopilot.take();
            self.resume_schedule(control, id, progress);
        }
        self.activity.is_rearranged = true;
        for id in ids {
            let train = self.state_to_announce(id);
            self.events.push(Event::TrainChanged { train });
        }
    }

    pub(super) fn remove_stock(&mut self, stock: &str) -> Result<(), Problem> {
        if !self.roster.has_own(stock) {
            return Err(Problem::new(Code::UnknownStock, format!("the club has no type \"{stock}\" of its own")));
        }
        if let Some(&train) = self.trains_with(stock).first() {
            let detail = format!("{} has a vehicle of the type {stock}", self.trains[train].consist.label());
            return Err(Problem::new(Code::StockInUse, detail));
        }
        self.roster.remove(stock);
        self.announce_stock(stock);
        Ok(())
    }

    fn announce_stock(&mut self, stock: &str) {
        self.unsaved.fields.insert(STOCK);
        self.events.push(Event::StockChanged { stock: stock.to_owned() });
    }

    fn trains_with(&self, stock: &str) -> Vec<TrainId> {
        let is_of_type = |vehicle: &Vehicle| vehicle.stock.as_ref().is_some_and(|it| it.id == stock);
        self.trains.ids().filter(|&id| self.trains[id].consist.vehicles.iter().any(is_of_type)).collect()
    }
}

/// A consist after one of its types has changed. A length and axles go together, since either may not suit the other.
fn with_changed_type(consist: &Consist, stock: &str, [old, new]: [&Roster; 2]) -> Result<Consist, Problem> {
    let mut own = consist.definition();
    let mut bare = own.clone();
    let is_of_type = |vehicle: &document::Vehicle| vehicle.stock.as_deref() == Some(stock);
    for vehicle in bare.vehicles.iter_mut().filter(|vehicle| is_of_type(vehicle)) {
        (vehicle.length, vehicle.axles, vehicle.powered) = (None, None, None);
    }
    let typical = Consist::new(&bare, old)?.definition().vehicles;
    for (vehicle, typical) in own.vehicles.iter_mut().zip(typical).filter(|(vehicle, _)| is_of_type(vehicle)) {
        if (vehicle.length, &vehicle.axles) == (typical.length, &typical.axles) {
            (vehicle.length, vehicle.axles) = (None, None);
        }
        vehicle.powered.take_if(|powered| Some(*powered) == typical.powered);
    }
    Consist::new(&own, new)
}

/// So much of some legs, from their front.
fn front_part(legs: &VecDeque<Leg>, mut length: Micrometres) -> VecDeque<Leg> {
    let part = |leg: &Leg| {
        let kept = leg.length().min(length);
        length -= kept;
        (kept > Micrometres::ZERO).then(|| leg.grown(End::Rear, kept - leg.length()))
    };
    legs.iter().map_while(part).collect()
}
