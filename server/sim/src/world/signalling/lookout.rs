//! What lies ahead of members' trains, and what comes of their ignoring it.

use highball_protocol::{
    Event,
    signalling::{Aspect, SignalAhead, SignalRule},
};

use super::{claims::Owner, piloting::braking_distance};
use crate::{
    track::Place,
    train::{End, Leg, Train, TrainId},
    units::{Micrometres, Speed},
    world::World,
};

/// Edges that one look along the track takes in.
const EDGES: usize = 1_024;
/// How far ahead a driver is told of a signal.
const SIGHTING: Micrometres = Micrometres::metres(5_000);
/// A train is taken to run on for this long before it brakes.
const REACTION_SECONDS: f64 = 1.0;

impl World {
    /// The track that a train would take from a place as the switches stand, up to a distance.
    pub(super) fn open_track(&self, from: Place, distance: Micrometres) -> impl Iterator<Item = Leg> {
        let (mut next, mut left) = (Some(from), distance);
        let legs = std::iter::from_fn(move || {
            let place = next.filter(|_| left > Micrometres::ZERO)?;
            let leg = self.track.rest_of_edge(place).first(left);
            (next, left) =
                (self.track.exits(place).iter().copied().find(|exit| self.is_open(exit.edge)), left - leg.length());
            Some(leg)
        });
        legs.filter(|leg| leg.length() > Micrometres::ZERO).take(EDGES)
    }

    /// Whether a leg goes on from a place, over a joint or not.
    pub(super) fn begins_at(&self, leg: Leg, place: Place) -> bool {
        let start = leg.tip(End::Rear).turned();
        start == place
            || self.track.node_ahead(place).1 == Micrometres::ZERO && self.track.exits(place).contains(&start)
    }

    /// The track in which a train could stop.
    pub(super) fn braking_track(&self, train: &Train) -> impl Iterator<Item = Leg> {
        let speed = train.motion.speed().si();
        let distance = braking_distance(train, speed) + Micrometres::from_si(REACTION_SECONDS * speed.abs());
        self.open_track(train.tip(if speed > 0.0 { End::Front } else { End::Rear }), distance)
    }

    pub(super) fn claim_braking_distances(&mut self) {
        let mut braking = std::mem::take(&mut self.signalling.braking);
        braking.clear_all();
        for &id in self.active.iter().filter(|&&id| self.pilot(id).is_none()) {
            braking.set(Owner::Train(id), self.braking_track(&self.trains[id.0]));
        }
        self.signalling.braking = braking;
    }

    /// The least of those under it, in m/s.
    pub(in crate::world) fn speed_limit(&self, train: &Train) -> Option<f64> {
        train.legs.iter().filter_map(|leg| self.track.piece_of(leg.edge).settings.speed_limit).reduce(f64::min)
    }

    /// The speed that a member's train makes for.
    pub(in crate::world) fn permitted_throttle(&self, train: &Train) -> Speed {
        let limit =
            (self.signalling.rule == SignalRule::Brake).then(|| self.speed_limit(train)).flatten().map(Speed::from_si);
        limit.map_or(train.motion.throttle, |limit| train.motion.throttle.clamp(-limit, limit))
    }

    pub(in crate::world) fn signal_ahead(&self, from: Place) -> Option<SignalAhead> {
        let (distance, post) = self.signals_over(from, SIGHTING).next()?;
        Some(SignalAhead::new(post.id.clone(), distance.si(), post.aspect))
    }

    fn signals_over(
        &self,
        from: Place,
        distance: Micrometres,
    ) -> impl Iterator<Item = (Micrometres, &super::signals::Post)> {
        let legs = self.open_track(from, if self.signalling.signals.is_empty() { Micrometres::ZERO } else { distance });
        let measured =
            legs.scan(Micrometres::ZERO, |come, leg| Some((std::mem::replace(come, *come + leg.length()), leg)));
        measured.flat_map(|(come, leg)| self.signalling.signals.along(leg).map(move |(into, post)| (come + into, post)))
    }

    /// A train has gone this far from a place.
    #[inline]
    pub(in crate::world) fn note_passage(&mut self, id: TrainId, from: Place, distance: Micrometres) {
        if let (Some(pilot), _) = self.pilot_and_train(id) {
            pilot.has_moved(distance);
        } else if !self.signalling.signals.is_empty() {
            self.watch_signals(id, from, distance);
        }
    }

    fn watch_signals(&mut self, id: TrainId, from: Place, distance: Micrometres) {
        let Some((_, post)) = self.signals_over(from, distance).find(|(_, post)| post.aspect == Aspect::Red) else {
            return;
        };
        let (signal, braked) = (post.id.clone(), self.signalling.rule == SignalRule::Brake);
        self.events.push(Event::SignalPassed { train: self.trains[id.0].id().to_owned(), signal, braked });
        let train = &mut self.trains[id.0];
        if braked {
            train.motion.outstanding = Micrometres::ZERO;
            if std::mem::take(&mut train.motion.throttle) != Speed::ZERO {
                self.events.push(Event::ThrottleChanged { train: train.id().to_owned(), throttle: 0.0 });
            }
        }
    }
}
