//! SVG and X3D, as an XML parser sees them. The browser's tests load a scene in X_ITE.

use std::collections::HashMap;

use highball_formats::{Export, export};
use highball_protocol::Code;
use quick_xml::{Reader, escape::unescape, events::Event};
use serde_json::json;

use crate::{AWKWARD, command, example, open, ring_road, shapes, text, valley};

#[derive(Debug)]
struct Element {
    name: String,
    attributes: HashMap<String, String>,
    text: String,
}

impl Element {
    fn has(&self, attribute: &str, value: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|own| own == value)
    }
}

/// In the order of the file, which must be well formed.
fn elements(xml: &str) -> Vec<Element> {
    let (mut reader, mut elements) = (Reader::from_str(xml), Vec::new());
    loop {
        let (tag, rest) = match reader.read_event().unwrap() {
            Event::Start(tag) => (tag, &xml[reader.buffer_position() as usize..]),
            Event::Empty(tag) => (tag, "<"),
            Event::Eof => return elements,
            _ => continue,
        };
        let plain = |raw: &[u8]| unescape(str::from_utf8(raw).unwrap()).unwrap().into_owned();
        let attributes = tag.attributes().map(Result::unwrap);
        let attributes = attributes.map(|it| (plain(it.key.0.as_ref()), plain((*it.value).as_ref()))).collect();
        let text = plain(rest.split_once('<').unwrap().0.as_bytes());
        elements.push(Element { name: plain(tag.name().0.as_ref()), attributes, text });
    }
}

#[test]
fn a_plan_shows_tunnels_bridges_and_buffer_stops_but_no_hidden_layer() {
    let plan = elements(&text(&valley("Valley"), Export::Svg));
    let track = Vec::from_iter(plan.iter().filter(|element| element.attributes.contains_key("class")));
    let classes = Vec::from_iter(track.iter().map(|path| path.attributes["class"].as_str()));
    assert_eq!(classes, ["tunnel", "bridge", "open", "bridge", "open"]);
    assert!(track[0].attributes.contains_key("stroke-dasharray"));
    // The sheet shows 170 by 100 m at 1.606 mm to the metre, and the high line is drawn last.
    assert_eq!(track[4].attributes["d"].trim(), "M92.294 40.765L92.294 169.235");

    let lines_in = |id: &str| {
        let group = plan.iter().skip_while(|element| !element.has("id", id)).skip(1);
        group.take_while(|element| element.name == "polyline").count()
    };
    assert_eq!(["outlines", "scenery", "buffer-stops"].map(lines_in), [1, 1, 4]);
    let texts = Vec::from_iter(plan.iter().filter(|element| element.name == "text").map(|it| it.text.as_str()));
    assert_eq!(texts, ["Valley", "Valley", "Valley", "Valley", "20 m, or 12.5 cm in N"]);
    assert_eq!(plan[plan.len() - 2].attributes["d"], "M0 -1.5V0H32.118V-1.5");
}

#[test]
fn names_stay_text() {
    let (world, name) = (valley(AWKWARD), AWKWARD.replace('\u{ffff}', "\u{fffd}"));
    let [plan, scene] = [Export::Svg, Export::X3d].map(|format| elements(&text(&world, format)));
    assert!(plan.iter().chain(&scene).all(|element| element.name != "b"));
    assert_eq!(plan.iter().filter(|element| element.text == name).count(), 5);
    assert!(scene.iter().any(|element| element.name == "WorldInfo" && element.has("title", &name)));
    let string = format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
    assert_eq!(scene.iter().filter(|element| element.has("value", &string)).count(), 3);
    assert_eq!(open(text(&world, Export::Document)).summary().name.unwrap(), AWKWARD);
}

#[test]
fn every_layout_is_well_formed_with_finite_numbers() {
    let others = [example("coaster"), open(r#"{ "version": 1, "pieces": [] }"#)].map(|world| (String::new(), world));
    for (name, world) in shapes().chain(others) {
        let [plan, scene] = [Export::Svg, Export::X3d].map(|format| elements(&text(&world, format)));
        let mut values = plan.iter().chain(&scene).flat_map(|element| element.attributes.values());
        assert!(values.all(|value| !value.contains("NaN") && !value.contains("inf ")), "{name}");

        let strips = Vec::from_iter(scene.windows(2).filter(|pair| pair[0].name == "TriangleStripSet"));
        assert_eq!(strips.len(), 2 * world.summary().pieces, "{name}");
        for pair in strips {
            let points: usize =
                pair[0].attributes["stripCount"].split(' ').map(|it| it.parse::<usize>().unwrap()).sum();
            assert_eq!(pair[1].attributes["point"].split_whitespace().count(), 3 * points, "{name}");
        }
    }
}

#[test]
fn a_scene_of_too_many_vehicles_is_refused() {
    let line = |n| json!({ "objId": format!("s{n}"), "type": "section", "vectorA": [0, 0, 9 * n], "vectorB": [1100, 0, 9 * n] });
    let vehicle = |n, k| json!({ "id": format!("v{n}-{k}"), "stock": "tub" });
    let train = |n| {
        let vehicles = Vec::from_iter((0..1000).map(|k| vehicle(n, k)));
        json!({ "id": format!("t{n}"), "edge": format!("s{n}"), "ess": 1050, "vehicles": vehicles })
    };
    let (pieces, trains) = (Vec::from_iter((0..101).map(line)), Vec::from_iter((0..101).map(train)));
    let stock = [json!({ "id": "tub", "look": "boxcar", "length": 1 })];
    let world = open(json!({ "version": 1, "pieces": pieces, "trains": trains, "stock": stock }).to_string());
    assert_eq!(export(&world.snapshot(), Export::X3d, None).unwrap_err().code, Code::TooLarge);
}

#[test]
fn a_plan_takes_in_the_visible_quads_of_roads() {
    let plan = elements(&text(&ring_road(), Export::Svg));
    let group = plan.iter().skip_while(|element| !element.has("id", "roads")).skip(1);
    let quads = Vec::from_iter(group.take_while(|element| element.name == "polyline"));
    assert_eq!(quads.len(), 3);
    // Upright, the sheet is filled from margin to margin.
    assert!(quads[0].attributes["points"].starts_with("12 55.5 "), "{:?}", quads[0]);
}

#[test]
fn formats_with_no_roads_say_so() {
    for format in [Export::X3d, Export::XTrackCad] {
        let warnings = export(&ring_road().snapshot(), format, None).unwrap().warnings;
        let details = Vec::from_iter(warnings.iter().map(|warning| warning.detail.as_str()));
        assert_eq!(details, ["roads that are left out: 1", "road vehicles that are left out: 1"]);
    }
}

#[test]
fn formats_with_no_signalling_say_so() {
    let mut world = example("demo");
    command(&mut world, json!({ "type": "placeSignal", "signal": { "edge": "platform", "ess": 5 } }));
    for format in [Export::X3d, Export::XTrackCad] {
        let warnings = export(&world.snapshot(), format, None).unwrap().warnings;
        for (what, count) in [("signals", 1), ("schedules", 2), ("speed limits", 1), ("fast clocks", 1)] {
            let detail = format!("{what} that are left out: {count}");
            assert!(warnings.iter().any(|warning| warning.detail == detail), "{detail} is not in {warnings:?}");
        }
    }
}
