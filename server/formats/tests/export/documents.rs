//! The layout document.

use highball_formats::{Export, in_lines};

use crate::{AWKWARD, EXAMPLES, example, open, ring_road, shapes, text, valley};

#[test]
fn a_document_round_trips_exactly() {
    for (name, world) in EXAMPLES.map(|name| (name.to_owned(), example(name))).into_iter().chain(shapes()) {
        let written = text(&world, Export::Document);
        let again = open(&written);
        assert!(again.snapshot().document() == world.snapshot().document(), "{name}");
        assert!(text(&again, Export::Document) == written, "{name}");
    }
}

#[test]
fn each_piece_and_road_has_a_line_of_its_own() {
    let world = example("demo");
    let written = text(&world, Export::Document);
    assert_eq!(
        written.lines().filter(|line| line.contains("\"objId\"")).count(),
        world.summary().pieces + world.snapshot().document().roads.len()
    );
}

#[test]
fn any_text_of_a_document_is_put_into_the_same_lines() {
    let world = valley(&format!("{AWKWARD} [{{, \\"));
    let (written, document) = (text(&world, Export::Document), world.snapshot().document());
    for other in [serde_json::to_string(&document).unwrap(), serde_json::to_string_pretty(&document).unwrap()] {
        assert_eq!(in_lines(&other), written);
    }
    assert_eq!(in_lines(r#"{"a":[],"later":[{"b":[1,2]},3]}"#), "{\n\"a\":[],\n\"later\":[\n {\"b\":[1,2]},\n 3]\n}\n");
}

#[test]
fn roads_and_cars_are_kept() {
    let written = text(&ring_road(), Export::Document);
    let again = open(&written);
    let document = again.snapshot().document();
    assert_eq!((document.roads[0].quads.len(), document.cars[0].id.as_str()), (5, "taxi"));
    assert_eq!(text(&again, Export::Document), written);
}
