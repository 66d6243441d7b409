//! No command moves or loses a signal, a stop, a schedule or a job's spot, unless it is about that.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use highball_protocol::{Command, signalling::Stop};

use crate::layout::Layout;

/// Seen from above, and found without the mechanism that moves them.
pub(super) struct References {
    signals: BTreeMap<String, DVec2>,
    /// By their trains and their places in the schedule, if their track is there.
    stops: BTreeMap<(String, usize), DVec2>,
    schedules: usize,
    jobs_without_spots: usize,
}

pub(super) fn references_of(Layout { railway, signalling, operations, .. }: &Layout) -> References {
    let position = |stop: &Stop| {
        let curve = &railway.track[railway.track.find_edge(&stop.edge).ok().filter(|_| stop.spot.is_none())?].curve;
        let ess = stop.ess.or(stop.around).unwrap_or(curve.length() / 2.0);
        (0.0..=curve.length() + 1e-6).contains(&ess).then(|| curve.position(ess).xz())
    };
    let (mut stops, mut schedules) = (BTreeMap::new(), 0);
    for train in railway.trains.iter().map(|train| train.definition(&railway.track, &railway.header)) {
        let formers = train.vehicles.iter().filter_map(|vehicle| vehicle.former_train.as_ref()?.autopilot.as_ref());
        schedules += formers.chain(&train.autopilot).count();
        let own = train.autopilot.iter().flat_map(|schedule| &schedule.stops).enumerate();
        stops.extend(own.filter_map(|(index, stop)| Some(((train.id.clone(), index), position(stop)?))));
    }
    let jobs = operations.switch_list(railway).filter(|list| !list.finished).into_iter().flat_map(|list| list.jobs);
    let jobs_without_spots = jobs.filter_map(|job| job.spot).filter(|spot| railway.spots.find(spot).is_err()).count();
    let signals = signalling.signals.states(railway).into_iter().map(|it| (it.id, DVec3::from(it.position).xz()));
    References { signals: signals.collect(), stops, schedules, jobs_without_spots }
}

pub(super) fn check_references(layout: &Layout, before: &References, command: &Command) {
    use Command::*;
    let after = references_of(layout);
    assert!(after.jobs_without_spots <= before.jobs_without_spots, "a job has lost its spot");
    if matches!(command, Undo {} | Redo {} | TakeBack { .. } | Clear { .. }) {
        return;
    }
    let takes_schedule = matches!(command, RemoveTrain { .. } | CancelAutopilot { .. });
    assert!(takes_schedule || after.schedules >= before.schedules, "a schedule is lost");

    // Joining two ends may ease the track behind them over.
    let (most, lifts) = match command {
        Connect(_) => (16.0, false),
        command => (1.0, matches!(command, RemovePiece { .. } | Back { .. })),
    };
    let stays = |was: &DVec2, is: Option<&DVec2>| is.map_or(lifts, |is| is.distance(*was) <= most);
    if !matches!(command, PlaceSignal { .. } | RemoveSignal { .. } | RemoveSignals {}) {
        for (id, was) in &before.signals {
            assert!(stays(was, after.signals.get(id)), "the signal {id} has moved or gone");
        }
    }
    if !(takes_schedule
        || matches!(command, Autopilot { .. } | ChangeSchedule { .. } | Couple { .. } | Uncouple { .. }))
    {
        for (stop, was) in &before.stops {
            assert!(stays(was, after.stops.get(stop)), "the stop {stop:?} has moved or gone");
        }
    }
}
