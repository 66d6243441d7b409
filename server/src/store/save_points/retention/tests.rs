//! Seeded pasts of a layout, thinned after each copy as the store does it.

use std::collections::{BTreeSet, HashSet};

use highball_protocol::limits;
use oorandom::Rand64;

use super::{BANDS, Candidate, DAY, HOUR, LARGEST_COPIES, MINUTE, NEWEST, WEEK, kept};
use crate::store::save_points::parts::{self, Part};

const SEEDS: u128 = 20;
const CAUSES: [&str; 4] = ["clear", "undo", "removePiece", "restore"];
const MIB: u64 = 1 << 20;

struct StoredCopy {
    number: u64,
    time: u64,
    member: String,
    cause: &'static str,
    parts: Vec<Part>,
}

struct Timeline {
    random: Rand64,
    now: u64,
    numbers: u64,
    layout: Vec<Part>,
    copies: Vec<StoredCopy>,
}

impl Timeline {
    /// It begins with a slot of every band.
    fn new(seed: u128) -> Self {
        Self { random: Rand64::new(seed), now: 3_900 * WEEK, numbers: 0, layout: Vec::new(), copies: Vec::new() }
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.random.rand_range(0..bound)
    }

    fn build(&mut self, bytes: u64) {
        self.numbers += 1;
        self.layout.push(Part { generation: self.numbers as i64, id: String::new(), bytes });
    }

    /// Gives the copy's number.
    fn copy(&mut self, member: &str, cause: &'static str) -> u64 {
        self.numbers += 1;
        let (member, parts) = (member.to_owned(), self.layout.clone());
        self.copies.push(StoredCopy { number: self.numbers, time: self.now, member, cause, parts });
        self.thin();
        self.numbers
    }

    fn thin(&mut self) {
        let copies = self.copies.iter();
        let copies = copies.map(|it| Candidate {
            time: it.time,
            member: &it.member,
            cause: it.cause,
            builders: &[],
            parts: &it.parts,
        });
        let mut stays = kept(&Vec::from_iter(copies), self.now).into_iter();
        self.copies.retain(|_| stays.next().unwrap());
    }

    /// One of several members changes the layout by up to so many bytes, and destroys some or all of it.
    fn edit(&mut self, members: u64, bytes: u64) {
        let (member, cause, bytes) = (self.below(members), CAUSES[self.below(4) as usize], 1_000 + self.below(bytes));
        self.build(bytes);
        self.copy(&format!("m{member}"), cause);
        if self.layout.len() > 3 {
            let left = self.below(4) as usize;
            self.layout.truncate(left);
        }
    }

    fn live(&mut self, edits: usize, bytes: u64) {
        for _ in 0..edits {
            let longest = [1, MINUTE, MINUTE, HOUR, DAY, 4 * WEEK][self.below(6) as usize];
            self.now += self.below(longest);
            self.edit(5, bytes);
        }
    }

    fn numbers(&self) -> BTreeSet<u64> {
        self.copies.iter().map(|copy| copy.number).collect()
    }

    fn bytes(&self) -> u64 {
        parts::bytes(HashSet::<&Part>::from_iter(self.copies.iter().flat_map(|copy| &copy.parts)))
    }
}

#[test]
fn no_flood_of_any_size_by_any_crowd_pushes_out_an_older_copy() {
    for seed in 0..SEEDS {
        let mut timeline = Timeline::new(seed);
        let [usual, flooding] = [(); 2].map(|()| [1_000, 9 * MIB][timeline.below(2) as usize]);
        timeline.live(100, usual);
        timeline.now += 10 * MINUTE;
        // What only age, or being among the newest, decides is settled first.
        (0..NEWEST).for_each(|_| timeline.edit(1, 1));
        let (mut before, crowd) = (timeline.numbers(), [1, 200][timeline.below(2) as usize]);
        (0..NEWEST).for_each(|_| _ = before.pop_last());
        (0..200).for_each(|_| timeline.edit(crowd, flooding));
        assert!(before.len() > 10 && timeline.numbers().is_superset(&before), "seed {seed}");
    }
}

#[test]
fn the_copy_from_before_a_guests_flood_outlasts_it_by_a_month_whatever_went_before() {
    for seed in 0..SEEDS {
        let mut timeline = Timeline::new(seed);
        (0..timeline.below(100)).for_each(|_| timeline.edit(5, 1_000));
        let good = timeline.copy("guest", "clear");
        for _ in 0..200 {
            timeline.now += timeline.below(5);
            timeline.edit(200, 100_000);
        }
        for _ in 0..30 {
            timeline.now += DAY;
            timeline.edit(5, 1_000);
        }
        assert!(timeline.numbers().contains(&good), "seed {seed}");
    }
}

#[test]
fn the_height_of_the_work_of_a_builder_who_then_wrecks_is_kept_for_years() {
    let mut timeline = Timeline::new(0);
    for _ in 0..100 {
        timeline.now += 30;
        timeline.build(1_000);
        timeline.copy("builder", "removePiece");
    }
    let height = timeline.numbers;
    while timeline.layout.pop().is_some() {
        timeline.copy("builder", "removePiece");
    }
    timeline.now += 200 * WEEK;
    timeline.thin();
    assert_eq!(timeline.copies.len(), 2 + NEWEST);
    assert_eq!(timeline.copies[1].number, height);
}

#[test]
fn copies_thin_out_with_age_and_leave_no_gap() {
    let mut timeline = Timeline::new(0);
    let (start, members) = (timeline.now, ["a", "b", "c"]);
    timeline.build(1_000);
    for turn in 0..2 * 52 * 7 * 4 {
        timeline.now += 6 * HOUR;
        timeline.copy(members[turn % 3], "undo");
    }
    let between =
        |from: u64, to: u64| timeline.copies.iter().filter(|it| (from..to).contains(&(timeline.now - it.time))).count();
    assert_eq!([between(0, DAY), between(WEEK, 2 * WEEK), between(10 * WEEK, 20 * WEEK)], [4, 21, 10]);
    assert_eq!(between(60 * WEEK, 86 * WEEK), 2);
    assert_eq!(timeline.copies[0].time, start + 6 * HOUR);
}

#[test]
fn the_bytes_are_bounded_and_thinning_twice_changes_nothing() {
    for seed in 0..SEEDS {
        let mut timeline = Timeline::new(seed);
        for _ in 0..300 {
            timeline.live(1, 2 * MIB);
            let (largest, once) =
                (timeline.copies.iter().map(|it| parts::bytes(&it.parts)).max().unwrap(), timeline.numbers());
            let band = limits::AUTOMATIC_SAVE_POINT_BYTES.max(LARGEST_COPIES * largest);
            assert!(timeline.bytes() <= BANDS.len() as u64 * band + NEWEST as u64 * largest, "seed {seed}");
            timeline.thin();
            assert_eq!(timeline.numbers(), once, "seed {seed}");
        }
    }
}

#[test]
fn one_members_large_copies_leave_room_for_anothers() {
    let mut timeline = Timeline::new(0);
    let flood = |timeline: &mut Timeline| {
        for _ in 0..30 {
            timeline.layout.clear();
            timeline.build(6 * MIB);
            timeline.copy("guest", "clear");
        }
    };
    flood(&mut timeline);
    assert_eq!(timeline.bytes(), (3 + NEWEST as u64) * 6 * MIB);
    timeline.build(6 * MIB);
    let good = timeline.copy("builder", "clear");
    flood(&mut timeline);
    assert!(timeline.numbers().contains(&good));
}

#[test]
fn a_layout_larger_than_the_bound_has_its_copies_too() {
    let mut timeline = Timeline::new(0);
    timeline.build(10 * limits::AUTOMATIC_SAVE_POINT_BYTES);
    for _ in 0..10 {
        timeline.build(MIB);
        timeline.copy("builder", "undo");
    }
    assert_eq!(timeline.copies.len(), 10);
}
