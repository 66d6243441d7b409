//! What a train that drives itself has in mind: its way, how much of that it holds, and what it waits for.

use highball_protocol::{
    End,
    signalling::{Remedy, RemedyKind},
};

use crate::{
    movers::TrainId,
    railway::{Owner, Train},
    signalling::{track_ahead::BRAKING_SHARE, way::Way},
    track::PieceId,
    units::{Micrometres, Speed},
};

#[derive(Clone)]
pub(crate) struct Pilot {
    pub(super) way: Way,
    pub(super) leading: End,
    /// How much of the way is reserved, and whether that takes in a halt, before which it needs no more.
    pub(super) reserved: Micrometres,
    pub(super) is_cleared: bool,
    /// How far it may go, and how fast, by its last look.
    pub(super) authority: Micrometres,
    pub(super) ceiling: Speed,
    /// A robot shunts slowly.
    pub(super) top_speed: Speed,
    /// Whether its way is only what it needs to stop in, or has to be carried on to further stops.
    pub(super) needs_plan: bool,
    pub(super) needs_more_plan: bool,
    /// The length of its way when others were last told of it.
    pub(super) published_steps: usize,

    /// How far along its way it was last hindered.
    pub(super) hindered_at: Micrometres,
    pub(super) wait: Waiting,
    /// Ticks.
    pub(super) next_detour: u64,
    pub(super) next_look: u64,
}

impl Pilot {
    pub(super) fn new(way: Way, leading: End, next_look: u64) -> Self {
        let reserved = way.length();
        Self {
            way,
            leading,
            reserved,
            is_cleared: false,
            authority: reserved,
            ceiling: Speed(i64::MAX),
            top_speed: Speed(i64::MAX),
            needs_plan: true,
            needs_more_plan: false,
            published_steps: 0,
            hindered_at: Micrometres::ZERO,
            wait: Waiting::default(),
            next_detour: 0,
            next_look,
        }
    }

    /// What it holds, or as much of that as comes before a halt.
    pub(super) fn reserved_to_halt(&self) -> Micrometres {
        self.way.halt_within(self.reserved).unwrap_or(self.reserved)
    }

    /// The track that it holds, without any halt.
    pub(super) fn reserved_way(&self) -> Way {
        Way::over(self.way.legs(self.reserved))
    }

    /// Changes a train's speed for one tick, and gives the tick's deltaEss.
    pub(in crate::signalling) fn drive(&self, train: &mut Train, tick_rate: u32) -> Micrometres {
        let (handling, seconds) = (train.consist.handling, 1.0 / f64::from(tick_rate));
        // The speed at which this tick's travel and the braking after it use up just the authority.
        let (braking, room) = (BRAKING_SHARE * handling.braking.si(), self.authority.si());
        let safe = ((braking * seconds).powi(2) + 2.0 * braking * room).sqrt() - braking * seconds;
        let goal = Speed::from_si(safe).max(Speed(self.authority.0.min(1))).min(self.ceiling).min(handling.max_speed);
        let way = if self.leading == End::Front { 1 } else { -1 };
        let wanted = train.motion.advance_towards(Speed(way * goal.0), handling, tick_rate).abs();
        // Only rounding could take it past a halt, or past what it holds.
        let most = self.way.halt_within(wanted).unwrap_or(self.reserved).min(self.reserved);
        if wanted >= most {
            train.motion.hold_to(Speed::ZERO);
        }
        Micrometres(way * wanted.min(most).0)
    }

    pub(in crate::signalling) fn has_moved(&mut self, distance: Micrometres) {
        self.way.consume(distance);
        self.reserved -= distance;
        self.authority = (self.authority - distance).max(Micrometres::ZERO);
    }
}

/// What a train waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hindrance {
    By(Owner),
    /// A train that has waited longer, or for which a way is being cleared.
    Turn(TrainId),
    Lock(PieceId),
}

impl Hindrance {
    pub(super) fn owner(self) -> Option<Owner> {
        match self {
            Self::By(owner) => Some(owner),
            Self::Turn(train) => Some(Owner::Train(train)),
            Self::Lock(_) => None,
        }
    }
}

/// How long a train has waited, and for what.
#[derive(Clone, Default)]
pub(super) struct Waiting {
    pub(super) waits_for: Option<Hindrance>,
    /// The tick at which it was first held up on its way to its next stop. The earliest comes first.
    pub(super) held_up_since: Option<u64>,
    /// For how many ticks since then it has waited for trains that it is not following.
    pub(super) ticks_lost: u64,
    pub(super) stands_since: Option<u64>,
    pub(super) needs_way_out: bool,
    pub(super) failure: Option<Failure>,
}

impl Waiting {
    /// It has got under way. Until its next stop it keeps its rank, and what is known of there being no room.
    pub(super) fn reset(&mut self) {
        let failure = self.failure.take().filter(|failure| failure.crowded_by().is_some());
        *self = Self { held_up_since: self.held_up_since, ticks_lost: self.ticks_lost, failure, ..Self::default() };
    }

    /// The less comes first.
    pub(super) fn rank(&self) -> u64 {
        self.held_up_since.unwrap_or(u64::MAX)
    }
}

/// The last of the searches for a way out that have found none.
#[derive(Clone)]
pub(super) struct Failure {
    pub(super) tick: u64,
    pub(super) count: u32,
    pub(super) remedy: Option<Remedy>,
}

impl Failure {
    /// The id of the train that there is no room to get past.
    pub(super) fn crowded_by(&self) -> Option<&str> {
        let is_for_room =
            |remedy: &&Remedy| matches!(remedy.kind, RemedyKind::RemoveTrain | RemedyKind::AllowReversing);
        Some(&self.remedy.as_ref().filter(is_for_room)?.subject)
    }
}
