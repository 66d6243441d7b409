//! Admits an order, carries it out, and records it.

use std::time::Instant;

use highball_protocol::{Code, Command, Member, Problem, club::Quota};
use highball_sim::{Actor, Snapshot, SocketId, World};

use super::{
    Account, Action, Clock, Entry, Notice, Order, Receipt, Room, SavedCopy, commands::Effect, empty_world, is_fleeting,
    ledger, unknown_layout,
};
use crate::{
    auth::{self, Author},
    recording::Input,
};

impl<T> Room<T> {
    /// The time of day of the orders that follow, in seconds since 1970.
    pub(crate) fn set_time(&mut self, time: u64) {
        self.time = time;
    }

    pub(crate) fn handle_order(
        &mut self,
        now: Instant,
        author: &Author,
        link: Option<SocketId>,
        order: Order,
        ticket: T,
    ) {
        if self.ledger.is_behind(now) {
            return self.ledger.answer_at_once(ticket, Err(ledger::behind()));
        }
        let member = match self.admit(author, &order) {
            Ok(member) => member,
            Err(problem) => return self.ledger.answer(ticket, Err(problem)),
        };
        if let Some(tick) = order.command_id().and_then(|id| self.receipts.recall(&member.id, id)) {
            return self.ledger.answer(ticket, Ok(tick));
        }
        let actor = Actor { member, link };
        let effect = self.effect_of(&order);
        let begins_run = self.save_points.is_due(now, &actor.member.id, effect, &self.world);
        let is_copied = begins_run || matches!(order, Order::Save { .. });
        let before = self.world().ok().filter(|_| is_copied).map(World::snapshot);
        match self.carry_out(now, author, &actor, order) {
            Ok(Action::Command(request)) if self.world.owes_ticks() => {
                self.stepping = Some((ticket, actor.member, request))
            }
            Ok(action) => {
                let builders = begins_run.then(|| self.save_points.take_builders(&actor.member.id, &action));
                self.save_points.note(now, &actor.member.id, &action, effect, begins_run);
                let before = before.map(|snapshot| (snapshot, builders.unwrap_or_default()));
                self.accept(now, actor.member, action, before, ticket)
            }
            Err(problem) => self.ledger.answer(ticket, Err(problem)),
        }
    }

    /// The role is checked here, in the order of events, so that a member who has just been removed can do nothing more.
    fn admit(&mut self, author: &Author, order: &Order) -> Result<Member, Problem> {
        if self.is_vacant() && !(matches!(order, Order::Replace(_) | Order::Found { .. }) && self.ledger.is_settled()) {
            return Err(unknown_layout());
        }
        if let Order::Accept { invitation, member, .. } = order {
            let guest = self.members.admit_guest(member, author.address)?;
            return self.members.invitations.find(invitation).map(|_| guest);
        } else if let Order::WalkIn(member, _) = order {
            return self.members.admit_guest(member, author.address);
        }
        if author.member == auth::VISITOR_ID && !order.is_for_watching() {
            return Err(Problem::new(Code::Forbidden, "visitors may only watch; ask an owner for an invitation"));
        }
        let mut member = self.handle_arrival(author)?;
        member.role = author.pass.as_ref().map_or(member.role, |pass| member.role.min(pass.highest_role()));
        auth::require(&member, order.least_role(&member))?;
        Ok(member)
    }

    fn effect_of(&self, order: &Order) -> Effect {
        match order {
            Order::Command(request) => Effect::of(&request.command, &self.world),
            Order::Replace(_) | Order::Revise(_) | Order::Restore { .. } => Effect::Wipes,
            _ => Effect::Drives,
        }
    }

    fn carry_out(&mut self, now: Instant, author: &Author, actor: &Actor, order: Order) -> Result<Action, Problem> {
        Ok(match order {
            Order::Command(request) => {
                self.apply(now, actor, &request.command, author.quota())?;
                self.notices.extend(self.world.take_transformed().then_some(Notice::WorldReplaced));
                Action::Command(request)
            }
            Order::Unreadable(problem) => return Err(problem),
            Order::AddMember(member, token) => {
                self.add_member(Account { member, token, invitation: None, addresses: Vec::new() })?
            }
            Order::Accept { invitation, token, .. } => {
                let (member, addresses) = (actor.member.clone(), author.address.into_iter().collect());
                self.add_member(Account { member, token, invitation: Some(invitation), addresses })?
            }
            Order::WalkIn(_, token) => {
                let (member, addresses) = (actor.member.clone(), author.address.into_iter().collect());
                self.add_member(Account { member, token, invitation: None, addresses })?
            }
            Order::Pair(pairing, code) => self.pair(author, pairing, code)?,
            Order::Unpair(id) => self.unpair(&actor.member, &id)?,
            Order::ChangeMember(member, change) => self.change_member(&member, change)?,
            Order::ReplaceToken(member, token) => self.replace_token(&member, token)?,
            Order::RemoveMember(member) => Action::RemoveMember { member: self.remove_member(&member)?.member },
            Order::Ban { wanted, now } => self.ban(wanted, now, author.address)?,
            Order::LiftBan(member) => self.lift_ban(&member)?,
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
                self.notices.push(Notice::MemberChanged(auth::VISITOR_ID.to_owned()));
                Action::SetOpen { open }
            }
            Order::Save { id, name } => {
                self.world()?;
                self.save_points.add(&id, &name)?;
                Action::Save { id, name }
            }
            Order::DeleteSavePoint(point) => {
                self.save_points.remove(&point.id);
                Action::DeleteSavePoint { point }
            }
            Order::Restore { point, world } => self.replace(now, *world, Action::Restore { point }),
            Order::Replace(world) => self.replace(now, *world, Action::ReplaceLayout),
            Order::Revise(revise) => {
                let world = revise(self.world().ok())?;
                self.replace(now, world, Action::ReplaceLayout)
            }
            Order::StartRecording => self.start_recording()?,
            Order::StopRecording => self.stop_recording()?,
            Order::DeleteRecording => self.delete_recording()?,
            Order::Found { world, club } => self.replace(now, *world, Action::FoundLayout { club }),
            Order::Delete => {
                (self.world, self.fault, self.recorder) = (empty_world(), Some(unknown_layout()), None);
                Action::DeleteLayout
            }
        })
    }

    /// The world carries out every command itself, but knows no members to hand a train to.
    fn apply(&mut self, now: Instant, actor: &Actor, command: &Command, quota: Option<Quota>) -> Result<(), Problem> {
        self.world()?;
        let Command::HandOver { train, to } = command else {
            return self.give(&Input::Command(actor.clone(), quota, self.time, command));
        };
        let member = self.members.find(to).map_err(|problem| problem.within("to"))?;
        let newest = self.live_links.iter().rev().find(|(_, member)| *member == to).map(|(&link, _)| link);
        let link = if *to == actor.member.id { actor.link } else { newest };
        self.give(&Input::HandOver { by: actor.clone(), train: train.clone(), to: Actor { member, link } })?;
        self.absences.note(&self.world, now);
        Ok(())
    }

    fn replace(&mut self, now: Instant, world: World, action: Action) -> Action {
        self.recorder.iter_mut().for_each(|recorder| recorder.end(&self.world, "the layout was replaced"));
        self.clock = Clock::new(world.header().tick_rate, now);
        (self.world, self.fault) = (world, None);
        self.notices.push(Notice::WorldReplaced);
        action
    }

    /// `before` is for a save point: the layout, and its builders.
    pub(super) fn accept(
        &mut self,
        now: Instant,
        member: Member,
        action: Action,
        before: Option<(Snapshot, Vec<String>)>,
        ticket: T,
    ) {
        let tick = self.world.header().tick;
        let receipt = |sequence| {
            Some(Receipt { member: member.id.clone(), command_id: action.command_id()?.to_owned(), sequence, tick })
        };
        if matches!(&action, Action::Command(request) if is_fleeting(&request.command)) {
            receipt(0).into_iter().for_each(|receipt| self.receipts.remember_fleeting(receipt));
        } else {
            let sequence = self.ledger.next_sequence();
            let forgets = receipt(sequence).and_then(|receipt| self.receipts.remember(receipt));
            let text = action.in_words(&member, &self.members);
            let copy = before.map(|(snapshot, builders)| match &action {
                Action::Save { id, name } => SavedCopy { id: Some(id.clone()), name: name.clone(), snapshot, builders },
                _ => SavedCopy { id: None, name: action.name_of_copy_before(&member, &text), snapshot, builders },
            });
            let trims = self.ledger.tally(&member.id, action.topic());
            self.ledger
                .record(now, Entry { sequence, time: self.time, tick, member, action, text, forgets, trims, copy });
        }
        self.ledger.answer(ticket, Ok(tick));
    }
}
