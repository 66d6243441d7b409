//! Races in documents.

use highball_protocol::{Code, roads::Standing};
use highball_tests::assert_near;
use serde_json::{Value, json};

use super::ring;
use crate::{MemoryStore, Railway, state};

/// Of two laps, which take `a` about 60 s and `b` about 100 s.
pub(super) fn race() -> Railway {
    let mut railway = Railway::paved(ring(60.0));
    railway.place_car("a", json!({ "look": "kart", "road": "r" }));
    railway.place_car("b", json!({ "look": "kart", "road": "r", "maxSpeed": 8 }));
    railway.step(1_000);
    railway.command(json!({ "type": "startRace", "road": "r", "laps": 2 }));
    railway
}

impl Railway {
    pub(super) fn result(&mut self) -> Vec<Standing> {
        self.step(30 * 150);
        state(self).races.remove(0).standings
    }

    fn document(&self) -> Value {
        json!(self.world.snapshot().document())
    }
}

#[test]
fn a_race_comes_back_whole_from_a_document_at_any_stage() {
    let wanted = race().result();
    for (ticks, seconds, finishers) in [(0, -3.0, 0), (45, -1.5, 0), (990, 30.0, 0), (2_490, 80.0, 1)] {
        let mut railway = race();
        railway.step(ticks);
        let (document, mut copy) = (railway.document(), railway.copy());
        assert_eq!((&document["races"][0]["seconds"], &copy.document()), (&json!(seconds), &document));
        let standings = copy.world.standings("r").unwrap();
        assert_eq!(standings.iter().filter(|standing| standing.seconds.is_some()).count(), finishers);
        assert_eq!(standings, railway.world.standings("r").unwrap());

        // A document's cars start from rest.
        let mut restarted = Railway { world: MemoryStore::default().reload(copy.world.take_changes()) };
        for (found, wanted) in restarted.result().iter().zip(&wanted) {
            assert_eq!((&found.car, found.laps), (&wanted.car, 2));
            assert_near(found.seconds.unwrap(), wanted.seconds.unwrap(), if seconds < 0.0 { 0.2 } else { 3.0 });
        }
    }
}

#[test]
fn a_finished_race_keeps_its_result_and_its_clock_stands() {
    let mut railway = race();
    let (result, races) = (railway.result(), railway.document()["races"].take());
    assert_eq!(races[0]["seconds"], json!(result[1].seconds));
    let mut copy = railway.copy();
    assert_eq!((copy.result(), copy.document()["races"].take()), (result, races));
}

#[test]
fn a_revised_plan_keeps_the_race() {
    let (mut old, mut revised) = (race(), Railway::empty());
    old.step(1_000);
    revised.world.inherit(&old.world);
    assert_eq!(revised.document()["races"], old.document()["races"]);
}

#[test]
fn a_faulty_race_is_refused_with_its_place() {
    let mut railway = race();
    railway.place_car("loose", json!({ "position": [0, 0, 0] }));
    let good = railway.document();
    let (race, standing) = (&good["races"][0], &good["races"][0]["standings"][0]);
    for (field, value, code, path) in [
        ("", json!([race, race]), Code::DuplicateId, "races[1].road"),
        ("/0/road", json!("x"), Code::UnknownRoad, "races[0].road"),
        ("/0/laps", json!(0), Code::OutOfRange, "races[0].laps"),
        ("/0/seconds", json!(-4), Code::OutOfRange, "races[0].seconds"),
        ("/0/seconds", json!(1e300), Code::OutOfRange, "races[0].seconds"),
        ("/0/standings", json!([]), Code::NoRace, "races[0].standings"),
        ("/0/standings", json!(vec![standing; 101]), Code::TooMany, "races[0].standings"),
        ("/0/standings/1/car", json!("a"), Code::DuplicateId, "races[0].standings[1].car"),
        ("/0/standings/1/car", json!("x"), Code::UnknownCar, "races[0].standings[1].car"),
        ("/0/standings/1/car", json!("loose"), Code::BadField, "races[0].standings[1].car"),
        ("/0/standings/0/progress", json!(1e9), Code::OutOfRange, "races[0].standings[0].progress"),
        ("/0/standings/0/seconds", json!(-1), Code::OutOfRange, "races[0].standings[0].seconds"),
        ("/0/standings/0/seconds", json!(50), Code::BadField, "races[0].standings[0].seconds"),
        ("/0/standings/0/laps", json!(-1), Code::BadField, "races[0].standings[0].laps"),
    ] {
        let mut document = good.clone();
        *document.pointer_mut(&format!("/races{field}")).unwrap() = value;
        let problems = Railway::load(&document).err().unwrap();
        assert_eq!(
            Vec::from_iter(problems.iter().map(|it| (it.code.clone(), it.path.as_deref()))),
            [(code, Some(path))]
        );
    }
}
