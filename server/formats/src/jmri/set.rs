//! What a file says of a railway's business, in metres and in tidy text. Things refer to each other by index.

use highball_protocol::{
    Code, Problem,
    document::{Axle, Vehicle},
    jobs::{Spot, SpotKind},
    limits,
    operations::{Service, Waybill},
};

use super::looks::{self, CABOOSE};
use crate::names;

#[derive(Default)]
pub(super) struct Set {
    pub(super) name: Option<String>,
    /// Their names. One in a table may be empty.
    pub(super) locations: Vec<String>,
    pub(super) tracks: Vec<Track>,
    pub(super) vehicles: Vec<Entry>,
    pub(super) trains: Vec<Train>,
    /// Whether it says what its tracks are for. A table only names them.
    pub(super) describes_tracks: bool,
    pub(super) warnings: Vec<Problem>,
}

impl Set {
    /// For each of these trains, one of the `free` engines while they last: the one that JMRI gave it, or else one at
    /// its first stop, or else any. Trains with no stops choose last.
    pub(super) fn choose_engines(
        &self,
        trains: &[usize],
        mut free: Vec<usize>,
        location_of: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Option<usize>> {
        type Preference<'a> = &'a dyn Fn(&Train, usize) -> bool;
        let preferences: [Preference; 4] = [
            &|train, engine| train.engine == Some(engine),
            &|train, engine| train.first_stop().is_some_and(|stop| location_of(engine) == Some(stop)),
            &|train, _| !train.stops.is_empty(),
            &|_, _| true,
        ];
        let mut chosen = vec![None; trains.len()];
        for suits in preferences {
            for (&train, choice) in trains.iter().zip(&mut chosen).filter(|(_, choice)| choice.is_none()) {
                *choice = free.iter().position(|&engine| suits(&self.trains[train], engine)).map(|at| free.remove(at));
            }
        }
        chosen
    }
}

#[derive(Default)]
pub(super) struct Track {
    pub(super) location: usize,
    pub(super) name: String,
    pub(super) kind: SpotKind,
    pub(super) length: f64,
    pub(super) accepts: Vec<String>,
    pub(super) receives: Vec<String>,
    pub(super) ships: Vec<String>,
}

impl Track {
    pub(super) fn describe(&self, spot: &mut Spot) {
        (spot.kind, spot.accepts) = (self.kind, self.accepts.clone());
        (spot.receives, spot.ships) = (self.receives.clone(), self.ships.clone());
    }
}

/// A car or an engine. What the file does not say is none, and what it says is missing is empty.
#[derive(Default)]
pub(super) struct Entry {
    pub(super) id: Option<String>,
    pub(super) mark: Option<String>,
    pub(super) number: Option<String>,
    pub(super) name: Option<String>,
    pub(super) car_type: Option<String>,
    pub(super) load: Option<String>,
    pub(super) look: &'static str,
    pub(super) colour: Option<&'static str>,
    /// With couplers.
    pub(super) length: Option<f64>,
    pub(super) powered: bool,
    pub(super) track: Option<usize>,
    /// The track that it is bound for.
    pub(super) to: Option<Option<usize>>,
}

impl Entry {
    /// For a train that the set has no engine for.
    pub(super) fn spare_engine(train: &Train) -> Self {
        let name = Some(names::name(&format!("{} engine", train.name)));
        Self { name, look: "diesel", powered: true, ..Self::default() }
    }

    /// JMRI marks cabooses and coaches by flags, whatever their types are called.
    pub(super) fn set_car_type(&mut self, word: &str, is_caboose: bool, is_coach: bool) {
        let is_caboose = is_caboose || word.eq_ignore_ascii_case(CABOOSE);
        self.car_type = Some(if is_caboose { CABOOSE.to_owned() } else { names::word(word) });
        self.look = match (is_caboose, is_coach) {
            (true, _) => CABOOSE,
            (_, true) => "coach",
            _ => looks::of_car(word),
        };
    }

    /// Its mark and number, or else its name.
    pub(super) fn title(&self) -> String {
        let lettering = Vec::from_iter([&self.mark, &self.number].into_iter().flatten().map(String::as_str));
        let title = Some(names::name(&lettering.join(" "))).filter(|title| !title.is_empty());
        title.or_else(|| self.name.clone()).unwrap_or_default()
    }

    pub(super) fn wanted_id(&self) -> String {
        self.id.clone().unwrap_or_else(|| names::slug(&self.title(), if self.powered { "engine" } else { "car" }))
    }

    /// `to` is the id of the spot that it is bound for.
    pub(super) fn vehicle(&self, id: String, to: Option<&str>) -> Vehicle {
        let filled = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let mut vehicle = Vehicle::new(id);
        (vehicle.stock, vehicle.look) = (Some(self.look.to_owned()), Some(self.look.to_owned()));
        (vehicle.name, vehicle.mark, vehicle.number) = (filled(&self.name), filled(&self.mark), filled(&self.number));
        (vehicle.colour, vehicle.powered) = (self.colour.map(str::to_owned), Some(self.powered));
        if !self.powered {
            (vehicle.car_type, vehicle.load) = (filled(&self.car_type), filled(&self.load));
            vehicle.waybill = to.map(Waybill::new);
        }
        let (usual, wheelsets) = looks::build(self.look);
        let length = self.length.unwrap_or(usual);
        let stretched = wheelsets.iter().map(|&(offset, bogie)| {
            let mut axle = Axle::new(centimetres(offset * length / usual));
            axle.bogie = bogie;
            axle
        });
        (vehicle.length, vehicle.axles) = (Some(length), Some(stretched.collect()));
        vehicle
    }

    pub(super) fn metres(&self) -> f64 {
        self.length.unwrap_or_else(|| looks::build(self.look).0)
    }
}

#[derive(Default)]
pub(super) struct Train {
    pub(super) name: String,
    /// Each location, and the time before which the train does not leave it.
    pub(super) stops: Vec<(usize, Option<String>)>,
    pub(super) max_length: Option<f64>,
    pub(super) accepts: Vec<String>,
    /// The engine that JMRI last gave it.
    pub(super) engine: Option<usize>,
}

impl Train {
    pub(super) fn first_stop(&self) -> Option<usize> {
        self.stops.first().map(|&(location, _)| location)
    }

    /// `locations` has the id of each of the set's.
    pub(super) fn service(&self, id: String, engine: String, locations: &[String]) -> Service {
        let stops = self.stops.iter().map(|&(location, _)| locations[location].clone()).collect();
        let mut service = Service::new(id, &self.name, engine, stops);
        if self.stops.iter().any(|(_, time)| time.is_some()) {
            service.times = self.stops.iter().map(|(_, time)| time.clone()).collect();
        }
        (service.max_length, service.accepts) = (self.max_length, self.accepts.clone());
        service
    }
}

/// The unit of JMRI's lengths.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Feet,
    Metres,
}

impl Unit {
    /// Few cars are shorter than so many feet, or longer than so many metres.
    const DIVIDE: f64 = 28.0;

    /// For a file that comes without JMRI's settings. The guess is reported.
    pub(super) fn guess(lengths: impl Iterator<Item = f64>, warnings: &mut Vec<Problem>) -> Self {
        let mut lengths = Vec::from_iter(lengths);
        lengths.sort_by(f64::total_cmp);
        let Some(&median) = lengths.get(lengths.len() / 2) else { return Self::Feet };
        let (unit, name) = if median < Self::DIVIDE { (Self::Metres, "metres") } else { (Self::Feet, "feet") };
        let detail = format!("no unit is given, so lengths are read as {name}: a typical vehicle's is {median}");
        warnings.push(Problem::new(Code::Adjusted, detail));
        unit
    }

    pub(super) fn metres(self, length: f64) -> f64 {
        const LONGEST_METRES: f64 = 20_000.0;
        centimetres(if self == Self::Feet { length * 0.3048 } else { length }).min(LONGEST_METRES)
    }

    /// JMRI's length of a vehicle leaves its couplers out. None if no vehicle is so long or so short.
    pub(super) fn with_couplers(self, length: f64) -> Option<f64> {
        vehicle_length(self.metres(length + if self == Self::Feet { 4.0 } else { 1.0 }))
    }
}

pub(super) fn vehicle_length(metres: f64) -> Option<f64> {
    (1.0..=*limits::VEHICLE_LENGTH.end()).contains(&metres).then_some(metres)
}

/// JMRI copies a car, under such a number, to follow it through several trains at once.
pub(super) fn is_clone(number: &str) -> bool {
    number.contains("-(Clone)")
}

pub(super) fn is_tender(kind: &str) -> bool {
    matches!(names::key(kind).as_str(), "tender" | "steamtender" | "auxtender" | "auxiliarytender")
}

fn centimetres(metres: f64) -> f64 {
    (metres * 100.0).round() / 100.0
}

/// Refuses a file that has more of something than a layout can.
pub(super) fn check_count(count: usize, most: usize, what: &str, line: usize) -> Result<(), Problem> {
    if count < most { Ok(()) } else { Err(crate::xml::too_many(line, most, what)) }
}
