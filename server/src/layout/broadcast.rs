//! Sends a layout's welcomes, events, frames and replies to its sockets.

mod area;
mod cell_index;
mod payload_size;
mod presence;
mod round;
mod subscriber;

use std::{collections::BTreeMap, iter, sync::Arc};

pub(crate) use area::Area;
use cell_index::CellIndex;
use highball_protocol::{Code, FrameFormat, Problem, Reply, limits};
use highball_sim::{SocketId, World};
pub(crate) use payload_size::PayloadSize;
pub(crate) use presence::Presence;
use round::{Events, Round, encode_events, is_report};
use subscriber::Lacks;
pub(crate) use subscriber::Subscriber;

use super::{
    replies::SharedChunks,
    state::{Members, Outcome},
};
use crate::{
    identity::VISITOR_ID,
    socket::{Goodbye, encode},
};

/// Both ends of the packed format remember every mover until a keyframe, so now and then there has to be one.
const FRAMES_PER_KEYFRAME: u64 = 4_096;

#[derive(Default)]
pub(super) struct Broadcaster {
    clients: BTreeMap<SocketId, Subscriber>,
    pub(super) presence: Presence,
    cell_index: Option<CellIndex>,
    frames: u64,
    /// Of the events that have been sent since no order was waiting.
    burst_bytes: usize,
    reply_chunks: Arc<SharedChunks>,
}

impl Broadcaster {
    pub(super) fn new(reply_chunks: Arc<SharedChunks>) -> Self {
        Self { reply_chunks, ..Self::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.clients.len()
    }

    /// When a club's quota is used up, a member takes the place of the newest visitor.
    pub(super) fn make_room(&mut self, client: &Subscriber) -> Result<(), Problem> {
        let quota = client.author.quota().map(|quota| quota.connections as usize);
        let Some(most) = quota.filter(|&most| self.len() >= most) else { return Ok(()) };
        let full = Problem::new(Code::OverQuota, format!("this club's quota of connections to a layout is {most}"));
        let visitor = self.presence.sockets(VISITOR_ID).next_back().filter(|_| client.author.member != VISITOR_ID);
        self.disconnect(vec![visitor.ok_or_else(|| full.clone())?], &Goodbye::refused(full));
        Ok(())
    }

    pub(super) fn join(&mut self, socket: SocketId, client: Subscriber) {
        self.presence.arrive(&client.member, socket);
        self.clients.insert(socket, client);
    }

    pub(super) fn leave(&mut self, socket: SocketId) -> Option<Subscriber> {
        self.clients.remove(&socket).inspect(|client| self.presence.depart(&client.member.id, socket))
    }

    /// Every socket, with its member's id.
    pub(super) fn sockets(&self) -> impl Iterator<Item = (&str, SocketId)> {
        self.clients.iter().map(|(&socket, client)| (client.member.id.as_str(), socket))
    }

    pub(super) fn member_at(&self, socket: SocketId) -> Option<&str> {
        Some(&self.clients.get(&socket)?.member.id)
    }

    /// Whether a socket lacks a welcome, and could take it now.
    pub(super) fn awaits_welcome(&self) -> bool {
        self.clients.values().any(|client| client.lacks == Lacks::Welcome && client.outbox.is_clear_else_report())
    }

    pub(super) fn welcome_again(&mut self) {
        self.cell_index = None;
        self.clients.values_mut().for_each(|client| client.lacks = Lacks::Welcome);
    }

    /// Brings one member's sockets, or the visitors', into line with what the layout now says of them.
    pub(super) fn review(&mut self, member: &str, members: &Members) {
        // The layout has been opened or closed, or somebody has been banned.
        if member == VISITOR_ID {
            self.presence.hide_chat_from_visitors();
        }
        for socket in self.presence.sockets(member).collect::<Vec<_>>() {
            let Some(client) = self.clients.get_mut(&socket) else { continue };
            match members.admit(&client.author) {
                Ok(member) => {
                    self.presence.change(&member);
                    client.member = member;
                }
                Err(problem) => self.disconnect(vec![socket], &Goodbye::refused(problem)),
            }
        }
    }

    /// A change to a member may have been lost with the state that had it.
    pub(super) fn review_all(&mut self, members: &Members) {
        self.presence.present().iter().for_each(|member| self.review(&member.id, members));
    }

    pub(super) fn disconnect_all(&mut self, goodbye: &Goodbye) {
        self.send_replies();
        self.disconnect(self.clients.keys().copied().collect(), goodbye);
    }

    fn disconnect(&mut self, sockets: Vec<SocketId>, goodbye: &Goodbye) {
        sockets.into_iter().filter_map(|socket| self.leave(socket)).for_each(|client| client.outbox.close(goodbye));
    }

    pub(super) fn reply(&mut self, socket: SocketId, command_id: Option<String>, outcome: Outcome) {
        if let Some(client) = self.clients.get_mut(&socket) {
            encode::append_text(&mut client.replies, &Reply::new(command_id, outcome));
        }
    }

    pub(super) fn send_replies(&mut self) {
        for client in self.clients.values_mut().filter(|client| !client.replies.is_empty()) {
            let replies = client.take_replies();
            client.outbox.send([replies]);
        }
    }

    /// The events of orders that come faster than they are carried out count as coming at one time, though they take
    /// many turns. Otherwise one member's flood would fill everybody's backlog.
    pub(super) fn end_burst(&mut self) {
        self.burst_bytes = 0;
    }

    /// Gives each client all that is new, in one write.
    pub(super) fn send(&mut self, world: Result<&mut World, Problem>, with_frames: bool) {
        let world = match world {
            Ok(world) => world,
            // A deleted layout's clients are told when that has been stored.
            Err(fault) if fault.code == Code::UnknownLayout => return self.send_replies(),
            Err(fault) => {
                self.disconnect_all(&Goodbye::refused(fault));
                // Nobody is left to hear who came and went.
                return self.presence.merge(iter::empty()).for_each(drop);
            }
        };
        let mut reports = Vec::new();
        let all = world.drain_events().inspect(|event| reports.extend(is_report(event).then(|| event.clone())));
        let mut all = self.presence.merge(all);
        let events = encode_events(all.by_ref().filter(|_| !self.clients.is_empty()));
        // `Presence` keeps the chat among them.
        all.for_each(drop);
        self.burst_bytes += events.as_ref().map_or(0, |events| events.len());
        if events.is_none() || self.burst_bytes > limits::EVENT_BYTES {
            self.end_burst();
            self.welcome_again();
        }

        let events =
            Events { all: events.unwrap_or_default(), reports: encode_events(reports.into_iter()).unwrap_or_default() };
        let motion = with_frames.then(|| self.begin_round(world));
        let mut no_index = CellIndex::default();
        let cell_index = self.cell_index.as_mut().unwrap_or(&mut no_index);
        let mut round = Round::new(world, cell_index, &self.presence, &self.reply_chunks, events, motion);
        self.clients.values_mut().for_each(|client| round.send_to(client));
        round.finish();
    }

    /// Says whether there is any motion to show.
    fn begin_round(&mut self, world: &mut World) -> bool {
        if !self.clients.values().any(Subscriber::needs_cell_index) {
            self.cell_index = None;
            world.forget_movement();
            return false;
        }
        let cell_index = self.cell_index.get_or_insert_with(|| CellIndex::new(world));
        let has_motion = cell_index.begin_round(world);
        self.frames += u64::from(has_motion);
        if has_motion && self.frames.is_multiple_of(FRAMES_PER_KEYFRAME) {
            cell_index.forget_packers();
            let packed = self.clients.values_mut().filter(|client| client.format == FrameFormat::Packed);
            packed.for_each(|client| client.lacks = client.lacks.max(Lacks::Keyframe));
        }
        has_motion
    }

    /// It takes effect with the client's next frame, which is a keyframe.
    pub(super) fn set_area(&mut self, socket: SocketId, area: Area, world: &World) -> Result<(), Problem> {
        let Some(client) = self.clients.get_mut(&socket) else { return Ok(()) };
        let cell_index = self.cell_index.get_or_insert_with(|| CellIndex::new(world));
        cell_index.payload_size(area).check(client.greatest_detail())?;
        (client.wanted_area, client.lacks) = (area, client.lacks.max(Lacks::Keyframe));
        Ok(())
    }
}
