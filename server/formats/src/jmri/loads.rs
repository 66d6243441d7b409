//! JMRI's names of loads, some of which mean that a car is empty.

use std::collections::HashSet;

use super::element::Element;
use crate::names;

/// What JMRI's default load is called here, since `L` says little on a manifest.
pub(super) const GENERAL_LOAD: &str = "freight";

pub(super) struct Loads {
    empty: HashSet<String>,
    general: String,
}

impl Loads {
    /// `cars` is the root of the car file.
    pub(super) fn new(cars: &Element) -> Self {
        let defaults = |name| cars.nested("loads", "defaults").map(move |it| it.get(name)).filter(|it| !it.is_empty());
        let custom = cars.nested("loads", "load").flat_map(|of_type| of_type.all("carLoad"));
        let empties = custom.filter(|load| load.get("loadType").eq_ignore_ascii_case("empty")).map(|it| it.get("name"));
        let empty = defaults("empty").chain(empties).chain(["E", "Empty"]).map(str::to_lowercase).collect();
        Self { empty, general: defaults("load").next().unwrap_or("L").to_lowercase() }
    }

    /// Empty for an empty car.
    pub(super) fn name(&self, load: &str) -> String {
        match load.to_lowercase() {
            lower if self.empty.contains(&lower) => String::new(),
            lower if lower == self.general => GENERAL_LOAD.to_owned(),
            _ => names::word(load),
        }
    }
}
