//! What is kept of the orders that a layout has carried out: numbered entries, receipts and save points.

mod action;
mod history_text;
mod receipts;
mod save_points;

use std::collections::BTreeMap;

pub(crate) use action::Action;
use highball_protocol::{Member, traits::Topic};
use highball_sim::Snapshot;
pub(crate) use receipts::{Receipt, Receipts};
pub(crate) use save_points::{SavePoints, SavedCopy, effect_on};

/// Trimming reads all that is kept, so it is done only with one entry in this many.
const TRIM_EVERY: u64 = 512;

/// One line of the history.
pub(crate) struct Entry {
    pub(crate) sequence: u64,
    /// In seconds since 1970; the same as in the journal.
    pub(crate) time: u64,
    pub(crate) tick: u64,
    pub(crate) member: Member,
    pub(crate) action: Action,
    pub(crate) text: String,
    /// The number of the receipt that this one's has pushed out.
    pub(crate) forgets: Option<u64>,
    /// Whether it is time to trim this member's lines on this topic.
    pub(crate) trims: bool,
    /// The layout as it was just before.
    pub(crate) copy: Option<SavedCopy>,
}

/// An order that has just been carried out.
pub(super) struct Accepted {
    pub(super) member: Member,
    pub(super) action: Action,
    /// For a save point: the layout as it was before, and its builders.
    pub(super) before: Option<(Snapshot, Vec<String>)>,
}

/// Makes a layout's entries, and knows which commands have been carried out already.
#[derive(Default)]
pub(super) struct HistoryWriter {
    /// The number of the last entry.
    sequence: u64,
    /// How many entries each member has made on each topic, since the layout was loaded.
    counts: BTreeMap<(String, Topic), u64>,
    receipts: Receipts,
}

impl HistoryWriter {
    pub(super) fn new(sequence: u64, receipts: Receipts) -> Self {
        Self { sequence, counts: BTreeMap::new(), receipts }
    }

    /// The tick at which this command was carried out, if it was.
    pub(super) fn recall(&self, member: &str, command_id: Option<&str>) -> Option<u64> {
        self.receipts.recall(member, command_id?)
    }

    pub(super) fn forget_member(&mut self, member: &str) {
        self.receipts.forget(member);
        self.counts.retain(|(other, _), _| other != member);
    }

    /// A command that is not stored leaves no entry.
    pub(super) fn add(
        &mut self,
        Accepted { member, action, before }: Accepted,
        time: u64,
        tick: u64,
        name_of: impl Fn(&str) -> Option<String>,
    ) -> Option<Entry> {
        let receipt = |sequence| {
            Some(Receipt { member: member.id.clone(), command_id: action.command_id()?.to_owned(), sequence, tick })
        };
        if matches!(&action, Action::Command(request) if !request.command.traits().is_stored()) {
            self.receipts.remember_unstored(receipt(0)?);
            return None;
        }
        self.sequence += 1;
        let forgets = receipt(self.sequence).and_then(|receipt| self.receipts.remember(receipt));
        let text = action.in_words(&member, name_of);
        let copy = before.map(|(snapshot, builders)| match &action {
            Action::Save { id, name } => SavedCopy { id: Some(id.clone()), name: name.clone(), snapshot, builders },
            _ => SavedCopy { id: None, name: action.name_of_copy_before(&member, &text), snapshot, builders },
        });
        let count = self.counts.entry((member.id.clone(), action.topic())).or_default();
        *count += 1;
        let trims = *count % TRIM_EVERY == 1;
        Some(Entry { sequence: self.sequence, time, tick, member, action, text, forgets, trims, copy })
    }
}
