//! The railway with the subsystems that work on it. This only passes things on, in the right order.

mod setup;
mod snapshot;

use std::mem;

use highball_protocol::{Code, Command, Problem, document::Document, jobs::Spot};
pub use snapshot::Snapshot;

use crate::{
    check::{Problems, Within},
    members::Actor,
    operations::Operations,
    railway::{Obstacles, Railway},
    roads::Roads,
    signalling::Signalling,
};

pub(crate) struct Layout {
    pub(crate) railway: Railway,
    pub(crate) signalling: Signalling,
    pub(crate) operations: Operations,
    pub(crate) roads: Roads,
}

impl Layout {
    /// Gives every fault found. `obstacles` are what its trains have to be clear of.
    pub(crate) fn build(mut document: Document, paused: bool, obstacles: Obstacles) -> Result<Self, Vec<Problem>> {
        let (mut signalling, mut operations, mut roads) = <(Signalling, Operations, Roads)>::default();
        let mut problems = Problems::default();
        let (mut railway, is_track_whole) = Railway::build(&mut document, paused, &mut problems);
        for (index, train) in mem::take(&mut document.trains).into_iter().enumerate() {
            // On broken track, that a train finds no place to stand says nothing new.
            if let Err(problem) = railway.place_as_written(&mut signalling, &train, obstacles)
                && (is_track_whole || !matches!(problem.code, Code::NoRoom | Code::UnknownEdge))
            {
                problems.push(problem.within(format_args!("trains[{index}]")).about(&train.id));
            }
        }
        if is_track_whole {
            signalling.build(&mut railway.view(), &document, &mut problems);
        }
        roads.build(&mut railway.view(), &document, &mut problems);
        operations.build(&mut railway.view(), &document, &mut problems);
        operations.assign_robots(&mut railway.view(), &mut signalling);
        railway.events.clear();
        problems.or(Self { railway, signalling, operations, roads })
    }

    /// One that goes on as this would, but with no roads. See [`Railway::copy`].
    pub(crate) fn copy(&self) -> Self {
        let (railway, signalling, operations) = (self.railway.copy(), self.signalling.clone(), self.operations.copy());
        Self { railway, signalling, operations, roads: Roads::default() }
    }

    /// Nothing if the command is for none of them. Follow one that is accepted with [`Self::settle`].
    pub(crate) fn obey(&mut self, actor: &Actor, command: &Command) -> Option<Result<(), Problem>> {
        if let Command::StopAll {} = command {
            self.operations.stop_robots(&mut self.railway.view());
        }
        let time = self.railway.fast_time();
        let outcome = self.pass_on(actor, command);
        let (railway, signalling) = (&mut self.railway.view(), &mut self.signalling);
        match (&outcome, command) {
            (Some(Ok(())), Command::Stop { train, .. }) => self.operations.hold_robots_of(railway, signalling, train),
            (Some(Ok(())), Command::SetClock { .. }) => {
                let now = railway.fast_time();
                self.operations.follow_clock(railway, time, now);
            }
            (Some(Ok(())), Command::SetService { service }) => self.operations.follow_service(railway, service, time),
            _ => {}
        }
        outcome
    }

    fn pass_on(&mut self, actor: &Actor, command: &Command) -> Option<Result<(), Problem>> {
        match command {
            Command::SetSpot { spot, spread } => Some(self.set_spot(spot, spread.unwrap_or(false))),
            Command::RemoveSpot { spot } => Some(self.remove_spot(spot)),
            Command::RemoveLocation { location } => Some(self.remove_location(location)),
            Command::SetUp { setup } => Some(self.set_up(actor, setup).within("setup")),
            _ => (self.railway.obey(&mut self.signalling, actor, command))
                .or_else(|| self.signalling.obey(&mut self.railway.view(), actor, command))
                .or_else(|| self.operations.obey(&mut self.railway.view(), &mut self.signalling, actor, command))
                .or_else(|| self.roads.obey(&mut self.railway.view(), actor, command)),
        }
    }

    fn set_spot(&mut self, spot: &Spot, spread: bool) -> Result<(), Problem> {
        self.railway.set_spot(spot, spread).within("spot")?;
        self.signalling.renew_stops_at(&mut self.railway.view(), &spot.id);
        Ok(())
    }

    fn remove_spot(&mut self, id: &str) -> Result<(), Problem> {
        let spot = self.railway.spots.find(id)?.clone();
        self.signalling.keep_stops_at(&mut self.railway.view(), &spot);
        self.railway.remove_spot(id);
        self.operations.drop_jobs_at(&mut self.railway.view(), |spot| spot == id);
        Ok(())
    }

    fn remove_location(&mut self, id: &str) -> Result<(), Problem> {
        self.operations.check_no_service_stops_at(id)?;
        self.railway.remove_location(id)
    }

    /// Lets each catch up with whatever a command has changed.
    pub(crate) fn settle(&mut self) {
        self.railway.unsettle();
        let railway = &mut self.railway.view();
        self.roads.work_barriers(railway);
        self.signalling.settle(railway);
        self.operations.review(railway);
        self.operations.assign_robots(railway, &mut self.signalling);
    }

    /// Before each tick. What robots do counts as commands, and is no part of the tick itself.
    pub(crate) fn work_robots(&mut self) {
        if self.operations.work_robots(&mut self.railway.view(), &mut self.signalling) {
            self.settle();
        }
    }

    /// Whether another tick could change anything.
    pub(crate) fn is_moving(&self) -> bool {
        self.railway.is_moving()
            || self.roads.roadway.is_moving()
            || self.signalling.is_awake()
            || self.operations.is_awake()
    }

    /// Runs one tick. Gives a measure of the work.
    pub(crate) fn step(&mut self) -> usize {
        let Self { railway, signalling, operations, roads } = self;
        let looks = signalling.step(&mut railway.view());
        let has_active_trains = !railway.active.is_empty();
        let (hops, has_changed) = railway.step(signalling);
        operations.follow_trains(&mut railway.view());
        if has_changed {
            signalling.stay_awake(railway);
        }
        if has_active_trains {
            roads.work_barriers(&mut railway.view());
        }
        let cars = roads.step(&mut railway.view());
        railway.header.tick += 1;
        operations.review(&mut railway.view());
        looks + hops + cars
    }
}
