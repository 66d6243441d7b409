//! A train on the track.
//!
//! What is stored and stepped is the run of track under the train, buffer to buffer. Each axle lies at a fixed distance
//! along that run, so all get the same deltaEss, their spacing cannot change, and an axle that nobody watches is free.

mod consist;
mod freight;
mod motion;
mod runs;
mod schedule;
mod stops;
mod view;

use std::{collections::VecDeque, sync::Arc};

pub use consist::Consist;
pub(crate) use consist::Vehicle;
use highball_protocol::{End, Handle, state::Blockage};
pub use motion::Motion;
pub use schedule::ScheduleProgress;
pub(crate) use schedule::WaitReason;
pub(crate) use stops::{DAY, MIDDLE, is_same_place, moved_to, relocated_stop, schedules_of, time_of_day};
pub use view::Detail;
pub(crate) use view::write_place;

use crate::{
    members::Driver,
    movers::{CarId, TrainId},
    track::{Leg, NodeId, PieceId, Place, Track},
    units::{Micrometres, Speed},
};

#[derive(Clone)]
pub(crate) struct Train {
    pub(crate) consist: Arc<Consist>,
    pub(crate) handle: Handle,
    /// From the front to the rear. There is always one, none is empty, and together they are as long as the consist.
    pub(crate) legs: VecDeque<Leg>,
    pub(crate) motion: Motion,
    pub(crate) driver: Option<Driver>,
    pub(crate) autopilot: Option<Box<ScheduleProgress>>,
    /// What last stopped it, and the same in words.
    pub(crate) blocked: Option<(Block, Box<Blockage>)>,
}

/// What a train's buffer has come up against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Block {
    EndOfTrack(NodeId),
    Train(TrainId),
    Switch(PieceId),
    /// A train on another leg of this piece.
    Foul(TrainId, PieceId),
    Car(CarId),
}

impl Train {
    /// Wagons that stand with no engine, which nobody drives.
    pub(crate) fn is_loose(&self) -> bool {
        self.motion.is_at_rest() && !self.consist.is_powered()
    }

    pub(crate) fn id(&self) -> &str {
        &self.consist.id
    }

    /// The speed that it has, or is gathering, in m/s. A car in its way may be gone at any moment.
    pub(crate) fn pace(&self) -> f64 {
        let is_held = self.blocked.as_ref().is_some_and(|(block, _)| !matches!(block, Block::Car(_)));
        let (speed, aim) = (self.motion.speed(), if is_held { Speed::ZERO } else { self.motion.throttle });
        if speed.0.signum() * aim.0.signum() >= 0 && aim.abs() > speed.abs() { aim.si() } else { speed.si() }
    }

    /// The index of the leg at one end.
    pub(crate) fn leg_at(&self, end: End) -> usize {
        if end == End::Front { 0 } else { self.legs.len() - 1 }
    }

    /// Where one buffer is, facing outwards.
    pub(crate) fn tip(&self, end: End) -> Place {
        self.legs[self.leg_at(end)].tip(end)
    }

    /// Each axle's parentEdge, ess and isAtoB, from the front to the rear.
    pub(crate) fn axle_places(&self) -> impl Iterator<Item = Place> {
        self.places(self.consist.axles.iter().map(|axle| axle.behind_front))
    }

    /// Those of one of its vehicles.
    pub(crate) fn places_of(&self, vehicle: &Vehicle) -> impl Iterator<Item = Place> {
        self.places(self.consist.axles[vehicle.axles.clone()].iter().map(|axle| axle.behind_front))
    }

    /// It faces the train's front.
    pub(crate) fn middle_of(&self, vehicle: &Vehicle) -> Place {
        let middle = [vehicle.behind_front + vehicle.length.half()];
        self.places(middle.into_iter()).next().expect("there is a place for each distance")
    }

    pub(crate) fn vehicle(&self, id: &str) -> Option<&Vehicle> {
        self.consist.vehicles.iter().find(|vehicle| vehicle.id == id)
    }

    /// The places at some distances behind the front buffer, which have to rise.
    fn places(&self, distances: impl Iterator<Item = Micrometres>) -> impl Iterator<Item = Place> {
        let (mut index, mut passed) = (0, Micrometres::ZERO);
        distances.map(move |behind_front| {
            while behind_front - passed > self.legs[index].length() {
                passed += self.legs[index].length();
                index += 1;
            }
            self.legs[index].grown(End::Front, passed - behind_front).tip(End::Front)
        })
    }

    /// Only for a train that has a schedule.
    pub(crate) fn progress(&self) -> &ScheduleProgress {
        self.autopilot.as_ref().expect("a train with a pilot has a schedule")
    }

    pub(crate) fn drives_itself(&self) -> bool {
        self.autopilot.as_ref().is_some_and(|progress| progress.is_active())
    }

    /// Whether its schedule is one run of a robot's.
    pub(crate) fn is_run_by_robot(&self) -> bool {
        self.autopilot.as_ref().is_some_and(|progress| progress.is_robots)
    }

    /// The one that a member has given it.
    pub(crate) fn own_schedule(&self) -> Option<&ScheduleProgress> {
        self.autopilot.as_deref().filter(|progress| !progress.is_robots)
    }

    pub(crate) fn has_own_schedule(&self) -> bool {
        self.own_schedule().is_some()
    }

    /// Whether it is still, and has no timetable that will take it on.
    pub(crate) fn stands(&self) -> bool {
        self.motion.speed() == Speed::ZERO && !self.own_schedule().is_some_and(ScheduleProgress::is_active)
    }

    pub(crate) fn may_reverse(&self) -> bool {
        !self.drives_itself() || self.progress().schedule.reverse
    }

    /// The least of those under it, in m/s.
    pub(crate) fn speed_limit(&self, track: &Track) -> Option<f64> {
        self.legs.iter().filter_map(|leg| track.piece_of(leg.edge).settings.speed_limit).reduce(f64::min)
    }
}
