//! Railway values as people read them, the same in tables, the log and the cab.

use std::{
    collections::HashSet,
    fmt::Display,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use highball_client::Mirror;
use highball_protocol::{
    Vector,
    jobs::{JobKind, SwitchList},
    obj_id,
    roads::CarState,
    signalling::{Route, SignalState},
    state::{TrainState, VehicleState},
};
use indicatif::HumanDuration;

const LISTED_IDS: usize = 4;

/// `t1` for `t1.Switch`. Any other name stays as it is.
pub(crate) fn switch_name(switch: &str) -> &str {
    obj_id::piece_of_switch(switch).unwrap_or(switch)
}

pub(crate) fn state_name(names: &[String], state: u32) -> String {
    names.get(state as usize).cloned().unwrap_or_else(|| state.to_string())
}

pub(crate) fn driver(train: &TrainState) -> Option<&str> {
    train.driver_name.as_deref().or(train.driver.as_deref())
}

pub(crate) fn car_driver(car: &CarState) -> Option<&str> {
    car.driver_name.as_deref().or(car.driver.as_deref())
}

/// "drives itself on ring", to follow a car's id.
pub(crate) fn car_doing(car: &CarState) -> String {
    match (car_driver(car), &car.road) {
        (Some(driver), _) => format!("is driven by {driver}"),
        (None, Some(road)) if car.self_driving => format!("drives itself on {road}"),
        (None, _) => "has no driver".into(),
    }
}

/// "from s1 to main".
pub(crate) fn route_ends(route: &Route) -> String {
    let [from, to] = [route.parts.first(), route.parts.last()].map(|part| part.map_or("-", |part| &part.edge));
    format!("from {from} to {to}")
}

/// "put up: a, b; taken down: c", to follow "signals"; none if nothing was.
pub(crate) fn signal_edit(placed: &[SignalState], removed: &[String]) -> Option<String> {
    let placed = Vec::from_iter(placed.iter().map(|signal| signal.id.clone()));
    let done = [("put up", &placed[..]), ("taken down", removed)].into_iter().filter(|(_, ids)| !ids.is_empty());
    done.map(|(verb, ids)| format!("{verb}: {}", some_of(ids))).reduce(|one, other| format!("{one}; {other}"))
}

/// To follow a piece's id.
pub(crate) fn speed_limit(limit: Option<f64>) -> String {
    limit.map_or("has no speed limit".into(), |limit| format!("is limited to {}", speed(limit)))
}

/// `#b03020` for `b03020`, since a shell takes a bare # for a comment.
pub(crate) fn colour(typed: &str) -> String {
    let is_bare = !typed.is_empty() && typed.chars().all(|digit| digit.is_ascii_hexdigit());
    format!("{}{typed}", if is_bare { "#" } else { "" })
}

/// "1:05.3".
pub(crate) fn race_time(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// "tree3", if the first two are taken.
pub(crate) fn free_id<'a>(stem: impl Display, taken: impl Iterator<Item = &'a String>) -> String {
    let taken: HashSet<_> = taken.collect();
    (1..).map(|number| format!("{stem}{number}")).find(|id| !taken.contains(id)).unwrap_or_default()
}

/// Only those who are here have a known name.
pub(crate) fn member(mirror: &Mirror, id: &str) -> String {
    let here = mirror.present().iter().find(|member| member.id == id);
    here.map_or_else(|| format!("member {id}"), |member| member.name.clone())
}

pub(crate) fn length(train: &TrainState) -> f64 {
    train.vehicles.iter().map(|vehicle| vehicle.length).sum()
}

pub(crate) fn speed(metres_a_second: f64) -> String {
    format!("{:.1} m/s", metres_a_second + 0.0)
}

pub(crate) fn metres(metres: f64) -> String {
    format!("{metres:.2} m")
}

pub(crate) fn numbers(numbers: &[f64]) -> String {
    // Adding zero turns -0 into 0.
    let shown: Vec<_> = numbers.iter().map(|number| format!("{}", (number * 1e6).round() / 1e6 + 0.0)).collect();
    shown.join(", ")
}

pub(crate) fn point(point: Vector) -> String {
    let [x, y, z] = point.map(|metres| (metres * 100.0).round() / 100.0 + 0.0);
    format!("{x:.2}, {y:.2}, {z:.2}")
}

/// "1 train", "2 trains".
pub(crate) fn count(count: usize, noun: &str) -> String {
    if count == 1 { format!("1 {noun}") } else { format!("{count} {}", plural(noun)) }
}

pub(crate) fn plural(noun: &str) -> String {
    format!("{noun}{}", if noun.ends_with("ch") || noun.ends_with('s') { "es" } else { "s" })
}

/// "a, b, c, d and 20 more".
pub(crate) fn some_of(ids: &[String]) -> String {
    match ids.split_at_checked(LISTED_IDS) {
        Some((first, rest @ [_, _, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => ids.join(", "),
    }
}

/// Whether a URL would lead another machine to itself.
pub(crate) fn is_this_machine(url: &str) -> bool {
    ["//127.", "//localhost", "//[::1]"].iter().any(|host| url.contains(host))
}

pub(crate) fn yes_or_no(answer: bool) -> String {
    if answer { "yes" } else { "no" }.into()
}

pub(crate) fn or_dash(text: Option<impl Into<String>>) -> String {
    text.map_or("-".into(), Into::into)
}

/// For a time in seconds since 1970.
pub(crate) fn ago(time: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{} ago", HumanDuration(now.saturating_sub(Duration::from_secs(time))))
}

/// "boxcar 12".
pub(crate) fn vehicle(vehicle: &VehicleState) -> String {
    let kind = vehicle.name.as_ref().or(vehicle.look.as_ref()).or(vehicle.stock.as_ref());
    match (kind, &vehicle.number) {
        (Some(kind), Some(number)) => format!("{kind} {number}"),
        (Some(word), None) | (None, Some(word)) => word.clone(),
        (None, None) => vehicle.id.clone(),
    }
}

/// Its vehicles, front first.
pub(crate) fn consist(train: &TrainState) -> String {
    train.vehicles.iter().map(vehicle).collect::<Vec<_>>().join(", ")
}

pub(crate) fn task(list: &SwitchList) -> &'static str {
    if list.kind == JobKind::MakeUp { "Make up a train" } else { "Deliver the wagons" }
}

/// "2 of 5 done, 7 moves, 3:05".
pub(crate) fn progress(list: &SwitchList, seconds: f64) -> String {
    let done = match list.jobs.iter().filter(|job| job.done).count() {
        _ if list.finished => "finished".into(),
        done => format!("{done} of {} done", list.jobs.len()),
    };
    let seconds = seconds as u64;
    format!("{done}, {}, {}:{:02}", count(list.moves as usize, "move"), seconds / 60, seconds % 60)
}
