//! Reads routes, and the trains that run on them.

use std::collections::{HashMap, HashSet};

use highball_protocol::{Code, Problem, limits};

use super::locations::{Places, car_types, words};
use crate::{
    jmri::{
        element::Element,
        set::{Set, Train, Unit, check_count},
    },
    names,
    report::Report,
};

pub(super) struct Stop {
    id: String,
    location: usize,
    time: Option<String>,
    max_length: Option<f64>,
}

/// By JMRI's id.
pub(super) type Routes = HashMap<String, Vec<Stop>>;

pub(super) fn routes(root: &Element, unit: Unit, places: &Places, set: &mut Set) -> Routes {
    let mut routes = Routes::new();
    for route in root.nested("routes", "route").filter(|route| !route.get("id").is_empty()) {
        let name = names::name(route.get("name"));
        let mut elements = Vec::from_iter(route.all("location"));
        elements.sort_by_cached_key(|stop| stop.get("sequenceId").parse::<i64>().unwrap_or(i64::MAX));
        let mut warn = |detail: String, line| set.warnings.push(Problem::new(Code::LeftOut, detail).on_line(line));
        if let Some(extra) = elements.get(limits::STOPS) {
            warn(format!("the route {name} is cut to {} stops", limits::STOPS), extra.line);
        }
        let stops = elements.into_iter().take(limits::STOPS).filter_map(|stop| {
            let Some(&location) = places.locations.get(stop.get("locationId")) else {
                let place = names::name(stop.either(["name", "locationId"]));
                warn(
                    format!("the route {name} stops at {place}, which is no location; that stop is dropped"),
                    stop.line,
                );
                return None;
            };
            // The newest files put a day first.
            let mut parts = stop.get("departTime").rsplit(':');
            let time = parts.next().zip(parts.next()).and_then(|(minute, hour)| time(hour, minute));
            let max_length = stop.positive("maxTrainLength").map(|length| unit.metres(length));
            Some(Stop { id: stop.get("id").to_owned(), location, time, max_length })
        });
        routes.insert(route.get("id").to_owned(), stops.collect());
    }
    routes
}

fn time(hour: &str, minute: &str) -> Option<String> {
    let (hour, minute) = (hour.parse::<u8>().ok()?, minute.parse::<u8>().ok()?);
    (hour < 24 && minute < 60).then(|| format!("{hour:02}:{minute:02}"))
}

pub(super) fn read(
    root: &Element,
    routes: &Routes,
    engines: &HashMap<String, usize>,
    set: &mut Set,
    report: &mut Report,
) -> Result<(), Problem> {
    for element in root.nested("trains", "train") {
        check_count(set.trains.len(), limits::SERVICES, "trains", element.line)?;
        let name = Some(names::name(element.either(["name", "description"]))).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| format!("Train {}", set.trains.len() + 1));
        let route = element.all("route").map(|route| route.get("id")).next().unwrap_or(element.get("routeId"));
        let route = routes.get(route).map(Vec::as_slice).unwrap_or_else(|| {
            let detail = format!("the train {name} has no route, so its service has no stops");
            set.warnings.push(Problem::new(Code::Adjusted, detail).on_line(element.line));
            &[]
        });
        let skips = element.all("route").chain([element]).flat_map(|it| it.nested("skips", "location"));
        let skips = skips.map(|stop| stop.get("id")).chain(element.get("skip").split("%%"));
        let skips: HashSet<&str> = skips.filter(|id| !id.is_empty()).collect();
        let route = Vec::from_iter(route.iter().filter(|stop| !skips.contains(stop.id.as_str())));

        let mut stops = Vec::from_iter(route.iter().map(|stop| (stop.location, stop.time.clone())));
        if let Some((_, first @ None)) = stops.first_mut() {
            // Midnight is what a train has until somebody sets its time.
            *first = time(element.get("departHour"), element.get("departMinute")).filter(|time| time != "00:00");
        }
        let types = car_types(element);
        if types.as_ref().is_some_and(Vec::is_empty) {
            report.remark(Code::Adjusted, "trains that take no type of car take every type here", element.line);
        }
        // No train leaves its last stop, so the limit there does not count.
        let limits = route.iter().take(route.len().saturating_sub(1).max(1)).filter_map(|stop| stop.max_length);
        set.trains.push(Train {
            name,
            stops,
            max_length: limits.filter(|&limit| limit >= 1.0).min_by(f64::total_cmp),
            accepts: words(types.into_iter().flatten().map(names::word), element.line, report),
            engine: engines.get(element.get("leadEngine")).copied(),
        });
    }
    Ok(())
}
