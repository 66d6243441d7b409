//! The members, and the network between them and the room. It delays, loses and doubles what they send, loses replies, and
//! drops their sockets. They send a command again, with the same id, until they hear what came of it.

use std::collections::{BTreeMap, HashSet, VecDeque};

use highball_protocol::{Code, Request, Role};
use highball_sim::SocketId;
use serde_json::json;

use super::{
    books::Ticket,
    commands::{self, Inventor},
    dice::Dice,
    orders,
    run::{Happening, Run},
};
use crate::{
    auth::{self, Author},
    room::{Order, Outcome, is_fleeting},
};

const TRIES: u32 = 6;

#[derive(Clone)]
pub(super) struct Letter {
    author: Author,
    kind: String,
    id: String,
    text: String,
    tries: u32,
}

pub(super) struct Socket {
    pub(super) member: String,
    pub(super) is_silent: bool,
}

pub(super) struct Post {
    /// The kinds of command, each as often as it is to be drawn.
    bag: Vec<String>,
    /// The most ticks between two orders.
    pause: f64,
    /// The share of letters and of replies that are lost.
    loss: f64,
    /// Without sockets, the room ticks in batches.
    most_sockets: usize,
    pub(super) sockets: BTreeMap<SocketId, Socket>,
    unanswered: HashSet<String>,
    /// The last few, to be sent again after a reload whatever came of them.
    recent: VecDeque<Letter>,
}

impl Post {
    pub(super) fn new(dice: &mut Dice) -> Self {
        Self {
            bag: commands::bag(dice),
            pause: dice.one_of([10.0, 10.0, 60.0, 700.0, 2_000.0]),
            loss: dice.one_of([0.0, 0.05, 0.3]),
            most_sockets: dice.one_of([0, 2, 8, 8]),
            sockets: BTreeMap::new(),
            unanswered: HashSet::new(),
            recent: VecDeque::new(),
        }
    }
}

impl Run<'_> {
    /// Somebody does something.
    pub(super) fn act(&mut self) {
        let tick_rate = f64::from(self.world().header().tick_rate);
        let pause = if self.dice.chance(0.002) { 100.0..200.0 } else { 0.0..self.post.pause / tick_rate };
        self.plan(pause, Happening::Act);
        match self.dice.below(20) {
            0 => {
                let (members, least) =
                    (self.room.members(), self.dice.one_of([Role::Owner, Role::Owner, Role::Viewer]));
                let member = self.dice.pick(orders::holders(members, least)).unwrap();
                let author = orders::author(&mut self.dice, members, &member);
                let order = orders::any(&mut self.dice, members, self.clock.as_secs(), self.books.save_point.as_ref());
                self.give(&author, None, order, "other orders");
            }
            1..3 => self.disturb_sockets(),
            _ => self.write_letter(),
        }
    }

    fn write_letter(&mut self) {
        let (dice, members, world) = (&mut self.dice, self.room.members(), self.room.world().unwrap());
        let last = self.post.recent.front().filter(|_| dice.chance(0.5));
        let sequel = match last.map(|letter| letter.kind.as_str()) {
            _ if world.header().paused && dice.chance(0.3) => Some(dice.one_of(["step", "resume"])),
            Some("undo") => Some("redo"),
            Some("uncouple") => Some("couple"),
            Some("startRace") => Some("endRace"),
            Some("setRoute") => Some("cancelRoute"),
            _ => None,
        };
        let kinds = [(); 3].map(|()| self.post.bag[dice.below(self.post.bag.len())].as_str());
        let (id, everybody) = (dice.new_id("c"), orders::holders(members, Role::Viewer));
        let mut inventor = Inventor::new(dice, world, &everybody);
        // One that cannot be read mostly lacks something to be about.
        let readable = sequel
            .into_iter()
            .chain(kinds)
            .map(|kind| (kind, inventor.command(kind)))
            .find(|(_, command)| Request::from_json(&command.to_string()).is_ok());
        let (kind, mut command) = readable.unwrap_or(("unreadable", json!({ "type": "fly" })));
        command["id"] = id.clone().into();

        // Mostly somebody who may do it, or nearly everything would be refused.
        let driver = inventor.state.trains.into_iter().find(|it| command["train"] == it.id).and_then(|it| it.driver);
        let member = match dice.below(20) {
            0 => Some(auth::VISITOR_ID.to_owned()),
            _ if kind == "redo" && last.is_some() => last.map(|letter| letter.author.member.clone()),
            1..7 => dice.pick(everybody),
            _ => driver.or_else(|| dice.pick(orders::holders(members, Role::Builder))),
        };
        let author = orders::author(dice, members, &member.unwrap());
        let letter = Letter { author, kind: kind.to_owned(), id: id.clone(), text: command.to_string(), tries: 0 };
        self.post.unanswered.insert(id);
        self.post.recent.truncate(3);
        self.post.recent.push_front(letter.clone());
        self.send(letter);
    }

    pub(super) fn send(&mut self, mut letter: Letter) {
        if !self.post.unanswered.contains(&letter.id) {
            return;
        }
        let copies = if self.dice.chance(self.post.loss) { self.dice.one_of([0, 0, 2]) } else { 1 };
        for _ in 0..copies {
            let most = self.dice.one_of([0.001, 0.05, 0.05, 3.0]);
            self.plan(0.0..most, Happening::Arrive(letter.clone()));
        }
        letter.tries += 1;
        if letter.tries < TRIES {
            self.plan(0.5..5.0, Happening::Resend(letter));
        }
    }

    pub(super) fn repeat_recent_letters(&mut self) {
        for letter in self.post.recent.clone() {
            self.plan(0.0..1.0, Happening::Arrive(letter));
        }
    }

    /// By one of its member's sockets, or else by REST.
    pub(super) fn arrive(&mut self, Letter { author, kind, text, .. }: Letter) {
        let own = self.post.sockets.iter().filter(|(_, socket)| socket.member == author.member && !socket.is_silent);
        let link = self.dice.pick(own).map(|(&link, _)| link);
        self.trace(format_args!("{} by {link:?}: {text}", author.member));
        let order = Request::from_json(&text).map_or_else(Order::Unreadable, Order::Command);
        self.give(&author, link, order, &kind);
    }

    pub(super) fn give(&mut self, author: &Author, link: Option<SocketId>, order: Order, kind: &str) {
        if matches!(order, Order::StartRecording | Order::DeleteRecording) {
            self.check_recording();
        }
        let request = if let Order::Command(request) = &order { Some(request) } else { None };
        let command_id = request.and_then(|request| request.id.clone());
        let ticket = Ticket {
            number: self.next_number(),
            kind: kind.to_owned(),
            is_fleeting: request.is_some_and(|request| is_fleeting(&request.command)),
            was_stored: command_id.as_ref().is_some_and(|id| self.books.has_stored(id)),
            command_id,
        };
        let (number, before) = (ticket.number, self.witness());
        let (command_id, snapshot) = (ticket.command_id.clone(), self.world().snapshot());
        self.take_news();
        self.room.set_time(self.clock.as_secs());
        self.room.handle_order(self.now(), author, link, order, ticket);
        let (after, event) = (self.witness(), self.take_news());
        let effect = (!before.is_same(&after)).then_some("it changed the state");
        if let Some(id) = command_id.filter(|_| effect.is_some()) {
            self.copies.note_command(id, &snapshot, &self.world().snapshot());
        }
        self.books.note_effect(number, effect.or(event.map(|_| "it made an event")));
        self.dismiss_strangers();
        self.check_drivers();
    }

    pub(super) fn reply(&mut self, ticket: Ticket, outcome: Outcome) {
        self.trace(format_args!("{} {:?}: {outcome:?}", ticket.kind, ticket.command_id));
        self.books.check_answer(&ticket, &outcome, self.tally);
        if !self.dice.chance(self.post.loss) && !outcome.is_err_and(|problem| problem.code == Code::Unavailable) {
            ticket.command_id.inspect(|id| _ = self.post.unanswered.remove(id));
        }
    }

    fn disturb_sockets(&mut self) {
        let (now, chosen) = (self.now(), self.dice.pick(self.post.sockets.keys().copied()));
        match chosen.filter(|_| self.post.sockets.len() >= self.post.most_sockets || self.dice.chance(0.3)) {
            Some(link) => {
                let (socket, roll) = (self.post.sockets.get_mut(&link).unwrap(), self.dice.below(4));
                match roll {
                    0 => self.room.handle_ended_link(link),
                    1 | 2 if socket.is_silent => {
                        socket.is_silent = false;
                        return self.room.handle_live_link(&socket.member, link);
                    }
                    _ => {}
                }
                socket.is_silent = true;
                self.room.handle_lost_link(now, link);
                self.post.sockets.retain(|&other, _| other != link || matches!(roll, 1 | 2));
                self.trace(format_args!("{link:?} is lost"));
                self.tally.add("lost drivers", self.world().absent_drivers().count().min(1) as u64);
                self.check_drivers();
            }
            None if self.post.most_sockets > 0 => {
                let member = self.dice.pick(orders::holders(self.room.members(), Role::Viewer)).unwrap();
                let link = SocketId(self.next_number());
                self.room.handle_live_link(&member, link);
                self.post.sockets.insert(link, Socket { member, is_silent: false });
            }
            None => {}
        }
    }

    /// The sockets of those who are members no longer are closed.
    pub(super) fn dismiss_strangers(&mut self) {
        let (now, members) = (self.now(), orders::holders(self.room.members(), Role::Viewer));
        let gone = self.post.sockets.extract_if(.., |_, socket| !members.contains(&socket.member));
        gone.for_each(|(link, _)| self.room.handle_lost_link(now, link));
    }

    /// Every driver may drive, and nothing hangs on a socket that is not heard from.
    fn check_drivers(&self) {
        for driver in self.world().drivers() {
            let member = self.room.members().find(&driver.member);
            assert!(
                member.is_ok_and(|it| it.role >= Role::Driver && it.name == driver.name),
                "{driver:?} may not drive"
            );
            let is_heard =
                |link| self.post.sockets.get(&link).is_some_and(|it| !it.is_silent && it.member == driver.member);
            assert!(driver.link.is_none_or(|link| link == SocketId::LOST || is_heard(link)), "{driver:?} is not there");
        }
    }
}
