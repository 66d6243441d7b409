//! Who may come to a layout, and the command ids that each has used lately.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use highball_protocol::{Code, Member, Problem, limits};

use super::Invitations;
use crate::auth;

/// Proof that a command with an id was carried out.
pub(crate) struct Receipt {
    pub(crate) member: String,
    pub(crate) command_id: String,
    pub(crate) sequence: u64,
    pub(crate) tick: u64,
}

#[derive(Default)]
pub(crate) struct Members {
    /// Without the administrator, who belongs to every layout.
    by_id: BTreeMap<String, Member>,
    pub(crate) invitations: Invitations,
    /// Whether visitors may watch.
    pub(crate) is_open: bool,
    receipts: HashMap<String, Receipts>,
    /// For commands that are not stored, which must not push out the receipts of those that are.
    fleeting: VecDeque<Receipt>,
}

#[derive(Default)]
struct Receipts {
    ticks: HashMap<String, u64>,
    oldest_first: VecDeque<(String, u64)>,
}

impl Members {
    pub(crate) fn new(members: Vec<Member>, receipts: Vec<Receipt>) -> Self {
        let by_id = members.into_iter().map(|member| (member.id.clone(), member)).collect();
        let mut members = Self { by_id, ..Self::default() };
        for receipt in receipts {
            members.remember(receipt);
        }
        members
    }

    /// In the order of their names.
    pub(crate) fn list(&self) -> Vec<Member> {
        let mut members: Vec<_> = self.by_id.values().cloned().collect();
        members.sort_by(|one, other| one.name.cmp(&other.name));
        members
    }

    pub(crate) fn find(&self, id: &str) -> Result<Member, Problem> {
        match id {
            auth::ADMIN_ID => Ok(auth::administrator()),
            auth::VISITOR_ID => self.is_open.then(auth::visitor).ok_or_else(auth::not_open),
            _ => self
                .by_id
                .get(id)
                .cloned()
                .ok_or_else(|| Problem::new(Code::Unauthorized, "you are no longer a member of this layout")),
        }
    }

    /// Guests choose their own names, so one that is taken gets a number, and nobody can pass for another.
    pub(super) fn unused_name(&self, wanted: &str) -> String {
        let built_in = [auth::administrator(), auth::visitor()];
        let taken: HashSet<_> = self.by_id.values().chain(&built_in).map(|member| member.name.to_lowercase()).collect();
        let names = (1..).map(|number| if number == 1 { wanted.to_owned() } else { format!("{wanted} {number}") });
        names.take(taken.len() + 1).find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default()
    }

    pub(super) fn add(&mut self, member: Member) -> Result<(), Problem> {
        highball_sim::check_name(&member.name).map_err(|problem| problem.within("name"))?;
        if self.by_id.len() >= limits::MEMBERS {
            return Err(Problem::new(Code::TooMany, format!("a layout may have at most {} members", limits::MEMBERS)));
        }
        self.by_id.insert(member.id.clone(), member);
        Ok(())
    }

    pub(super) fn remove(&mut self, id: &str) -> Result<(), Problem> {
        self.by_id
            .remove(id)
            .ok_or_else(|| Problem::new(Code::UnknownMember, format!("there is no member \"{id}\"")))?;
        self.receipts.remove(id);
        // Or an owner could leave themselves a way back in.
        self.invitations.0.retain(|invitation| invitation.author != id);
        Ok(())
    }

    /// The tick at which this command was carried out, if it was.
    pub(super) fn recall(&self, member: &str, command_id: &str) -> Option<u64> {
        let stored = self.receipts.get(member).and_then(|receipts| receipts.ticks.get(command_id).copied());
        stored
            .or_else(|| Some(self.fleeting.iter().find(|it| it.member == member && it.command_id == command_id)?.tick))
    }

    pub(super) fn remember_fleeting(&mut self, receipt: Receipt) {
        self.fleeting.truncate(limits::REMEMBERED_FLEETING_IDS - 1);
        self.fleeting.push_front(receipt);
    }

    /// Gives the number of the receipt that this one pushes out.
    pub(super) fn remember(&mut self, receipt: Receipt) -> Option<u64> {
        let receipts = self.receipts.entry(receipt.member).or_default();
        receipts.ticks.insert(receipt.command_id.clone(), receipt.tick);
        receipts.oldest_first.push_back((receipt.command_id, receipt.sequence));
        if receipts.oldest_first.len() <= limits::REMEMBERED_COMMAND_IDS {
            return None;
        }
        let (command_id, sequence) = receipts.oldest_first.pop_front()?;
        receipts.ticks.remove(&command_id);
        Some(sequence)
    }
}
