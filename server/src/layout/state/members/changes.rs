//! Adding, changing, removing and banning members.

use highball_protocol::{Ban, Code, Member, MemberChange, NewBan, Problem, Role, limits};
use highball_sim::{check_name, check_remark};

use super::{Account, Banned, Members, unknown_member};
use crate::{
    identity::{Address, TokenHash},
    layout::history::Action,
};

fn has_room(count: usize, most: usize, what: &str) -> Result<(), Problem> {
    let too_many = || Problem::new(Code::TooMany, format!("a layout may have at most {most} {what}"));
    if count < most { Ok(()) } else { Err(too_many()) }
}

impl Members {
    pub(crate) fn add_member(&mut self, account: Account) -> Result<Action, Problem> {
        check_name(&account.member.name).map_err(|problem| problem.within("name"))?;
        has_room(self.accounts.len(), limits::MEMBERS, "members")?;
        self.accounts.insert(account.member.id.clone(), account.clone());
        let Account { member, token, invitation, addresses, .. } = account;
        Ok(Action::AddMember { member, token, invitation, address: addresses.first().copied() })
    }

    pub(crate) fn change_member(&mut self, id: &str, change: MemberChange) -> Result<Action, Problem> {
        change.name.as_deref().map_or(Ok(()), check_name).map_err(|problem| problem.within("name"))?;
        let account = self.account(id)?;
        let before = account.member.clone();
        let member =
            Member::new(id.to_owned(), change.name.unwrap_or(before.name.clone()), change.role.unwrap_or(before.role));
        account.member = member.clone();
        account.is_demoted |= member.role < before.role;
        if member.role < Role::Owner {
            self.invitations.revoke_all_by(id);
        }
        if member.role < Role::Driver {
            self.end_pairings_of(id);
        }
        Ok(Action::ChangeMember { member, before, invitation: None })
    }

    /// Gives a member the higher role of an invitation, unless that would undo what an owner has decided.
    pub(crate) fn raise_by_invitation(&mut self, id: &str, invitation: &str) -> Result<Action, Problem> {
        let role = self.invitations.0[self.invitations.find(invitation)?].role;
        let account = self.account(id)?;
        if role <= account.member.role || account.is_demoted || account.invitation.as_deref() == Some(invitation) {
            return Err(Problem::new(Code::Forbidden, "this invitation cannot raise your role; ask an owner"));
        }
        // A ban is to revoke the one that gives the most.
        let (before, invitation) = (account.member.clone(), Some(invitation.to_owned()));
        (account.member.role, account.invitation) = (role, invitation.clone());
        Ok(Action::ChangeMember { member: account.member.clone(), before, invitation })
    }

    pub(crate) fn replace_token(&mut self, id: &str, token: TokenHash) -> Result<Action, Problem> {
        let account = self.account(id)?;
        account.token = token;
        let member = account.member.clone();
        self.end_pairings_of(id);
        Ok(Action::ReplaceToken { member, token })
    }

    pub(crate) fn remove_member(&mut self, id: &str) -> Result<Account, Problem> {
        let account = self.accounts.remove(id).ok_or_else(|| unknown_member(id))?;
        self.invitations.revoke_all_by(id);
        self.end_pairings_of(id);
        Ok(account)
    }

    /// `own` is the owner's address. If the member shared it, it is a club room or a proxy, and has to stay open.
    pub(crate) fn ban(&mut self, wanted: NewBan, now: u64, own: Option<Address>) -> Result<Action, Problem> {
        let reason = wanted.reason.as_deref();
        reason.map_or(Ok(()), |it| check_remark("a reason", it)).map_err(|problem| problem.within("reason"))?;
        has_room(self.bans.len(), limits::BANS, "bans")?;
        let Account { member, invitation, mut addresses, .. } = self.remove_member(&wanted.member)?;
        let revoked = invitation.filter(|id| !wanted.keep_invitation && self.invitations.revoke(id).is_ok());
        addresses.retain(|&address| Some(address) != own);
        let ban = Ban::new(member.id, member.name, wanted.reason, now, addresses.len());
        self.bans.push(Banned { ban: ban.clone(), addresses: addresses.clone() });
        Ok(Action::Ban { ban, addresses, revoked })
    }

    pub(crate) fn lift_ban(&mut self, member: &str) -> Result<Action, Problem> {
        let index = self.bans.iter().position(|banned| banned.ban.member == member);
        let index = index.ok_or_else(|| Problem::new(Code::UnknownMember, format!("\"{member}\" is not banned")))?;
        Ok(Action::LiftBan { ban: self.bans.remove(index).ban })
    }
}
