//! Seeded pasts of a layout, thinned after each copy as the store does it.

use std::collections::{BTreeSet, HashSet};

use highball_protocol::limits;
use oorandom::Rand64;

use super::{BANDS, Candidate, DAY, HOUR, LARGEST_COPIES, MINUTE, NEWEST, Part, WEEK, kept, parts};

const SEEDS: u128 = 20;
const CAUSES: [&str; 4] = ["clear", "undo", "removePiece", "restore"];
const MIB: u64 = 1 << 20;

struct Stored {
    number: u64,
    time: u64,
    member: String,
    cause: &'static str,
    parts: Vec<Part>,
}

struct Past {
    random: Rand64,
    now: u64,
    numbers: u64,
    layout: Vec<Part>,
    copies: Vec<Stored>,
}

impl Past {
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
        self.copies.push(Stored { number: self.numbers, time: self.now, member, cause, parts });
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
        let mut past = Past::new(seed);
        let [usual, flooding] = [(); 2].map(|()| [1_000, 9 * MIB][past.below(2) as usize]);
        past.live(100, usual);
        past.now += 10 * MINUTE;
        // What only age, or being among the newest, decides is settled first.
        (0..NEWEST).for_each(|_| past.edit(1, 1));
        let (mut before, crowd) = (past.numbers(), [1, 200][past.below(2) as usize]);
        (0..NEWEST).for_each(|_| _ = before.pop_last());
        (0..200).for_each(|_| past.edit(crowd, flooding));
        assert!(before.len() > 10 && past.numbers().is_superset(&before), "seed {seed}");
    }
}

#[test]
fn the_copy_from_before_a_guests_flood_outlasts_it_by_a_month_whatever_went_before() {
    for seed in 0..SEEDS {
        let mut past = Past::new(seed);
        (0..past.below(100)).for_each(|_| past.edit(5, 1_000));
        let good = past.copy("guest", "clear");
        for _ in 0..200 {
            past.now += past.below(5);
            past.edit(200, 100_000);
        }
        for _ in 0..30 {
            past.now += DAY;
            past.edit(5, 1_000);
        }
        assert!(past.numbers().contains(&good), "seed {seed}");
    }
}

#[test]
fn the_height_of_the_work_of_a_builder_who_then_wrecks_is_kept_for_years() {
    let mut past = Past::new(0);
    for _ in 0..100 {
        past.now += 30;
        past.build(1_000);
        past.copy("builder", "removePiece");
    }
    let height = past.numbers;
    while past.layout.pop().is_some() {
        past.copy("builder", "removePiece");
    }
    past.now += 200 * WEEK;
    past.thin();
    assert_eq!(past.copies.len(), 2 + NEWEST);
    assert_eq!(past.copies[1].number, height);
}

#[test]
fn copies_thin_out_with_age_and_leave_no_gap() {
    let mut past = Past::new(0);
    let (start, members) = (past.now, ["a", "b", "c"]);
    past.build(1_000);
    for turn in 0..2 * 52 * 7 * 4 {
        past.now += 6 * HOUR;
        past.copy(members[turn % 3], "undo");
    }
    let between =
        |from: u64, to: u64| past.copies.iter().filter(|it| (from..to).contains(&(past.now - it.time))).count();
    assert_eq!([between(0, DAY), between(WEEK, 2 * WEEK), between(10 * WEEK, 20 * WEEK)], [4, 21, 10]);
    assert_eq!(between(60 * WEEK, 86 * WEEK), 2);
    assert_eq!(past.copies[0].time, start + 6 * HOUR);
}

#[test]
fn the_bytes_are_bounded_and_thinning_twice_changes_nothing() {
    for seed in 0..SEEDS {
        let mut past = Past::new(seed);
        for _ in 0..300 {
            past.live(1, 2 * MIB);
            let (largest, once) = (past.copies.iter().map(|it| parts::bytes(&it.parts)).max().unwrap(), past.numbers());
            let band = limits::AUTOMATIC_SAVE_POINT_BYTES.max(LARGEST_COPIES * largest);
            assert!(past.bytes() <= BANDS.len() as u64 * band + NEWEST as u64 * largest, "seed {seed}");
            past.thin();
            assert_eq!(past.numbers(), once, "seed {seed}");
        }
    }
}

#[test]
fn one_members_large_copies_leave_room_for_anothers() {
    let mut past = Past::new(0);
    let flood = |past: &mut Past| {
        for _ in 0..30 {
            past.layout.clear();
            past.build(6 * MIB);
            past.copy("guest", "clear");
        }
    };
    flood(&mut past);
    assert_eq!(past.bytes(), (3 + NEWEST as u64) * 6 * MIB);
    past.build(6 * MIB);
    let good = past.copy("builder", "clear");
    flood(&mut past);
    assert!(past.numbers().contains(&good));
}

#[test]
fn a_layout_larger_than_the_bound_has_its_copies_too() {
    let mut past = Past::new(0);
    past.build(10 * limits::AUTOMATIC_SAVE_POINT_BYTES);
    for _ in 0..10 {
        past.build(MIB);
        past.copy("builder", "undo");
    }
    assert_eq!(past.copies.len(), 10);
}
