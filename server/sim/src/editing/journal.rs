//! The way back from each change that a member has made, kept for undo and for taking back.
//!
//! An entry is a line of JSON that says whose it is, and a line that is read only when it is wanted. It never changes,
//! so it is stored once, and its memory is what it takes in the store.

use std::{collections::BTreeMap, mem, sync::Arc};

use highball_protocol::limits;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// How many of the times at which one edit was undone and redone are remembered.
const TIMES: usize = 16;

/// An entry as a store has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JournalEntry {
    /// Rises over the whole layout.
    pub number: u64,
    pub text: Arc<str>,
}

/// What a store has to do, in this order.
#[derive(Default)]
pub struct JournalChanges {
    pub dropped: Vec<JournalEntry>,
    pub added: Vec<JournalEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum EntryKind {
    /// An edit that stands.
    Done,
    /// An edit that has been undone, so that the way back makes it again.
    Undone,
    /// A change that is no edit, and that undo passes by.
    Other,
    /// In place of the newest of a member's entries for which there was no room.
    Forgotten,
}

/// Its JSON is stored, so a new field needs a default.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Heading {
    member: String,
    kind: EntryKind,
    /// The number that it had when the change was first made.
    first_number: u64,
    /// When it was made, and undone and redone since; in seconds since 1970.
    times: Vec<u64>,
    /// The pieces that the edit has added to the layout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    laid: Vec<String>,
    /// What a change that is no edit is about, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    subject: Option<String>,
}

struct KeptEntry {
    heading: Heading,
    text: Arc<str>,
}

impl KeptEntry {
    fn weight(&self) -> usize {
        match self.heading.kind {
            EntryKind::Forgotten => 0,
            _ => self.text.len().max(limits::LEAST_JOURNAL_ENTRY_BYTES),
        }
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: BTreeMap<u64, KeptEntry>,
    /// Of each member's entries, and of all.
    weights: BTreeMap<String, usize>,
    weight: usize,
    unsaved: BTreeMap<u64, Arc<str>>,
    dropped: Vec<JournalEntry>,
}

impl Journal {
    /// All of it is yet to be stored. An entry that cannot be read is no reason to keep a layout from running.
    pub(crate) fn restore(stored: Vec<JournalEntry>) -> Self {
        let mut journal = Self::default();
        for JournalEntry { number, text } in stored {
            if let Some(heading) = text.lines().next().and_then(|line| serde_json::from_str(line).ok()) {
                journal.insert(number, KeptEntry { heading, text });
            }
        }
        journal
    }

    pub(crate) fn saved(&self) -> Vec<JournalEntry> {
        self.entries.iter().map(|(&number, entry)| JournalEntry { number, text: entry.text.clone() }).collect()
    }

    pub(crate) fn has_changes(&self) -> bool {
        !(self.unsaved.is_empty() && self.dropped.is_empty())
    }

    pub(crate) fn take_changes(&mut self) -> JournalChanges {
        let added = mem::take(&mut self.unsaved).into_iter().map(|(number, text)| JournalEntry { number, text });
        JournalChanges { dropped: mem::take(&mut self.dropped), added: added.collect() }
    }

    pub(super) fn record_edit(&mut self, member: &str, time: u64, laid: Vec<String>, way_back: &impl Serialize) {
        self.record(Heading { laid, ..self.new_heading(member, EntryKind::Done, time) }, way_back);
    }

    pub(super) fn record_other(&mut self, member: &str, time: u64, subject: String, way_back: &impl Serialize) {
        self.record(Heading { subject: Some(subject), ..self.new_heading(member, EntryKind::Other, time) }, way_back);
    }

    fn new_heading(&self, member: &str, kind: EntryKind, time: u64) -> Heading {
        let (member, first_number) = (member.to_owned(), self.next_number());
        Heading { member, kind, first_number, times: vec![time], laid: Vec::new(), subject: None }
    }

    fn record(&mut self, heading: Heading, way_back: &impl Serialize) {
        self.write(heading.first_number, heading, way_back);
        self.make_room();
    }

    /// Whether a later change is about the same thing.
    pub(super) fn is_overwritten(&self, number: u64) -> bool {
        let mut subjects = self.entries.range(number..).map(|(_, entry)| &entry.heading.subject);
        subjects.next().is_some_and(|subject| subjects.any(|later| later == subject))
    }

    /// An edit has been undone or redone, and so has another way back.
    pub(super) fn record_reversal(&mut self, number: u64, time: u64, way_back: &impl Serialize) {
        let next = self.next_number();
        let Some(mut heading) = self.remove(number) else { return };
        heading.kind = if heading.kind == EntryKind::Done { EntryKind::Undone } else { EntryKind::Done };
        heading.times.push(time);
        if heading.times.len() > TIMES {
            heading.times.drain(1..3);
        }
        self.write(next, heading, way_back);
        self.make_room();
    }

    pub(super) fn discard(&mut self, number: u64) {
        self.remove(number);
    }

    pub(super) fn way_back<T: DeserializeOwned>(&self, number: u64) -> Option<T> {
        serde_json::from_str(self.entries.get(&number)?.text.split_once('\n')?.1).ok()
    }

    /// A member's edits that are done, or undone; the newest first. None can be redone that was undone before a new one.
    pub(super) fn edits(&self, member: &str, kind: EntryKind) -> Vec<u64> {
        let is_edit = |heading: &Heading| matches!(heading.kind, EntryKind::Done | EntryKind::Undone);
        let (mut newest_edit, mut numbers) = (0, Vec::new());
        for (number, heading) in self.of(member).filter(|(_, heading)| is_edit(heading)) {
            newest_edit = newest_edit.max(heading.first_number);
            numbers
                .extend((heading.kind == kind && (kind == EntryKind::Done || number >= newest_edit)).then_some(number));
        }
        numbers
    }

    /// What a member has changed from some time on, the newest first. An edit that they have made and undone in that time
    /// is no change.
    pub(super) fn since(&self, member: &str, time: u64) -> Vec<(u64, EntryKind)> {
        let is_changed = |heading: &Heading| heading.times.iter().filter(|&&at| at >= time).count() % 2 == 1;
        self.of(member).filter(|(_, it)| is_changed(it)).map(|(number, heading)| (number, heading.kind)).collect()
    }

    /// The objIds of the pieces that members have laid, each with the member's id; the newest first.
    pub(super) fn pieces_laid(&self) -> impl Iterator<Item = (&str, &str)> {
        let headings = self.entries.values().rev().map(|entry| &entry.heading).filter(|it| it.kind == EntryKind::Done);
        headings.flat_map(|heading| heading.laid.iter().rev().map(|piece| (piece.as_str(), heading.member.as_str())))
    }

    fn of(&self, member: &str) -> impl DoubleEndedIterator<Item = (u64, &Heading)> {
        let all = self.entries.iter().rev().map(|(&number, entry)| (number, &entry.heading));
        all.filter(move |(_, heading)| heading.member == member)
    }

    fn next_number(&self) -> u64 {
        self.entries.last_key_value().map_or(1, |(number, _)| number + 1)
    }

    fn write(&mut self, number: u64, heading: Heading, way_back: &impl Serialize) {
        let lines =
            serde_json::to_string(&heading).and_then(|line| Ok(line + "\n" + &serde_json::to_string(way_back)?));
        let text = lines.expect("a world holds only what can be written as JSON").into();
        self.insert(number, KeptEntry { heading, text });
    }

    fn insert(&mut self, number: u64, entry: KeptEntry) {
        *self.weights.entry(entry.heading.member.clone()).or_default() += entry.weight();
        self.weight += entry.weight();
        self.unsaved.insert(number, entry.text.clone());
        self.entries.insert(number, entry);
    }

    fn remove(&mut self, number: u64) -> Option<Heading> {
        let entry = self.entries.remove(&number)?;
        let (weight, KeptEntry { heading, text }) = (entry.weight(), entry);
        self.weight -= weight;
        match self.weights.get_mut(&heading.member) {
            Some(own) if *own > weight => *own -= weight,
            _ => drop(self.weights.remove(&heading.member)),
        }
        if self.unsaved.remove(&number).is_none() {
            self.dropped.push(JournalEntry { number, text });
        }
        Some(heading)
    }

    /// The oldest go first, unless a member has more than their share: so a flood soon pushes out only its own. The
    /// newest of all stays, whatever its size.
    fn make_room(&mut self) {
        while self.weight > limits::JOURNAL_BYTES {
            let heaviest = self.weights.iter().max_by_key(|(_, weight)| **weight);
            let flooder = heaviest.filter(|(_, weight)| **weight > limits::JOURNAL_BYTES_PER_MEMBER).map(|it| it.0);
            let first = || self.entries.values().find(|entry| entry.weight() > 0).map(|entry| &entry.heading.member);
            let Some(member) = flooder.or_else(first).cloned() else { return };
            let oldest = self.of(&member).rev().find(|(_, heading)| heading.kind != EntryKind::Forgotten);
            let Some((oldest, _)) = oldest.filter(|(number, _)| number + 1 < self.next_number()) else { return };
            let marker = self.of(&member).next_back().map(|(number, _)| number).filter(|&number| number < oldest);
            marker.into_iter().for_each(|marker| self.discard(marker));
            let Some(heading) = self.remove(oldest).filter(|_| self.weights.contains_key(&member)) else { continue };
            let times = Vec::from_iter(heading.times.last().copied());
            let marker = Heading { kind: EntryKind::Forgotten, times, laid: Vec::new(), subject: None, ..heading };
            self.write(oldest, marker, &());
        }
    }
}
