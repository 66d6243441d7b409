//! What a car that drives itself has in mind.

use serde::{Deserialize, Serialize};

use super::road::LaneRoute;

/// How hard it means to brake, in m/s².
pub(super) const BRAKING: f64 = 4.0;
/// The same when it is put into the other direction, or has to stop at once.
pub(super) const HARD_BRAKING: f64 = 9.0;
/// What it leaves before a standing car; and the same where it has to make room for others.
pub(super) const GAP: f64 = 2.0;
pub(super) const CLOSE_GAP: f64 = 0.3;
pub(super) const LOOKS_A_SECOND: u32 = 10;
/// No car pulls off further than this.
pub(super) const DETOUR_REACH: f64 = 30.0;
/// The most arcs of one manoeuvre.
pub(super) const ARCS: usize = 8;

pub(super) fn stopping_distance(speed: f64, braking: f64) -> f64 {
    speed * speed / (2.0 * braking)
}

/// Its JSON is stored, so a new field needs a default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CarPilot {
    /// At the waypoint that it last passed.
    pub(super) route: LaneRoute,
    /// How far it may still go, and how fast, by its last look.
    pub(super) clear: f64,
    pub(super) pace: f64,
    pub(super) claim: Option<Claim>,
    /// For how many metres more it keeps close to the car ahead.
    #[serde(default)]
    pub(super) closing_up: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) detour: Option<Detour>,
}

impl CarPilot {
    /// It stands until it has had a look.
    pub(super) fn new(route: LaneRoute) -> Self {
        Self { route, clear: 0.0, pace: 0.0, claim: None, closing_up: 0.0, detour: None }
    }

    pub(super) fn gap(&self) -> f64 {
        if self.closing_up > 0.0 { CLOSE_GAP } else { GAP }
    }
}

/// A place in the queue for a junction. Its JSON is stored, so a new field needs a default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    /// The last waypoint before the junction, and one in it.
    pub(super) way_in: u32,
    pub(super) inside: u32,
    pub(super) since: u64,
    pub(super) is_granted: bool,
    /// The first waypoint after it, and whether the lane there is full.
    #[serde(default)]
    pub(super) way_out: u32,
    #[serde(default)]
    pub(super) lacks_room: bool,
    /// How many cars it has followed in.
    #[serde(default)]
    pub(super) follows: u8,
}

/// The stages, in order. The numbers are the looks that are left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Detour {
    Leaving(Manoeuvre),
    Waiting(u32),
    /// From here on, traffic keeps a place in the lane free for it.
    Indicating(u32),
    Joining,
}

impl Detour {
    /// For a car that something has stopped. It gives a manoeuvre up, since others stand still while that lasts.
    pub(super) fn interrupted(self) -> Self {
        if matches!(self, Self::Leaving(_)) { Self::Joining } else { self }
    }
}

/// Arcs that are driven one after another. The car stands to turn its wheels, so it goes just where it has planned to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Manoeuvre {
    /// Each is a lock, of -1, 0 or 1, and a number of strides, which is negative for reversing. None ends the list.
    pub(super) arcs: [(i8, i8); ARCS],
    /// Of the first.
    pub(super) driven: f64,
}
