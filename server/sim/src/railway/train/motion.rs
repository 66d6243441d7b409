//! How far a train wants to go in a tick. Whether it can is for the railway to say.

use highball_protocol::limits;
use serde::{Deserialize, Serialize};

use super::consist::Handling;
use crate::units::{Micrometres, Speed};

/// Everything about a train's movement but its place. Positive is forwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    /// The speed to reach and hold.
    pub throttle: Speed,
    /// The speed under its own power.
    pub rolling: Speed,
    /// What deltaEss has yet to move it by.
    pub outstanding: Micrometres,
    /// What deltaEss added to its speed in the last tick.
    pub by_hand: Speed,
}

impl Motion {
    pub(crate) fn speed(self) -> Speed {
        self.rolling + self.by_hand
    }

    pub(crate) fn is_at_rest(self) -> bool {
        self == Self::default()
    }

    /// Advances by a tick, and gives the tick's deltaEss. Power and hand together keep within the top speed.
    pub(crate) fn advance_towards(&mut self, wanted: Speed, handling: Handling, tick_rate: u32) -> Micrometres {
        let is_slowing = (wanted - self.rolling).0.signum() * self.rolling.0.signum() < 0;
        let is_reversing = wanted.0.signum() * self.rolling.0.signum() < 0;
        let goal = if is_reversing { Speed::ZERO } else { wanted };
        let per_second = if is_slowing { handling.braking } else { handling.acceleration };
        let change = Speed(per_second.0 / i64::from(tick_rate));
        self.rolling += (goal - self.rolling).clamp(-change, change);

        let (rolled, most) = (self.rolling.per_tick(tick_rate), handling.max_speed.per_tick(tick_rate));
        let pushed = self.outstanding.clamp(-most - rolled, most - rolled);
        self.outstanding -= pushed;
        self.by_hand =
            pushed.each_tick(tick_rate).clamp(-handling.max_speed - self.rolling, handling.max_speed - self.rolling);
        rolled + pushed
    }

    /// After meeting an obstacle: it goes no faster than `pace`, and what was left of deltaEss is dropped.
    pub(crate) fn hold_to(&mut self, pace: Speed) {
        *self = Self { throttle: self.throttle, rolling: self.rolling.clamp(-pace, pace), ..Self::default() };
    }

    /// Cut to a train's top speed.
    pub(crate) fn within(self, handling: Handling) -> Self {
        let [throttle, rolling, by_hand] = [self.throttle, self.rolling, self.by_hand]
            .map(|speed| speed.clamp(-handling.max_speed, handling.max_speed));
        Self { throttle, rolling, by_hand, ..self }
    }

    /// Whether a train of this kind could have got into this state.
    pub(crate) fn suits(self, handling: Handling) -> bool {
        let within = |value: i64, most: i64| (-most..=most).contains(&value);
        [self.throttle, self.rolling].iter().all(|speed| within(speed.0, handling.max_speed.0))
            && within(self.by_hand.0, 2 * handling.max_speed.0)
            && within(self.outstanding.0, Micrometres::from_si(limits::OUTSTANDING_DELTA_ESS).0)
    }
}
