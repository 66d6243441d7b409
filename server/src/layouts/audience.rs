//! A layout's sockets, and what each is sent. Every event, frame and state is encoded once, however many get it.

use std::{collections::BTreeMap, iter, mem, sync::Arc};

use bytes::Bytes;
use highball_protocol::{Code, Frame, FrameFormat, Member, Problem, Reply, limits};
use highball_sim::{Detail, Link, World};

use super::Company;
use crate::{
    auth::{Author, Caller},
    room::{Members, Outcome},
    telemetry,
    ws::{Goodbye, Outbox, Part, encode},
};

/// One socket that has said hello.
pub(crate) struct Client {
    pub(super) outbox: Arc<Outbox>,
    pub(super) author: Author,
    pub(super) member: Member,
    format: FrameFormat,
    detail: Detail,
    lacks: Lacks,
    /// Replies wait for the next write, so that they follow the events that their commands caused.
    replies: Vec<u8>,
}

/// What a client has to be sent before it can follow the ordinary frames.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lacks {
    Nothing,
    Keyframe,
    Welcome,
}

impl Client {
    pub(crate) fn new(outbox: Arc<Outbox>, caller: &Caller, format: FrameFormat, detail: Detail) -> Self {
        let (author, member) = (caller.author.clone(), caller.member().clone());
        Self { outbox, author, member, format, detail, lacks: Lacks::Welcome, replies: Vec::new() }
    }

    fn take_replies(&mut self) -> Part {
        Part::Owed(mem::take(&mut self.replies).into())
    }
}

#[derive(Default)]
pub(super) struct Audience {
    clients: BTreeMap<Link, Client>,
    pub(super) company: Company,
    /// Scratch space.
    frame: Frame,
}

impl Audience {
    pub(super) fn len(&self) -> usize {
        self.clients.len()
    }

    pub(super) fn join(&mut self, link: Link, client: Client) {
        self.company.arrive(&client.member, link);
        self.clients.insert(link, client);
    }

    pub(super) fn leave(&mut self, link: Link) -> Option<Client> {
        self.clients.remove(&link).inspect(|client| self.company.depart(&client.member.id, link))
    }

    /// Every socket, with its member's id.
    pub(super) fn links(&self) -> impl Iterator<Item = (&str, Link)> {
        self.clients.iter().map(|(&link, client)| (client.member.id.as_str(), link))
    }

    pub(super) fn member_at(&self, link: Link) -> Option<&str> {
        Some(&self.clients.get(&link)?.member.id)
    }

    pub(super) fn welcome_again(&mut self) {
        self.clients.values_mut().for_each(|client| client.lacks = Lacks::Welcome);
    }

    /// Brings one member's sockets, or the visitors', into line with what the room now says of them.
    pub(super) fn review(&mut self, member: &str, members: &Members) {
        for link in self.company.links(member).collect::<Vec<_>>() {
            let Some(client) = self.clients.get_mut(&link) else { continue };
            match members.admit(&client.author) {
                Ok(member) => {
                    self.company.change(&member);
                    client.member = member;
                }
                Err(problem) => self.dismiss(vec![link], &Goodbye::refused(problem)),
            }
        }
    }

    /// A change to a member may have been lost with the room that made it.
    pub(super) fn review_all(&mut self, members: &Members) {
        self.company.present().iter().for_each(|member| self.review(&member.id, members));
    }

    pub(super) fn dismiss_all(&mut self, goodbye: &Goodbye) {
        self.send_replies();
        self.dismiss(self.clients.keys().copied().collect(), goodbye);
    }

    fn dismiss(&mut self, links: Vec<Link>, goodbye: &Goodbye) {
        links.into_iter().filter_map(|link| self.leave(link)).for_each(|client| client.outbox.close(goodbye));
    }

    pub(super) fn reply(&mut self, link: Link, command_id: Option<String>, outcome: Outcome) {
        if let Some(client) = self.clients.get_mut(&link) {
            encode::append_text(&mut client.replies, &Reply::new(command_id, outcome));
        }
    }

    pub(super) fn send_replies(&mut self) {
        for client in self.clients.values_mut().filter(|client| !client.replies.is_empty()) {
            let replies = client.take_replies();
            client.outbox.send([replies]);
        }
    }

    /// Gives each client all that is new, in one write.
    pub(super) fn send(&mut self, world: Result<&mut World, Problem>, with_frames: bool) {
        let world = match world {
            Ok(world) => world,
            // A deleted layout's clients are told when that has been stored.
            Err(fault) if fault.code == Code::UnknownLayout => return self.send_replies(),
            Err(fault) => {
                self.dismiss_all(&Goodbye::refused(fault));
                // Nobody is left to hear who came and went.
                return self.company.merge(iter::empty()).for_each(drop);
            }
        };
        let mut events = Vec::new();
        for event in self.company.merge(world.drain_events()).filter(|_| !self.clients.is_empty()) {
            if events.len() <= limits::EVENT_BYTES {
                encode::append_text(&mut events, &event);
            }
        }
        if events.len() > limits::EVENT_BYTES {
            self.welcome_again();
        }
        let has_motion = with_frames && world.begin_frame();
        let mut news = News {
            world,
            company: &self.company,
            frame: &mut self.frame,
            events: events.into(),
            has_motion,
            with_frames,
            frames: Vec::new(),
            states: Vec::new(),
            frames_sent: 0,
            frames_missed: 0,
        };
        self.clients.values_mut().for_each(|client| news.send_to(client));
        metrics::counter!(telemetry::FRAMES_SENT).increment(news.frames_sent);
        metrics::counter!(telemetry::FRAMES_MISSED).increment(news.frames_missed);
    }
}

/// One round of sending. Frames and states are worked out when the first client needs them.
struct News<'a> {
    world: &'a World,
    company: &'a Company,
    frame: &'a mut Frame,
    events: Bytes,
    has_motion: bool,
    with_frames: bool,
    frames: Vec<((FrameFormat, bool), Bytes)>,
    states: Vec<(Detail, Bytes)>,
    frames_sent: u64,
    frames_missed: u64,
}

impl News<'_> {
    fn send_to(&mut self, client: &mut Client) {
        let wants_frames = client.format != FrameFormat::None;
        let is_due = client.lacks != Lacks::Nothing || (wants_frames && self.has_motion);
        // Frames and welcomes are large and soon stale, so they go only to a socket that has nothing waiting.
        let is_sent = is_due && self.with_frames && client.outbox.is_clear_else_report();
        let lacked = client.lacks;
        if is_sent {
            client.lacks = Lacks::Nothing;
        } else if is_due && lacked != Lacks::Welcome {
            client.lacks = Lacks::Keyframe;
            self.frames_missed += u64::from(self.has_motion);
        }

        let [first, second] = match lacked {
            Lacks::Welcome if is_sent => match self.welcome(client) {
                Ok(parts) => parts.map(|part| Some(Part::Fresh(part))),
                Err(problem) => return client.outbox.close(&Goodbye::refused(problem)),
            },
            // The welcome that it will get includes what these events did.
            Lacks::Welcome => [None, None],
            _ => [Some(Part::Owed(self.events.clone())), None],
        };
        let frame = (is_sent && wants_frames).then(|| self.frame(client.format, lacked != Lacks::Nothing));
        let replies = client.take_replies();
        client.outbox.send([first, second, frame.map(Part::Fresh), Some(replies)].into_iter().flatten());
    }

    fn welcome(&mut self, client: &Client) -> Result<[Bytes; 2], Problem> {
        super::check_state_size(
            self.world,
            if client.format == FrameFormat::None { client.detail } else { Detail::Axles },
        )?;
        let encode = || {
            encode::welcome_tail(
                &self.world.snapshot().state(client.detail),
                &self.company.present(),
                &self.company.chat(),
            )
        };
        let tail = cached(&mut self.states, client.detail, encode);
        Ok([encode::welcome_head(self.world.header().tick_rate, &client.member, &tail), tail])
    }

    fn frame(&mut self, format: FrameFormat, keyframe: bool) -> Bytes {
        self.frames_sent += 1;
        cached(&mut self.frames, (format, keyframe), || {
            self.world.fill_frame(self.frame, keyframe);
            encode::frame(self.frame, format)
        })
    }
}

fn cached<K: PartialEq>(cache: &mut Vec<(K, Bytes)>, key: K, make: impl FnOnce() -> Bytes) -> Bytes {
    if let Some((_, bytes)) = cache.iter().find(|(other, _)| *other == key) {
        return bytes.clone();
    }
    let bytes = make();
    cache.push((key, bytes.clone()));
    bytes
}
