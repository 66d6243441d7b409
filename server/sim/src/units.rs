//! Integer lengths and speeds, which add up exactly.

use derive_more::{Add, AddAssign, Neg, Sub, SubAssign, Sum};
use serde::{Deserialize, Serialize};

const MICRO: f64 = 1e6;

macro_rules! quantity {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(Add, AddAssign, Neg, Sub, SubAssign, Sum)]
        pub struct $name(pub i64);

        impl $name {
            pub const ZERO: Self = Self(0);

            /// From metres, or metres a second.
            pub fn from_si(value: f64) -> Self {
                Self((value * MICRO).round() as i64)
            }

            /// In metres, or metres a second.
            pub fn si(self) -> f64 {
                self.0 as f64 / MICRO
            }

            pub fn abs(self) -> Self {
                Self(self.0.abs())
            }
        }
    };
}

quantity! {
    /// A distance along the track.
    Micrometres
}

quantity! {
    /// Micrometres a second.
    Speed
}

impl Speed {
    /// Rounded away from zero, so that a train with any speed at all moves.
    pub(crate) fn per_tick(self, tick_rate: u32) -> Micrometres {
        Micrometres(self.0.signum() * self.0.unsigned_abs().div_ceil(tick_rate.into()) as i64)
    }
}

impl Micrometres {
    pub(crate) const fn metres(metres: i64) -> Self {
        Self(metres * MICRO as i64)
    }

    /// Rounded towards zero.
    pub(crate) fn half(self) -> Self {
        Self(self.0 / 2)
    }

    /// The speed that covers this distance in one tick.
    pub(crate) fn each_tick(self, tick_rate: u32) -> Speed {
        Speed(self.0 * i64::from(tick_rate))
    }
}

/// The part of an edge between two values of ess. Intervals that only touch do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Interval {
    pub(crate) low: Micrometres,
    pub(crate) high: Micrometres,
}

impl Interval {
    pub(crate) fn point(ess: Micrometres) -> Self {
        Self { low: ess, high: ess }
    }

    pub(crate) fn length(self) -> Micrometres {
        self.high - self.low
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.low < other.high && other.low < self.high
    }

    pub(crate) fn holds(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub(crate) fn common(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| Self { low: self.low.max(other.low), high: self.high.min(other.high) })
    }

    /// Both as one, if they overlap or touch.
    pub(crate) fn joined(self, other: Self) -> Option<Self> {
        let touch = self.low <= other.high && other.low <= self.high;
        touch.then(|| Self { low: self.low.min(other.low), high: self.high.max(other.high) })
    }

    /// How far one can go from `ess` before being inside; nothing if the interval lies behind.
    pub(crate) fn distance_from(self, ess: Micrometres, towards_b: bool) -> Option<Micrometres> {
        let (near, far) = if towards_b { (self.low - ess, self.high - ess) } else { (ess - self.high, ess - self.low) };
        (far > Micrometres::ZERO).then(|| near.max(Micrometres::ZERO))
    }
}
