//! Sorts a file's vehicles into those that a layout has, those that can be put on a spot, and the rest.

use std::collections::{BTreeMap, HashMap, HashSet};

use highball_protocol::{
    Code, Problem,
    document::{Stock, Train, Vehicle},
    jobs::Spot,
    limits,
    operations::{Setup, VehicleChange, VehicleRecord},
};

use super::layout::Existing;
use crate::{
    jmri::set::{Entry, Set},
    names::{self, Ids},
};

/// What a train needs besides its own length, so that it touches nothing.
const GAP: f64 = 1.0;
/// A warning names so many vehicles.
const NAMED: usize = 5;

pub(super) struct Fleet<'a> {
    layout: &'a Existing,
    /// The spot of each track.
    spots: &'a [Option<&'a Spot>],
    /// Of vehicles and of trains, since a new train has the id of its first vehicle.
    ids: Ids,
    room: BTreeMap<String, f64>,
    /// The new vehicles of each spot.
    placed: BTreeMap<&'a str, Vec<Vehicle>>,
    changes: Vec<VehicleChange>,
    stock: Vec<Stock>,
    /// The vehicles of which each thing has to be said.
    remarks: BTreeMap<&'static str, (Code, Vec<String>)>,
}

fn lettering(mark: &Option<String>, number: &Option<String>) -> Option<(String, String)> {
    let [mark, number] =
        [mark, number].map(|text| names::lettering(text.as_deref().unwrap_or_default()).to_lowercase());
    (!number.is_empty()).then_some((mark, number))
}

impl<'a> Fleet<'a> {
    pub(super) fn new(layout: &'a Existing, spots: &'a [Option<&'a Spot>]) -> Self {
        let ids = Ids::without(layout.vehicles.iter().flat_map(|vehicle| [&vehicle.id, &vehicle.train]));
        let (placed, remarks) = (BTreeMap::new(), BTreeMap::new());
        Self { layout, spots, ids, room: layout.room.clone(), placed, changes: Vec::new(), stock: Vec::new(), remarks }
    }

    /// Gives the id of each of the set's vehicles that will be on the layout.
    pub(super) fn take(&mut self, set: &Set) -> Vec<Option<String>> {
        let mut known = self.recognise(set);
        let mut stock_ids = HashSet::from_iter(self.layout.stock.iter().map(|stock| stock.id.clone()));
        let mut present = Vec::from_iter(set.vehicles.iter().map(|_| None));
        let mut seen = HashSet::new();
        // Engines come first, since a service cannot run without one.
        let (engines, cars): (Vec<_>, Vec<_>) = set.vehicles.iter().enumerate().partition(|(_, entry)| entry.powered);
        for (index, entry) in engines.into_iter().chain(cars) {
            let identity = entry.id.clone().map(|id| (id, String::new())).or(lettering(&entry.mark, &entry.number));
            let is_repeated = identity.is_some_and(|identity| !seen.insert(identity));
            present[index] = match (known[index].take(), entry.track) {
                (Some(record), _) => Some(self.change(entry, record)),
                (None, None) if entry.powered => self.shelve(entry, &mut stock_ids),
                (None, _) if is_repeated => self.leave_out("vehicles that are listed twice are taken once", entry),
                (None, None) => self.leave_out("cars that are on no track are left out", entry),
                (None, Some(track)) => match self.spots[track] {
                    Some(spot) => self
                        .place(entry, spot)
                        .or_else(|| self.leave_out("vehicles for which their spots have no room are left out", entry)),
                    None => self.leave_out("vehicles on tracks that match no spot are left out", entry),
                },
            };
        }
        present
    }

    /// By the id that a table gives; or else by mark and number; or else by the id that it would be given.
    fn recognise(&self, set: &Set) -> Vec<Option<&'a VehicleRecord>> {
        let by_id: HashMap<_, _> = self.layout.vehicles.iter().map(|record| (record.id.as_str(), record)).collect();
        let lettered = self.layout.vehicles.iter().rev().filter_map(|it| Some((lettering(&it.mark, &it.number)?, it)));
        let by_lettering: HashMap<_, _> = lettered.collect();
        type Search<'a, 'b> = &'b dyn Fn(&Entry) -> Option<&'a VehicleRecord>;
        let ways: [Search<'a, '_>; 3] = [
            &|entry| by_id.get(entry.id.as_deref()?).copied(),
            &|entry| by_lettering.get(&lettering(&entry.mark, &entry.number)?).copied(),
            &|entry| by_id.get(entry.wanted_id().as_str()).copied(),
        ];
        let (mut known, mut claimed) = (vec![None; set.vehicles.len()], HashSet::new());
        for way in ways {
            for (entry, found) in set.vehicles.iter().zip(&mut known).filter(|(_, found)| found.is_none()) {
                *found = way(entry).filter(|record| claimed.insert(&record.id));
            }
        }
        known
    }

    fn spot_id(&self, track: usize) -> Option<&'a str> {
        self.spots[track].map(|spot| spot.id.as_str())
    }

    fn change(&mut self, entry: &Entry, record: &VehicleRecord) -> String {
        let differing = |new: &Option<String>, old: &Option<String>| {
            new.clone().filter(|new| *new != names::name(old.as_deref().unwrap_or_default()))
        };
        let mut change = VehicleChange::new(&record.id);
        (change.mark, change.number) = (differing(&entry.mark, &record.mark), differing(&entry.number, &record.number));
        if !record.powered {
            let to = entry.to.and_then(|to| to.map_or(Some(""), |track| self.spot_id(track))).map(str::to_owned);
            (change.car_type, change.load) =
                (differing(&entry.car_type, &record.car_type), differing(&entry.load, &record.load));
            change.to = differing(&to, &record.to);
        }
        if change != VehicleChange::new(&record.id) {
            self.changes.push(change);
        }
        if entry.track.and_then(|track| self.spot_id(track)).is_some_and(|spot| record.spot.as_deref() != Some(spot)) {
            self.remark(Code::Adjusted, "vehicles that stand elsewhere on the layout stay where they are", entry);
        }
        record.id.clone()
    }

    /// Gives its id, or none if there is no room.
    pub(super) fn place(&mut self, entry: &Entry, spot: &'a Spot) -> Option<String> {
        let to = entry.to.flatten().and_then(|track| self.spot_id(track));
        let cars =
            self.placed.get(spot.id.as_str()).into_iter().flatten().filter(|it| it.powered != Some(true)).count();
        let needed = entry.metres() + if entry.powered || cars == 0 { GAP } else { 0.0 };
        let has_place = entry.powered || cars < limits::VEHICLES_PER_TRAIN;
        *self.room.get_mut(&spot.id).filter(|room| **room >= needed && has_place)? -= needed;
        let id = self.ids.claim(&entry.wanted_id());
        self.placed.entry(&spot.id).or_default().push(entry.vehicle(id.clone(), to));
        Some(id)
    }

    /// An engine with no place becomes a type in the roster, from which a dispatcher can put it on the track.
    fn shelve(&mut self, entry: &Entry, ids: &mut HashSet<String>) -> Option<String> {
        let name = entry.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| entry.title());
        let mut stock = Stock::new(format!("engine-{}", names::slug(&name, "unnamed")));
        if ids.len() >= limits::STOCK {
            return self.leave_out("engines for which the roster has no room are left out", entry);
        } else if ids.insert(stock.id.clone()) {
            let Vehicle { number, look, colour, .. } = entry.vehicle(String::new(), None);
            (stock.number, stock.look, stock.colour, stock.length) = (number, look, colour, entry.length);
            stock.name = Some(name).filter(|name| !name.is_empty());
            self.stock.push(stock);
            self.remark(Code::Adjusted, "engines that are on no track go into the roster", entry);
        }
        None
    }

    fn remark(&mut self, code: Code, what: &'static str, entry: &Entry) {
        let title = Some(entry.title()).filter(|title| !title.is_empty()).unwrap_or_else(|| entry.wanted_id());
        self.remarks.entry(what).or_insert((code, Vec::new())).1.push(title);
    }

    fn leave_out(&mut self, why: &'static str, entry: &Entry) -> Option<String> {
        self.remark(Code::LeftOut, why, entry);
        None
    }

    /// On each spot, idle engines go behind the cars, and those of services in front.
    pub(super) fn finish(self, setup: &mut Setup, warnings: &mut Vec<Problem>) {
        let working: HashSet<&String> = setup.services.iter().map(|service| &service.engine).collect();
        for (spot, vehicles) in self.placed {
            let (engines, cars): (Vec<_>, Vec<_>) = vehicles.into_iter().partition(|it| it.powered == Some(true));
            let (busy, idle): (Vec<_>, Vec<_>) = engines.into_iter().partition(|it| working.contains(&it.id));
            let singly = |engines: Vec<Vehicle>| engines.into_iter().map(|engine| vec![engine]);
            for vehicles in singly(idle).chain([cars]).chain(singly(busy)) {
                let Some(first) = vehicles.first().cloned() else { continue };
                let mut train = Train::new(first.id, vehicles);
                (train.spot, train.name) = (Some(spot.to_owned()), first.name.filter(|_| first.powered == Some(true)));
                setup.trains.push(train);
            }
        }
        (setup.vehicles, setup.stock) = (self.changes, self.stock);
        for (what, (code, titles)) in self.remarks {
            let more = if titles.len() > NAMED { format!(" and {} more", titles.len() - NAMED) } else { String::new() };
            warnings
                .push(Problem::new(code, format!("{what}: {}{more}", titles[..titles.len().min(NAMED)].join(", "))));
        }
    }
}
