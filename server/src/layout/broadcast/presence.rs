//! Who is at a layout, and what they have said lately. It belongs with the sockets, and is never stored.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use highball_protocol::{ChatLine, Event, Member, limits};
use highball_sim::SocketId;

#[derive(Default)]
pub(crate) struct Presence {
    /// By id. Each has at least one socket.
    present: BTreeMap<String, (Member, BTreeSet<SocketId>)>,
    chat: VecDeque<ChatLine>,
    /// How many of the last lines have been said since the layout was opened.
    public_lines: usize,
    events: Vec<Event>,
}

impl Presence {
    pub(crate) fn present(&self) -> Vec<Member> {
        self.present.values().map(|(member, _)| member.clone()).collect()
    }

    pub(crate) fn chat(&self, for_visitors: bool) -> Vec<ChatLine> {
        let hidden = if for_visitors { self.chat.len().saturating_sub(self.public_lines) } else { 0 };
        self.chat.iter().skip(hidden).cloned().collect()
    }

    pub(super) fn hide_chat_from_visitors(&mut self) {
        self.public_lines = 0;
    }

    /// A member's sockets, oldest first.
    pub(crate) fn sockets(&self, member: &str) -> impl DoubleEndedIterator<Item = SocketId> {
        self.present.get(member).into_iter().flat_map(|(_, sockets)| sockets).copied()
    }

    pub(super) fn arrive(&mut self, member: &Member, socket: SocketId) {
        let (_, sockets) = self.present.entry(member.id.clone()).or_insert_with(|| {
            self.events.push(Event::MemberArrived { member: member.clone() });
            (member.clone(), BTreeSet::new())
        });
        sockets.insert(socket);
    }

    pub(super) fn change(&mut self, member: &Member) {
        if let Some((known, _)) = self.present.get_mut(&member.id).filter(|(known, _)| known != member) {
            *known = member.clone();
            self.events.push(Event::MemberChanged { member: member.clone() });
        }
    }

    pub(super) fn depart(&mut self, member: &str, socket: SocketId) {
        if self.present.get_mut(member).is_some_and(|(_, sockets)| sockets.remove(&socket) && sockets.is_empty()) {
            self.present.remove(member);
            self.events.push(Event::MemberLeft { member: member.to_owned() });
        }
    }

    /// Puts comings and goings before the railway's events, and keeps the chat among those.
    pub(super) fn merge(&mut self, railway: impl Iterator<Item = Event>) -> impl Iterator<Item = Event> {
        self.events.drain(..).chain(railway.inspect(|event| {
            if let Event::Chat(line) = event {
                self.chat.drain(..(self.chat.len() + 1).saturating_sub(limits::CHAT_LINES));
                self.chat.push_back(line.clone());
                self.public_lines = self.chat.len().min(self.public_lines + 1);
            }
        }))
    }
}
