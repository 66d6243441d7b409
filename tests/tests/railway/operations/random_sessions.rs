//! Robots work seeded railways for several sessions, under the railway's own checks of every tick.

use std::env;

use highball_protocol::{Role, operations::JobStatus};
use highball_tests::towns::{Size, railway};
use oorandom::Rand32;
use serde_json::json;

use crate::{Railway, actor};

/// `SESSION_SEEDS=100..200` tries others.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let range = env::var("SESSION_SEEDS").ok();
    range
        .as_ref()
        .and_then(|it| it.split_once(".."))
        .map_or(0..usual, |(low, high)| low.parse().unwrap()..high.parse().unwrap())
}

fn small_railway(seed: u64) -> (Railway, Rand32) {
    let mut random = Rand32::new(seed);
    let (towns, services) = (random.rand_range(2..6), random.rand_range(1..5));
    let size = Size { towns, services, cars_a_track: 4, yard_tracks: 2, reach: 3 };
    eprintln!("seed {seed}: {size:?}");
    (Railway::load(&railway(seed, size)).unwrap(), random)
}

/// Gives the number of moves. The cars that have no move must be left on their spots.
fn hold_session(railway: &mut Railway, seed: u32, ticks: u64, meanwhile: impl FnMut(&mut Railway)) -> usize {
    let before = railway.records();
    railway.start_session(seed, true);
    railway.finish_session(12, ticks, meanwhile);
    let (moves, after) =
        (Vec::from_iter(railway.session().jobs.into_iter().flat_map(|job| job.moves)), railway.records());
    assert!(before.keys().eq(after.keys()), "a car is lost");
    let engines_trains = Vec::from_iter(before.values().filter(|it| it.powered).map(|it| &it.train));
    for car in before
        .values()
        .filter(|car| !engines_trains.contains(&&car.train) && moves.iter().all(|it| it.vehicle != car.id))
    {
        assert_eq!(after[&car.id].spot, car.spot, "{} has not been put back", car.id);
    }
    railway.command(json!({ "type": "endSession" }));
    moves.len()
}

#[test]
fn every_job_that_is_dealt_gets_done() {
    let (mut moves, mut ticks_together) = (0, 0);
    for seed in seeds(20) {
        let (mut railway, _) = small_railway(seed);
        for session in 0..3 {
            if session == 0 && seed % 4 == 0 {
                railway.world.check_invariants();
            } else {
                railway.reload();
            }
            moves += hold_session(&mut railway, session, 300, |railway| {
                let trains = railway.world.snapshot().state(highball_sim::Detail::Vehicles).trains;
                ticks_together += usize::from(trains.iter().filter(|train| train.speed != 0.0).count() > 1);
            });
        }
    }
    assert!(
        moves > 10 * seeds(20).count() && ticks_together > 0,
        "{moves} moves, {ticks_together} with two robots running"
    );
}

#[test]
fn robots_go_on_after_restarts_stops_and_a_member_who_takes_jobs_and_gives_them_back() {
    for seed in seeds(12) {
        let ((mut railway, mut random), member) = (small_railway(seed), actor("member", Role::Driver));
        for session in 0..2 {
            hold_session(&mut railway, session, 4_000, |railway| {
                let jobs = railway.session().jobs;
                let Some(job) = jobs.iter().find(|job| job.status == JobStatus::Working) else { return };
                let train = &railway.records()[&job.engine].train;
                match random.rand_range(0..4) {
                    0 => railway.command(json!({ "type": "stop", "train": train })),
                    1 if job.borrowed.is_empty() => {
                        railway.attempt_as(&member, json!({ "type": "takeJob", "job": job.id })).unwrap();
                        railway.step(200);
                        let _ = railway.attempt_as(&member, json!({ "type": "releaseJob", "job": job.id }));
                    }
                    _ => railway.reload(),
                }
            });
        }
    }
}

#[test]
fn twenty_services_on_one_line_finish() {
    let size = Size { towns: 12, services: 20, cars_a_track: 8, yard_tracks: 4, reach: 4 };
    let mut railway = Railway::load(&railway(1, size)).unwrap();
    let moves = hold_session(&mut railway, 1, 3_000, |_| {});
    assert!(moves > 50, "{moves}");
}
