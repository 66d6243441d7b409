//! Translates a paired throttle's wishes into commands, and the layout's messages into lines. It does no I/O.

use std::{collections::HashMap, mem};

use highball_protocol::{Command, Event, Problem, Reply, Request, ServerMessage, Welcome, limits};
use tokio::time::Instant;

use super::{
    cab::{Cab, Held},
    panel::{self, Panel},
    picture::Picture,
    wire::{self, Operation, Script, Wish},
};
use crate::identity;

pub(super) struct Desk {
    picture: Picture,
    cab: Cab,
    panel: Panel,
    errands: Errands,
}

/// What a command was for, and so what its reply leads to.
pub(super) enum Errand {
    Acquire(Held),
    /// Of this train.
    Driving(String),
    Turnout(String),
    Route(String),
    Power,
}

/// Commands that are on their way.
#[derive(Default)]
pub(super) struct Errands {
    unsent: Vec<Request>,
    /// By command id, since a refusal for the rate overtakes other replies.
    unanswered: HashMap<String, Errand>,
}

impl Errands {
    pub(super) fn give(&mut self, command: Command, errand: Errand) {
        let id = identity::new_id();
        self.unsent.push(Request::new(Some(id.clone()), command));
        self.unanswered.insert(id, errand);
    }

    /// Its reply has the tick, by which the fast clock is read.
    pub(super) fn ping(&mut self) {
        self.unsent.push(Request::new(None, Command::Ping {}));
    }

    pub(super) fn concern(&self, train: &str) -> bool {
        self.unanswered.values().any(|errand| matches!(errand, Errand::Driving(own) if own == train))
    }
}

/// What any connection is told first.
pub(super) fn greet(said: &mut Script) {
    said.line(wire::VERSION);
    panel::show_nothing(said);
    said.line("HTHighball").line(concat!("HtHighball ", env!("CARGO_PKG_VERSION")));
}

impl Desk {
    pub(super) fn new(welcome: Welcome, said: &mut Script) -> Self {
        let (tick, picture, mut panel) = (welcome.state.tick, Picture::new(welcome), Panel::default());
        panel.show_all(&picture, tick, said);
        Self { picture, cab: Cab::default(), panel, errands: Errands::default() }
    }

    /// For a throttle that is about to stand for somebody else.
    pub(super) fn clear(mut self, said: &mut Script) {
        self.cab.drop_all(said);
        self.panel.stop_clock(said);
    }

    pub(super) fn holds_engines(&self) -> bool {
        self.cab.newest().is_some()
    }

    /// A train that is handed to a member hangs on their newest connection, which may be this one.
    pub(super) fn may_be_driving(&self) -> bool {
        self.holds_engines() || self.picture.has_train_running()
    }

    /// Throttles drive an engine without waiting to be given it, so their next lines have to wait instead.
    pub(super) fn is_busy(&self) -> bool {
        let errands = &self.errands.unanswered;
        errands.len() >= limits::THROTTLE_COMMANDS || errands.values().any(|it| matches!(it, Errand::Acquire(_)))
    }

    pub(super) fn handle_wish(&mut self, wish: Wish, said: &mut Script) {
        let Self { picture, cab, panel, errands } = self;
        match wish {
            Wish::Engine { throttle, key, operation: Operation::Acquire { roster_name, steal } } => {
                panel.show_lists(picture, said);
                match roster_name.or_else(|| panel.roster().engine_at(wire::address(key)?)) {
                    Some(engine) => cab.ask_for(Held::new(throttle, key, engine), steal, picture, errands, said),
                    None => said.alert(&format!("no engine has the address {key}; choose one from the roster")),
                }
            }
            Wish::Engine { throttle, key, operation: Operation::Release } => {
                cab.release(throttle, key, picture, errands, said);
            }
            Wish::Engine { throttle, key, operation: Operation::Act(action) } => {
                cab.act(throttle, key, action, picture, errands, said);
            }
            Wish::Turnout { id, thrown } => panel::set_turnout(id, thrown, errands),
            Wish::Route(id) => {
                let train = cab.newest().and_then(|engine| picture.train_of(engine)).map(|(_, train)| &*train.id);
                panel::set_route(id, train, picture, errands, said);
            }
            Wish::Power(on) => errands.give(if on { Command::Resume {} } else { Command::Pause {} }, Errand::Power),
            Wish::Unsupported => said.alert("Highball has no decoders, and takes only multi-throttle commands"),
        }
    }

    pub(super) fn handle_message(&mut self, message: ServerMessage, said: &mut Script) {
        match message {
            ServerMessage::Welcome(welcome) => {
                let tick = welcome.state.tick;
                self.picture = Picture::new(welcome);
                self.panel.show_all(&self.picture, tick, said);
            }
            ServerMessage::Event(event) => self.handle_event(&event, said),
            ServerMessage::Reply(Reply { id: Some(id), problem, .. }) => {
                if let Some(errand) = self.errands.unanswered.remove(&id) {
                    self.finish(errand, problem, said);
                }
            }
            ServerMessage::Reply(Reply { tick: Some(tick), .. }) => self.panel.show_clock(&self.picture, tick, said),
            _ => {}
        }
        self.cab.show_changes(&self.picture, &self.errands, said);
    }

    fn handle_event(&mut self, event: &Event, said: &mut Script) {
        self.cab.let_go(event, &self.picture, &mut self.errands, said);
        self.cab.pass_on(event, &self.picture, said);
        self.panel.note(event, &self.picture, &mut self.errands, said);
        self.picture.apply(event);
    }

    /// Events come before their command's reply. But if nothing changed there were none, and the app may have guessed wrong.
    fn finish(&mut self, errand: Errand, refusal: Option<Problem>, said: &mut Script) {
        refusal.iter().for_each(|refusal| said.alert(&refusal.detail));
        match errand {
            Errand::Acquire(held) if refusal.is_none() => self.cab.take(held, &self.picture, said),
            Errand::Acquire(_) | Errand::Driving(_) => {}
            Errand::Turnout(id) => {
                self.picture.switches.get(&id).iter().for_each(|&&it| panel::show_turnout(&id, it, said))
            }
            Errand::Route(id) => panel::show_route(&id, self.picture.routes.contains(&id), said),
            Errand::Power => panel::show_power(self.picture.paused, said),
        }
    }

    /// Their link is gone, so no reply will come. The next welcome says what became of them.
    pub(super) fn abandon_commands(&mut self, said: &mut Script) {
        if !mem::take(&mut self.errands).unanswered.is_empty() {
            said.alert("the layout is not available just now; try again");
        }
    }

    pub(super) fn handle_time(&mut self, now: Instant, said: &mut Script) {
        self.panel.show_lists(&self.picture, said);
        if self.panel.is_clock_due(now) {
            self.errands.ping();
        }
    }

    pub(super) fn poll_requests(&mut self) -> Vec<Request> {
        mem::take(&mut self.errands.unsent)
    }
}
