//! Damage is refused with its place, and no file can ask for endless work.

use highball_formats::read;
use highball_protocol::{Code, limits};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::{layout::Layout, plans::*};

#[test]
fn a_damaged_line_is_named_with_its_piece() {
    for (sound, damaged, line, piece, hint) in [
        ("E 19 0 90", "E 19", 10, "x2", "ends before its y coordinate"),
        ("E 19 0 90", "E 19 NaN 90", 10, "x2", "is not a number"),
        ("E 19 0 90", "E 19,5 0 90", 10, "x2", "decimal point"),
        ("E 19 0 90", "E 1e30 0 90", 10, "x2", "too large"),
        ("E 19 0 90", "T 77 19 0 90", 10, "x2", "no such track"),
        ("E 19 0 90", "T 1 19 0 90", 10, "x2", "not joined back"),
        ("D 0 0", "0 0", 12, "x2", "does not start a line"),
        ("\"Reverse\" 2", "\"Reverse 2", 14, "x2", "double quotes"),
        ("\"Reverse\" 2", "\"Reverse\" -2147483648", 14, "x2", "no track segment"),
        ("\"Reverse\" 2", "\"Reverse\" 1 2", 14, "x2", "jumps 9.00 in"),
        ("150 30", "150 400", 16, "x2", "sweep"),
        ("\tE 0 0 270\n", "", 4, "x1", "two endpoint lines"),
        ("90\n\tEND\nTURNOUT", "90\nTURNOUT", 4, "x1", "no END line"),
        ("0 18 0 0 0", "0 19 0 0 0", 18, "x3", "misses its endpoint"),
    ] {
        let problems = refusal(JUNCTION.replace(sound, damaged));
        assert_eq!(places(&problems), [(Code::BadPlan, line)], "{damaged}");
        assert_eq!(problems[0].obj_id.as_deref(), Some(piece));
        assert!(problems[0].detail.contains(hint), "{}", problems[0]);
    }
}

#[test]
fn each_fault_is_reported_once() {
    let text = JUNCTION.replace("E 0 0", "E x 0").replace("T 2 10", "T 2 y").replace("CURVE", "KURVE");
    assert_eq!(places(&refusal(text)), [5, 6, 18].map(|line| (Code::BadPlan, line)));
    assert_eq!(refusal(plan(&[&turnout(&"E x\n".repeat(5_000))])).len(), limits::PROBLEMS);
}

#[test]
fn an_id_may_be_used_once() {
    let track = straight(1, [0, 0], [0.0, 9.0], 0.0);
    assert_eq!(places(&refusal(plan(&[&track, &track]))), [(Code::BadPlan, 7)]);
}

#[test]
fn an_early_end_marker_hides_no_track() {
    assert_eq!(places(&refusal(JUNCTION.replace("CURVE", "END\nCURVE"))), [(Code::BadPlan, 18)]);
    assert_eq!(places(&refusal(format!("{JUNCTION}Regards\n"))), [(Code::BadPlan, 22)]);
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    for length in "VERSION 10".len()..JUNCTION.trim_end().len() {
        let problems = refusal(&JUNCTION.as_bytes()[..length]);
        assert!(problems.iter().any(|problem| problem.detail.contains("cut short")), "at {length}: {problems:?}");
    }
}

#[test]
fn a_piece_and_a_plan_have_limits() {
    let shuttle = |times| format!("S 0 0 0 0 9 0\nP \"\" {}", "1 -1 ".repeat(times));
    for text in [
        plan(&[&turnout(&"E 0 0 90\n".repeat(5_000))]),
        plan(&[&turnout(&"P \"\" 1\n".repeat(5_000))]),
        plan(&[&turnout(&shuttle(500))]),
        plan(&[&turnout(&shuttle(50_000))]),
        plan(&[&turnout(&shuttle(250)).repeat(2_100)]),
    ] {
        let codes: Vec<Code> = refusal(text).into_iter().map(|problem| problem.code).collect();
        assert_eq!(codes, [Code::TooMany]);
    }
}

const NONSENSE: &[&str] = &[
    "", "0", "-1", "1", "2", "0.01", "10.1", "99", "360", "1e30", "inf", "\"", "é\0", "\n", "\nEND\n", "T", "SUBSEGS",
];

/// Numbers that can be read, and that only the railway can refuse.
const EXTREMES: &[&str] = &["9e11", "-9e11", "1e-300", "4294967295", "0.00001"];

fn damaged(plan: &str, changes: Vec<(Index, &str)>) -> String {
    let mut words: Vec<String> = plan.split_inclusive([' ', '\n']).map(str::to_owned).collect();
    for (place, nonsense) in changes {
        let word = place.get_mut(&mut words);
        *word = format!("{nonsense}{}", &word[word.trim_end().len()..]);
    }
    words.concat()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12 * ProptestConfig::default().cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_damage_to_a_furnished_plan_gives_a_world_or_a_line_to_look_at(
        changes in prop::collection::vec((any::<Index>(), prop::sample::select([NONSENSE, EXTREMES].concat())), 1..4)
    ) {
        if let Err(problems) = highball_formats::load(damaged(FURNISHED, changes).as_bytes(), true, None) {
            let is_placed = problems.iter().all(|problem| problem.line.is_some() || problem.code == Code::UnknownFormat);
            prop_assert!(!problems.is_empty() && is_placed, "{problems:?}");
        }
    }

    #[test]
    fn any_damage_gives_a_sound_layout_or_a_line_to_look_at(
        changes in prop::collection::vec((any::<Index>(), prop::sample::select(NONSENSE)), 1..4)
    ) {
        match read(damaged(JUNCTION, changes).as_bytes()) {
            Ok(import) => prop_assert_eq!(Layout::checked(import).document.pieces.len(), 3),
            Err(problems) => prop_assert!(!problems.is_empty() && problems.iter().all(|problem| problem.line.is_some())),
        }
    }
}
