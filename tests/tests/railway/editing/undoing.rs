//! Undo and redo are personal.

mod references;
mod taking_back;

use std::f64::consts::FRAC_PI_2;

use highball_protocol::{Code, Problem, Role};
use highball_sim::{Field, World};
use highball_tests::track::{End, Plan, train, with};
use serde_json::{Value, json};

use crate::{
    MemoryStore, Railway, actor, assert_nothing_moved,
    editing::building::{across, extend, plant, remove, straight},
    state,
};

impl Railway {
    fn by(&mut self, builder: &str, command: Value) -> Result<(), Problem> {
        self.attempt_as(&actor(builder, Role::Builder), command)
    }

    fn undo(&mut self, builder: &str) -> Result<(), Problem> {
        self.by(builder, json!({ "type": "undo" }))
    }

    fn redo(&mut self, builder: &str) -> Result<(), Problem> {
        self.by(builder, json!({ "type": "redo" }))
    }

    #[track_caller]
    fn add(&mut self, builder: &str, node: &str, id: &str) {
        self.by(builder, with(extend(node, straight(20.0)), json!({ "objId": id }))).unwrap();
    }
}

fn line() -> Railway {
    Railway::new(&Plan::line(50.0), &[])
}

#[test]
fn undo_and_redo_outlast_a_restart() {
    let (mut railway, mut store) = (Railway::new(&Plan::fork(), &[train("a", "s1", 50.0, 2)]), MemoryStore::default());
    let before = railway.track();
    railway.add("one", "main.B", "a0");
    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    railway.world = store.reload(railway.world.take_changes());
    // An id that the server chooses must not be one that the clear needs.
    railway.by("two", json!({ "type": "extend", "shape": "straight", "position": [0, 0, 500] })).unwrap();
    assert_eq!(railway.pieces(), "p6");
    railway.undo("two").unwrap();
    for _ in 0..2 {
        railway.undo("one").unwrap();
        railway.world = store.reload(railway.world.take_changes());
    }
    assert_eq!((railway.track(), railway.consists()), (before, "a: a1 a2".to_owned()));
    railway.redo("one").unwrap();
    assert_eq!(railway.pieces(), "s1 t1 main branch a0");
}

#[test]
fn after_a_restart_track_still_does_not_come_back_through_newer_track() {
    let mut railway = Railway::new(&Plan::chain(&[("a", 50.0), ("b", 50.0), ("c", 50.0)]), &[]);
    for piece in ["a", "b"] {
        railway.by("one", remove(piece)).unwrap();
    }
    railway.by("two", across(75.0, 0.0)).unwrap();
    railway.world = MemoryStore::default().reload(railway.world.take_changes());
    assert_eq!(railway.undo("one").unwrap_err().detail, "b would run through across");
}

#[test]
fn lifting_a_piece_stores_how_many_have_been_laid_even_if_the_store_had_an_old_count() {
    let mut railway = line();
    railway.by("one", json!({ "type": "extend", "shape": "straight", "position": [0, 0, 500] })).unwrap();
    assert_eq!(railway.pieces(), "s1 p2");
    let mut saved = railway.world.saved();
    saved.fields.0.insert("laid".into(), "1".into());
    railway.world = World::restore(saved).unwrap();
    railway.by("one", remove("p2")).unwrap();
    let fields = railway.world.take_changes().fields;
    assert_eq!(fields.iter().find(|field| field.name == "laid").map(Field::json).as_deref(), Some("2"));
}

#[test]
fn back_lifts_only_track_that_one_has_laid() {
    let (mut railway, back) = (line(), |piece: Option<&str>| json!({ "type": "back", "piece": piece }));
    railway.add("one", "s1.B", "a");
    railway.add("two", "s1.A", "b");
    railway.by("two", json!({ "type": "setHeight", "node": "a.B", "height": 1 })).unwrap();
    for piece in ["a", "s1"] {
        assert_eq!(railway.by("two", back(Some(piece))).unwrap_err().code, Code::EditConflict);
    }
    railway.by("one", back(None)).unwrap();
    assert_eq!(railway.by("one", back(None)).unwrap_err().code, Code::NothingToUndo);
    assert_eq!(railway.pieces(), "s1 b");
    railway.undo("one").unwrap();
    railway.by("one", back(Some("a"))).unwrap();
    railway.add("two", "s1.B", "a");
    assert_eq!(railway.by("one", back(None)).unwrap_err().code, Code::NothingToUndo);
}

#[test]
fn mine_takes_back_my_last_edit_and_leaves_yours() {
    let mut railway = line();
    railway.add("one", "s1.B", "a0");
    railway.add("one", "a0.B", "a1");
    railway.add("two", "s1.A", "b0");
    railway.undo("one").unwrap();
    assert_eq!(railway.pieces(), "s1 a0 b0");
    railway.undo("one").unwrap();
    assert_eq!(railway.undo("one").unwrap_err().code, Code::NothingToUndo);
    assert_eq!(railway.redo("two").unwrap_err().code, Code::NothingToUndo);

    railway.redo("one").unwrap();
    assert_eq!(railway.open_ends(), ["b0.B", "a0.B"]);
    railway.add("one", "a0.B", "a2");
    assert_eq!(railway.redo("one").unwrap_err().code, Code::NothingToUndo);
}

#[test]
fn it_is_refused_while_yours_depends_on_mine() {
    let mut railway = line();
    railway.add("one", "s1.B", "a");
    railway.add("two", "a.B", "b");
    let refusal = railway.undo("one").unwrap_err();
    assert_eq!(
        (refusal.code, refusal.detail.as_str()),
        (Code::EditConflict, "somebody has since joined b to a; it has to go first")
    );
    railway.undo("two").unwrap();

    railway.by("two", json!({ "type": "setHeight", "node": "a.B", "height": 1 })).unwrap();
    assert_eq!(railway.undo("one").unwrap_err().detail, "somebody has since changed a");
    railway.undo("two").unwrap();
    railway.undo("one").unwrap();
    assert_eq!(railway.pieces(), "s1");
}

#[test]
fn an_edit_that_others_have_removed_is_passed_over() {
    let mut railway = line();
    railway.add("one", "s1.B", "a");
    railway.add("one", "s1.A", "b");
    railway.by("two", remove("b")).unwrap();
    railway.undo("one").unwrap();
    assert_eq!(railway.pieces(), "s1");
}

#[test]
fn lifted_track_comes_back_unless_its_place_or_its_id_is_taken() {
    let mut railway = line();
    railway.by("one", remove("s1")).unwrap();
    railway.by("two", across(25.0, 0.0)).unwrap();
    assert_eq!(railway.undo("one").unwrap_err().detail, "s1 would run through across");
    railway.undo("two").unwrap();
    railway.by("two", with(across(500.0, 0.0), json!({ "objId": "s1" }))).unwrap();
    assert_eq!(railway.undo("one").unwrap_err().code, Code::EditConflict);
    railway.undo("two").unwrap();

    railway.by("two", json!({ "type": "extend", "shape": "left", "position": [50, 0, 0], "objId": "on" })).unwrap();
    railway.undo("one").unwrap();
    assert_eq!(railway.node("s1.B").neighbour.unwrap(), "on.A");
}

#[test]
fn track_that_overlapped_in_a_document_can_be_put_back() {
    let mut plan = Plan::line(100.0);
    plan.straight("over", &End::at(50.0, 20.0, FRAC_PI_2), 40.0);
    plan.straight("apart", &End::at(0.0, 90.0, 0.0), 40.0);
    let mut railway = Railway::new(&plan, &[]);
    for command in [remove("s1"), remove("over"), json!({ "type": "undo" }), json!({ "type": "undo" })] {
        railway.command(command);
    }
    assert_eq!(railway.pieces(), "apart over s1");
}

#[test]
fn clear_is_undone_with_its_trains_switches_names_and_scenery() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.toggle("t1").unwrap();
    railway.command(json!({ "type": "placeTrain", "train": train("a", "branch", 5.0, 4) }));
    railway.command(json!({ "type": "namePiece", "piece": "t1", "name": "Points" }));
    railway.command(json!({ "type": "lockSwitch", "switch": "t1.Switch", "locked": true }));
    railway.command(plant("oak", "tree", 0.0, 30.0));
    let (before, track) = (state(&railway), railway.track());
    railway.throttle("a", 5.0);

    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    for _ in 0..2 {
        assert_eq!((railway.track(), railway.consists()), Default::default());
        railway.undo("one").unwrap();
        railway.step(30);
        let after = state(&railway);
        assert_nothing_moved(&before, &after);
        assert_eq!(
            (&after.switches, &after.piece_names, &after.locked),
            (&before.switches, &before.piece_names, &before.locked)
        );
        assert_eq!(railway.track(), track);
        railway.redo("one").unwrap();
    }
}

fn turnout_into(edge: &str, ess: f64) -> Value {
    json!({ "type": "insertTurnout", "edge": edge, "ess": ess, "side": "left" })
}

#[test]
fn your_cut_far_along_my_neighbour_does_not_hold_my_undo_up() {
    let mut railway = Railway::new(&Plan::line(300.0), &[]);
    railway.add("one", "s1.A", "mine");
    railway.by("two", turnout_into("s1", 150.0)).unwrap();
    railway.undo("one").unwrap();

    railway.by("one", remove("s1-4")).unwrap();
    railway.by("two", turnout_into("s1", 60.0)).unwrap();
    railway.undo("one").unwrap();
    assert_eq!(railway.open_ends().len(), 4);
}

#[test]
fn a_cut_whose_pieces_are_all_gone_is_passed_over() {
    let mut railway = line();
    railway.by("one", plant("oak", "tree", 0.0, 50.0)).unwrap();
    railway.by("one", turnout_into("s1", 15.0)).unwrap();
    railway.pieces().split(' ').for_each(|piece| railway.by("two", remove(piece)).unwrap());
    railway.undo("one").unwrap();
    assert_eq!(railway.track(), Default::default());
}

#[test]
fn neither_undo_nor_redo_takes_away_what_is_yours() {
    let mut railway = Railway::new(&Plan::line(100.0), &[train("a", "s1", 20.0, 1)]);
    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    railway.by("two", plant("home", "house", 50.0, 0.0)).unwrap();
    assert_eq!(railway.undo("one").unwrap_err().detail, "home has since been put in the way");
    railway.undo("two").unwrap();
    railway.undo("one").unwrap();
    railway.command(json!({ "type": "placeTrain", "train": train("b", "s1", 80.0, 1) }));
    assert_eq!(railway.redo("one").unwrap_err().detail, "b is standing on s1");
}

#[test]
fn what_is_put_back_keeps_its_own_joints_whatever_lies_near() {
    let mut plan = Plan::line(50.0);
    plan.straight("b", &End::at(50.0, 0.0, 0.0).named("s1.B"), 50.0);
    let mut railway = Railway::new(&plan, &[train("a", "b", 5.0, 1)]);
    railway.by("one", json!({ "type": "clear", "trains": true })).unwrap();
    let number = json!({ "objId": "z", "type": "section", "vectorA": [49.98, 0, 0], "vectorB": [50.02, 0, 0] });
    railway.by("two", json!({ "type": "addPiece", "piece": number })).unwrap();
    assert_eq!(railway.open_ends(), ["z.A", "z.B"]);
    assert_eq!(railway.undo("one").unwrap_err().code, Code::TrackCollision);
}

#[test]
fn a_long_piece_among_many_comes_back() {
    let helix = |index: u32| json!({ "objId": format!("h{index}"), "type": "helix", "vectorA": [0, 100 * index, 0], "center": [0, 0, 40], "angle": 100, "rise": 99 });
    let mut railway = Railway::new(&Plan { pieces: (0..8).map(helix).collect() }, &[]);
    railway.command(remove("h3"));
    railway.undo("tester").unwrap();
    assert_eq!(railway.track().edges.len(), 8);
}
