//! The members, and the network between them and the layout. It delays, loses and doubles what they send, loses replies, and
//! drops their sockets. They send a command again, with the same id, until they hear what came of it.

use std::collections::{BTreeMap, HashSet, VecDeque};

use highball_protocol::{Code, Request, Role};
use highball_sim::SocketId;
use serde_json::json;

use super::{Run, Step};
use crate::{
    fault_tests::{
        durability_checks::GivenOrder,
        random_commands::{self, CommandGenerator},
        random_orders,
        rng::Rng,
    },
    identity::{self, Author},
    layout::{Order, Outcome},
};

const TRIES: u32 = 6;

#[derive(Clone)]
pub(super) struct SentCommand {
    author: Author,
    kind: String,
    id: String,
    text: String,
    tries: u32,
}

pub(super) struct SocketState {
    pub(super) member: String,
    pub(super) is_silent: bool,
}

pub(super) struct Network {
    /// The kinds of command, each as often as it is to be drawn.
    weighted_kinds: Vec<String>,
    /// The most ticks between two orders.
    pause: f64,
    /// The share of commands and of replies that are lost.
    loss: f64,
    /// Without sockets, the layout ticks in batches.
    most_sockets: usize,
    pub(super) sockets: BTreeMap<SocketId, SocketState>,
    unanswered: HashSet<String>,
    /// The last few, to be sent again after a reload whatever came of them.
    recent: VecDeque<SentCommand>,
}

impl Network {
    pub(super) fn new(rng: &mut Rng) -> Self {
        Self {
            weighted_kinds: random_commands::weighted_kinds(rng),
            pause: rng.one_of([10.0, 10.0, 60.0, 700.0, 2_000.0]),
            loss: rng.one_of([0.0, 0.05, 0.3]),
            most_sockets: rng.one_of([0, 2, 8, 8]),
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
        let pause = if self.rng.chance(0.002) { 100.0..200.0 } else { 0.0..self.network.pause / tick_rate };
        self.plan(pause, Step::Act);
        match self.rng.below(20) {
            0 => {
                let (members, least) =
                    (self.state.members(), self.rng.one_of([Role::Owner, Role::Owner, Role::Viewer]));
                let member = self.rng.pick(random_orders::holders(members, least)).unwrap();
                let author = random_orders::author(&mut self.rng, members, &member);
                let order = random_orders::any(
                    &mut self.rng,
                    members,
                    self.clock.as_secs(),
                    self.durability.save_point.as_ref(),
                );
                self.give(&author, None, order, "other orders");
            }
            1..3 => self.disturb_sockets(),
            _ => self.send_command(),
        }
    }

    fn send_command(&mut self) {
        let (rng, members, world) = (&mut self.rng, self.state.members(), self.state.world().unwrap());
        let last = self.network.recent.front().filter(|_| rng.chance(0.5));
        let follow_up = match last.map(|sent| sent.kind.as_str()) {
            _ if world.header().paused && rng.chance(0.3) => Some(rng.one_of(["step", "resume"])),
            Some("undo") => Some("redo"),
            Some("uncouple") => Some("couple"),
            Some("startRace") => Some("endRace"),
            Some("setRoute") => Some(rng.one_of(["cancelRoute", "queueRoute"])),
            Some("giveOrder") => Some(rng.one_of(["acknowledgeOrder", "cancelOrder"])),
            _ => None,
        };
        let kinds =
            [(); 3].map(|()| self.network.weighted_kinds[rng.below(self.network.weighted_kinds.len())].as_str());
        let (id, everybody) = (rng.new_id("c"), random_orders::holders(members, Role::Viewer));
        let mut generator = CommandGenerator::new(rng, world, &everybody);
        // One that cannot be read mostly lacks something to be about.
        let readable = follow_up
            .into_iter()
            .chain(kinds)
            .map(|kind| (kind, generator.command(kind)))
            .find(|(_, command)| Request::from_json(&command.to_string()).is_ok());
        let (kind, mut command) = readable.unwrap_or(("unreadable", json!({ "type": "fly" })));
        command["id"] = id.clone().into();

        // Mostly somebody who may do it, or nearly everything would be refused.
        let driver = generator.state.trains.into_iter().find(|it| command["train"] == it.id).and_then(|it| it.driver);
        let member = match rng.below(20) {
            0 => Some(identity::VISITOR_ID.to_owned()),
            _ if kind == "redo" && last.is_some() => last.map(|sent| sent.author.member.clone()),
            1..7 => rng.pick(everybody),
            _ => driver.or_else(|| rng.pick(random_orders::holders(members, Role::Builder))),
        };
        let author = random_orders::author(rng, members, &member.unwrap());
        let sent = SentCommand { author, kind: kind.to_owned(), id: id.clone(), text: command.to_string(), tries: 0 };
        self.network.unanswered.insert(id);
        self.network.recent.truncate(3);
        self.network.recent.push_front(sent.clone());
        self.send(sent);
    }

    pub(super) fn send(&mut self, mut sent: SentCommand) {
        if !self.network.unanswered.contains(&sent.id) {
            return;
        }
        let copies = if self.rng.chance(self.network.loss) { self.rng.one_of([0, 0, 2]) } else { 1 };
        for _ in 0..copies {
            let most = self.rng.one_of([0.001, 0.05, 0.05, 3.0]);
            self.plan(0.0..most, Step::Arrive(sent.clone()));
        }
        sent.tries += 1;
        if sent.tries < TRIES {
            self.plan(0.5..5.0, Step::Resend(sent));
        }
    }

    pub(super) fn repeat_recent_commands(&mut self) {
        for sent in self.network.recent.clone() {
            self.plan(0.0..1.0, Step::Arrive(sent));
        }
    }

    /// By one of its member's sockets, or else by REST.
    pub(super) fn arrive(&mut self, SentCommand { author, kind, text, .. }: SentCommand) {
        let own = self.network.sockets.iter().filter(|(_, socket)| socket.member == author.member && !socket.is_silent);
        let socket = self.rng.pick(own).map(|(&socket, _)| socket);
        self.trace(format_args!("{} by {socket:?}: {text}", author.member));
        let order = Request::from_json(&text).map_or_else(Order::Unreadable, Order::Command);
        self.give(&author, socket, order, &kind);
    }

    pub(super) fn give(&mut self, author: &Author, socket: Option<SocketId>, order: Order, kind: &str) {
        if matches!(order, Order::StartRecording | Order::DeleteRecording) {
            self.check_recording();
        }
        let request = if let Order::Command(request) = &order { Some(request) } else { None };
        let command_id = request.and_then(|request| request.id.clone());
        let ticket = GivenOrder {
            number: self.next_number(),
            kind: kind.to_owned(),
            is_unstored: request.is_some_and(|request| !request.command.traits().is_stored()),
            was_stored: command_id.as_ref().is_some_and(|id| self.durability.has_stored(id)),
            command_id,
        };
        let (number, before) = (ticket.number, self.expected());
        let (command_id, snapshot) = (ticket.command_id.clone(), self.world().snapshot());
        self.take_events();
        self.state.set_time(self.clock.as_secs());
        self.state.handle_order(self.now(), author, socket, order, ticket);
        let (after, event) = (self.expected(), self.take_events());
        let effect = (!before.is_same(&after)).then_some("it changed the state");
        if let Some(id) = command_id.filter(|_| effect.is_some()) {
            self.save_points.note_command(id, &snapshot, &self.world().snapshot());
        }
        self.durability.note_effect(number, effect.or(event.map(|_| "it made an event")));
        self.close_former_members_sockets();
        self.check_drivers();
    }

    pub(super) fn reply(&mut self, ticket: GivenOrder, outcome: Outcome) {
        self.trace(format_args!("{} {:?}: {outcome:?}", ticket.kind, ticket.command_id));
        self.durability.check_answer(&ticket, &outcome, self.counts);
        if !self.rng.chance(self.network.loss) && !outcome.is_err_and(|problem| problem.code == Code::Unavailable) {
            ticket.command_id.inspect(|id| _ = self.network.unanswered.remove(id));
        }
    }

    fn disturb_sockets(&mut self) {
        let (now, chosen) = (self.now(), self.rng.pick(self.network.sockets.keys().copied()));
        match chosen.filter(|_| self.network.sockets.len() >= self.network.most_sockets || self.rng.chance(0.3)) {
            Some(socket) => {
                let (state, roll) = (self.network.sockets.get_mut(&socket).unwrap(), self.rng.below(4));
                match roll {
                    0 => self.state.handle_ended_socket(socket),
                    1 | 2 if state.is_silent => {
                        state.is_silent = false;
                        return self.state.handle_live_socket(&state.member, socket);
                    }
                    _ => {}
                }
                state.is_silent = true;
                self.state.handle_lost_socket(now, socket);
                self.network.sockets.retain(|&other, _| other != socket || matches!(roll, 1 | 2));
                self.trace(format_args!("{socket:?} is lost"));
                self.counts.add("lost drivers", self.world().absent_drivers().count().min(1) as u64);
                self.check_drivers();
            }
            None if self.network.most_sockets > 0 => {
                let member = self.rng.pick(random_orders::holders(self.state.members(), Role::Viewer)).unwrap();
                let socket = SocketId(self.next_number());
                self.state.handle_live_socket(&member, socket);
                self.network.sockets.insert(socket, SocketState { member, is_silent: false });
            }
            None => {}
        }
    }

    /// The sockets of those who are members no longer are closed.
    pub(super) fn close_former_members_sockets(&mut self) {
        let (now, members) = (self.now(), random_orders::holders(self.state.members(), Role::Viewer));
        let gone = self.network.sockets.extract_if(.., |_, socket| !members.contains(&socket.member));
        gone.for_each(|(socket, _)| self.state.handle_lost_socket(now, socket));
    }

    /// Every driver may drive, and nothing hangs on a socket that is not heard from.
    fn check_drivers(&self) {
        for driver in self.world().drivers() {
            let member = self.state.members().find(&driver.member);
            assert!(
                member.is_ok_and(|it| it.role >= Role::Driver && it.name == driver.name),
                "{driver:?} may not drive"
            );
            let is_heard = |socket| {
                self.network.sockets.get(&socket).is_some_and(|it| !it.is_silent && it.member == driver.member)
            };
            assert!(
                driver.socket.is_none_or(|socket| socket == SocketId::LOST || is_heard(socket)),
                "{driver:?} is not there"
            );
        }
    }
}
