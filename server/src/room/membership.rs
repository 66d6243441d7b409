//! The orders that change who belongs to a layout. Each holds from the next order on, and on open sockets too.

use highball_protocol::{Ban, Code, Member, MemberChange, NewBan, Problem, Role, limits};
use highball_sim::{check_name, check_remark};

use super::{Account, Action, Banned, Notice, Room};
use crate::{
    address::Address,
    auth::{self, TokenHash},
    recording::Input,
};

fn has_room(count: usize, most: usize, what: &str) -> Result<(), Problem> {
    (count < most)
        .then_some(())
        .ok_or_else(|| Problem::new(Code::TooMany, format!("a layout may have at most {most} {what}")))
}

impl<T> Room<T> {
    pub(super) fn add_member(&mut self, account: Account) -> Result<Action, Problem> {
        check_name(&account.member.name).map_err(|problem| problem.within("name"))?;
        has_room(self.members.accounts.len(), limits::MEMBERS, "members")?;
        self.members.accounts.insert(account.member.id.clone(), account.clone());
        let Account { member, token, invitation, addresses } = account;
        Ok(Action::AddMember { member, token, invitation, address: addresses.first().copied() })
    }

    pub(super) fn change_member(&mut self, id: &str, change: MemberChange) -> Result<Action, Problem> {
        change.name.as_deref().map_or(Ok(()), check_name).map_err(|problem| problem.within("name"))?;
        let account = self.members.account(id)?;
        let before = account.member.clone();
        let member =
            Member::new(id.to_owned(), change.name.unwrap_or(before.name.clone()), change.role.unwrap_or(before.role));
        account.member = member.clone();
        if member.role < Role::Owner {
            self.members.invitations.revoke_all_by(id);
        }
        if member.role < Role::Driver {
            self.members.end_pairings_of(id);
        }
        self.tell(Input::ChangeMember(member.clone()));
        self.notices.push(Notice::MemberChanged(id.to_owned()));
        Ok(Action::ChangeMember { member, before })
    }

    pub(super) fn replace_token(&mut self, id: &str, token: TokenHash) -> Result<Action, Problem> {
        let account = self.members.account(id)?;
        account.token = token;
        let member = account.member.clone();
        self.members.end_pairings_of(id);
        self.notices.push(Notice::MemberChanged(id.to_owned()));
        Ok(Action::ReplaceToken { member, token })
    }

    pub(super) fn remove_member(&mut self, id: &str) -> Result<Account, Problem> {
        let account = self.members.accounts.remove(id).ok_or_else(|| super::unknown_member(id))?;
        self.members.invitations.revoke_all_by(id);
        self.members.end_pairings_of(id);
        self.receipts.forget(id);
        self.ledger.forget(id);
        self.tell(Input::LoseMember(id.to_owned()));
        self.notices.push(Notice::MemberChanged(id.to_owned()));
        Ok(account)
    }

    /// `own` is the owner's address. If the member shared it, it is a club room or a proxy, and has to stay open.
    pub(super) fn ban(&mut self, wanted: NewBan, now: u64, own: Option<Address>) -> Result<Action, Problem> {
        wanted
            .reason
            .as_deref()
            .map_or(Ok(()), |it| check_remark("a reason", it))
            .map_err(|problem| problem.within("reason"))?;
        has_room(self.members.bans.len(), limits::BANS, "bans")?;
        let Account { member, invitation, mut addresses, .. } = self.remove_member(&wanted.member)?;
        let revoked = invitation.filter(|id| !wanted.keep_invitation && self.members.invitations.revoke(id).is_ok());
        addresses.retain(|&address| Some(address) != own);
        let ban = Ban::new(member.id, member.name, wanted.reason, now, addresses.len());
        self.members.bans.push(Banned { ban: ban.clone(), addresses: addresses.clone() });
        self.notices.push(Notice::MemberChanged(auth::VISITOR_ID.to_owned()));
        Ok(Action::Ban { ban, addresses, revoked })
    }

    pub(super) fn lift_ban(&mut self, member: &str) -> Result<Action, Problem> {
        let index = self.members.bans.iter().position(|banned| banned.ban.member == member);
        let index = index.ok_or_else(|| Problem::new(Code::UnknownMember, format!("\"{member}\" is not banned")))?;
        Ok(Action::LiftBan { ban: self.members.bans.remove(index).ban })
    }
}
