//! An owner takes back one member's changes, and everybody else's stay.

use highball_protocol::{Code, Event, Request, Role, document::Document, limits};
use highball_tests::track::{Plan, train};
use serde_json::{Value, json};

use super::{line, turnout_into};
use crate::{
    MemoryStore, Railway, actor,
    editing::building::{across, plant, remove},
};

fn take_back(member: &str, since: u64) -> Value {
    json!({ "type": "takeBack", "member": member, "since": since })
}

impl Railway {
    /// How many changes were taken back, and why others were not.
    #[track_caller]
    fn take_back(&mut self, member: &str, since: u64) -> (u32, Vec<String>) {
        self.command(take_back(member, since));
        let report = |event| match event {
            Event::EditsTakenBack { taken, causes, .. } => Some((taken, causes)),
            _ => None,
        };
        self.events().into_iter().rev().find_map(report).unwrap()
    }

    /// Without the snapshot that other commands are held to, which would make thousands slow.
    fn plant_unchecked(&mut self, builder: &str, index: usize) {
        let command = plant(&format!("t{index}"), "tree", index as f64 * 9.0, 50.0).to_string();
        self.world.apply(&actor(builder, Role::Builder), &Request::from_json(&command).unwrap().command).unwrap();
    }

    /// With its pieces in the order of their ids.
    fn contents(&self) -> Value {
        let mut document = self.world.snapshot().document();
        document.pieces.sort_by(|one, other| one.obj_id().cmp(other.obj_id()));
        document.pieces.iter_mut().flat_map(|piece| piece.neighbours_mut()).for_each(|joint| *joint = None);
        json!([document, self.open_ends().len()])
    }
}

#[test]
fn a_wreck_is_taken_back_after_its_member_has_gone_and_the_server_has_restarted() {
    let club = || {
        let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 30.0, 2)]);
        railway.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }));
        railway.command(json!({ "type": "placeSignal", "signal": { "edge": "branch", "ess": 50 } }));
        railway.world.set_time(100);
        railway.add("guest", "main.B", "earlier");
        railway.world.set_time(200);
        railway
    };
    let (mut railway, mut expected) = (club(), club());
    for command in [
        json!({ "type": "undo" }),
        json!({ "type": "namePiece", "piece": "t1", "name": "Mine now" }),
        json!({ "type": "removeSpot", "spot": "mill" }),
        json!({ "type": "removeTrain", "train": "a" }),
        json!({ "type": "setHeight", "node": "branch.B", "height": 5 }),
        turnout_into("main", 40.0),
        remove("branch"),
        json!({ "type": "placeTrain", "train": train("toy", "s1", 90.0, 1) }),
        json!({ "type": "clear", "trains": true }),
    ] {
        railway.by("guest", command).unwrap();
    }
    for railway in [&mut railway, &mut expected] {
        railway.by("ann", plant("oak", "tree", 0.0, 90.0)).unwrap();
    }
    railway.world.lose_member("guest");
    railway.world = MemoryStore::default().reload(railway.world.take_changes());

    assert_eq!(railway.take_back("guest", 200), (9, vec![]));
    assert_eq!(railway.contents(), expected.contents());
    assert_eq!(railway.refusal(take_back("guest", 200)), Code::NothingToUndo);
    railway.undo("ann").unwrap();
}

#[test]
fn what_others_have_built_on_it_stays_and_what_is_in_the_way_is_named() {
    let mut railway = line();
    railway.add("guest", "s1.B", "a");
    railway.add("ann", "a.B", "b");
    railway.by("guest", remove("s1")).unwrap();
    railway.by("ann", across(25.0, 0.0)).unwrap();
    assert_eq!(railway.take_back("guest", 0), (1, vec!["s1 would run through across".to_owned()]));
    assert_eq!(railway.pieces(), "b across");
    assert_eq!(railway.refusal(take_back("guest", 0)), Code::TrackCollision);
    railway.undo("ann").unwrap();
    assert_eq!(railway.take_back("guest", 0), (1, vec![]));
    assert_eq!(railway.pieces(), "b s1");
}

#[test]
fn a_name_that_another_has_changed_again_is_theirs() {
    let (mut railway, name) = (line(), |name: &str| json!({ "type": "namePiece", "piece": "s1", "name": name }));
    railway.by("guest", name("Mine")).unwrap();
    railway.by("ann", name("Main line")).unwrap();
    assert_eq!(railway.refusal(take_back("guest", 0)), Code::EditConflict);
    railway.by("guest", plant("oak", "tree", 0.0, 90.0)).unwrap();
    assert_eq!(railway.take_back("guest", 0), (1, vec!["somebody has since changed the name of s1".to_owned()]));
}

#[test]
fn what_lay_on_track_that_another_has_cut_since_comes_back_to_the_same_rails() {
    let club = || {
        let mut railway = Railway::new(&Plan::fork(), &[train("a", "main", 90.0, 1), train("b", "s1", 30.0, 1)]);
        railway.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }));
        let stops = json!([{ "edge": "main", "ess": 10 }, { "edge": "s1" }]);
        railway.command(json!({ "type": "autopilot", "train": "b", "stops": stops }));
        railway
    };
    let (mut railway, mut expected) = (club(), club());
    expected.command(json!({ "type": "removeTrain", "train": "a" }));
    for command in [
        json!({ "type": "cancelAutopilot", "train": "b" }),
        json!({ "type": "removeTrain", "train": "a" }),
        json!({ "type": "removeSpot", "spot": "mill" }),
        json!({ "type": "setSpeedLimit", "piece": "main", "speed": 1 }),
    ] {
        railway.by("guest", command).unwrap();
    }
    for railway in [&mut railway, &mut expected] {
        railway.by("ann", turnout_into("main", 20.0)).unwrap();
    }
    assert_eq!(railway.take_back("guest", 0), (4, vec![]));
    let [is, wanted] = [&railway, &expected].map(|it| it.world.snapshot().document());
    assert_eq!((&is.spots, &is.pieces), (&wanted.spots, &wanted.pieces));
    let of = |document: &Document, id: &str| document.trains.iter().find(|it| it.id == id).unwrap().clone();
    assert_eq!(of(&is, "b").autopilot, of(&wanted, "b").autopilot);
    assert!((railway.xs("a")[0] - club().xs("a")[0]).abs() < 0.05);
}

#[test]
fn a_spot_comes_back_with_the_stops_that_were_at_it() {
    let mut railway = Railway::new(&Plan::fork(), &[train("a", "s1", 30.0, 1)]);
    railway.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }));
    railway.command(json!({ "type": "autopilot", "train": "a", "stops": [{ "spot": "mill" }, { "edge": "s1" }] }));
    let before = railway.contents();
    railway.by("guest", json!({ "type": "removeSpot", "spot": "mill" })).unwrap();
    assert_eq!(railway.take_back("guest", 0), (1, vec![]));
    assert_eq!(railway.contents(), before);
}

#[test]
fn a_flood_pushes_out_only_its_own_and_that_is_said() {
    let (mut railway, most) = (line(), limits::JOURNAL_BYTES / limits::LEAST_JOURNAL_ENTRY_BYTES);
    railway.add("ann", "s1.B", "a");
    (0..most + 10).for_each(|index| railway.plant_unchecked("guest", index));
    assert_eq!(railway.world.saved().journal.len(), most + 1);
    let (taken, causes) = railway.take_back("guest", 0);
    assert_eq!((taken as usize, railway.track().scenery.len()), (most - 1, 11));
    assert!(causes[0].contains("a save point has the layout before them"), "{causes:?}");
    railway.undo("ann").unwrap();
}

#[test]
fn a_new_builder_can_undo_however_many_have_built_before() {
    let mut railway = line();
    for index in 0..limits::JOURNAL_BYTES / limits::LEAST_JOURNAL_ENTRY_BYTES {
        railway.plant_unchecked(&format!("m{index}"), index);
    }
    railway.add("ann", "s1.B", "a0");
    railway.add("ann", "a0.B", "a1");
    (0..2).for_each(|_| railway.undo("ann").unwrap());
    assert_eq!(railway.undo("m1").unwrap_err().code, Code::NothingToUndo);
    railway.undo("m2").unwrap();
}

#[test]
fn a_train_whose_id_the_server_chose_is_taken_back_too() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.by("guest", json!({ "type": "placeSuitableTrain" })).unwrap();
    assert_eq!(railway.take_back("guest", 0), (1, vec![]));
    assert_eq!(railway.world.vehicles(), 0);
}

#[test]
fn a_cut_is_not_undone_at_the_cost_of_a_spot_on_one_of_its_parts() {
    let mut railway = Railway::new(&Plan::fork(), &[]);
    railway.command(json!({ "type": "setSpot", "spot": { "id": "mill", "name": "Mill", "edges": ["main"] } }));
    railway.by("guest", turnout_into("main", 20.0)).unwrap();
    let (first, rest): (Vec<_>, Vec<_>) =
        railway.world.spots().remove(0).edges.into_iter().partition(|it| it == "main");
    for (id, edges) in [("mill", rest), ("quay", first)] {
        railway.by("ann", json!({ "type": "setSpot", "spot": { "id": id, "name": id, "edges": edges } })).unwrap();
    }
    assert_eq!(railway.undo("guest").unwrap_err().code, Code::EditConflict);
}
