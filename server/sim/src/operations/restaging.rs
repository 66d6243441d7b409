//! Makes a train that has ended in staging ready for the next session, as a club would by hand.

use highball_protocol::{Command, End, jobs::SpotKind, limits, operations::ServiceJob};

use super::{acceptance::CarKind, homes::home_of};
use crate::{
    members::Actor,
    movers::TrainId,
    railway::{Railway, RailwayView, Vehicle},
    signalling::Signalling,
    track::{Place, Track},
};

/// An engine with no goods cars goes back to where it began. Failing that, a train whose engine is shut in is turned.
/// Nothing if the engine is not in staging.
pub(super) fn restage(
    railway: &mut RailwayView,
    signalling: &mut Signalling,
    actor: &Actor,
    job: &ServiceJob,
) -> Option<()> {
    // Lifting or coupling a train may give it another slot.
    let find = |railway: &Railway| railway.trains.find(railway.trains.with_vehicle(&job.engine)?.id()).ok();
    let id = find(railway).filter(|&id| is_in_staging(railway, id) && !railway.trains[id].has_own_schedule())?;
    let (train, is_goods) = (&railway.trains[id], |it: &Vehicle| !it.powered && CarKind::of(it).is_goods());
    let home = home_of(&railway.track, job).filter(|_| !train.consist.vehicles.iter().any(is_goods));
    let front =
        home.map(|home| if train.vehicle(&job.engine).is_some_and(|it| it.inverse) { home.turned() } else { home });
    if front.is_some_and(|front| railway.carry_train(signalling, id, Some((&job.engine, front)))) {
        return Some(());
    }

    let (id, train) = find(railway).map(|id| (id, &railway.trains[id]))?;
    let inner = [End::Front, End::Rear].into_iter().find(|&end| faces_buffer_stop(&railway.track, train.tip(end)))?;
    let innermost = if inner == End::Front { train.consist.vehicles.first() } else { train.consist.vehicles.last() };
    innermost.filter(|it| it.powered)?;
    if railway
        .touching(id, inner.other())
        .is_some_and(|(cut, _)| railway.trains[cut].is_loose() && is_in_staging(railway, cut))
    {
        let couple = Command::Couple { train: train.id().to_owned(), end: inner.other() };
        railway.obey(signalling, actor, &couple).ok()?;
    }
    let id = find(railway)?;
    railway.carry_train(signalling, id, None).then_some(())
}

fn is_in_staging(railway: &Railway, id: TrainId) -> bool {
    let train = &railway.trains[id];
    let is_in = |it| railway.spot_under(train, it).is_some_and(|spot| spot.kind == SpotKind::Staging);
    train.stands() && train.consist.vehicles.iter().all(is_in)
}

/// Whether only plain track leads there.
fn faces_buffer_stop(track: &Track, from: Place) -> bool {
    let places = std::iter::successors(Some(from), |&place| track.exits(place).first().copied());
    let mut plain = places.take(limits::EDGES_PER_SPOT).take_while(|place| !track.piece_of(place.edge).has_switch());
    plain.any(|place| track.exits(place).is_empty())
}
