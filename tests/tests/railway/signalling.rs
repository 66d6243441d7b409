//! Routes, signals, and trains that drive themselves.

mod autopilot;
mod changing;
mod deadlock;
mod keeping;
mod orders;
mod random;
mod remedies;
mod routes;
mod signals;
mod stops;
mod timetables;
mod turntables;

use highball_protocol::signalling::{AutopilotState, AutopilotStatus};
use highball_tests::track::{End, Plan, with};
use serde_json::{Value, json};

use crate::{Railway, distance, state};

/// `west`, then a line `l0`, a loop `p0`, a line `l1` and so on, and `east`. The ends are 250 m long.
pub(crate) fn single_line(loops: &[f64]) -> Plan {
    let mut plan = Plan::default();
    let mut end = plan.straight("west", &End::default(), 250.0);
    for (index, &length) in loops.iter().enumerate() {
        end = plan.straight(&format!("l{index}"), &end, 400.0);
        end = plan.passing_loop(&format!("p{index}"), &end, length);
    }
    end = plan.straight("last", &end, 400.0);
    plan.straight("east", &end, 250.0);
    plan
}

fn schedule(train: &str, stops: &[&str], fields: Value) -> Value {
    let stops = Vec::from_iter(stops.iter().map(|edge| json!({ "edge": edge, "dwell": 2 })));
    with(json!({ "type": "autopilot", "train": train, "stops": stops }), fields)
}

impl Railway {
    #[track_caller]
    fn send(&mut self, train: &str, stops: &[&str]) {
        self.command(schedule(train, stops, json!({})));
    }

    #[track_caller]
    fn shuttle(&mut self, train: &str, stops: &[&str]) {
        self.command(schedule(train, stops, json!({ "repeat": true })));
    }

    fn autopilot(&self, train: &str) -> AutopilotState {
        *self.train(train).autopilot.unwrap()
    }

    #[track_caller]
    fn assert_finished(&self, train: &str, edge: &str) {
        assert_eq!(
            (self.autopilot(train).status, self.edges(train).contains(&edge.to_owned())),
            (AutopilotStatus::Finished, true),
            "{}",
            self.doings()
        );
    }

    fn doings(&self) -> String {
        let line = |train: highball_protocol::state::TrainState| {
            let doing = train.autopilot.map(|it| {
                format!("{} for {} after {}: {:?}", it.status, it.stops[it.next as usize].edge, it.arrivals, it.detail)
            });
            format!("{} on {:?} at {:.0?}: {doing:?}\n", train.id, self.edges(&train.id), self.xs(&train.id)[0])
        };
        state(self).trains.into_iter().map(line).collect()
    }

    /// No train touches another or runs into anything, and each one arrives somewhere in every so many minutes.
    #[track_caller]
    fn assert_runs(&mut self, rounds: usize, minutes: u64) {
        for _ in 0..rounds {
            let before = state(self);
            for _ in 0..minutes {
                self.step(30 * 60);
                let places = |train: &highball_protocol::state::TrainState| {
                    Vec::from_iter(
                        train.vehicles.iter().flat_map(|it| &it.axles).map(|axle| axle.transformation.translation()),
                    )
                };
                let trains = Vec::from_iter(state(self).trains.iter().map(places));
                for (index, one) in trains.iter().enumerate() {
                    assert!(
                        trains[..index]
                            .iter()
                            .flatten()
                            .all(|&other| one.iter().all(|&axle| distance(axle, other) > 2.9))
                    );
                }
            }
            let blocked =
                self.events().into_iter().find(|event| matches!(event, highball_protocol::Event::TrainBlocked { .. }));
            assert_eq!(blocked, None, "{}", self.doings());
            for train in before.trains.iter().filter(|train| train.autopilot.is_some()) {
                assert!(
                    self.autopilot(&train.id).arrivals > train.autopilot.as_ref().unwrap().arrivals,
                    "{} starves:\n{}",
                    train.id,
                    self.doings()
                );
            }
        }
    }
}
