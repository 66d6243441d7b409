//! The command ids that each member has used lately, which make a repeat harmless.

use std::collections::{HashMap, VecDeque};

use hashlink::LinkedHashMap;
use highball_protocol::limits;

/// Proof that a command with an id was carried out.
#[derive(Clone)]
pub(crate) struct Receipt {
    pub(crate) member: String,
    pub(crate) command_id: String,
    pub(crate) sequence: u64,
    pub(crate) tick: u64,
}

#[derive(Default)]
pub(crate) struct Receipts {
    /// The number and the tick of each member's commands, by id and oldest first.
    by_member: HashMap<String, LinkedHashMap<String, (u64, u64)>>,
    /// For commands that are not stored, which must not push out the receipts of those that are.
    unstored: VecDeque<Receipt>,
}

impl Receipts {
    pub(crate) fn new(oldest_first: Vec<Receipt>) -> Self {
        let mut receipts = Self::default();
        for receipt in oldest_first {
            receipts.remember(receipt);
        }
        receipts
    }

    pub(super) fn forget(&mut self, member: &str) {
        self.by_member.remove(member);
    }

    /// The tick at which this command was carried out, if it was.
    pub(super) fn recall(&self, member: &str, command_id: &str) -> Option<u64> {
        let stored = self.by_member.get(member).and_then(|receipts| receipts.get(command_id));
        let unstored = || self.unstored.iter().find(|it| it.member == member && it.command_id == command_id);
        stored.map(|&(_, tick)| tick).or_else(|| Some(unstored()?.tick))
    }

    pub(super) fn remember_unstored(&mut self, receipt: Receipt) {
        self.unstored.truncate(limits::REMEMBERED_UNSTORED_IDS - 1);
        self.unstored.push_front(receipt);
    }

    /// Gives the number of the receipt that this one pushes out.
    pub(super) fn remember(&mut self, receipt: Receipt) -> Option<u64> {
        let receipts = self.by_member.entry(receipt.member).or_default();
        receipts.insert(receipt.command_id, (receipt.sequence, receipt.tick));
        let oldest = (receipts.len() > limits::REMEMBERED_COMMAND_IDS).then(|| receipts.pop_front())?;
        oldest.map(|(_, (sequence, _))| sequence)
    }
}
