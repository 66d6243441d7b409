//! SuperTuxKart's quads.xml and graph.xml.

use base64::{Engine, engine::general_purpose::STANDARD};
use highball_formats::{KartFile, decode_kart_files, kart_road, read};
use highball_protocol::{
    Code, Problem,
    document::Document,
    limits,
    roads::{KartTrack, Road},
};
use highball_sim::World;
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

/// A square of four quads, and two more that make another way from quad 0 to quad 3.
const QUADS: &str = r#"<?xml version="1.0"?>
<quads>
<height-testing min="-1" max="5"/>
<quad p0="0 0 0" p1="10 0 10" p2="10 1 90" p3="0 1 100"/>
<quad p0="0:3" p1="0:2" p2="90 0 90" p3="100 0 100"/>
<quad p0="1:3" p1="1:2" p2="90 0 10" p3="100 0 0" invisible="no"/>
<quad p0="2:3" p1="2:2" p2="0:1" p3="0:0"/>
<quad p0="10 0 60" p1="10 0 50" p2="50 0 50" p3="60 0 60" invisible="yes"/>
<quad p0="4:3" p1="4:2" p2="50 0 10" p3="60 0 10" ai-ignore="T"/>
</quads>"#;

const GRAPH: &str = r#"<graph>
<node-list from-quad="0" to-quad="5"/>
<edge-loop from="0" to="3"/>
<edge from="0" to="4"/>
<edge-line from="4" to="5"/>
<edge from="5" to="3"/>
</graph>"#;

fn road(quads: &str, graph: &str, reverse: bool) -> Result<Road, Problem> {
    let mut track = KartTrack::new(quads.into(), Some(graph.into()));
    track.reverse = reverse;
    kart_road(&track)
}

fn laid(mut road: Road) -> Result<World, Vec<Problem>> {
    let mut document = Document::new(Vec::new());
    road.obj_id = "circuit".into();
    document.roads.push(road);
    World::new(document, true)
}

#[test]
fn files_that_come_as_bytes_are_decoded() {
    let utf16 = Vec::from_iter(QUADS.encode_utf16().flat_map(u16::to_be_bytes));
    let mut track = KartTrack::new(STANDARD.encode(utf16), Some(STANDARD.encode(GRAPH)));
    decode_kart_files(&mut track).unwrap();
    assert_eq!(track, KartTrack::new(QUADS.into(), Some(GRAPH.into())));

    let problem = decode_kart_files(&mut track).unwrap_err();
    assert_eq!((problem.code, problem.path.as_deref()), (Code::BadField, Some("quadsXml")));
}

#[test]
fn corners_are_resolved_and_not_mirrored_and_edges_keep_their_order() {
    let road = road(QUADS, GRAPH, false).unwrap();
    // Heading north, which is -z, the driver's left is the west.
    assert_eq!(road.quads[0], [[0.0, 0.0, 0.0], [10.0, 0.0, -10.0], [10.0, 1.0, -90.0], [0.0, 1.0, -100.0]]);
    assert_eq!(road.quads[3], [[100.0, 0.0, 0.0], [90.0, 0.0, -10.0], [10.0, 0.0, -10.0], [0.0, 0.0, 0.0]]);
    assert_eq!(road.nodes.unwrap(), [0, 1, 2, 3, 4, 5]);
    assert_eq!(road.edges.unwrap(), [[0, 1], [1, 2], [2, 3], [3, 0], [0, 4], [4, 5], [5, 3]]);
    assert_eq!((road.invisible, road.avoided), (vec![4], vec![5]));
}

#[test]
fn a_quad_with_no_edge_leads_to_the_next_and_a_repeated_edge_counts_once() {
    let one_loop = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0]];
    assert_eq!(kart_road(&KartTrack::new(QUADS.into(), None)).unwrap().edges.unwrap(), one_loop);
    let graph = r#"<graph><edge-line from="0" to="2"/><edge from="0" to="1"/><node><edge/></node></graph>"#;
    assert_eq!(road(QUADS, graph, false).unwrap().edges.unwrap(), one_loop);
}

#[test]
fn a_reversed_track_keeps_its_main_lap_and_starts_each_quad_at_its_other_end() {
    let graph = r#"<graph><edge from="5" to="3"/><edge-loop from="0" to="3"/><edge from="0" to="4"/></graph>"#;
    let mut track = KartTrack::new(QUADS.into(), Some(graph.into()));
    (track.reverse, track.offset) = (true, Some([1.0, 2.0, 3.0]));
    let road = kart_road(&track).unwrap();
    assert!(!road.reverse);
    assert_eq!(road.quads[0], [[11.0, 3.0, -87.0], [1.0, 3.0, -97.0], [1.0, 2.0, 3.0], [11.0, 2.0, -7.0]]);
    assert_eq!(road.edges.unwrap(), [[1, 0], [2, 1], [3, 2], [0, 3], [3, 5], [4, 0], [5, 4]]);
}

#[test]
fn a_one_way_quad_takes_its_whole_shortcut_out_of_the_other_direction() {
    for (flag, direction, left_out_reversed) in [
        ("invisible=\"yes\"", "forward", true),
        ("ai-ignore=\"T\"", "forward", true),
        ("ai-ignore=\"T\"", "reverse", false),
    ] {
        let quads = QUADS.replace(flag, &format!("direction=\"{direction}\""));
        assert_eq!(road(&quads, GRAPH, !left_out_reversed).unwrap().nodes.unwrap().len(), 6);
        let road = road(&quads, GRAPH, left_out_reversed).unwrap();
        assert_eq!((road.quads.len(), road.nodes.as_deref()), (6, Some(&[0, 1, 2, 3][..])));
        laid(road).unwrap();
    }
    let by_the_shortcut = road(&QUADS.replace("invisible=\"no\"", "direction=\"reverse\""), GRAPH, false).unwrap();
    assert_eq!(by_the_shortcut.nodes.unwrap(), [0, 3, 4, 5]);
    assert_eq!(by_the_shortcut.edges.unwrap(), [[1, 0], [0, 2], [2, 3], [3, 1]]);
}

#[test]
fn a_fault_names_its_file_and_line() {
    for (sound, damaged, file, line, hint) in [
        ("\"0:3\"", "\"1:3\"", "quadsXml", 5, "earlier quad"),
        ("\"0:3\"", "\"0:4\"", "quadsXml", 5, "0 to 3"),
        ("\"0:3\"", "\"0:-1\"", "quadsXml", 5, "such as 7:3"),
        ("90 0 90", "90 NaN 90", "quadsXml", 5, "3 numbers for p2"),
        ("90 0 90", "90,5 0 90", "quadsXml", 5, "decimal point"),
        ("90 0 90", "9e9 0 90", "quadsXml", 5, "from the origin"),
        (" p2=\"0:1\"", "", "quadsXml", 7, "no p2"),
        (" p2=\"0:1\"", " p2=\"0:1\" direction=\"up\"", "quadsXml", 7, "forward or reverse"),
        (" p2=\"0:1\"", " p2=\"0:1\" direction=\"reverse\"", "quadsXml", 7, "no lap is left"),
        ("\n</quads>", "", "quadsXml", 9, "cut short"),
        ("<quad ", "<kwad ", "quadsXml", 2, "expected <quad>"),
        ("quads>", "graph>", "quadsXml", 2, "expected <quads>"),
        ("to=\"4\"", "to=\"6\"", "graphXml", 4, "0 to 5"),
        ("to=\"4\"", "", "graphXml", 4, "no to"),
        ("\"4\" to=\"5\"", "\"4\" to=\"99999999999\"", "graphXml", 5, "0 to 5"),
        ("\"4\" to=\"5\"", "\"5\" to=\"4\"", "graphXml", 5, "counts upwards"),
    ] {
        // Lines are counted in text from any system.
        let [quads, graph] = [QUADS, GRAPH].map(|text| text.replace(sound, damaged).replace('\n', "\r"));
        let problem = road(&format!("\u{feff}{quads}"), &graph, false).unwrap_err();
        assert_eq!((problem.path.as_deref(), problem.line), (Some(file), Some(line)), "{problem}");
        assert!(problem.detail.contains(hint), "{problem}");
    }
}

#[test]
fn quads_and_edges_have_limits() {
    let more = "<quad p0='0:0' p1='0:1' p2='0:2' p3='0:3'/>".repeat(limits::QUADS_PER_ROAD - 5);
    assert_eq!(
        road(&QUADS.replace("</quads>", &format!("{more}</quads>")), GRAPH, false).unwrap_err().code,
        Code::TooMany
    );
    let problem =
        road(QUADS, &format!("<graph>{}</graph>", "<edge-loop from='0' to='5'/>\n".repeat(99)), false).unwrap_err();
    assert_eq!((problem.code, problem.line), (Code::TooMany, Some(limits::SUCCESSORS + 1)));
}

#[test]
fn either_file_is_recognised_and_is_no_layout() {
    assert_eq!([QUADS, GRAPH, "<X3D/>"].map(KartFile::of), [Some(KartFile::Quads), Some(KartFile::Graph), None]);
    for file in [QUADS, GRAPH] {
        let problems = read(file.as_bytes()).unwrap_err();
        assert!(problems[0].detail.contains("highball road import"), "{problems:?}");
    }
}

const NONSENSE: &[&str] = &[
    "",
    "0",
    "1",
    "3",
    "5",
    "-1",
    "0:0",
    "5:3",
    "0 0 0",
    "9e6 9e6 -9e6",
    "1e-300 0 0",
    "inf",
    "<",
    "&",
    "é\0",
    "\n",
    "0 0 0\" direction=\"forward",
    "0:1\" direction=\"reverse",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4 * ProptestConfig::default().cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_damage_gives_a_road_for_the_simulation_to_judge_or_a_line_to_look_at(
        changes in prop::collection::vec((any::<Index>(), prop::sample::select(NONSENSE)), 1..3), reverse: bool
    ) {
        let both = format!("{QUADS}|{GRAPH}");
        let mut parts = Vec::from_iter(both.split('"'));
        for (place, nonsense) in changes {
            let value = 2 * place.index(parts.len() / 2) + 1;
            parts[value] = nonsense;
        }
        let both = parts.join("\"");
        let (quads, graph) = both.split_once('|').unwrap();
        match road(quads, graph, reverse) {
            Ok(road) => prop_assert!(laid(road).err().is_none_or(|problems| !problems.is_empty())),
            Err(problem) => prop_assert!(problem.line.is_some() && problem.path.is_some(), "{problem}"),
        }
    }
}
