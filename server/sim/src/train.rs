//! A train on the track.
//!
//! What is stored and stepped is the run of track under the train, buffer to buffer. Each axle lies at a fixed distance
//! along that run, so all get the same deltaEss, their spacing cannot change, and an axle that nobody watches is free.

mod consist;
mod motion;
mod runs;
mod view;

use std::{collections::VecDeque, sync::Arc};

pub use consist::Consist;
pub(crate) use consist::{Axle, Handling, Vehicle};
pub(crate) use highball_protocol::End;
use highball_protocol::{Handle, state::Blockage};
pub use motion::Motion;
use serde::{Deserialize, Serialize};

use crate::{
    ScheduleProgress,
    roads::CarId,
    track::{EdgeId, NodeId, PieceId, Place},
    units::{Interval, Micrometres, Speed},
};

/// A train's slot in its world. A slot is used again, so ties are settled by the train's own id and never by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TrainId(pub(crate) usize);

#[derive(Clone)]
pub(crate) struct Train {
    pub(crate) consist: Arc<Consist>,
    pub(crate) handle: Handle,
    /// From the front to the rear. There is always one, none is empty, and together they are as long as the consist.
    pub(crate) legs: VecDeque<Leg>,
    pub(crate) motion: Motion,
    pub(crate) driver: Option<Driver>,
    pub(crate) duty: Option<Box<ScheduleProgress>>,
    /// What last stopped it, and the same in words.
    pub(crate) blocked: Option<(Block, Box<Blockage>)>,
}

/// The member who has a train.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Driver {
    pub member: String,
    pub name: String,
    /// The connection whose loss brakes the train.
    pub link: Option<SocketId>,
}

/// One connection of one member, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SocketId(pub u64);

impl SocketId {
    /// In place of a connection that has gone: the train is kept for its driver until they are back, or given up on.
    pub const LOST: Self = Self(0);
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

/// The part of one edge that lies under a train.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Leg {
    pub(crate) edge: EdgeId,
    pub(crate) part: Interval,
    /// Whether the train's front is towards node B.
    pub(crate) is_a_to_b: bool,
}

impl Leg {
    /// The track that one end of a train covers in going this far from a place.
    pub(crate) fn from(place: Place, end: End, distance: Micrometres) -> Self {
        let is_a_to_b = place.is_a_to_b == (end == End::Front);
        Self { edge: place.edge, part: Interval::point(place.ess), is_a_to_b }.grown(end, distance)
    }

    pub(crate) fn length(self) -> Micrometres {
        self.part.length()
    }

    pub(crate) fn reversed(self) -> Self {
        Self { is_a_to_b: !self.is_a_to_b, ..self }
    }

    /// No more than so much of it, from its rear.
    pub(crate) fn first(self, length: Micrometres) -> Self {
        self.grown(End::Front, (length - self.length()).min(Micrometres::ZERO))
    }

    /// From its rear to some of its edge; zero if that begins behind.
    pub(crate) fn distance_to(self, part: Interval) -> Micrometres {
        part.distance_from(self.tip(End::Rear).ess, self.is_a_to_b).unwrap_or_default()
    }

    /// One end, facing outwards.
    pub(crate) fn tip(self, end: End) -> Place {
        let is_a_to_b = self.is_a_to_b == (end == End::Front);
        Place { edge: self.edge, ess: if is_a_to_b { self.part.high } else { self.part.low }, is_a_to_b }
    }

    /// With one end moved outwards, or inwards by a negative distance.
    pub(crate) fn grown(mut self, end: End, distance: Micrometres) -> Self {
        if self.tip(end).is_a_to_b {
            self.part.high += distance;
        } else {
            self.part.low -= distance;
        }
        self
    }
}

impl Train {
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

    /// The places at some distances behind the front buffer, which have to rise.
    fn places(&self, distances: impl Iterator<Item = Micrometres>) -> impl Iterator<Item = Place> {
        let (mut index, mut passed) = (0, Micrometres::ZERO);
        distances.map(move |behind_front| {
            while behind_front - passed > self.legs[index].part.length() {
                passed += self.legs[index].part.length();
                index += 1;
            }
            self.legs[index].grown(End::Front, passed - behind_front).tip(End::Front)
        })
    }
}
