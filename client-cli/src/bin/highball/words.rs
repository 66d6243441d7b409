//! Railway values as people read them, the same in tables, the log and the cab.

use highball_client::protocol::{Vector, state::TrainState};

const SWITCH_SUFFIX: &str = ".Switch";

/// `t1` for `t1.Switch`.
pub(crate) fn switch_name(obj_id: &str) -> &str {
    obj_id.strip_suffix(SWITCH_SUFFIX).unwrap_or(obj_id)
}

/// `t1.Switch` for either.
pub(crate) fn switch_id(name: &str) -> String {
    format!("{}{SWITCH_SUFFIX}", switch_name(name))
}

pub(crate) fn state_name(names: &[String], state: u32) -> String {
    names.get(state as usize).cloned().unwrap_or_else(|| state.to_string())
}

pub(crate) fn driver(train: &TrainState) -> Option<&str> {
    train.driver_name.as_deref().or(train.driver.as_deref())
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

pub(crate) fn point([x, y, z]: Vector) -> String {
    format!("{x:.2}, {y:.2}, {z:.2}")
}

/// "1 train", "2 trains".
pub(crate) fn count(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}
