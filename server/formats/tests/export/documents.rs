//! The layout document.

use highball_formats::Export;

use crate::{EXAMPLES, example, open, real_plans, ring_road, shapes, text};

#[test]
fn a_document_round_trips_exactly() {
    for (name, world) in
        EXAMPLES.map(|name| (name.to_owned(), example(name))).into_iter().chain(shapes()).chain(real_plans())
    {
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
fn roads_and_cars_are_kept() {
    let written = text(&ring_road(), Export::Document);
    let again = open(&written);
    let document = again.snapshot().document();
    assert_eq!((document.roads[0].quads.len(), document.cars[0].id.as_str()), (5, "taxi"));
    assert_eq!(text(&again, Export::Document), written);
}
