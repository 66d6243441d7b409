//! SrrTrains modules: where their track lands, what is said of the rest, and how damage is refused.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DQuat, DVec3};
use highball_formats::{load, read};
use highball_protocol::{Code, Problem, document::Piece, track::Track};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::plans::{places, refusal};

/// A section joined to a turnout, twice over. The section is on line 8, and the turnout on line 15.
pub(crate) const MODULE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE X3D PUBLIC "ISO//Web3D//DTD X3D 3.2//EN" "x3d-3.2.dtd">
<X3D profile="Immersive" version="3.2">
<head><meta name="title" content="Süd &amp; Nord"/></head>
<Scene>
<ExternProtoDeclare name="SrrTrackSectionA" url='"SrrTrackSectionA.x3d"'/>
<Transform DEF="Yard" rotation="0 1 0 0" scale="1 1 1">
<ProtoInstance name="SrrTrackSectionA">
  <fieldValue name="objId" value="Main"/>
  <fieldValue name="vectorA" value="0 0 0"/>
  <fieldValue name="vectorB" value="100, 0, 0"/>
  <fieldValue name="neighbourA" value=""/>
  <fieldValue name="neighbourB" value="West.A"/>
</ProtoInstance>
<ProtoInstance name="SrrTurnoutLeftA">
  <fieldValue name="objId" value='"West"'/>
  <fieldValue name="vectorA" value="100 0 0"/>
  <fieldValue name="vectorB0" value="140 0 0"/>
  <fieldValue name="R" value="60"/>
</ProtoInstance>
</Transform>
<Transform translation="0 0 50"><Transform USE="Yard"/></Transform>
</Scene>
</X3D>
"#;

fn scene(body: &str) -> String {
    format!("<X3D><Scene>\n{body}\n</Scene></X3D>")
}

fn instance(prototype: &str, fields: &[(&str, &str)]) -> String {
    let fields = fields.iter().map(|(name, value)| format!("<fieldValue name='{name}' value='{value}'/>"));
    format!("<ProtoInstance name='{prototype}'>{}</ProtoInstance>", String::from_iter(fields))
}

fn straight(id: &str, [from, to]: [u32; 2], neighbour_a: &str) -> String {
    let (a, b) = (format!("{from} 0 0"), format!("{to} 0 0"));
    instance("SrrTrackSectionA", &[("objId", id), ("vectorA", &a), ("vectorB", &b), ("neighbourA", neighbour_a)])
}

#[track_caller]
fn laid(text: &str) -> (Track, Vec<Problem>) {
    let (world, warnings) = load(text.as_bytes(), true, None).expect("the module should load");
    (world.track().describe(true), warnings)
}

fn position(track: &Track, node: &str) -> DVec3 {
    track.nodes.iter().find(|it| it.obj_id == node).expect(node).position.into()
}

fn neighbour<'a>(track: &'a Track, node: &str) -> Option<&'a str> {
    track.nodes.iter().find(|it| it.obj_id == node).expect(node).neighbour.as_deref()
}

#[track_caller]
fn assert_at(found: DVec3, wanted: impl Into<DVec3>) {
    let wanted = wanted.into();
    assert!(found.abs_diff_eq(wanted, 1e-6), "{found} is not {wanted}");
}

#[track_caller]
fn assert_told(warnings: &[Problem], words: &str, line: usize) {
    assert!(warnings.iter().any(|it| it.detail.contains(words) && it.line == Some(line)), "{words}: {warnings:#?}");
}

#[test]
fn a_used_node_is_laid_again_with_its_own_ids_and_joints() {
    let (track, warnings) = laid(MODULE);
    assert_at(position(&track, "West.B1"), [130.0, 0.0, -60.0 * (1.0 - 0.75f64.sqrt())]);
    assert_at(position(&track, "West-2.B0"), [140.0, 0.0, 50.0]);
    assert_eq!([neighbour(&track, "Main.B"), neighbour(&track, "Main-2.B")], [Some("West.A"), Some("West-2.A")]);
    assert_told(&warnings, "USE repeats", 8);
    let import = read(MODULE.as_bytes()).unwrap();
    assert_eq!(import.document.name.as_deref(), Some("Süd & Nord"));
    let lines = import.lines.unwrap();
    assert_eq!(["Main", "West", "Main-2", "West-2"].map(|id| lines[id]), [8, 15, 8, 15]);
}

#[test]
fn a_copy_leaves_outside_joints_to_the_original_and_takes_no_id_of_the_file() {
    let (track, warnings) = laid(&scene(&format!(
        "{}\n<Group DEF='G'>{}</Group>\n<Transform translation='10 0 0'><Group USE='G'/></Transform>{}",
        straight("b-2", [0, 10], ""),
        straight("b", [10, 20], "b-2.B"),
        straight("c", [30, 40], "b-3.B"),
    )));
    assert_eq!(["b.A", "b-3.A", "b-3.B"].map(|node| neighbour(&track, node)), [Some("b-2.B"), None, Some("c.A")]);
    assert_told(&warnings, "not joined", 3);
}

#[test]
fn transforms_nest_and_turn_and_scale_about_their_centre() {
    let inner = format!("<Transform center='10 0 0' rotation='0 2 0 {FRAC_PI_2}' scale='2 2 2'>");
    let body = format!(
        "<Transform translation='1 2 3' scale='3 3 3'>{inner}{}</Transform></Transform>",
        straight("s", [10, 20], "")
    );
    let (track, _) = laid(&scene(&body));
    assert_at(position(&track, "s.A"), [31.0, 2.0, 3.0]);
    assert_at(position(&track, "s.B"), [31.0, 2.0, -57.0]);
}

#[test]
fn units_apply_to_lengths_and_angles() {
    let units = format!(
        "<unit category='length' conversionFactor='0.5'/><unit category='angle' conversionFactor='{}'/>",
        PI / 180.0
    );
    let body = format!("<Transform rotation='0 1 0 90'>{}</Transform>", straight("s", [0, 20], ""));
    let (track, _) = laid(&scene(&body).replace("<Scene>", &format!("<head>{units}</head><Scene>")));
    assert_at(position(&track, "s.B"), [0.0, 0.0, -10.0]);
}

#[test]
fn track_moves_rigidly_however_it_is_tilted() {
    for prototype in ["SrrTurnoutLeftA", "SrrTurnoutRightA"] {
        let turnout =
            instance(prototype, &[("objId", "t"), ("vectorA", "10 0 0"), ("vectorB0", "50 1 0"), ("R", "60")]);
        let pieces = straight("s", [0, 10], "") + &turnout;
        let (level, _) = laid(&scene(&pieces));
        for axis in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE] {
            let (turn, [x, y, z]) = (DQuat::from_axis_angle(axis.normalize(), 0.2), axis.to_array());
            let (tilted, _) =
                laid(&scene(&format!("<Transform rotation='{x} {y} {z} 0.2' scale='2 2 2'>{pieces}</Transform>")));
            for node in &level.nodes {
                assert_at(position(&tilted, &node.obj_id), turn * DVec3::from(node.position) * 2.0);
            }
            for (before, after) in level.edges.iter().zip(&tilted.edges) {
                let ups = [before, after].map(|edge| DVec3::from(edge.geometry.as_ref().unwrap().normal_vectors[0]));
                assert_eq!(before.obj_id, after.obj_id);
                assert_at(ups[1], turn * ups[0]);
            }
            assert_eq!(tilted.switches, level.switches);
        }
    }
}

#[test]
fn track_is_found_in_other_nodes_and_all_else_is_reported() {
    let [a, b, c, d, e] = ["a", "b", "c", "d", "e"].map(|id| straight(id, [0, 10], ""));
    let a = a.replace("A'>", "A' DEF='A'><fieldValue name='colour' value='1 0 0'/>");
    let import = read(
        scene(&format!(
            "<ProtoInstance name='SrrModule'><fieldValue name='children'>{a}</fieldValue></ProtoInstance>
        <Switch whichChoice='1'><MetadataString/>{b}{c}</Switch>
        <ProtoDeclare name='Yard'><ProtoBody>{d}</ProtoBody></ProtoDeclare>
        <Script><field name='edge'><ProtoInstance USE='A'/></field></Script>
        <Transform scale='1 2 3'><Shape DEF='S'><Box/></Shape></Transform><Shape/>
        <Inline url='more.x3d'/><LOD>{e}<ProtoInstance USE='A'/></LOD>"
        ))
        .as_bytes(),
    )
    .unwrap();
    assert_eq!(Vec::from_iter(import.document.pieces.iter().map(Piece::obj_id)), ["a", "c", "e"]);
    for (words, line) in [
        ("instances of SrrModule", 2),
        ("\"colour\" fields", 2),
        ("Switch or LOD does not show is left out: the module has 2", 3),
        ("ProtoDeclare", 4),
        ("reference", 5),
        ("Shape nodes are left out: the module has 2", 6),
        ("Inline", 7),
    ] {
        assert_told(&import.warnings, words, line);
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    for (sound, damaged, line, words) in [
        ("140 0 0", "140 0", 18, "3 numbers"),
        ("140 0 0", "140 NaN 0", 18, "3 numbers"),
        ("\"60\"", "\"60,5\"", 19, "decimal point"),
        ("\"60\"", "60", 19, "name=\"value\""),
        ("\"60\"", "\"-60\"", 15, "above 0"),
        ("\"R\"", "\"r\"", 15, "named R"),
        ("\"neighbourA\"", "\"neighbourB\"", 13, "twice"),
        ("West.A", "East.A", 8, "East.A"),
        ("\"Main\"", "\"&main;\"", 9, "cannot be read"),
        ("1 1 1", "1 2 1", 7, "equal scales"),
        ("0 1 0 0", "0 0 0 1", 7, "axis"),
        ("USE=\"Yard\"", "USE=\"Depot\"", 22, "Depot"),
        ("1 1 1\">", "1 1 1\"><Group USE=\"Yard\"/>", 7, "to end before"),
        ("</Scene>", "</Group>", 23, "</Scene> for line 5"),
        ("</X3D>", "</X3D><X3D/>", 24, "end of the file"),
        (".dtd\">", ".dtd\" [\n<!ENTITY a \"b\">]>", 3, "entities are never expanded"),
        (".dtd\">", ".dtd\" [\n\n<!ENTITY % a SYSTEM \"other.dtd\">%a;]>", 4, "entities are never expanded"),
        ("\"Srr", "\"Other", 3, "no SrrTrains track"),
    ] {
        assert_told(&load(MODULE.replace(sound, damaged).as_bytes(), true, None).map(drop).unwrap_err(), words, line);
    }
}

#[test]
fn a_module_that_is_cut_anywhere_is_refused_as_cut_short() {
    for length in MODULE.find(" PUBLIC").unwrap()..MODULE.trim_end().len() {
        let problems = refusal(&MODULE.as_bytes()[..length]);
        assert_told(&problems, "cut short", MODULE.as_bytes()[..length].split(|&byte| byte == b'\n').count());
    }
}

#[test]
fn depth_and_expansion_have_limits() {
    let track = straight("s", [0, 10], "");
    let nested = |depth, inner: &str| "<Group>".repeat(depth) + inner + &"</Group>".repeat(depth);
    let doubled = |times, inner: &str| {
        let double =
            |level| format!("<Group DEF='g{}'><Group USE='g{level}'/><Group USE='g{level}'/></Group>", level + 1);
        format!("<Group DEF='g0'>{inner}</Group>{}", String::from_iter((0..times).map(double)))
    };
    let attributes = format!("<Group {}/>", String::from_iter((0..100).map(|number| format!("a{number}='' "))));
    for body in [nested(100_000, &track), doubled(100, &track), doubled(15, &nested(200, &track)), attributes] {
        assert_eq!(places(&refusal(scene(&body))), [(Code::TooMany, 2)]);
    }
    assert_eq!(laid(&scene(&(doubled(100, "<Shape/>") + &track))).0.edges.len(), 1);
    let kinds = String::from_iter((0..500).map(|number| format!("<Node{number}/>")));
    assert_eq!(read(scene(&(kinds + &track)).as_bytes()).unwrap().warnings.len(), 51);
}

#[rustfmt::skip]
const NONSENSE: &[&str] = &[
    "", "0", "-1", "2", "0.001", "1e308", "1e-308", "inf", "\"", "'", "<", ">", "/>", "&", "&#0;", "é\0", "\n", "<!--", "<![CDATA[",
    "<?", "<!DOCTYPE", "Yard", "Main", "Main.A", "Main-2.B", ".", "USE", "DEF", "Switch", "center", "vectorI", "normalA",
    "SrrTurnoutRightA",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_damage_gives_a_layout_or_a_line_to_look_at(
        changes in prop::collection::vec((any::<Index>(), prop::sample::select(NONSENSE), any::<bool>()), 1..4)
    ) {
        let mut words: Vec<String> = MODULE.split_inclusive([' ', '\n', '"', '<', '=']).map(str::to_owned).collect();
        for (place, nonsense, keeps_end) in changes {
            let word = place.get_mut(&mut words);
            *word = nonsense.chars().chain(word.chars().last().filter(|_| keeps_end)).collect();
        }
        let text = words.concat();
        match load(text.as_bytes(), true, None) {
            Ok((world, _)) => prop_assert!(world.summary().pieces > 0),
            Err(problems) => {
                let has_line = |problem: &Problem| problem.line.is_some_and(|line| line <= text.split('\n').count());
                prop_assert!(!problems.is_empty() && problems.iter().all(has_line), "{problems:?}");
            }
        }
    }
}
