//! Which automatic save points are kept. It does no I/O and is told the time.
//!
//! Time is cut into slots, which get longer with age, and each slot keeps a few copies. Places and bytes both go to whoever came
//! first, so a flood can crowd out only itself. The one exception is a slot's largest copy, which gives way to a larger one.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use highball_protocol::limits;

use super::parts::{self, LINE_BYTES, Part};

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
const WEEK: u64 = 7 * DAY;

/// The slots of one length. Each length is a multiple of the one before, so slots only ever merge.
struct Band {
    /// How many seconds ago a slot has to have ended.
    age: u64,
    slot: u64,
    /// A slot keeps so many of its first copies, whoever caused them.
    copies: usize,
    /// It keeps the first copy of so many members, and again the first for so many pairs of a member and a cause. So many
    /// builders each have so many places as well.
    members: usize,
}

const BANDS: [Band; 5] = [
    Band { age: 0, slot: 10 * MINUTE, copies: 10, members: 32 },
    Band { age: 3 * HOUR, slot: HOUR, copies: 1, members: 16 },
    Band { age: 2 * DAY, slot: DAY, copies: 1, members: 12 },
    Band { age: 5 * WEEK, slot: WEEK, copies: 1, members: 1 },
    Band { age: 52 * WEEK, slot: 13 * WEEK, copies: 1, members: 1 },
];

/// These are kept whatever else holds.
const NEWEST: usize = 3;
/// A band may take so many times the bytes of its largest copy, so that a layout of any size has room.
const LARGEST_COPIES: u64 = 4;

pub(super) struct Candidate<'a> {
    /// In seconds since 1970.
    pub(super) time: u64,
    pub(super) member: &'a str,
    /// The kind of edit that it came before.
    pub(super) cause: &'a str,
    /// Those whose work it is the first to have.
    pub(super) builders: &'a [String],
    pub(super) parts: &'a [Part],
}

/// Says of each copy whether it stays. They are oldest first.
pub(super) fn kept(copies: &[Candidate], now: u64) -> Vec<bool> {
    let (mut budgets, mut held) = (BANDS.map(|_| Budget::default()), HashSet::<&Part>::new());
    let mut kept = vec![false; copies.len()];
    for ((copy, stays), holder) in copies.iter().zip(&mut kept).zip(places(copies, now)) {
        let Some(holder) = holder else { continue };
        // A copy pays for its list, and for the parts that no older one has.
        let new = HashSet::<&Part>::from_iter(copy.parts.iter().filter(|part| !held.contains(part)));
        let cost = parts::bytes(new.iter().copied()) + LINE_BYTES * copy.parts.len() as u64;
        let budget = &mut budgets[band_of(copy.time, now)];
        *stays = budget.pay(holder, copy, cost) || budget.pay(copy.member, copy, cost);
        if *stays {
            held.extend(new);
        }
    }
    kept.iter_mut().rev().take(NEWEST).for_each(|stays| *stays = true);
    kept
}

fn band_of(time: u64, now: u64) -> usize {
    BANDS.iter().rposition(|band| (time / band.slot + 1) * band.slot + band.age <= now).unwrap_or(0)
}

#[derive(Default)]
struct Slot<'a> {
    copies: usize,
    members: HashSet<&'a str>,
    causes: HashSet<(&'a str, &'a str)>,
    /// How many places each has used.
    builders: HashMap<&'a str, usize>,
    /// Its bytes and its index.
    largest: Option<(u64, usize)>,
}

impl<'a> Slot<'a> {
    /// Says whether the builder had a place left.
    fn use_place_of(&mut self, builder: &'a str, band: &Band) -> bool {
        if self.builders.len() < band.members {
            self.builders.entry(builder).or_default();
        }
        self.builders.get_mut(builder).filter(|used| **used < band.members).map(|used| *used += 1).is_some()
    }
}

/// For each copy that has a place, the member whose place it is.
fn places<'a>(copies: &[Candidate<'a>], now: u64) -> Vec<Option<&'a str>> {
    let (mut slots, mut placed) = (HashMap::<_, Slot>::new(), Vec::new());
    for (index, copy) in copies.iter().enumerate() {
        let number = band_of(copy.time, now);
        let band = &BANDS[number];
        let slot = slots.entry((number, copy.time / band.slot)).or_default();
        slot.copies += 1;
        let is_members_first = slot.members.len() < band.members && slot.members.insert(copy.member);
        let is_causes_first = slot.causes.len() < band.members && slot.causes.insert((copy.member, copy.cause));
        let has_place = slot.copies <= band.copies || is_members_first || is_causes_first;
        let builder = copy.builders.iter().map(String::as_str).find(|builder| slot.use_place_of(builder, band));
        placed.push(builder.or(has_place.then_some(copy.member)));
        // It is the height of the work of somebody who builds, with many small corrections, and then wrecks.
        let bytes = parts::bytes(copy.parts);
        if slot.largest.is_none_or(|(most, _)| bytes > most) {
            slot.largest = Some((bytes, index));
        }
    }
    for (_, index) in slots.values().filter_map(|slot| slot.largest) {
        placed[index].get_or_insert(copies[index].member);
    }
    placed
}

/// The bytes of one band, of which a member may use half.
#[derive(Default)]
struct Budget<'a> {
    largest: u64,
    spent: u64,
    spent_by: HashMap<&'a str, u64>,
}

impl<'a> Budget<'a> {
    /// Says whether there was enough.
    fn pay(&mut self, member: &'a str, copy: &Candidate, cost: u64) -> bool {
        let largest = self.largest.max(parts::bytes(copy.parts));
        let most = limits::AUTOMATIC_SAVE_POINT_BYTES.max(LARGEST_COPIES * largest);
        let own = self.spent_by.entry(member).or_default();
        let is_enough = self.spent + cost <= most && *own + cost <= most / 2;
        if is_enough {
            (self.largest, self.spent, *own) = (largest, self.spent + cost, *own + cost);
        }
        is_enough
    }
}
