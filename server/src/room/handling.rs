//! Admits an order, carries it out, and records it.

use std::time::Instant;

use highball_protocol::{Code, Member, Problem};
use highball_sim::{Actor, Link};

use super::{Action, Clock, Entry, Notice, Order, Receipt, Room, empty_world, ledger, unknown_layout};
use crate::auth;

impl<T> Room<T> {
    pub(crate) fn handle_order(&mut self, now: Instant, member: &str, link: Option<Link>, order: Order, ticket: T) {
        if self.ledger.is_behind(now) {
            return self.ledger.answer_at_once(ticket, Err(ledger::behind()));
        }
        let member = match self.admit(member, &order) {
            Ok(member) => member,
            Err(problem) => return self.ledger.answer(ticket, Err(problem)),
        };
        if let Some(tick) = order.command_id().and_then(|id| self.members.recall(&member.id, id)) {
            return self.ledger.answer(ticket, Ok(tick));
        }
        let author = member.id.clone();
        match self.carry_out(now, Actor { member, link }, order) {
            Ok(Action::Command(request)) if self.world.owes_ticks() => self.stepping = Some((ticket, author, request)),
            Ok(action) => self.accept(now, author, action, ticket),
            Err(problem) => self.ledger.answer(ticket, Err(problem)),
        }
    }

    /// The role is checked here, in the order of events, so that a member who has just been removed can do nothing more.
    fn admit(&self, member: &str, order: &Order) -> Result<Member, Problem> {
        if self.is_vacant() && !(matches!(order, Order::Replace(_)) && self.ledger.is_settled()) {
            return Err(unknown_layout());
        }
        if let Order::Accept { invitation, member, .. } = order {
            return self.members.invitations.find(invitation).map(|_| member.clone());
        }
        if member == auth::VISITOR_ID && !order.is_ping() {
            return Err(Problem::new(Code::Forbidden, "visitors may only watch; ask an owner for an invitation"));
        }
        let member = self.members.find(member)?;
        auth::require(&member, order.least_role())?;
        Ok(member)
    }

    fn carry_out(&mut self, now: Instant, actor: Actor, order: Order) -> Result<Action, Problem> {
        Ok(match order {
            Order::Command(request) => {
                self.world_mut()?.apply(&actor, &request.command)?;
                Action::Command(request)
            }
            Order::Unreadable(problem) => return Err(problem),
            Order::AddMember(member, token) => {
                self.members.add(member.clone())?;
                Action::AddMember { member, token, invitation: None }
            }
            Order::Accept { invitation, mut member, token } => {
                member.name = self.members.unused_name(&member.name);
                self.members.add(member.clone())?;
                Action::AddMember { member, token, invitation: Some(invitation) }
            }
            Order::Invite { invitation, secret, now } => {
                self.members.invitations.add(invitation.clone(), now)?;
                Action::Invite { invitation, secret, now }
            }
            Order::Revoke(invitation) => {
                self.members.invitations.revoke(&invitation)?;
                Action::Revoke { invitation }
            }
            Order::SetOpen(open) => {
                self.members.is_open = open;
                self.notices.extend((!open).then(|| Notice::Excluded(auth::VISITOR_ID.to_owned())));
                Action::SetOpen { open }
            }
            Order::RemoveMember(member) => {
                self.members.remove(&member)?;
                self.world.lose_member(&member);
                self.notices.push(Notice::Excluded(member.clone()));
                Action::RemoveMember { member }
            }
            Order::Replace(world) => {
                self.clock = Clock::new(world.header().tick_rate, now);
                (self.world, self.fault) = (*world, None);
                self.notices.push(Notice::WorldReplaced);
                Action::ReplaceLayout
            }
            Order::Delete => {
                (self.world, self.fault) = (empty_world(), Some(unknown_layout()));
                Action::DeleteLayout
            }
        })
    }

    fn accept(&mut self, now: Instant, member: String, action: Action, ticket: T) {
        let tick = self.world.header().tick;
        let receipt = |sequence| {
            Some(Receipt { member: member.clone(), command_id: action.command_id()?.to_owned(), sequence, tick })
        };
        if action.is_fleeting() {
            receipt(0).into_iter().for_each(|receipt| self.members.remember_fleeting(receipt));
        } else {
            let sequence = self.ledger.next_sequence();
            let forgets = receipt(sequence).and_then(|receipt| self.members.remember(receipt));
            self.ledger.record(now, Entry { sequence, tick, member, action, forgets });
        }
        self.ledger.answer(ticket, Ok(tick));
    }

    pub(super) fn finish_step(&mut self, now: Instant) {
        if let Some((ticket, member, request)) = self.stepping.take_if(|_| !self.world.owes_ticks()) {
            self.ledger.restart_wait(now);
            self.accept(now, member, Action::Command(request), ticket);
        }
    }
}
