//! Admits an order, carries it out, and records it.

use std::time::Instant;

use highball_protocol::{Code, Command, Member, Problem, Role, club::Quota, traits::Effect};
use highball_sim::{Actor, Snapshot, SocketId, World};

use super::{
    LayoutState, Notice, interruptions::Interruption, members::Account, order::Order,
    pending_commits::database_is_behind, recorded_world::RecordedWorld, tick_clock::TickClock, unknown_layout,
};
use crate::{
    identity::{self, Author},
    layout::{
        history::{Accepted, Action, effect_on},
        recording::Input,
    },
};

/// An order that the layout has not refused, with what its history and its save points need of it.
pub(super) struct CarriedOut {
    member: Member,
    action: Action,
    effect: Effect,
    begins_run: bool,
    before: Option<Snapshot>,
}

impl<T> LayoutState<T> {
    /// The time of day of the orders that follow, in seconds since 1970.
    pub(crate) fn set_time(&mut self, time: u64) {
        self.time = time;
    }

    pub(crate) fn handle_order(
        &mut self,
        now: Instant,
        author: &Author,
        socket: Option<SocketId>,
        order: Order,
        reply_to: T,
    ) {
        if self.commits.is_behind(now) {
            return self.commits.answer_at_once(reply_to, Err(database_is_behind()));
        }
        let member = match self.admit(author, &order) {
            Ok(member) => member,
            Err(problem) => return self.commits.answer(reply_to, Err(problem)),
        };
        if let Some(tick) = self.history.recall(&member.id, order.command_id()) {
            return self.commits.answer(reply_to, Ok(tick));
        }
        let actor = Actor { member, socket };
        let effect = self.effect_of(&order);
        let begins_run = self.save_points.is_due(now, &actor.member.id, effect, &self.world);
        let is_copied = begins_run || matches!(order, Order::Save { .. });
        let before = self.world().ok().filter(|_| is_copied).map(World::snapshot);
        match self.carry_out(now, author, &actor, order) {
            Ok(action) => {
                let order = CarriedOut { member: actor.member, action, effect, begins_run, before };
                if self.world.is_stepping() || self.world.is_dealing() {
                    self.unfinished = Some((reply_to, order));
                } else {
                    self.accept(now, order, reply_to);
                }
            }
            Err(problem) => self.commits.answer(reply_to, Err(problem)),
        }
    }

    /// The role is checked here, in the order of events, so that a member who has just been removed can do nothing more.
    fn admit(&mut self, author: &Author, order: &Order) -> Result<Member, Problem> {
        let creates = matches!(order, Order::Replace(_) | Order::CreateForClub { .. });
        if self.is_vacant() && !(creates && self.commits.is_settled()) {
            return Err(unknown_layout());
        }
        if let Order::Join { invitation, member, .. } = order {
            let guest = self.members.admit_guest(member, author.address)?;
            return invitation.as_ref().map(|id| self.members.invitations.find(id)).transpose().map(|_| guest);
        }
        if author.member == identity::VISITOR_ID && !order.is_for_watching() {
            return Err(Problem::new(Code::Forbidden, "visitors may only watch; ask an owner for an invitation"));
        }
        let mut member = self.handle_arrival(author)?;
        member.role = author.pass.as_ref().map_or(member.role, |pass| member.role.min(pass.highest_role()));
        identity::require(&member, order.least_role(&member))?;
        Ok(member)
    }

    fn effect_of(&self, order: &Order) -> Effect {
        match order {
            Order::Command(request) => effect_on(&self.world, &request.command),
            Order::Replace(_) | Order::Revise(_) | Order::Restore { .. } => Effect::Wipes,
            _ => Effect::Drives,
        }
    }

    fn carry_out(&mut self, now: Instant, author: &Author, actor: &Actor, order: Order) -> Result<Action, Problem> {
        Ok(match order {
            Order::Command(request) => {
                self.apply(now, actor, &request.command, author.quota())?;
                self.notices.extend(self.world.get_mut()?.take_needs_welcome().then_some(Notice::WorldReplaced));
                Action::Command(request)
            }
            Order::Unreadable(problem) => return Err(problem),
            Order::AddMember(member, token) => self.members.add_member(Account {
                member,
                token,
                invitation: None,
                addresses: Vec::new(),
                is_demoted: false,
            })?,
            Order::Join { invitation, token, .. } => {
                let (member, addresses) = (actor.member.clone(), author.address.into_iter().collect());
                self.members.add_member(Account { member, token, invitation, addresses, is_demoted: false })?
            }
            Order::Raise(invitation) => self.members.raise_by_invitation(&actor.member.id, &invitation)?,
            Order::Pair(pairing, code) => self.members.pair(author, pairing, code)?,
            Order::Unpair(id) => self.members.unpair(&actor.member, &id)?,
            Order::ChangeMember(member, change) => self.members.change_member(&member, change)?,
            Order::ReplaceToken(member, token) => self.members.replace_token(&member, token)?,
            Order::RemoveMember(member) => Action::RemoveMember { member: self.members.remove_member(&member)?.member },
            Order::Ban(wanted) => self.members.ban(wanted, self.time, author.address)?,
            Order::LiftBan(member) => self.members.lift_ban(&member)?,
            Order::Invite(invitation, secret) => {
                self.members.invitations.add(invitation.clone(), self.time)?;
                Action::Invite { invitation, secret }
            }
            Order::Revoke(invitation) => {
                self.members.invitations.revoke(&invitation)?;
                Action::Revoke { invitation }
            }
            Order::SetOpen(open) => {
                self.members.is_open = open;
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
            Order::StartRecording => {
                self.world.start_recording()?;
                self.notices.push(Notice::WorldReplaced);
                Action::StartRecording
            }
            Order::StopRecording => self.world.stop_recording().map(|()| Action::StopRecording)?,
            Order::DeleteRecording => self.world.delete_recording().map(|()| Action::DeleteRecording)?,
            Order::CreateForClub { world, club } => self.replace(now, *world, Action::CreateForClub { club }),
            Order::Delete => {
                self.world = RecordedWorld::new(Err(unknown_layout()));
                Action::DeleteLayout
            }
        })
    }

    /// The world carries out every command itself, but knows no members to hand a train to.
    fn apply(&mut self, now: Instant, actor: &Actor, command: &Command, quota: Option<Quota>) -> Result<(), Problem> {
        self.world()?;
        let Command::HandOver { train, to } = command else {
            return self.world.give(&Input::Command(actor.clone(), quota, self.time, command));
        };
        let member = self.members.find(to).map_err(|problem| problem.within("to"))?;
        let newest = self.live_sockets.iter().rev().find(|(_, member)| *member == to).map(|(&socket, _)| socket);
        let socket = if *to == actor.member.id { actor.socket } else { newest };
        self.world.give(&Input::HandOver { by: actor.clone(), train: train.clone(), to: Actor { member, socket } })?;
        self.lost_drivers.note(&self.world, now);
        Ok(())
    }

    fn replace(&mut self, now: Instant, mut world: World, action: Action) -> Action {
        self.clock = TickClock::new(world.header().tick_rate, now);
        // A save point or a document may name members who have gone since.
        for holder in world.session().iter().flat_map(|it| &it.jobs).filter_map(|job| job.member.as_deref()) {
            if !self.members.find(holder).is_ok_and(|member| member.role >= Role::Driver) {
                world.lose_member(holder);
            }
        }
        self.world.replace(world);
        self.notices.push(Notice::WorldReplaced);
        action
    }

    /// A change to a member holds at once for their trains and their open sockets too.
    fn follow_member_change(&mut self, action: &Action) {
        let mut forget = |member: &String| {
            self.history.forget_member(member);
            self.world.notify(Input::LoseMember(member.clone()));
            member.clone()
        };
        let changed = match action {
            Action::RemoveMember { member } => vec![forget(&member.id)],
            Action::Ban { ban, .. } => vec![forget(&ban.member), identity::VISITOR_ID.to_owned()],
            Action::ChangeMember { member, .. } => {
                self.world.notify(Input::ChangeMember(member.clone()));
                vec![member.id.clone()]
            }
            Action::ReplaceToken { member, .. } => vec![member.id.clone()],
            Action::Unpair { pairing } => vec![pairing.member.clone()],
            Action::SetOpen { .. } => vec![identity::VISITOR_ID.to_owned()],
            _ => return,
        };
        self.notices.extend(changed.into_iter().map(Notice::MemberChanged));
    }

    fn accept(
        &mut self,
        now: Instant,
        CarriedOut { member, action, effect, begins_run, before }: CarriedOut,
        reply_to: T,
    ) {
        let builders = begins_run.then(|| self.save_points.take_builders(&member.id, &action));
        self.save_points.note(now, &member.id, &action, effect, begins_run);
        self.follow_member_change(&action);
        let accepted = Accepted { member, action, before: before.map(|it| (it, builders.unwrap_or_default())) };
        let (tick, name_of) = (self.world.header().tick, |id: &str| self.members.find(id).ok().map(|it| it.name));
        if let Some(entry) = self.history.add(accepted, self.time, tick, name_of) {
            self.commits.record(now, entry);
        }
        self.commits.answer(reply_to, Ok(tick));
    }

    pub(crate) fn handle_interruption(&mut self, now: Instant, interruption: Interruption) {
        self.interruptions.add(now, interruption, &self.members, &self.history);
    }

    /// Does some more of a command that is unfinished, and answers it if that is all.
    pub(super) fn go_on_with_command(&mut self, now: Instant) {
        let outcome = match self.is_busy() {
            false => None,
            true if self.world.is_dealing() => self.go_on_dealing(),
            true => self.go_on_stepping(now),
        };
        match outcome.and_then(|outcome| Some((outcome, self.unfinished.take()?))) {
            Some((Ok(()), (reply_to, order))) => self.accept(now, order, reply_to),
            Some((Err(problem), (reply_to, _))) => self.commits.answer(reply_to, Err(problem)),
            None => {}
        }
    }

    fn go_on_dealing(&mut self) -> Option<Result<(), Problem>> {
        self.world.get_mut().is_ok_and(World::continue_deal).then(|| self.world.give(&Input::FinishDeal))
    }

    /// Runs a few more ticks of a `step` command, or stops it.
    fn go_on_stepping(&mut self, now: Instant) -> Option<Result<(), Problem>> {
        if self.interruptions.is_any_due(now) {
            if let Some((_, CarriedOut { action: Action::Command(request), .. })) = &mut self.unfinished
                && let Command::Step { ticks } = &mut request.command
            {
                *ticks -= self.world.step_ticks_left();
            }
            self.world.notify(Input::StopStep);
        }
        if let Ok(world) = self.world.get_mut() {
            world.continue_step();
        }
        (!self.world.is_stepping()).then(|| self.commits.restart_wait(now)).map(Ok)
    }
}
