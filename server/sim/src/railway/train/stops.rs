//! The times and places of a schedule's stops, and where those are once track has changed.

use highball_protocol::{
    Code, Problem, document,
    signalling::{Schedule, Stop},
};

use crate::{
    track::{Place, Relocation, Track},
    units::Micrometres,
};

/// In seconds.
pub(crate) const DAY: f64 = 86_400.0;

/// How far a stop may be from the middle of its edge, and still be called that.
pub(crate) const MIDDLE: Micrometres = Micrometres(500_000);

/// The seconds from midnight.
pub(crate) fn time_of_day(text: &str) -> Result<f64, Problem> {
    let number = |(part, below): (&str, u32)| {
        part.parse().ok().filter(|&number| number < below && part.len() <= 2 && !part.starts_with('+'))
    };
    let parts: Option<Vec<u32>> = text.split(':').zip([24, 60, 60, 0]).map(number).collect();
    let Some(parts) = parts.filter(|parts| matches!(parts.len(), 2 | 3)) else {
        let detail = format!("a time is written like 08:30, up to 23:59:59, and \"{text}\" is not");
        return Err(Problem::new(Code::BadField, detail));
    };
    Ok(parts.iter().zip([3_600, 60, 1]).map(|(part, unit)| f64::from(part * unit)).sum())
}

pub(crate) fn is_same_place(one: &Stop, other: &Stop) -> bool {
    one.spot == other.spot
        && (one.spot.is_some() || (&one.edge, one.ess, one.around) == (&other.edge, other.ess, other.around))
}

/// The same stop on new track; nothing if its place is gone. One at a spot goes with the spot.
pub(crate) fn relocated_stop(stop: &Stop, [old, new]: [&Track; 2], relocation: &Relocation) -> Option<Stop> {
    if stop.spot.is_some() {
        return Some(stop.clone());
    }
    let edge = old.find_edge(&stop.edge).ok()?;
    let ess = old[edge].check_ess(stop.ess.or(stop.around).unwrap_or(old[edge].length.si() / 2.0)).ok()?;
    let place = relocation.place(Place { edge, ess: Micrometres::from_si(ess), is_a_to_b: true })?;
    if !relocation.is_gone(edge) {
        return Some(stop.clone());
    }
    let (mut moved, length) = (moved_to(stop, new, place), new[place.edge].length);
    // A stop that is a whole edge stays one if that does, and is one again when its cut edge is made whole.
    let gain = length - old[edge].length;
    let is_whole = if stop.around.is_some() { gain > MIDDLE } else { gain > -MIDDLE };
    moved.around.take_if(|_| is_whole && (place.ess - length.half()).abs() <= MIDDLE);
    Some(moved)
}

pub(crate) fn moved_to(stop: &Stop, track: &Track, Place { edge, ess, .. }: Place) -> Stop {
    let mut moved = stop.clone();
    (moved.edge, moved.spot) = (track[edge].obj_id.clone(), None);
    (moved.ess, moved.around) = if stop.ess.is_some() { (Some(ess.si()), None) } else { (None, Some(ess.si())) };
    moved
}

/// A document's train's own schedule, and those of the trains that have been coupled into it.
pub(crate) fn schedules_of(train: &mut document::Train) -> impl Iterator<Item = &mut Schedule> {
    let coupled = train.vehicles.iter_mut().filter_map(|vehicle| vehicle.former_train.as_mut()?.autopilot.as_mut());
    train.autopilot.iter_mut().chain(coupled)
}
