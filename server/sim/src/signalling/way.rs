//! The way that a train means to take, and where its whole length would be along that.

use std::collections::VecDeque;

use highball_protocol::End;

use super::turntables::aboard;
use crate::{
    railway::Train,
    track::{Leg, Place},
    units::Micrometres,
};

/// Why a train comes to a stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// At one of its schedule's stops, by its index.
    Stop(u32),
    /// To go on with its other end leading.
    Turn,
    /// To be turned on a turntable, after which its leading buffer is here.
    Ride(Place),
    /// For as long as its order holds.
    Limit,
}

impl Halt {
    /// Whether it is only a means of getting somewhere.
    pub(super) fn is_manoeuvre(self) -> bool {
        matches!(self, Self::Turn | Self::Ride(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct WayStep {
    /// It may have no length.
    pub(super) leg: Leg,
    /// At the leg's end.
    pub(super) halt: Option<Halt>,
}

impl WayStep {
    /// Its halt, if no track comes before that.
    pub(super) fn halt_at_start(self) -> Option<Halt> {
        self.halt.filter(|_| self.leg.length() == Micrometres::ZERO)
    }
}

impl From<Leg> for WayStep {
    fn from(leg: Leg) -> Self {
        Self { leg, halt: None }
    }
}

/// From the train's leading buffer on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Way(pub(super) VecDeque<WayStep>);

impl Way {
    pub(super) fn over(legs: impl IntoIterator<Item = Leg>) -> Self {
        Self(legs.into_iter().map(WayStep::from).collect())
    }

    /// The indices of the stops at which it halts.
    pub(super) fn stops(&self) -> impl Iterator<Item = u32> {
        self.0.iter().filter_map(|step| if let Some(Halt::Stop(index)) = step.halt { Some(index) } else { None })
    }

    pub(super) fn begins_with_halt(&self) -> bool {
        self.halt_within(Micrometres::ZERO).is_some()
    }

    pub(super) fn turns(&self) -> usize {
        self.0.iter().filter(|step| step.halt.is_some_and(Halt::is_manoeuvre)).count()
    }

    pub(super) fn has_limit(&self) -> bool {
        self.0.iter().any(|step| step.halt == Some(Halt::Limit))
    }

    /// Makes a halt so far along it, before any other halt there. Nothing if it is not so long.
    pub(super) fn insert_halt(&mut self, distance: Micrometres, halt: Halt) {
        let found = self.measured().enumerate().find(|(_, (from, step))| *from + step.leg.length() >= distance);
        let Some((index, (from, step))) = found else { return };
        let rest = WayStep { leg: step.leg.grown(End::Rear, from - distance), ..step };
        self.0[index] = WayStep { leg: step.leg.first(distance - from), halt: Some(halt) };
        if rest.leg.length() > Micrometres::ZERO || rest.halt.is_some() {
            self.0.insert(index + 1, rest);
        }
    }

    pub(super) fn remove_limit(&mut self) {
        self.0.iter_mut().for_each(|step| _ = step.halt.take_if(|halt| *halt == Halt::Limit));
        self.0.retain(|step| step.halt.is_some() || step.leg.length() > Micrometres::ZERO);
    }

    pub(super) fn ends_in_halt(&self) -> bool {
        self.0.back().is_some_and(|step| step.halt.is_some())
    }

    /// Each step, after the distance at which it begins.
    pub(super) fn measured(&self) -> impl Iterator<Item = (Micrometres, WayStep)> + Clone {
        self.0.iter().scan(Micrometres::ZERO, |come, &step| {
            *come += step.leg.length();
            Some((*come - step.leg.length(), step))
        })
    }

    pub(super) fn length(&self) -> Micrometres {
        self.0.iter().fold(Micrometres::ZERO, |sum, step| sum + step.leg.length())
    }

    /// Its steps as far as its first stop or limit, or all if it has none.
    pub(super) fn steps_to_stop(&self) -> impl Iterator<Item = WayStep> {
        let last = self.0.iter().position(|step| step.halt.is_some_and(|halt| !halt.is_manoeuvre()));
        self.0.iter().copied().take(last.map_or(usize::MAX, |last| last + 1))
    }

    /// How far it is to its first stop, and how often it turns before that.
    pub(super) fn to_stop(&self) -> (Micrometres, usize) {
        self.steps_to_stop().fold((Micrometres::ZERO, 0), |(length, turns), step| {
            (length + step.leg.length(), turns + usize::from(step.halt.is_some_and(Halt::is_manoeuvre)))
        })
    }

    /// The track up to a distance.
    pub(super) fn legs(&self, until: Micrometres) -> impl Iterator<Item = Leg> {
        let steps = self.measured().take_while(move |&(from, _)| from < until);
        steps.map(move |(from, step)| step.leg.first(until - from))
    }

    /// All the track that a train of some length touches on it.
    pub(super) fn track_used(&self, length: Micrometres) -> impl Iterator<Item = Leg> {
        let ridden =
            move |step: &WayStep| if let Some(Halt::Ride(to)) = step.halt { Some(aboard(to, length)) } else { None };
        let legs = self.0.iter().flat_map(move |step| [step.leg].into_iter().chain(ridden(step)));
        legs.filter(|leg| leg.length() > Micrometres::ZERO)
    }

    /// Without so much of its end. Nothing if that would take a halt off it, or all of it.
    pub(super) fn shortened(mut self, mut by: Micrometres) -> Option<Self> {
        loop {
            let last = self.0.pop_back().filter(|last| last.halt.is_none())?;
            if last.leg.length() > by {
                self.0.push_back(last.leg.grown(End::Front, -by).into());
                return Some(self);
            }
            by -= last.leg.length();
        }
    }

    /// How far it is to the first halt, if that is within some distance.
    pub(super) fn halt_within(&self, reach: Micrometres) -> Option<Micrometres> {
        let ends = self.measured().map(|(from, step)| (from + step.leg.length(), step.halt));
        ends.take_while(|&(end, _)| end <= reach).find_map(|(end, halt)| halt.map(|_| end))
    }

    /// The train has gone on, but not past a halt.
    pub(super) fn consume(&mut self, mut distance: Micrometres) {
        while let Some(WayStep { leg, halt }) = self.0.front_mut() {
            let taken = distance.min(leg.length());
            (*leg, distance) = (leg.grown(End::Rear, -taken), distance - taken);
            if leg.length() > Micrometres::ZERO || halt.is_some() {
                break;
            }
            self.0.pop_front();
        }
    }

    /// Makes a halt where it ends, at `head`.
    pub(super) fn halt(&mut self, head: Place, halt: Halt) {
        match self.0.back_mut().filter(|last| last.halt.is_none()) {
            Some(last) => last.halt = Some(halt),
            None => self.0.push_back(WayStep { leg: Leg::from(head, End::Front, Micrometres::ZERO), halt: Some(halt) }),
        }
    }
}

/// The track that a train would cover, from its leading end back.
#[derive(Clone, Debug)]
pub(super) struct TrainBody(VecDeque<Leg>);

impl TrainBody {
    pub(super) fn of(train: &Train, leading: End) -> Self {
        let mut body = Self(train.legs.clone());
        if leading == End::Rear {
            body.turn();
        }
        body
    }

    pub(super) fn over(legs: impl IntoIterator<Item = Leg>) -> Self {
        Self(legs.into_iter().collect())
    }

    pub(super) fn legs(&self) -> impl DoubleEndedIterator<Item = Leg> + Clone {
        self.0.iter().copied()
    }

    /// Both face outwards.
    pub(super) fn head(&self) -> Place {
        self.0[0].tip(End::Front)
    }

    pub(super) fn tail(&self) -> Place {
        self.0[self.0.len() - 1].tip(End::Rear)
    }

    pub(super) fn turn(&mut self) {
        self.0.make_contiguous().reverse();
        self.0.iter_mut().for_each(|leg| *leg = leg.reversed());
    }

    pub(super) fn advance(&mut self, leg: Leg) {
        let mut spare = leg.length();
        if spare > Micrometres::ZERO {
            self.0.push_front(leg);
        }
        while let Some(last) = self.0.back_mut().filter(|_| spare > Micrometres::ZERO) {
            let taken = spare.min(last.length());
            (*last, spare) = (last.grown(End::Rear, -taken), spare - taken);
            if last.length() == Micrometres::ZERO {
                self.0.pop_back();
            }
        }
    }

    /// At the end of a way.
    pub(super) fn after(mut self, way: &Way) -> Self {
        way.0.iter().for_each(|&step| self.follow(step));
        self
    }

    pub(super) fn follow(&mut self, step: WayStep) {
        self.advance(step.leg);
        match step.halt {
            Some(Halt::Turn) => self.turn(),
            Some(Halt::Ride(to)) => *self = Self::over([aboard(to, self.legs().map(Leg::length).sum())]),
            _ => {}
        }
    }
}
