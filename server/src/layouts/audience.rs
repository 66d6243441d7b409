//! A layout's sockets, and what each wants and lacks.

use std::{collections::BTreeMap, iter, mem, sync::Arc};

use highball_protocol::{Code, FrameFormat, Hello, Member, Problem, Reply, limits};
use highball_sim::{Detail, SocketId, World};

use super::{
    Area, Company,
    chart::Chart,
    news::{Events, News, encode_events, is_report},
};
use crate::{
    auth::{Author, Caller, VISITOR_ID},
    replies::Parts,
    room::{Members, Outcome},
    ws::{Goodbye, Outbox, Part, encode},
};

/// Both ends of the packed format remember every mover until a keyframe, so now and then there has to be one.
const FRAMES_PER_KEYFRAME: u64 = 4_096;

/// One socket that has said hello.
pub(crate) struct Client {
    pub(super) outbox: Arc<Outbox>,
    pub(super) author: Author,
    pub(super) member: Member,
    pub(super) format: FrameFormat,
    pub(super) detail: Detail,
    pub(super) area: Area,
    /// While this is another, it lacks a keyframe.
    pub(super) wanted_area: Area,
    pub(super) lacks: Lacks,
    /// Replies wait for the next write, so that they follow the events that their commands caused.
    replies: Vec<u8>,
}

/// What a client has to be sent before it can follow the ordinary frames.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lacks {
    Nothing,
    Keyframe,
    Welcome,
}

impl Client {
    pub(crate) fn new(outbox: Arc<Outbox>, caller: &Caller, hello: &Hello) -> Result<Self, Problem> {
        let (author, member, area) = (caller.author.clone(), caller.member().clone(), Area::new(hello.area)?);
        let (format, detail) = (hello.frames, if hello.axles { Detail::Axles } else { Detail::Vehicles });
        Ok(Self {
            outbox,
            author,
            member,
            format,
            detail,
            area,
            wanted_area: area,
            lacks: Lacks::Welcome,
            replies: Vec::new(),
        })
    }

    /// The most that it is sent of a train.
    pub(super) fn heaviest(&self) -> Detail {
        if self.format == FrameFormat::None { self.detail } else { Detail::Axles }
    }

    fn needs_chart(&self) -> bool {
        self.format != FrameFormat::None || self.area != Area::WHOLE || self.wanted_area != Area::WHOLE
    }

    pub(super) fn take_replies(&mut self) -> Part {
        Part::Owed(mem::take(&mut self.replies).into())
    }
}

pub(super) struct Audience {
    clients: BTreeMap<SocketId, Client>,
    pub(super) company: Company,
    chart: Option<Chart>,
    frames: u64,
    /// Of the events that have been sent since no order was waiting.
    burst_bytes: usize,
    reply_parts: Arc<Parts>,
}

impl Audience {
    pub(super) fn new(reply_parts: Arc<Parts>) -> Self {
        Self {
            clients: BTreeMap::new(),
            company: Company::default(),
            chart: None,
            frames: 0,
            burst_bytes: 0,
            reply_parts,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.clients.len()
    }

    /// When a club's quota is used up, a member takes the place of the newest visitor.
    pub(super) fn make_room(&mut self, client: &Client) -> Result<(), Problem> {
        let quota = client.author.quota().map(|quota| quota.connections as usize);
        let Some(most) = quota.filter(|&most| self.len() >= most) else { return Ok(()) };
        let full = Problem::new(Code::OverQuota, format!("this club's quota of connections to a layout is {most}"));
        let visitor = self.company.links(VISITOR_ID).next_back().filter(|_| client.author.member != VISITOR_ID);
        self.dismiss(vec![visitor.ok_or_else(|| full.clone())?], &Goodbye::refused(full));
        Ok(())
    }

    pub(super) fn join(&mut self, link: SocketId, client: Client) {
        self.company.arrive(&client.member, link);
        self.clients.insert(link, client);
    }

    pub(super) fn leave(&mut self, link: SocketId) -> Option<Client> {
        self.clients.remove(&link).inspect(|client| self.company.depart(&client.member.id, link))
    }

    /// Every socket, with its member's id.
    pub(super) fn links(&self) -> impl Iterator<Item = (&str, SocketId)> {
        self.clients.iter().map(|(&link, client)| (client.member.id.as_str(), link))
    }

    pub(super) fn member_at(&self, link: SocketId) -> Option<&str> {
        Some(&self.clients.get(&link)?.member.id)
    }

    /// Whether a socket lacks a welcome, and could take it now.
    pub(super) fn awaits_welcome(&self) -> bool {
        self.clients.values().any(|client| client.lacks == Lacks::Welcome && client.outbox.is_clear_else_report())
    }

    pub(super) fn welcome_again(&mut self) {
        self.chart = None;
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

    fn dismiss(&mut self, links: Vec<SocketId>, goodbye: &Goodbye) {
        links.into_iter().filter_map(|link| self.leave(link)).for_each(|client| client.outbox.close(goodbye));
    }

    pub(super) fn reply(&mut self, link: SocketId, command_id: Option<String>, outcome: Outcome) {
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
                self.dismiss_all(&Goodbye::refused(fault));
                // Nobody is left to hear who came and went.
                return self.company.merge(iter::empty()).for_each(drop);
            }
        };
        let mut reports = Vec::new();
        let all = world.drain_events().inspect(|event| reports.extend(is_report(event).then(|| event.clone())));
        let mut all = self.company.merge(all);
        let events = encode_events(all.by_ref().filter(|_| !self.clients.is_empty()));
        // The company keeps the chat among them.
        all.for_each(drop);
        self.burst_bytes += events.as_ref().map_or(0, |events| events.len());
        if events.is_none() || self.burst_bytes > limits::EVENT_BYTES {
            self.end_burst();
            self.welcome_again();
        }

        let events =
            Events { all: events.unwrap_or_default(), reports: encode_events(reports.into_iter()).unwrap_or_default() };
        let motion = with_frames.then(|| self.begin_round(world));
        let mut no_chart = Chart::default();
        let chart = self.chart.as_mut().unwrap_or(&mut no_chart);
        let mut news = News::new(world, chart, &self.company, &self.reply_parts, events, motion);
        self.clients.values_mut().for_each(|client| news.send_to(client));
        news.finish();
    }

    /// Says whether there is any motion to show.
    fn begin_round(&mut self, world: &mut World) -> bool {
        if !self.clients.values().any(Client::needs_chart) {
            self.chart = None;
            world.forget_stirrings();
            return false;
        }
        let chart = self.chart.get_or_insert_with(|| Chart::new(world));
        let has_motion = chart.begin_round(world);
        self.frames += u64::from(has_motion);
        if has_motion && self.frames.is_multiple_of(FRAMES_PER_KEYFRAME) {
            chart.forget_packers();
            let packed = self.clients.values_mut().filter(|client| client.format == FrameFormat::Packed);
            packed.for_each(|client| client.lacks = client.lacks.max(Lacks::Keyframe));
        }
        has_motion
    }

    /// It takes effect with the client's next frame, which is a keyframe.
    pub(super) fn set_area(&mut self, link: SocketId, area: Area, world: &World) -> Result<(), Problem> {
        let Some(client) = self.clients.get_mut(&link) else { return Ok(()) };
        self.chart.get_or_insert_with(|| Chart::new(world)).load(area).check(client.heaviest())?;
        (client.wanted_area, client.lacks) = (area, client.lacks.max(Lacks::Keyframe));
        Ok(())
    }
}
