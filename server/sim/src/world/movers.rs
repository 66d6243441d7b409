//! Trains and cars alike, as frames have them. Nothing is worked out for one until it is asked for.

use glam::Vec3Swizzles;
use highball_protocol::{End, Event, Mover};

use super::World;
use crate::{
    geometry::Kernel,
    layout::Snapshot,
    movers::{CarId, Extent, MoverId, TrainId},
    railway::{Detail, Train},
    roads::Car,
};

impl World {
    pub fn movers(&self) -> impl Iterator<Item = MoverId> {
        let trains = self.layout.railway.trains.ids().map(|id| MoverId::Train(id.0));
        trains.chain(self.layout.roads.roadway.ids().map(|id| MoverId::Car(id.0)))
    }

    /// Adds those that an event has described afresh since the last call, and those that have gone.
    pub fn drain_renewed(&mut self, movers: &mut Vec<MoverId>) {
        movers.extend(self.layout.railway.unshown.renewed.drain().map(MoverId::Train));
        movers.extend(self.layout.roads.roadway.unshown.renewed.drain().map(MoverId::Car));
    }

    /// Adds those that belong in the next frame: they are new, or have moved or changed speed.
    pub fn drain_moved(&mut self, movers: &mut Vec<MoverId>) {
        movers.extend(self.layout.railway.unshown.moved.drain().map(MoverId::Train));
        movers.extend(self.layout.roads.roadway.unshown.moved.drain().map(MoverId::Car));
    }

    /// In place of both, when nobody is watching.
    pub fn forget_movement(&mut self) {
        for unshown in [&mut self.layout.railway.unshown, &mut self.layout.roads.roadway.unshown] {
            unshown.moved.drain().chain(unshown.renewed.drain()).for_each(drop);
        }
    }

    pub fn extent(&self, id: MoverId) -> Extent {
        match id {
            // However it bends, no part of a train is further than half its length from midway between its buffers.
            MoverId::Train(slot) => {
                let (train, consist) = (self.train(slot), &self.train(slot).consist);
                let [front, rear] = [End::Front, End::Rear].map(|end| train.tip(end));
                let [front, rear] = [front, rear].map(|tip| self.track()[tip.edge].curve.position(tip.ess.si()).xz());
                let (vehicles, axles) = (consist.vehicles.len(), consist.axles.len());
                Extent { centre: front.midpoint(rear).into(), radius: consist.length.si() / 2.0, vehicles, axles }
            }
            MoverId::Car(slot) => {
                let body = &self.car(slot).body;
                Extent { centre: body.centre.xz().into(), radius: body.radius(), vehicles: 1, axles: 2 }
            }
        }
    }

    /// Overwrites a mover, keeping its memory. With no kernel, it is done by the plain code that the kernel is held to.
    pub fn fill(&self, id: MoverId, kernel: Option<Kernel>, mover: &mut Mover) {
        match id {
            MoverId::Train(slot) => self.train(slot).fill(mover, self.track(), kernel),
            MoverId::Car(slot) => self.car(slot).fill(mover),
        }
    }

    /// What a client is told when it comes into their area.
    pub fn entry(&self, id: MoverId) -> Event {
        match id {
            MoverId::Train(slot) => Event::TrainEntered {
                train: Box::new(self.train(slot).state(
                    self.track(),
                    self.layout.railway.fast_time(),
                    Detail::Vehicles,
                )),
            },
            MoverId::Car(slot) => Event::CarEntered { car: Box::new(self.layout.roads.roadway.state(CarId(slot))) },
        }
    }

    pub fn exit(&self, id: MoverId) -> Event {
        match id {
            MoverId::Train(slot) => Event::TrainLeft { train: self.train(slot).id().to_owned() },
            MoverId::Car(slot) => Event::CarLeft { car: self.car(slot).id().to_owned() },
        }
    }

    /// With only these trains and cars.
    pub fn snapshot_of(&self, movers: impl Iterator<Item = MoverId>) -> Snapshot {
        let (mut trains, mut cars) = (Vec::new(), Vec::new());
        movers.for_each(|id| match id {
            MoverId::Train(slot) => trains.push(TrainId(slot)),
            MoverId::Car(slot) => cars.push(CarId(slot)),
        });
        trains.sort_unstable_by_key(|&id| self.layout.railway.trains[id].id());
        cars.sort_unstable_by_key(|&id| self.layout.roads.roadway[id].id());
        self.layout.snapshot_of(trains.into_iter(), cars.into_iter())
    }

    fn train(&self, slot: usize) -> &Train {
        &self.layout.railway.trains[TrainId(slot)]
    }

    fn car(&self, slot: usize) -> &Car {
        &self.layout.roads.roadway[CarId(slot)]
    }
}
