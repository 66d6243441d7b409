//! A faulty document gets every problem, each with its place; an odd one gets warnings.

use std::f64::consts::PI;

use highball_protocol::{Code, Problem, document::Document, limits};
use highball_tests::track::{End, Plan, train, with};
use serde_json::{Value, json};

use crate::Railway;

fn places(problems: &[Problem]) -> Vec<(Code, &str)> {
    problems.iter().map(|problem| (problem.code.clone(), problem.path.as_deref().unwrap_or_default())).collect()
}

fn problems(document: &Value) -> Vec<Problem> {
    Railway::load(document).err().unwrap()
}

#[test]
fn every_fault_of_a_railway_is_reported_but_not_its_echoes() {
    let mut plan = Plan::fork();
    plan.piece("main")["vectorA"][0] = json!(141);
    plan.piece("branch")["neighbourB"] = json!("nowhere.A");
    plan.piece("s1")["vectorB"] = json!([0, 0, 0]);
    plan.straight("branch", &End::at(0.0, 50.0, 0.0), 9.0);
    let trains = [train("a", "s1", 50.0, 1), with(train("b", "main", 50.0, 1), json!({ "maxSpeed": 101 }))];
    let found = problems(&with(plan.document(&trains), json!({ "tickRate": 0, "name": "\u{1b}[2J" })));
    assert_eq!(
        places(&found),
        [
            (Code::BadName, "name"),
            (Code::OutOfRange, "tickRate"),
            (Code::CoincidentPoints, "pieces[0]"),
            (Code::DuplicateId, "pieces[4].objId"),
            (Code::JointGap, "pieces[2].neighbourA"),
            (Code::UnknownNode, "pieces[3].neighbourB"),
            (Code::OutOfRange, "trains[1].maxSpeed"),
        ]
    );
    assert_eq!(found[4].obj_id.as_deref(), Some("main"));
}

#[test]
fn faults_of_form_name_the_path_the_line_and_the_piece() {
    let text = r#"{ "version": 1, "pieces": [
        { "objId": "a", "type": "section", "vectorA": [0, 0, 0], "vectorB": [1, 0, "far"] },
        { "objId": "b", "type": "section", "vectorA": [0, 0, 0], "vectorB": [1, 0, 0], "nieghbourB": "a.A" },
        { "objId": "c", "type": "bridge" },
        { "objId": "d", "type": "section", "vectorA": [1e999, 0, 0], "vectorB": [1, 0, 0] },
        { "objId": "e", "type": "section", "vectorA": [0, 0, 0], "vectorA": [0, 0, 0] } ],
      "trains": [ { "id": "t",
                    "vehicles": [ { "id": 7 } ] } ] }"#;
    let found = Document::from_json(text).unwrap_err();
    let place =
        |problem: &Problem| (problem.line.unwrap(), problem.path.clone().unwrap(), problem.obj_id.clone().unwrap());
    let expected = [
        (2, "pieces[0].vectorB[2]", "a"),
        (3, "pieces[1].nieghbourB", "b"),
        (4, "pieces[2].type", "c"),
        (5, "pieces[3].vectorA[0]", "d"),
        (6, "pieces[4]", "e"),
        (8, "trains[0].vehicles[0].id", "t"),
    ];
    assert_eq!(
        found.iter().map(place).collect::<Vec<_>>(),
        expected.map(|(line, path, id)| (line, path.into(), id.into()))
    );
    assert_eq!(found[0].detail, r#"invalid type: string "far", expected a number"#);
}

#[test]
fn a_later_version_is_named_before_its_new_fields() {
    let found = problems(&json!({ "signals": [], "version": 2, "pieces": [] }));
    assert_eq!(places(&found), [(Code::UnsupportedVersion, "version")]);
}

#[test]
fn endless_nesting_and_endless_faults_are_cut_short() {
    let nested = format!(r#"{{ "version": 1, "pieces": [{}{}] }}"#, "[".repeat(200_000), "]".repeat(200_000));
    assert_eq!(places(&Document::from_json(&nested).unwrap_err()), [(Code::BadField, "pieces[0]")]);
    assert_eq!(problems(&json!({ "version": 1, "pieces": vec![0; 5_000] })).len(), limits::PROBLEMS);
    assert_eq!(problems(&json!({ "version": 1, "pieces": vec![0; limits::PIECES + 1] })).len(), 1);
}

#[test]
fn a_node_joins_one_other_node() {
    let mut plan = Plan::fork();
    plan.piece("main")["neighbourB"] = json!("main.B");
    plan.straight("rival", &End::at(100.0, 0.0, 0.1).named("s1.B"), 10.0);
    let expected = [(Code::JointConflict, "pieces[2].neighbourB"), (Code::JointConflict, "pieces[4].neighbourA")];
    assert_eq!(places(&problems(&plan.document(&[]))), expected);
}

#[test]
fn a_general_piece_must_make_sense() {
    let nodes =
        [("A", 0), ("B", 1), ("C", 2)].map(|(name, z)| json!({ "name": name, "position": [z.min(1) * 30, 0, z * 4] }));
    let edges = json!([{ "name": "0", "nodeA": "A", "nodeB": "B" }, { "name": "1", "nodeA": "A", "nodeB": "C" }]);
    let states = json!([{ "edges": ["0"] }, { "edges": ["1"] }]);
    let good = json!({ "objId": "p", "type": "general", "nodes": nodes, "edges": edges, "states": states });
    let edge = |changes| json!({ "edges": [edges[0], with(edges[1].clone(), changes)] });
    for (changes, code, path) in [
        (json!({ "states": [] }), Code::BadState, "states"),
        (json!({ "states": [{ "edges": ["0"] }] }), Code::BadState, "states"),
        (json!({ "states": [{ "edges": ["2"] }] }), Code::UnknownEdge, "states[0].edges[0]"),
        (json!({ "state": 2 }), Code::OutOfRange, "state"),
        (edge(json!({ "name": "0" })), Code::DuplicateId, "edges[1].name"),
        (edge(json!({ "nodeB": "Z" })), Code::UnknownNode, "edges[1].nodeB"),
        (edge(json!({ "arcs": [{ "vectorB": [30, 0, 9] }] })), Code::JointGap, "edges[1].arcs"),
    ] {
        let found = problems(&json!({ "version": 1, "pieces": [with(good.clone(), changes)] }));
        assert_eq!(places(&found), [(code, format!("pieces[0].{path}").as_str())]);
    }
}

#[test]
fn overlaps_and_corners_are_warnings_but_bridges_and_crossings_are_not() {
    let warnings =
        |plan: &Plan| Railway::new(plan, &[]).world.warnings().into_iter().map(|it| it.code).collect::<Vec<_>>();
    assert_eq!(warnings(&Plan::default()), [Code::NoTrack]);

    let mut plan = Plan::fork();
    plan.crossing("x", &End::at(0.0, 200.0, 0.0));
    plan.straight("over", &End::at(50.0, 20.0, PI / 2.0), 40.0);
    assert_eq!(warnings(&plan), [Code::TrackOverlap]);
    for end in ["vectorA", "vectorB"] {
        plan.piece("over")[end][1] = json!(6);
    }
    assert_eq!(warnings(&plan), []);
    plan.straight("corner", &End::at(240.0, 0.0, 1.0).named("main.B"), 10.0);
    assert_eq!(warnings(&plan), [Code::SharpJoint]);
}

#[test]
fn a_small_document_cannot_ask_for_endless_track() {
    let helix = |index: usize| json!({ "objId": format!("h{index}"), "type": "helix", "vectorA": [0, 0, 0], "center": [0, 0, 40], "angle": 200 });
    let problems = Railway::load(&Plan { pieces: (0..9_000).map(helix).collect() }.document(&[])).err().unwrap();
    assert_eq!(
        Vec::from_iter(problems.iter().map(|it| (&it.code, it.obj_id.as_deref()))),
        [(&Code::TooMany, Some("h2617"))]
    );
}
