//! Reads a table of vehicles: our own, whose columns go by name, or JMRI's CSV of cars or engines.

mod columns;

use std::collections::HashMap;

use csv::StringRecord;
use highball_protocol::{Code, Problem, limits};
use highball_sim::check_id;

use self::columns::{Column, Columns};
use super::{
    element::Element,
    loads::Loads,
    looks,
    set::{Entry, Set, Track, Unit, check_count, is_clone, is_tender, vehicle_length},
};
use crate::{names, report::Report, vehicle_table::from_cell};

pub(super) const SEND_A_TABLE: &str = "send a zip of JMRI's operations folder, its engine roster, \
    or a CSV file whose header has the column id or number and one more, such as mark";

pub(super) fn read(text: &str) -> Result<Set, Problem> {
    let no_table = || Problem::new(Code::UnknownFormat, format!("this is no table of vehicles; {SEND_A_TABLE}"));
    let columns = Columns::find(text).ok_or_else(|| no_table().on_line(1))??;
    let loads = Loads::new(&Element::default());
    let mut table = Table { set: Set::default(), report: Report::default(), tracks: HashMap::new(), loads };
    // The reader's own count of lines passes over blank ones.
    let (mut line, mut counted) = (1, 0);
    for record in columns::reader(text, columns.separator).into_records().skip(columns.skipped) {
        let record = record.map_err(|error| Problem::new(Code::BadPlan, error.to_string()).on_line(line))?;
        let rest = record.position().and_then(|position| text.get(position.byte() as usize..)).unwrap_or_default();
        let start = text.len() - rest.trim_start_matches('\n').len();
        (line, counted) = (line + text.get(counted..start).unwrap_or_default().matches('\n').count(), start);
        if Some(&record) != columns.header.as_ref() {
            table.add(&Row { columns: &columns, record: &record, line }).map_err(|problem| problem.on_line(line))?;
        }
    }
    let Table { mut set, report, .. } = table;
    let lengths = set.vehicles.iter().filter_map(|entry| entry.length);
    let unit = columns.is_jmri.then(|| Unit::guess(lengths, &mut set.warnings));
    for entry in &mut set.vehicles {
        entry.length = entry.length.and_then(|it| unit.map_or(vehicle_length(it), |unit| unit.with_couplers(it)));
    }
    set.warnings.extend(report.warnings("file"));
    Ok(set)
}

struct Row<'a> {
    columns: &'a Columns,
    record: &'a StringRecord,
    line: usize,
}

impl Row<'_> {
    /// None if the table has no such column. A spreadsheet may leave out the empty cells that end a row.
    fn get(&self, column: Column) -> Option<&str> {
        let cell = self.record.get(*self.columns.places.get(&column)?);
        cell.or(self.columns.header.as_ref().map(|_| "")).map(from_cell)
    }

    fn text(&self, column: Column) -> &str {
        self.get(column).unwrap_or_default()
    }

    /// Some programs write 17 as 17.0. A cell that is marked as text stays as it is.
    fn number(&self) -> &str {
        let cell = self.columns.places.get(&Column::Number).and_then(|&place| self.record.get(place));
        let whole = cell.and_then(|cell| cell.trim().strip_suffix(".0")).filter(|whole| whole.parse::<u64>().is_ok());
        whole.unwrap_or_else(|| self.text(Column::Number))
    }

    /// Such a quote takes the rest of the file into the row's last cell.
    fn has_open_quote(&self) -> bool {
        let last = self.record.iter().next_back().unwrap_or_default();
        last.split_once('\n').is_some_and(|(_, rest)| rest.matches(char::from(self.columns.separator)).count() > 2)
    }

    fn length(&self) -> Result<Option<f64>, Problem> {
        match self.text(Column::Length) {
            "" => Ok(None),
            cell => columns::number(cell).filter(|&length| length > 0.0).map(Some).ok_or_else(|| {
                Problem::new(Code::BadField, format!("expected a number above 0 for the length, not \"{cell}\""))
            }),
        }
    }

    fn is_engine(&self) -> Result<bool, Problem> {
        match self.text(Column::Engine).to_lowercase().as_str() {
            "" => Ok(self.get(Column::Model).is_some()),
            "yes" | "y" | "true" | "1" | "x" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            other => Err(Problem::new(Code::BadField, format!("expected yes or no for engine, not \"{other}\""))),
        }
    }
}

struct Table {
    set: Set,
    report: Report,
    /// By the names of the location and the track, in lower case.
    tracks: HashMap<(String, String), usize>,
    loads: Loads,
}

impl Table {
    fn add(&mut self, row: &Row) -> Result<(), Problem> {
        let (id, number, kind) = (row.text(Column::Id), row.number(), row.text(Column::Type));
        let filled = row.record.iter().filter(|cell| !cell.trim().is_empty()).count();
        if filled == 0 {
            return Ok(());
        } else if row.has_open_quote() {
            return Err(Problem::new(Code::BadField, "a quote is opened in this row, and never closed"));
        } else if (id.is_empty() && number.is_empty()) || (filled == 1 && check_id(id).is_err()) {
            self.report.left_out("rows that name no vehicle", row.line);
            return Ok(());
        } else if row.columns.is_jmri && (is_clone(number) || is_tender(kind)) {
            self.report.left_out("clones and tenders", row.line);
            return Ok(());
        }
        check_count(self.set.vehicles.len(), limits::PLANNED_VEHICLES, "vehicles", row.line)?;
        let mut entry = Entry {
            id: Some(id).filter(|id| !id.is_empty()).map(|id| check_id(id).map(|()| id.to_owned())).transpose()?,
            mark: row.get(Column::Mark).map(names::lettering),
            number: row.get(Column::Number).map(|_| names::lettering(number)),
            name: row.get(Column::Name).map(names::name),
            colour: looks::colour(row.text(Column::Colour)),
            length: row.length()?,
            powered: row.is_engine()?,
            track: self.track(row, Column::Location, Column::Spot)?,
            ..Entry::default()
        };
        if entry.powered {
            entry.look = looks::of_engine(&format!("{kind} {}", row.text(Column::Model)));
        } else {
            let flags = row.text(Column::Flags).to_lowercase();
            entry.set_car_type(kind, flags.contains(looks::CABOOSE), flags.contains("passenger"));
            let load = |load| if row.columns.is_jmri { self.loads.name(load) } else { names::word(load) };
            entry.load = row.get(Column::Load).map(load);
            entry.to = row.get(Column::To).map(|_| self.track(row, Column::ToLocation, Column::To)).transpose()?;
        }
        if !row.columns.is_jmri {
            entry.car_type = row.get(Column::Type).map(names::word);
        }
        self.set.vehicles.push(entry);
        Ok(())
    }

    fn track(&mut self, row: &Row, location: Column, track: Column) -> Result<Option<usize>, Problem> {
        let (location, name) = (names::name(row.text(location)), names::name(row.text(track)));
        // Two ids may differ only in their case.
        let key = (location.to_lowercase(), if name.ends_with(']') { name.clone() } else { name.to_lowercase() });
        if name.is_empty() || self.tracks.contains_key(&key) {
            return Ok(self.tracks.get(&key).copied());
        }
        check_count(self.set.tracks.len(), limits::SPOTS, "tracks", row.line)?;
        let locations = &mut self.set.locations;
        let known = locations.iter().position(|known| known.to_lowercase() == key.0);
        let location = known.unwrap_or_else(|| {
            locations.push(location);
            locations.len() - 1
        });
        self.tracks.insert(key, self.set.tracks.len());
        self.set.tracks.push(Track { location, name, ..Track::default() });
        Ok(Some(self.set.tracks.len() - 1))
    }
}
