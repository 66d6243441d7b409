//! Reads a document piece by piece, so that one faulty piece does not hide the next.

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::{Document, Piece, Stock, Train, VERSION, default_tick_rate};
use crate::{
    Code, Look, Problem,
    jobs::Spot,
    json::{self, Fields},
    limits,
    roads::{Car, Road, SavedRace},
    scenery::Scenery,
    signalling::{Clock, Route, Signal, SignalRule},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a layout document")]
struct Outline<'a> {
    version: u32,
    name: Option<String>,
    #[serde(default = "default_tick_rate")]
    tick_rate: u32,
    #[serde(default)]
    look: Look,
    #[serde(borrow, deserialize_with = "json::at_most::<_, _, { limits::PIECES }>")]
    pieces: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::TRAINS }>")]
    trains: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::STOCK }>")]
    stock: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::SPOTS }>")]
    spots: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::SCENERY }>")]
    scenery: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::ROADS }>")]
    roads: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::CARS }>")]
    cars: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::ROADS }>")]
    races: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::SIGNALS }>")]
    signals: Vec<&'a RawValue>,
    #[serde(borrow, default, deserialize_with = "json::at_most::<_, _, { limits::ROUTES }>")]
    routes: Vec<&'a RawValue>,
    #[serde(default)]
    signal_rule: SignalRule,
    clock: Option<Clock>,
    #[serde(borrow)]
    switch_list: Option<&'a RawValue>,
    #[serde(borrow)]
    backdrop: Option<&'a RawValue>,
}

impl Document {
    /// Reads a document strictly: an unknown field is an error. Gives every fault of form, each with its place.
    /// Whether the railway makes sense is for the server to say.
    pub fn from_json(text: &str) -> Result<Self, Vec<Problem>> {
        // A later version's new fields are not the user's mistake, so its version is what gets reported.
        let outline: Outline = json::read(text).map_err(|problem| {
            let version = json::read::<Fields>(text).and_then(|fields| fields.peek("version"));
            vec![version.ok().flatten().and_then(wrong_version).unwrap_or(problem)]
        })?;
        if let Some(problem) = wrong_version(outline.version) {
            return Err(vec![problem]);
        }
        let mut problems = Vec::new();
        let pieces = PIECES.read(text, &outline.pieces, &mut problems);
        let trains = TRAINS.read(text, &outline.trains, &mut problems);
        let stock = STOCK.read(text, &outline.stock, &mut problems);
        let spots = SPOTS.read(text, &outline.spots, &mut problems);
        let scenery = SCENERY.read(text, &outline.scenery, &mut problems);
        let roads = ROADS.read(text, &outline.roads, &mut problems);
        let cars = CARS.read(text, &outline.cars, &mut problems);
        let races = RACES.read(text, &outline.races, &mut problems);
        let signals = SIGNALS.read(text, &outline.signals, &mut problems);
        let routes = ROUTES.read(text, &outline.routes, &mut problems);
        let switch_list = read_field(text, "switchList", outline.switch_list, &mut problems);
        let backdrop = read_field(text, "backdrop", outline.backdrop, &mut problems).unwrap_or_default();
        if !problems.is_empty() {
            return Err(problems);
        }
        let Outline { version, name, tick_rate, look, signal_rule, clock, .. } = outline;
        Ok(Self {
            version,
            name,
            tick_rate,
            look,
            pieces,
            trains,
            stock,
            spots,
            scenery,
            signals,
            routes,
            signal_rule,
            clock,
            roads,
            cars,
            races,
            backdrop,
            switch_list,
        })
    }
}

fn wrong_version(version: u32) -> Option<Problem> {
    let detail = format!("the document is of version {version}, and this release reads version {VERSION}");
    (version != VERSION).then(|| Problem::new(Code::UnsupportedVersion, detail).within("version"))
}

/// How to read one of the document's lists.
struct List<T> {
    name: &'static str,
    id_field: &'static str,
    read_item: fn(&str) -> Result<T, Problem>,
}

const PIECES: List<Piece> = List::new("pieces", "objId", |text| json::read::<Fields>(text)?.into_tagged());
const TRAINS: List<Train> = List::new("trains", "id", |text| json::read(text));
const STOCK: List<Stock> = List::new("stock", "id", |text| json::read(text));
const SPOTS: List<Spot> = List::new("spots", "id", |text| json::read_strictly(text));
const SCENERY: List<Scenery> = List::new("scenery", "id", |text| json::read_strictly(text));
const ROADS: List<Road> = List::new("roads", "objId", |text| json::read(text));
const SIGNALS: List<Signal> = List::new("signals", "id", |text| json::read(text));
const ROUTES: List<Route> = List::new("routes", "id", |text| json::read_strictly(text));
const CARS: List<Car> = List::new("cars", "id", |text| json::read(text));
const RACES: List<SavedRace> = List::new("races", "road", |text| json::read_strictly(text));

/// Reads an object that is a slice of `text`.
fn read_field<T: DeserializeOwned>(
    text: &str,
    name: &str,
    value: Option<&RawValue>,
    problems: &mut Vec<Problem>,
) -> Option<T> {
    let value = value?.get();
    let place = |problem: Problem| {
        let lines_before = text[..value.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count();
        let line = lines_before + problem.line.unwrap_or(1);
        problems.push(problem.within(name).on_line(line));
    };
    json::read_strictly(value).map_err(place).ok()
}

impl<T> List<T> {
    const fn new(name: &'static str, id_field: &'static str, read_item: fn(&str) -> Result<T, Problem>) -> Self {
        Self { name, id_field, read_item }
    }

    /// The items are slices of `text`, in order.
    fn read(&self, text: &str, items: &[&RawValue], problems: &mut Vec<Problem>) -> Vec<T> {
        let mut read = Vec::with_capacity(items.len());
        let (mut counted_to, mut lines_before) = (0, 0);
        for (index, item) in items.iter().map(|item| item.get()).enumerate() {
            match self.item(item) {
                Ok(item) => read.push(item),
                Err(_) if problems.len() == limits::PROBLEMS => break,
                Err(problem) => {
                    let start = item.as_ptr().addr() - text.as_ptr().addr();
                    lines_before += text[counted_to..start].matches('\n').count();
                    counted_to = start;
                    let line = lines_before + problem.line.unwrap_or(1);
                    problems.push(problem.within(format_args!("{}[{index}]", self.name)).on_line(line));
                }
            }
        }
        read
    }

    fn item(&self, text: &str) -> Result<T, Problem> {
        let id = || json::read::<Fields>(text).and_then(|all| all.peek::<String>(self.id_field));
        (self.read_item)(text).map_err(|problem| match id() {
            Ok(Some(id)) => problem.about(id),
            _ => problem,
        })
    }
}
