//! XTrackCAD's archives: which entry is read, and how a damaged or oversized one is refused.

use std::io::{Cursor, Write};

use highball_formats::read;
use highball_protocol::{Code, limits};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::plans::*;

const PLAN: &[u8] = JUNCTION.as_bytes();
const MANIFEST: (&str, &[u8]) = ("manifest.json", br#"{"layout": {"name": "club"}}"#);

pub(crate) fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).expect("the name should be new");
        archive.write_all(contents).expect("memory should take it");
    }
    archive.finish().expect("memory should take it").into_inner()
}

#[test]
fn the_plan_is_the_only_one_or_the_one_that_the_manifest_names() {
    for entries in [
        &[("Süd.XTC", PLAN)][..],
        &[("folder/club.xtc", PLAN), ("__MACOSX/folder/._club.xtc", b"\0\x05")],
        &[("old.xtc", b"VERSION"), ("club.xtc", PLAN), MANIFEST],
        &[("old.xtc", b"VERSION"), ("club.xtc", PLAN), ("manifest.json", br#"{"layout": {"name": "club.xtc"}}"#)],
    ] {
        assert_eq!(import(zipped(entries)).document, import(PLAN).document);
    }
}

#[test]
fn pictures_are_reported_as_left_out() {
    let warnings = import(zipped(&[MANIFEST, ("club.xtc", PLAN), ("includes/room.png", b"\x89PNG")])).warnings;
    let last = warnings.last().unwrap();
    assert!(last.code == Code::LeftOut && last.detail.ends_with("has includes/room.png"), "{last}");
}

#[test]
fn a_fault_in_the_plan_has_its_entry_and_line() {
    let problems = refusal(zipped(&[("club.xtc", JUNCTION.replace("E 19 0", "E x 0").as_bytes())]));
    assert_eq!((places(&problems), problems[0].path.as_deref()), (vec![(Code::BadPlan, 10)], Some("club.xtc")));
}

#[test]
fn a_wrong_archive_is_told_what_is_wrong() {
    let inner = zipped(&[("club.xtc", PLAN)]);
    let names: Vec<_> = (0..1_001).map(|number| number.to_string()).collect();
    for (entries, words) in [
        (vec![], "empty"),
        (vec![("notes.txt", PLAN)], "It has notes.txt"),
        (vec![("club.xtc", b"hello")], "VERSION"),
        (vec![("a.xtc", PLAN), ("b.xtc", PLAN), MANIFEST], "a.xtc, b.xtc"),
        (vec![("club.xtce", &inner)], "inside an archive"),
        (vec![("club.xtc", &inner)], "inside an archive"),
        (vec![("club.scarm", b"")], "SCARM"),
        (names.iter().map(|name| (name.as_str(), &[][..])).collect(), "1000 entries"),
        (vec![("club.xtc", &vec![b' '; limits::DOCUMENT_BYTES + 1])], "more than 64 MiB"),
    ] {
        let problems = refusal(zipped(&entries));
        assert!(problems[0].detail.contains(words) && problems[0].path.is_some(), "{words}: {problems:?}");
    }
}

#[test]
fn an_archive_that_is_cut_anywhere_is_refused_as_cut_short() {
    let archive = zipped(&[MANIFEST, ("club.xtc", PLAN)]);
    for length in 4..archive.len() {
        let problems = refusal(&archive[..length]);
        assert!(problems[0].detail.contains("cut short"), "at {length}: {problems:?}");
    }
}

#[test]
fn any_damage_gives_the_same_plan_or_a_place_to_look_at() {
    let archive = zipped(&[MANIFEST, ("club.xtc", PLAN), ("old.xtc", b"")]);
    let sound = import(PLAN).document;
    let config =
        ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let change = (any::<Index>(), 0..3usize, prop::collection::vec(prop_oneof![Just(0), Just(255), any::<u8>()], 0..3));
    proptest!(config, |(changes in prop::collection::vec(change, 1..4))| {
        let mut damaged = archive.clone();
        for (place, removed, added) in changes {
            // Without its first four bytes it would be no archive.
            let start = 4 + place.index(damaged.len() - 4);
            damaged.splice(start..damaged.len().min(start + removed), added);
        }
        match read(&damaged) {
            Ok(import) => prop_assert_eq!(&import.document, &sound),
            Err(problems) => prop_assert!(!problems.is_empty() && problems.iter().all(|problem| problem.path.is_some())),
        }
    });
}
