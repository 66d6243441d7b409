//! Who may come to a layout, and who may not.

mod changes;
mod invitations;
mod pairings;

use std::collections::{BTreeMap, HashSet};

use highball_protocol::{Ban, Code, Member, Problem, limits};
pub(crate) use invitations::{Invitations, unknown_invitation};
pub(crate) use pairings::Paired;

use crate::identity::{self, Address, Author, ThrottlePass, TokenHash};

#[derive(Clone)]
pub(crate) struct Account {
    pub(crate) member: Member,
    pub(crate) token: TokenHash,
    /// The invitation by which they came.
    pub(crate) invitation: Option<String>,
    /// Only the first, from which they accepted that, is stored. The others are those seen since the server started.
    pub(crate) addresses: Vec<Address>,
    /// Whether an owner has ever lowered their role.
    pub(crate) is_demoted: bool,
}

#[derive(Clone)]
pub(crate) struct Banned {
    pub(crate) ban: Ban,
    pub(crate) addresses: Vec<Address>,
}

#[derive(Clone, Default)]
pub(crate) struct Members {
    /// Without the administrator, who belongs to every layout.
    pub(crate) accounts: BTreeMap<String, Account>,
    /// Oldest first.
    pub(crate) bans: Vec<Banned>,
    pub(crate) invitations: Invitations,
    /// Oldest first.
    pub(crate) pairings: Vec<Paired>,
    /// Whether visitors may watch.
    pub(crate) is_open: bool,
}

pub(crate) fn unknown_member(id: &str) -> Problem {
    Problem::new(Code::UnknownMember, format!("there is no member \"{id}\""))
}

impl Members {
    /// In the order of their names.
    pub(crate) fn list(&self) -> Vec<Member> {
        let mut members: Vec<_> = self.accounts.values().map(|account| account.member.clone()).collect();
        members.sort_by(|one, other| one.name.cmp(&other.name));
        members
    }

    pub(crate) fn find(&self, id: &str) -> Result<Member, Problem> {
        match id {
            identity::ADMIN_ID => Ok(identity::administrator()),
            identity::KEEPER_ID => Ok(identity::keeper()),
            _ => self.accounts.get(id).map(|account| account.member.clone()).ok_or_else(|| unknown_member(id)),
        }
    }

    /// Who somebody is now, which may differ from when they were authenticated.
    pub(crate) fn admit(&self, author: &Author) -> Result<Member, Problem> {
        if let Some(ThrottlePass::Code(id)) = &author.pass
            && !self.pairings.iter().any(|it| it.pairing.id == *id)
        {
            return Err(identity::wrong_code());
        }
        match (author.member.as_str(), self.accounts.get(&author.member)) {
            (id @ (identity::ADMIN_ID | identity::KEEPER_ID), _) => {
                author.require_current().and_then(|()| self.find(id))
            }
            (identity::VISITOR_ID, _) if self.is_open => {
                self.admit_stranger(author.address).map(|()| identity::visitor())
            }
            (identity::VISITOR_ID, _) => Err(identity::not_open()),
            (_, Some(account)) if author.pass == Some(ThrottlePass::ClubRoom) => Ok(account.member.clone()),
            (_, Some(account)) if author.token == Some(account.token) => Ok(account.member.clone()),
            (_, Some(_)) => Err(identity::replaced_token()),
            (_, None) => Err(Problem::new(Code::Unauthorized, "you are no longer a member of this layout")),
        }
    }

    /// Bans keep out only those who are not members, since a whole household may share an address.
    pub(crate) fn admit_stranger(&self, address: Option<Address>) -> Result<(), Problem> {
        if address.is_some_and(|address| self.bans.iter().any(|banned| banned.addresses.contains(&address))) {
            let detail = "somebody at your address is banned from this layout; ask an owner";
            return Err(Problem::new(Code::Banned, detail));
        }
        Ok(())
    }

    /// Who a stranger would be as a member.
    pub(super) fn admit_guest(&self, wanted: &Member, address: Option<Address>) -> Result<Member, Problem> {
        self.admit_stranger(address)?;
        // A throttle in the club room comes back under the same id, also from an address that bans spare.
        if self.bans.iter().any(|banned| banned.ban.member == wanted.id) {
            return Err(Problem::new(Code::Banned, "you are banned from this layout; ask an owner"));
        } else if self.accounts.contains_key(&wanted.id) {
            return Err(Problem::new(Code::DuplicateId, "you are a member already"));
        }
        Ok(Member::new(wanted.id.clone(), self.unused_name(&wanted.name), wanted.role))
    }

    pub(super) fn note_address(&mut self, author: &Author) {
        if let Some((Account { addresses, .. }, address)) = self.accounts.get_mut(&author.member).zip(author.address)
            && !addresses.contains(&address)
        {
            addresses.insert(addresses.len().min(1), address);
            addresses.truncate(limits::ADDRESSES_PER_MEMBER);
        }
    }

    /// Guests choose their own names, so one that looks like another's gets a number, and nobody can pass for another.
    fn unused_name(&self, wanted: &str) -> String {
        let built_in = [identity::administrator(), identity::keeper(), identity::visitor()];
        let members = self.accounts.values().map(|account| &account.member).chain(&built_in);
        let taken: HashSet<_> = members.map(|member| appearance(&member.name)).collect();
        let names = (1..).map(|number| if number == 1 { wanted.to_owned() } else { format!("{wanted} {number}") });
        names.take(taken.len() + 1).find(|name| !taken.contains(&appearance(name))).unwrap_or_default()
    }

    fn account(&mut self, id: &str) -> Result<&mut Account, Problem> {
        self.accounts.get_mut(id).ok_or_else(|| unknown_member(id))
    }
}

/// The same for names that differ only in case, in what takes no ink, or in letters that look alike.
fn appearance(name: &str) -> String {
    let inked = String::from_iter(name.chars().filter(|&character| !highball_sim::is_invisible(character)));
    unicode_security::skeleton(&inked.to_lowercase()).collect()
}
