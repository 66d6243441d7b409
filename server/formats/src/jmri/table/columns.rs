//! Finds a table's separator and header, and which column holds what.

use std::collections::HashMap;

use csv::{Reader, ReaderBuilder, StringRecord};
use highball_protocol::{Code, Problem};

use crate::names::key;

/// A title and notes may come before the header.
const OPENING_ROWS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Id,
    Mark,
    Number,
    Name,
    Type,
    Model,
    Length,
    Engine,
    Colour,
    Load,
    Location,
    Spot,
    ToLocation,
    To,
    /// JMRI's words for a caboose or a passenger car.
    Flags,
}

use Column::*;

const NAMES: &[(Column, &[&str])] = &[
    (Id, &["id"]),
    (Mark, &["mark", "reportingmark", "road"]),
    (Number, &["number", "roadnumber"]),
    (Name, &["name"]),
    (Type, &["type", "cartype"]),
    (Length, &["length", "lengthm"]),
    (Engine, &["engine", "powered"]),
    (Colour, &["colour", "color"]),
    (Load, &["load"]),
    (Location, &["location"]),
    (Spot, &["spot", "track"]),
    (ToLocation, &["destinationlocation"]),
    (To, &["destination"]),
];

/// JMRI's columns go by position, since their names are translated, and several are called Track.
#[rustfmt::skip]
const JMRI_CARS: &[(Column, usize)] = &[
    (Number, 0), (Mark, 1), (Type, 2), (Length, 3), (Colour, 5), (Location, 8), (Spot, 10), (Load, 11), (Flags, 17),
    (ToLocation, 34), (To, 36),
];
const JMRI_ENGINES: &[(Column, usize)] =
    &[(Number, 0), (Mark, 1), (Model, 2), (Length, 3), (Location, 6), (Spot, 8), (Type, 15)];

pub(super) struct Columns {
    pub(super) separator: u8,
    /// How many rows come before the first vehicle.
    pub(super) skipped: usize,
    pub(super) places: HashMap<Column, usize>,
    pub(super) is_jmri: bool,
    pub(super) header: Option<StringRecord>,
}

pub(super) fn reader(text: &str, separator: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Columns {
    /// None if the text is no table of vehicles.
    pub(super) fn find(text: &str) -> Option<Result<Self, Problem>> {
        let rows = || {
            [b',', b';', b'\t', b'|'].into_iter().flat_map(|separator| {
                let rows = reader(text, separator).into_records().take(OPENING_ROWS).map_while(Result::ok);
                rows.enumerate().map(move |(index, row)| (separator, index, row))
            })
        };
        let by_header = rows().find_map(|(separator, index, row)| Self::from_header(separator, index, row));
        by_header.or_else(|| rows().find_map(|(separator, index, row)| Self::from_row(separator, index, &row).map(Ok)))
    }

    fn from_header(separator: u8, index: usize, row: StringRecord) -> Option<Result<Self, Problem>> {
        let keys = Vec::from_iter(row.iter().map(key));
        let margin = keys.iter().take_while(|key| key.is_empty()).count();
        let jmri = match Vec::from_iter(keys.iter().skip(margin).take(4).map(String::as_str))[..] {
            ["number", "road", "type", "length"] => Some(JMRI_CARS),
            ["number", "road", "model", "length"] => Some(JMRI_ENGINES),
            _ => None,
        };
        // A sheet that only begins like JMRI's has its other columns elsewhere, and is read by their names.
        let is_in_place = |&(column, place): &(Column, usize)| {
            column != Location || keys.iter().position(|key| key == "location").is_none_or(|at| at == margin + place)
        };
        let mut places = HashMap::new();
        let mut twice = None;
        if let Some(positions) = jmri.filter(|positions| positions.iter().all(is_in_place)) {
            let present = positions.iter().map(|&(column, place)| (column, place + margin));
            places.extend(present.filter(|&(_, place)| place < keys.len()));
        } else {
            for (place, key) in keys.iter().enumerate() {
                let Some(&(column, _)) = NAMES.iter().find(|(_, names)| names.contains(&key.as_str())) else {
                    continue;
                };
                twice = twice.or(places.insert(column, place).map(|_| place));
            }
        }
        if places.len() < 2 || !(places.contains_key(&Id) || places.contains_key(&Number)) {
            return None;
        } else if let Some(place) = twice {
            let detail = format!("two columns say what \"{}\" does; remove or rename one", &row[place]);
            let line = row.position().map_or(1, |position| position.line() as usize);
            return Some(Err(Problem::new(Code::BadField, detail).on_line(line)));
        }
        let is_jmri = keys.iter().any(|key| key == "road");
        Some(Ok(Self { separator, skipped: index + 1, places, is_jmri, header: Some(row) }))
    }

    /// JMRI's file needs no header, or has one in another language.
    fn from_row(separator: u8, index: usize, row: &StringRecord) -> Option<Self> {
        let is_filled = |place| row.get(place).is_some_and(|cell: &str| !cell.trim().is_empty());
        let is_word = |place| is_filled(place) && row.get(place).and_then(number).is_none();
        let is_vehicle = is_filled(0) && is_word(1) && is_word(2) && row.get(3).and_then(number).is_some();
        let positions = if row.get(7) == Some("-") { JMRI_ENGINES } else { JMRI_CARS };
        let places = positions.iter().copied().collect();
        is_vehicle.then_some(Self { separator, skipped: index, places, is_jmri: true, header: None })
    }
}
