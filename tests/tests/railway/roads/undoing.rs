//! What undo brings back of roads, cars and races.

use highball_protocol::{Code, Role};
use highball_tests::assert_near;
use serde_json::json;

use super::{races::race, ring};
use crate::{Railway, actor};

impl Railway {
    fn car_ids(&self) -> Vec<String> {
        self.cars().into_iter().map(|car| car.id).collect()
    }
}

#[test]
fn clear_takes_cars_that_have_no_road_and_undo_brings_them_back() {
    for mut railway in [Railway::empty(), race()] {
        railway.place_car("loose", json!({ "position": [0, 0, 0], "heading": 1 }));
        railway.step(500);
        let before = railway.world.snapshot().document();
        for edit in ["clear", "redo"] {
            railway.command(json!({ "type": edit }));
            assert_eq!(railway.cars(), []);
            railway.command(json!({ "type": "undo" }));
            assert_eq!(railway.world.snapshot().document(), before);
        }
    }
}

#[test]
fn a_race_goes_on_when_its_road_comes_back() {
    let (wanted, mut railway) = (race().result(), race());
    railway.step(1_000);
    railway.command(json!({ "type": "removeRoad", "road": "r" }));
    railway.step(5_000);
    railway.command(json!({ "type": "undo" }));
    assert_near(railway.result()[1].seconds.unwrap(), wanted[1].seconds.unwrap(), 3.0);
}

#[test]
fn undo_brings_no_car_back_into_another_and_redo_lifts_only_its_own() {
    let mut railway = Railway::empty();
    railway.world.check_invariants();
    for (id, x) in [("a", 0), ("b", 20), ("c", 40)] {
        railway.place_car(id, json!({ "position": [x, 0, 0] }));
    }
    railway.command(json!({ "type": "clear" }));
    railway.place_car("b", json!({ "position": [1, 0, 0] }));
    railway.command(json!({ "type": "undo" }));
    assert_eq!(railway.car_ids(), ["b", "c"]);
    railway.command(json!({ "type": "redo" }));
    assert_eq!(railway.car_ids(), ["b"]);
}

#[test]
fn a_step_goes_by_what_a_road_is_and_not_by_who_laid_it() {
    for (radius, outcome) in [(50.0, Ok(())), (60.0, Err(Code::NothingToUndo))] {
        let (mut railway, mut road) = (Railway::paved(ring(50.0)), ring(radius));
        road["objId"] = json!("r");
        railway.attempt_as(&actor("ann", Role::Builder), json!({ "type": "setRoad", "road": road })).unwrap();
        assert_eq!(railway.attempt(json!({ "type": "undo" })).map_err(|problem| problem.code), outcome);
    }
}
