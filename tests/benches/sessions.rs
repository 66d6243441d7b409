//! A large session: how long it takes to deal, and what its robots cost, each as a share of a tick.
//!
//! It is one whole session and no repeated sample, since planning comes in bursts. Run it with `cargo bench --bench sessions`.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::time::{Duration, Instant};

use highball_protocol::{Command, Member, Role, document::Document, operations::JobStatus};
use highball_sim::{Actor, Detail, World};
use highball_tests::towns::{Size, railway};

/// Thirty of these make a second.
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 30);

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

fn share_of_tick(time: Duration) -> String {
    format!("{time:.2?}, or {:.2}% of a tick", 100.0 * time.div_duration_f64(TICK))
}

fn main() {
    let size = Size { towns: 90, services: 60, cars_a_track: 16, yard_tracks: 4, reach: 4 };
    let document = Document::from_json(&railway(1, size).to_string()).unwrap();
    let mut world = World::new(document.clone(), false).unwrap();
    let actor = Actor { member: Member::new("a".to_owned(), "A".to_owned(), Role::Dispatcher), socket: None };

    let start = Command::StartSession { seed: Some(1), robots: Some(true) };
    let mut slices = vec![timed(|| world.apply_within(&actor, &start, None).unwrap()).1];
    while let (false, time) = timed(|| world.continue_deal()) {
        slices.push(time);
    }
    slices.push(timed(|| world.finish_deal().unwrap()).1);
    let session = world.session().unwrap();
    let moves: usize = session.jobs.iter().map(|job| job.moves.len()).sum();
    println!(
        "{} vehicles, {} services, {} pieces: {moves} moves",
        world.vehicles(),
        session.jobs.len(),
        world.track().len()
    );
    println!(
        "Dealing: {:.2?}; its longest slice: {}",
        slices.iter().sum::<Duration>(),
        share_of_tick(*slices.iter().max().unwrap())
    );

    let (mut ticks, mut busy, mut most_running) = (Vec::new(), Vec::new(), 0);
    while world.session().unwrap().jobs.iter().any(|job| job.status != JobStatus::Done) {
        assert!(world.is_moving(), "robots are stuck: {:?}", world.snapshot().state(Detail::Vehicles).robots);
        let some = Vec::from_iter((0..300).map(|_| timed(|| (world.advance(1), world.drain_events().count())).1));
        let running =
            world.snapshot().state(Detail::Vehicles).trains.iter().filter(|train| train.autopilot.is_some()).count();
        busy.extend(some.iter().filter(|_| running >= 20));
        ticks.extend(some);
        most_running = most_running.max(running);
    }
    let mean = |ticks: &[Duration]| ticks.iter().sum::<Duration>() / ticks.len().max(1) as u32;
    println!("Robots finish in {:.1} hours; at most {most_running} run at once", ticks.len() as f64 / 108_000.0);
    println!("The mean of the {} ticks with twenty or more running: {}", busy.len(), share_of_tick(mean(&busy)));
    println!("The longest tick: {}", share_of_tick(*ticks.iter().max().unwrap()));
    compare_sampling(&document, &actor, &start);
}

/// Two worlds run the session's first ten minutes tick about, and one of them keeps it for looking back.
fn compare_sampling(document: &Document, actor: &Actor, start: &Command) {
    let mut worlds = [(); 2].map(|()| World::new(document.clone(), false).unwrap());
    worlds[1].start_sampling(None);
    worlds.iter_mut().for_each(|world| world.apply(actor, start).unwrap());
    let (mut sums, mut most_added) = ([Duration::ZERO; 2], Duration::ZERO);
    for _ in 0..18_000 {
        let tick =
            |world: &mut World| timed(|| (world.advance(1), world.drain_events().count(), world.take_clips(false))).1;
        let [plain, sampled] = worlds.each_mut().map(tick);
        sums = [sums[0] + plain, sums[1] + sampled];
        most_added = most_added.max(sampled.saturating_sub(plain));
    }
    println!("Keeping it for looking back makes ticks {:.2} times as long", sums[1].div_duration_f64(sums[0]));
    println!("The most that this added to one: {}", share_of_tick(most_added));
}
