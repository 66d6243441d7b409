//! The header, the file versions, and all that is not track.

use highball_protocol::{Code, limits};

use crate::plans::*;

#[test]
fn every_version_gives_the_same_track() {
    let without_z = JUNCTION.replace("10 0 0 0 \"", "10 0 0 \"").replace("-13.176915 0", "-13.176915");
    let short_heads = without_z.replace(" 0 0 0 0 HO", " HO").replace(" 0 0 1 0 HO", " HO");
    let named_ends = JUNCTION.replace("\tEND", "\tEND$SEGS").replace("\nEND\n", "\nEND$TRACKS\n");
    let long_ends = named_ends.replace("T 2 10 0 90", "T4 2 10 0 90 0 0.0 0.0 0.0 0.0 0 0 0 0.0");
    let wanted = import(JUNCTION).nodes;
    for (version, text) in
        [("2", short_heads), ("7", without_z.replace("HO 2", "HO -1")), ("10", long_ends.clone()), ("13", long_ends)]
    {
        assert_eq!(import(text.replace("10 4.3.0", version)).nodes, wanted, "version {version}");
    }
    assert_eq!(places(&refusal(JUNCTION.replace("10 4.3.0", "14"))), [(Code::UnsupportedVersion, 1)]);
}

#[test]
fn what_cannot_be_used_is_passed_over_and_counted() {
    let others = "\
        NOTE MAIN 0 0 0 0 9\nSTRAIGHT 9 \"on\n\nEND of the line\n    END\n\
        CAR 1 HO \"a \"\"b\"\" 512\" 0 30100\n\
        CAR 2 HO \"c\" 768 30100\nCURVE ahead\n    END\n\tT 3 0 0 90\n\tE 0 0 270\n\tEND\n\
        DRAW 7 0 0 0 0 0 0 0 0\n\tF3 0 0 1\n\t\t1 2 0\n\tEND\nTEXT 8 0 \"END\"\nTABLEEDGE 9\n\
        BLOCK 10 \"b\" \"\"\n\tTRK 1\n\tEND\nSENSOR 11\nSTRAIGHT 1";
    let layout = import(JUNCTION.replace("STRAIGHT 1", others));
    assert_eq!(layout.document.pieces, import(JUNCTION).document.pieces);
    assert_eq!(places(&layout.warnings), [4, 9, 20, 22].map(|line| (Code::LeftOut, line)));
    for (warning, count) in layout.warnings.iter().zip([1, 2, 2, 2]) {
        assert!(warning.detail.contains(&format!("the plan has {count},")), "{warning}");
    }
}

#[test]
fn from_version_12_a_note_is_one_line() {
    let others = "NOTE 5 0 0 0 1 1 0 0 \"a\\nb\"\nCAR 2 HO \"c\" 256 30100 \"d\"\n";
    assert_eq!(import(plan(&[others, &straight(1, [0, 0], [0.0, 9.0], 0.0)])).edges.len(), 1);
}

#[test]
fn a_scale_is_known_by_name_or_by_ratio() {
    let common = [("n", 160.0), ("N(UK)", 148.0), ("H0", 87.1), ("009", 76.2), ("7-1/4\"", 8.0), ("1:100", 100.0)];
    let rare = [("O(Fine)", 43.5), ("O(EU)", 45.0), ("Gn3", 20.0), ("1/32", 32.0), ("5\"n2", 4.8), ("TT3", 101.6)];
    for (name, ratio) in common.into_iter().chain(rare) {
        let layout = import(JUNCTION.replace("SCALE HO", &format!("SCALE {name}")));
        assert_near(layout.edges["x1.0"].length, 10.0 * 0.0254 * ratio);
    }
    for name in ["Q9", "1:0", "1:NaN"] {
        let problems = refusal(JUNCTION.replace("SCALE HO", &format!("SCALE {name}")));
        assert_eq!(places(&problems), [(Code::BadPlan, 3)]);
        assert!(problems[0].detail.contains(name));
    }
    assert!(refusal(JUNCTION.replace("SCALE HO", ""))[0].detail.contains("no SCALE line"));
}

#[test]
fn a_title_is_made_fit_to_be_a_name() {
    let name = |title: &str| import(JUNCTION.replace("Süd – Junction", title)).document.name;
    assert_eq!(name(" Ya\u{8}rd \t 2 ").as_deref(), Some("Yard 2"));
    assert_eq!(name(" \u{8} "), None);
    assert_eq!(name(&"ü".repeat(300)), Some("ü".repeat(limits::NAME_LENGTH)));
}
