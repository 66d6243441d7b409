//! A train as clients see it. Transformations are worked out here on demand, and never stored.

use highball_protocol::{
    End, Mover, document,
    state::{AxleState, TrainState, VehicleState},
};

use super::{
    Train,
    consist::{Consist, Vehicle},
    freight::Freight,
};
use crate::{
    catalogue::Livery,
    geometry::{Axle, Kernel, Sample},
    header::Header,
    track::{Place, Track},
};

impl Train {
    /// Overwrites a mover, keeping its memory.
    pub(crate) fn fill(&self, mover: &mut Mover, track: &Track, kernel: Option<Kernel>) {
        mover.handle = self.handle;
        mover.speed = self.motion.speed().si();
        self.transform(track, kernel, &mut mover.axles);
        mover.turns.clear();
        if self.legs.iter().any(|leg| track[leg.edge].curve.has_turns()) {
            mover.turns.extend(self.turns(track));
        }
        if mover.turns.iter().all(|&turn| turn == 0.0) {
            mover.turns.clear();
        }
    }

    /// How far each vehicle's body is turned, which goes by the track under its middle.
    fn turns(&self, track: &Track) -> impl Iterator<Item = f64> {
        let middles = self.consist.vehicles.iter().map(|it| it.behind_front + it.length.half());
        self.places(middles).map(|place| track[place.edge].curve.turn_at(place.ess.si()))
    }

    /// `now` is by the fast clock.
    pub(crate) fn state(&self, track: &Track, now: Option<f64>, detail: Detail) -> TrainState {
        let axles: Vec<_> = self.axle_places().zip(&self.consist.axles).collect();
        let mut poses = Vec::new();
        if detail == Detail::Axles {
            self.transform(track, Some(Kernel::best()), &mut poses);
        }
        let axle = |index: usize| {
            let ((place, axle), pose) = (axles[index], *poses.get(index)?);
            Some(AxleState::new(track[place.edge].obj_id.clone(), place.ess.si(), place.is_a_to_b, axle.inverse, pose))
        };
        let vehicle = |(vehicle, turn): (&Vehicle, f64)| {
            let mut state = vehicle_state(track, &self.consist, vehicle, &axles[vehicle.axles.clone()], detail);
            (state.turn, state.axles) = (turn, vehicle.axles.clone().filter_map(axle).collect());
            state
        };
        let vehicles = self.consist.vehicles.iter().zip(self.turns(track)).map(vehicle).collect();
        let mut state =
            TrainState::new(self.id().to_owned(), self.handle, self.consist.handling.max_speed.si(), vehicles);
        state.name = self.consist.name.clone();
        state.speed = self.motion.speed().si();
        state.throttle = self.motion.throttle.si();
        state.driver = self.driver.as_ref().map(|driver| driver.member.clone());
        state.driver_name = self.driver.as_ref().map(|driver| driver.name.clone());
        state.autopilot = self.autopilot.as_ref().map(|progress| Box::new(progress.state(now)));
        state.blocked = self.blocked.as_ref().map(|(_, blockage)| (**blockage).clone());
        state
    }

    /// As it stands now. A throttle that was set over a socket would not outlast a restart, so it is left out here too.
    pub(crate) fn definition(&self, track: &Track, header: &Header) -> document::Train {
        let mut train = self.consist.definition();
        write_place(&mut train, track, self.tip(End::Front));
        train.autopilot = self.own_schedule().map(|progress| progress.definition(header));
        if self.driver.as_ref().is_none_or(|driver| driver.socket.is_none()) {
            train.throttle = self.motion.throttle.si();
        }
        train
    }
}

/// Says in a document's train where its front buffer is.
pub(crate) fn write_place(train: &mut document::Train, track: &Track, Place { edge, ess, is_a_to_b }: Place) {
    (train.edge, train.ess, train.is_a_to_b) = (Some(track[edge].obj_id.clone()), Some(ess.si()), is_a_to_b);
}

fn vehicle_state(
    track: &Track,
    consist: &Consist,
    vehicle: &Vehicle,
    axles: &[(Place, &Axle)],
    detail: Detail,
) -> VehicleState {
    // The body rests on bogies, and on axles that have none.
    let groups = axles.chunk_by(|(_, one), (_, next)| one.bogie.is_some() && one.bogie == next.bogie);
    let support = |group: &[(Place, &Axle)]| {
        Support::between(Support::axle(track, group[0]), Support::axle(track, group[group.len() - 1]))
    };
    let supports: Vec<_> = groups.clone().map(support).collect();
    let body = Support::between(supports[0], supports[supports.len() - 1]);
    let middle = vehicle.behind_front.si() + vehicle.length.si() / 2.0;
    let pose = body.at(middle).transformation(!vehicle.inverse);

    let mut state = VehicleState::new(vehicle.id.clone(), vehicle.length.si(), pose, consist.wheelsets(vehicle));
    state.stock = vehicle.stock.as_ref().map(|stock| stock.id.clone());
    Livery { name: state.name, number: state.number, look: state.look, colour: state.colour } = vehicle.livery();
    Freight { mark: state.mark, car_type: state.car_type, load: state.load, waybill: state.waybill } =
        vehicle.freight().clone();
    (state.powered, state.lights, state.inverse) = (vehicle.powered, vehicle.lights, vehicle.inverse);
    if detail == Detail::Axles {
        let bogies = groups.zip(&supports).filter(|(group, _)| group[0].1.bogie.is_some());
        state.bogies = bogies.map(|(_, bogie)| bogie.sample.transformation(!vehicle.inverse)).collect();
    }
    state
}

/// An axle, or a rigid frame carried by two supports. It faces the train's front.
#[derive(Clone, Copy)]
struct Support {
    behind_front: f64,
    sample: Sample,
}

impl Support {
    fn axle(track: &Track, (place, axle): (Place, &Axle)) -> Self {
        Self { behind_front: axle.behind_front.si(), sample: track.sample(place) }
    }

    /// Midway on the line through two supports. Two in one place give no line, and the front one's direction serves.
    fn between(front: Self, rear: Self) -> Self {
        let (behind_front, front, rear) = (front.behind_front.midpoint(rear.behind_front), front.sample, rear.sample);
        let along = (front.position - rear.position).try_normalize().unwrap_or(front.along);
        let up = (front.up + rear.up).reject_from_normalized(along).try_normalize();
        let up = up.unwrap_or_else(|| along.any_orthonormal_vector());
        Self { behind_front, sample: Sample { position: front.position.midpoint(rear.position), along, up } }
    }

    fn at(self, behind_front: f64) -> Sample {
        Sample {
            position: self.sample.position + self.sample.along * (self.behind_front - behind_front),
            ..self.sample
        }
    }
}

/// How far down a state goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Vehicles,
    Axles,
}
