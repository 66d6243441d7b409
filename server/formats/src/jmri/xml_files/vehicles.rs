//! Reads cars and engines.

use std::collections::HashMap;

use highball_protocol::{Code, Problem, limits};

use super::locations::Places;
use crate::{
    jmri::{
        element::Element,
        loads::Loads,
        looks::{self, CABOOSE},
        set::{Entry, Set, Unit, check_count, is_clone, is_tender},
    },
    names,
    report::Report,
};

pub(super) fn lengths(root: &Element) -> impl Iterator<Item = f64> {
    root.nested("cars", "car").chain(root.nested("engines", "engine")).filter_map(|it| it.positive("length"))
}

pub(super) struct Context<'a> {
    pub(super) unit: Unit,
    pub(super) loads: &'a Loads,
    pub(super) places: &'a Places,
}

impl Context<'_> {
    /// Gives the index of each by JMRI's id.
    pub(super) fn read<'a>(
        &self,
        elements: impl Iterator<Item = &'a Element>,
        set: &mut Set,
        report: &mut Report,
    ) -> Result<HashMap<String, usize>, Problem> {
        let mut indices = HashMap::new();
        for element in elements {
            if is_clone(element.get("roadNumber")) {
                report.left_out("JMRI's clones of cars", element.line);
            } else if is_tender(element.get("type")) || is_tender(element.get("model")) {
                report.remark(Code::Adjusted, "a tender is part of its engine, and not a vehicle", element.line);
            } else {
                check_count(set.vehicles.len(), limits::PLANNED_VEHICLES, "vehicles", element.line)?;
                indices.insert(element.get("id").to_owned(), set.vehicles.len());
                set.vehicles.push(self.entry(element, set, report));
            }
        }
        indices.remove("");
        Ok(indices)
    }

    fn entry(&self, element: &Element, set: &Set, report: &mut Report) -> Entry {
        let mut entry = Entry {
            mark: Some(names::lettering(element.get("roadName"))),
            number: Some(names::lettering(element.get("roadNumber"))),
            colour: looks::colour(element.get("color")),
            length: element.positive("length").and_then(|length| self.unit.with_couplers(length)),
            track: self.places.tracks.get(element.get("secLocationId")).copied(),
            ..Entry::default()
        };
        if entry.length.is_none() {
            report.remark(Code::Adjusted, "vehicles with no usable length are given a usual one", element.line);
        }
        let kind = element.get("type");
        if element.name == "engine" {
            // The codes of steam engines begin so.
            let is_steam = kind.starts_with("ES");
            entry.look = if is_steam { "steam" } else { looks::of_engine(&format!("{kind} {}", element.get("model"))) };
            entry.name = Some(names::name(&format!("{} {}", entry.title(), element.get("model"))));
            entry.powered = true;
        } else {
            entry.set_car_type(kind, element.flag(CABOOSE), element.flag("passenger"));
            entry.load = Some(self.loads.name(element.get("load")));
            entry.to = Some(self.destination(element, set).filter(|&to| Some(to) != entry.track));
        }
        entry
    }

    /// Its final destination, or else that of its move in a built train. Where that is only a location, the first
    /// track there that takes the car.
    fn destination(&self, car: &Element, set: &Set) -> Option<usize> {
        let kind = names::word(car.get("type"));
        let takes_it =
            |&track: &usize| set.tracks[track].accepts.is_empty() || set.tracks[track].accepts.contains(&kind);
        let track = |name| self.places.tracks.get(car.get(name)).copied();
        let in_location = || {
            let location = *self.places.locations.get(car.get("nextDestId"))?;
            self.places.tracks_at[location].iter().copied().find(takes_it)
        };
        track("nextDestTrackId").or_else(in_location).or_else(|| track("secDestinationId"))
    }
}

/// From DecoderPro, which knows no lengths or colours.
pub(super) fn read_locomotives<'a>(
    elements: impl Iterator<Item = &'a Element>,
    set: &mut Set,
    report: &mut Report,
) -> Result<(), Problem> {
    for element in elements {
        check_count(set.vehicles.len(), limits::STOCK, "engines", element.line)?;
        if element.all("locoaddress").next().is_some() || !element.get("dccAddress").is_empty() {
            report.left_out("DCC addresses and decoders' settings", element.line);
        }
        set.vehicles.push(Entry {
            mark: Some(names::lettering(element.get("roadName"))),
            number: Some(names::lettering(element.get("roadNumber"))),
            name: Some(names::name(element.get("id"))),
            look: looks::of_engine(&format!("{} {}", element.get("model"), element.get("id"))),
            powered: true,
            ..Entry::default()
        });
    }
    Ok(())
}
