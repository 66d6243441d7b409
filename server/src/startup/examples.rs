//! The layouts that the first start makes.

use anyhow::anyhow;
use highball_protocol::{Command, Problem, building::Extension, document::Document, jobs::JobKind};
use highball_sim::{Actor, World};

use crate::{
    cluster::{Layouts, Location},
    identity::{self, Author},
    layout::Order,
};

pub(crate) const DEMO_ID: &str = "demo";

type Example = fn() -> anyhow::Result<World>;

const EXAMPLES: [(&str, Example); 5] = [
    (DEMO_ID, demo),
    ("inglenook", puzzle),
    ("coaster", || read(include_bytes!("../../layouts/coaster.json"))),
    ("pieces", pieces),
    ("valley", valley),
];

pub(crate) async fn make(layouts: &Layouts) -> anyhow::Result<()> {
    for (id, example) in EXAMPLES {
        if matches!(layouts.locate(id).await?, Location::Nowhere) {
            layouts.create(id, Author::server(), Order::Replace(Box::new(example()?))).await?;
        }
    }
    Ok(())
}

fn read(file: &[u8]) -> anyhow::Result<World> {
    highball_formats::load(file, false, None).map(|(world, _)| world).map_err(faulty)
}

fn faulty(problems: Vec<Problem>) -> anyhow::Error {
    anyhow!("it is faulty: {problems:?}")
}

fn give(world: &mut World, command: Command) -> Result<(), Problem> {
    world.apply(&Actor { member: identity::administrator(), socket: None }, &command)
}

/// By way of its document, so that what was done to it is nobody's edit to undo.
fn finished(world: &World, name: Option<&str>) -> anyhow::Result<World> {
    let mut document = world.snapshot().document();
    document.name = name.map(str::to_owned).or(document.name);
    World::new(document, false).map_err(faulty)
}

pub(crate) fn demo() -> anyhow::Result<World> {
    let mut world = read(include_bytes!("../../layouts/demo.json"))?;
    give(&mut world, Command::PlaceSignals {})?;
    finished(&world, None)
}

fn puzzle() -> anyhow::Result<World> {
    let mut world = read(include_bytes!("../../layouts/inglenook.json"))?;
    give(&mut world, Command::DealJobs { seed: Some(7), kind: Some(JobKind::MakeUp), count: None })?;
    let mut document = world.snapshot().document();
    document.switch_list.iter_mut().for_each(|list| list.casual = true);
    World::new(document, false).map_err(faulty)
}

/// Its robots wait for the first member, who would otherwise find the work done.
fn valley() -> anyhow::Result<World> {
    let mut world = read(include_bytes!("../../layouts/valley.json"))?;
    give(&mut world, Command::StartSession { seed: Some(1), robots: None })?;
    let mut document = world.snapshot().document();
    document.session.iter_mut().for_each(|session| session.standby = true);
    World::new(document, false).map_err(faulty)
}

/// One of every shape that needs no points, in rows.
fn pieces() -> anyhow::Result<World> {
    let mut world = World::new(Document::new(Vec::new()), false).map_err(faulty)?;
    let shapes = highball_sim::catalogue().into_iter().filter(|shape| !shape.sizes.is_empty());
    let mut row = 0.0;
    for group in Vec::from_iter(shapes).chunks(4) {
        let across = || group.iter().flat_map(|shape| shape.outline.iter().flatten()).map(|point| point[2]);
        row += 25.0 - across().fold(0.0, f64::min);
        for (column, shape) in (0..).zip(group) {
            let mut laid = Extension::new(&shape.id);
            (laid.obj_id, laid.position) = (Some(shape.id.clone()), Some([f64::from(column) * 100.0, 0.0, row]));
            give(&mut world, Command::Extend(laid))?;
            give(&mut world, Command::NamePiece { piece: shape.id.clone(), name: Some(shape.description.clone()) })?;
        }
        row += across().fold(0.0, f64::max);
    }
    finished(&world, Some("Every piece"))
}

#[cfg(test)]
mod tests {
    use highball_protocol::{Command, Event};
    use highball_sim::Detail;

    use super::{EXAMPLES, demo, give, valley};

    #[test]
    fn no_example_has_a_warning() {
        for (id, example) in EXAMPLES {
            assert_eq!(example().unwrap().warnings(), [], "{id}");
        }
    }

    #[test]
    fn the_valleys_robots_set_off_when_a_job_is_taken_and_finish_every_session() {
        let mut world = valley().unwrap();
        let jobs = world.session().unwrap().jobs.clone();
        assert!(!world.is_moving() && jobs.iter().all(|job| job.moves.len() >= 3), "{jobs:?}");
        give(&mut world, Command::TakeJob { job: jobs[0].id.clone() }).unwrap();
        assert_eq!(world.snapshot().state(Detail::Vehicles).robots.len(), jobs.len() - 1);
        give(&mut world, Command::ReleaseJob { job: jobs[0].id.clone() }).unwrap();
        for seed in 0..4 {
            world.advance(30 * 3600 * 3);
            give(&mut world, Command::EndSession {}).unwrap();
            let report = world.session().unwrap().report.clone().unwrap();
            assert!(report.moves >= 8 && report.done == report.moves, "{seed}: {report:?}");
            give(&mut world, Command::StartSession { seed: Some(seed), robots: Some(true) }).unwrap();
        }
    }

    #[test]
    fn the_running_trains_lap_for_an_hour() {
        for (id, example) in EXAMPLES.into_iter().filter(|(id, _)| ["demo", "coaster"].contains(id)) {
            let mut world = example().unwrap();
            world.advance(30 * 3600);
            assert_eq!(world.drain_events().find(|event| matches!(event, Event::TrainBlocked { .. })), None, "{id}");
            for autopilot in
                world.snapshot().state(Detail::Vehicles).trains.into_iter().filter_map(|train| train.autopilot)
            {
                assert!(autopilot.arrivals >= 24 && autopilot.late.is_some_and(|late| late < 300.0), "{autopilot:?}");
            }
            let cars = world.snapshot().cars();
            assert!(cars.iter().all(|car| !car.self_driving || car.laps > 20), "{cars:?}");
            assert!(world.is_moving(), "{id}");
        }
    }

    #[test]
    fn a_guest_who_only_opens_the_throttle_has_a_clear_run() {
        const SECONDS: u32 = 20 * 60;
        const LAP_METRES: f64 = 1_356.0;
        for (start, speed) in [(0, 25.0), (40, 6.25), (75, 12.5), (130, 18.75), (290, 25.0)] {
            let (mut world, case) = (demo().unwrap(), format!("{speed} m/s from {start} s"));
            world.advance(30 * start);
            give(&mut world, Command::Throttle { train: "goods".to_owned(), speed }).unwrap();

            let (mut laps, mut was_home) = (0_u32, true);
            for _ in 0..SECONDS {
                world.advance(30);
                for event in world.drain_events() {
                    let is_mishap = matches!(event, Event::SignalPassed { .. } | Event::TrainBlocked { .. });
                    assert!(!is_mishap, "{case}: {event:?}");
                }
                let is_home = world.train_state("goods").unwrap().vehicles[0].axles[0].parent_edge == "loop";
                laps += u32::from(is_home && !was_home);
                was_home = is_home;
            }
            assert!(f64::from(laps) >= (speed * f64::from(SECONDS) / LAP_METRES).floor(), "{case}: {laps} laps");
            for (train, arrivals) in [("express", 12), ("local", 8)] {
                let autopilot = world.train_state(train).unwrap().autopilot.unwrap();
                let is_on_time = autopilot.late.is_some_and(|late| late < 60.0);
                assert!(autopilot.arrivals >= arrivals && is_on_time, "{case}: {autopilot:?}");
            }
        }
    }
}
