//! Spots, switch lists, sessions and robots.

mod business;
mod interference;
mod random_sessions;
mod robots;
mod sessions;
mod switch_lists;

use std::collections::BTreeMap;

use highball_protocol::operations::{JobStatus, Session, VehicleRecord};
use highball_sim::World;
use serde_json::{Value, json};

use crate::Railway;

const HOUR: u64 = 108_000;

impl Railway {
    fn session(&self) -> Session {
        Session::clone(&self.world.session().unwrap())
    }

    fn records(&self) -> BTreeMap<String, VehicleRecord> {
        self.world.vehicle_records().into_iter().map(|record| (record.id.clone(), record)).collect()
    }

    fn start_session(&mut self, seed: u32, robots: bool) {
        self.command(json!({ "type": "startSession", "seed": seed, "robots": robots }));
    }

    fn robots(&self) -> Value {
        json!(self.world.snapshot().state(highball_sim::Detail::Vehicles).robots)
    }

    /// Enough to load the layout again, and see what is wrong.
    fn report(&self) -> Value {
        json!({ "robots": self.robots(), "document": self.world.snapshot().document() })
    }

    /// As after a kill.
    fn reload(&mut self) {
        self.world = World::restore(self.world.saved()).unwrap();
    }

    /// Runs until every job is done, with something done every so many ticks. Each car must then be where its move says.
    #[track_caller]
    fn finish_session(&mut self, hours: u64, ticks: u64, mut meanwhile: impl FnMut(&mut Self)) {
        let end = self.world.header().tick + hours * HOUR;
        while self.session().jobs.iter().any(|job| job.status != JobStatus::Done) {
            assert!(self.world.header().tick < end, "robots are stuck: {}", self.report());
            self.step(ticks);
            self.events();
            assert!(self.world.is_moving() || self.robots() == json!({}), "robots have given up: {}", self.report());
            meanwhile(self);
        }
        let records = self.records();
        for line in self.session().jobs.iter().flat_map(|job| &job.moves) {
            assert!(
                line.done && records[&line.vehicle].spot.as_ref() == Some(&line.to),
                "{line:?}: {:?}",
                records[&line.vehicle]
            );
        }
    }
}
