//! Writes the table of vehicles as CSV, and keeps a spreadsheet from taking its text for formulas, numbers or dates.

use std::collections::HashMap;

use highball_protocol::{
    Code, Problem,
    jobs::Spot,
    operations::{Location, VehicleRecord},
};

use crate::names::key;

const HEADER: [&str; 13] = [
    "id",
    "mark",
    "number",
    "name",
    "type",
    "length",
    "engine",
    "load",
    "location",
    "spot",
    "destination location",
    "destination",
    "train",
];
const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// UTF-8 with a byte order mark, without which Excel reads another encoding.
pub fn vehicles_csv(vehicles: &[VehicleRecord], spots: &[Spot], locations: &[Location]) -> Result<Vec<u8>, Problem> {
    let failed = |error: String| Problem::new(Code::Internal, format!("the table cannot be written: {error}"));
    let places = places(spots, locations);
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    writer.write_record(HEADER).map_err(|error| failed(error.to_string()))?;
    for vehicle in vehicles {
        let cell = |text: &Option<String>| text.as_deref().map(as_text).unwrap_or_default();
        let place = |spot: &Option<String>| spot.as_deref().and_then(|id| places.get(id)).cloned().unwrap_or_default();
        let ([location, spot], [to_location, to]) = (place(&vehicle.spot), place(&vehicle.to));
        let row = [
            as_text(&vehicle.id),
            cell(&vehicle.mark),
            cell(&vehicle.number),
            cell(&vehicle.name),
            cell(&vehicle.car_type),
            vehicle.length.to_string(),
            if vehicle.powered { "yes" } else { "no" }.to_owned(),
            cell(&vehicle.load),
            location,
            spot,
            to_location,
            to,
            as_text(&vehicle.train),
        ];
        writer.write_record(row).map_err(|error| failed(error.to_string()))?;
    }
    writer.into_inner().map_err(|error| failed(error.to_string()))
}

/// The cells for each spot's location and name. A name that would fit two spots is followed by the spot's id.
fn places<'a>(spots: &'a [Spot], locations: &[Location]) -> HashMap<&'a str, [String; 2]> {
    let names: HashMap<_, _> = locations.iter().map(|location| (&location.id, location.name.as_str())).collect();
    let location = |spot: &Spot| spot.location.as_ref().and_then(|id| names.get(id)).copied().unwrap_or_default();
    let mut counts = HashMap::new();
    for spot in spots {
        *counts.entry((key(location(spot)), key(&spot.name))).or_insert(0) += 1;
    }
    let cells = |spot: &'a Spot| {
        let is_clear = counts.get(&(key(location(spot)), key(&spot.name))) == Some(&1) && !key(&spot.name).is_empty();
        let name = if is_clear { spot.name.clone() } else { name_with_id(spot) };
        (spot.id.as_str(), [as_text(location(spot)), as_text(&name)])
    };
    spots.iter().map(cells).collect()
}

pub(crate) fn name_with_id(spot: &Spot) -> String {
    // Short enough to be read back as a name.
    format!("{} [{}]", crate::names::tidy(&spot.name, 100), spot.id)
}

/// Puts an apostrophe before whatever a spreadsheet would change.
fn as_text(text: &str) -> String {
    let is_plain_number = text.len() < 12 && text.parse::<u64>().is_ok_and(|number| number.to_string() == text);
    let lower = text.to_lowercase();
    let is_date =
        MONTHS.iter().any(|month| lower.starts_with(month)) && lower.ends_with(|it: char| it.is_ascii_digit());
    let is_word = text.starts_with(char::is_alphabetic) && !is_date && !matches!(lower.as_str(), "true" | "false");
    if text.is_empty() || is_plain_number || is_word { text.to_owned() } else { format!("'{text}") }
}

/// Undoes [`as_text`].
pub(crate) fn from_cell(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('\'').unwrap_or(cell)
}
