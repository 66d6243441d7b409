//! Single vehicles: where each is, and changing its mark, number, car type, load and waybill.

use std::collections::{BTreeMap, HashSet};

use highball_protocol::{
    Code, Event, Problem, document,
    jobs::Spot,
    operations::{VehicleChange, VehicleRecord, Waybill},
};

use super::{
    Railway,
    train::{Consist, Train, Vehicle},
};
use crate::{check, movers::TrainId};

/// For a vehicle that has no number to count on from.
const FIRST_NUMBER: u64 = 101;

/// The pairs of a mark and a number that are taken.
#[derive(Default)]
pub(crate) struct Numbers(HashSet<(Option<String>, String)>);

impl Numbers {
    pub(crate) fn of<'a>(trains: impl IntoIterator<Item = &'a Train>) -> Self {
        let vehicles = trains.into_iter().flat_map(|train| &train.consist.vehicles);
        Self(vehicles.filter_map(|it| Some((it.freight().mark.clone(), it.livery().number?))).collect())
    }

    /// Says whether it was free.
    pub(crate) fn take(&mut self, mark: &Option<String>, number: String) -> bool {
        self.0.insert((mark.clone(), number))
    }

    /// Takes the first that is free, from one that is liked.
    pub(crate) fn take_next(&mut self, mark: &Option<String>, liked: Option<&str>) -> String {
        let first = liked.and_then(|it| it.parse::<u32>().ok()).map_or(FIRST_NUMBER, u64::from);
        // Counting on from all that are taken ends a long run of copies at once.
        let numbers = (first..first + 100).chain(first + self.0.len() as u64..).map(|number| number.to_string());
        numbers.into_iter().find(|number| self.take(mark, number.clone())).unwrap_or_default()
    }
}

impl Railway {
    pub(crate) fn find_vehicle(&self, id: &str) -> Result<(&Train, &Vehicle), Problem> {
        let found = self.trains.with_vehicle(id).and_then(|train| Some((train, train.vehicle(id)?)));
        found.ok_or_else(|| Problem::new(Code::UnknownVehicle, format!("there is no vehicle \"{id}\"")))
    }

    /// The one that all a vehicle's axles are on.
    pub(crate) fn spot_under(&self, train: &Train, vehicle: &Vehicle) -> Option<&Spot> {
        let mut spots = train.places_of(vehicle).map(|place| self.spots.at(place.edge));
        spots.next()?.filter(|first| spots.all(|spot| spot.is_some_and(|spot| spot.id == first.id)))
    }

    /// In the order of their trains' ids.
    pub(crate) fn vehicle_records(&self) -> Vec<VehicleRecord> {
        let record = |train: &Train, vehicle: &Vehicle| {
            let (freight, livery) = (vehicle.freight(), vehicle.livery());
            let mut record =
                VehicleRecord::new(vehicle.id.clone(), train.id().to_owned(), vehicle.length.si(), vehicle.powered);
            (record.name, record.mark, record.number) = (livery.name, freight.mark.clone(), livery.number);
            (record.car_type, record.load) = (vehicle.car_type(), freight.load.clone());
            record.spot = self.spot_under(train, vehicle).map(|spot| spot.id.clone());
            record.to = freight.waybill.as_ref().map(|it| it.to.clone()).filter(|to| self.spots.find(to).is_ok());
            record
        };
        let trains = self.trains.ids().map(|id| &self.trains[id]);
        trains.flat_map(|train| train.consist.vehicles.iter().map(move |vehicle| record(train, vehicle))).collect()
    }

    pub(crate) fn set_vehicles(&mut self, changes: &[VehicleChange]) -> Result<(), Problem> {
        let consists = self.changed_consists(changes)?;
        self.adopt_vehicles(consists);
        Ok(())
    }

    /// Checks the changes, and makes none.
    pub(crate) fn changed_consists(&self, changes: &[VehicleChange]) -> Result<Vec<(TrainId, Consist)>, Problem> {
        let mut trains = BTreeMap::new();
        check::each("vehicles", changes, |_, change| {
            let (train, _) = self.find_vehicle(&change.id).map_err(|problem| problem.within("id"))?;
            if let Some(to) = change.to.as_ref().filter(|to| !to.is_empty()) {
                self.spots.find(to).map_err(|problem| problem.within("to"))?;
            }
            let train = trains.entry(train.id()).or_insert_with(|| train.consist.definition());
            train.vehicles.iter_mut().filter(|vehicle| vehicle.id == change.id).try_for_each(|vehicle| {
                apply(change, vehicle);
                Consist::check_vehicle(vehicle, &self.roster)
            })
        })?;
        trains.into_iter().map(|(id, train)| Ok((self.trains.find(id)?, Consist::new(&train, &self.roster)?))).collect()
    }

    /// They are as long as before, so the trains go on as they were.
    pub(crate) fn adopt_vehicles(&mut self, consists: Vec<(TrainId, Consist)>) {
        for (id, consist) in consists {
            self.set_consist(id, consist);
            self.trains[id].handle = self.handles.next();
            let train = self.state_to_announce(id);
            self.events.push(Event::TrainChanged { train });
        }
    }

    /// The change that would make a vehicle as it is now.
    pub(crate) fn vehicle_as_change(&self, id: &str) -> Option<VehicleChange> {
        let train = self.trains.with_vehicle(id)?;
        let vehicle = train.consist.vehicle_definition(train.vehicle(id)?);
        let mut change = VehicleChange::new(id);
        [change.mark, change.number, change.car_type, change.load, change.to] =
            [vehicle.mark, vehicle.number, vehicle.car_type, vehicle.load, vehicle.waybill.map(|it| it.to)]
                .map(|text| Some(text.unwrap_or_default()));
        Some(change)
    }

    /// A new vehicle whose type's number is taken gets the next that is free. `numbers` are gathered when first needed.
    pub(crate) fn with_own_numbers(&self, train: &document::Train, numbers: &mut Option<Numbers>) -> document::Train {
        let mut train = train.clone();
        for vehicle in train.vehicles.iter_mut().filter(|vehicle| vehicle.number.is_none()) {
            let stock = vehicle.stock.as_ref().and_then(|stock| self.roster.find(stock).ok());
            let Some(number) = stock.and_then(|stock| stock.livery.number.as_ref()) else { continue };
            let numbers = numbers.get_or_insert_with(|| Numbers::of(self.trains.iter()));
            if !numbers.take(&vehicle.mark, number.clone()) {
                vehicle.number = Some(numbers.take_next(&vehicle.mark, Some(number)));
            }
        }
        train
    }
}

fn apply(change: &VehicleChange, vehicle: &mut document::Vehicle) {
    let changed = |new: &Option<String>, old: Option<String>| new.clone().or(old).filter(|text| !text.is_empty());
    vehicle.mark = changed(&change.mark, vehicle.mark.take());
    vehicle.number = changed(&change.number, vehicle.number.take());
    vehicle.car_type = changed(&change.car_type, vehicle.car_type.take());
    vehicle.load = changed(&change.load, vehicle.load.take());
    vehicle.waybill = changed(&change.to, vehicle.waybill.take().map(|waybill| waybill.to)).map(Waybill::new);
}
