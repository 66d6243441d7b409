//! Translates a paired throttle's requests into commands, and the layout's messages into lines. It does no I/O.

use highball_protocol::{Command, Event, Problem, Reply, Request, ServerMessage, Welcome};
use tokio::time::Instant;

use super::{
    context::Context,
    display::{self, LayoutDisplay},
    engines::HeldEngines,
    mirror::LayoutMirror,
    pending::{EngineSlot, PendingCommands, Purpose},
    syntax::{self, Operation, OutgoingLines, PairedRequest},
};

pub(super) struct Translator {
    mirror: LayoutMirror,
    engines: HeldEngines,
    display: LayoutDisplay,
    pending: PendingCommands,
}

/// What any connection is told first.
pub(super) fn greet(out: &mut OutgoingLines) {
    out.line(syntax::VERSION);
    display::show_nothing(out);
    out.line("HTHighball").line(concat!("HtHighball ", env!("CARGO_PKG_VERSION")));
}

impl Translator {
    pub(super) fn new(welcome: Welcome, out: &mut OutgoingLines) -> Self {
        let (mirror, mut display) = (LayoutMirror::new(welcome), LayoutDisplay::default());
        display.show_all(&mirror, out);
        Self { mirror, engines: HeldEngines::default(), display, pending: PendingCommands::default() }
    }

    /// For a throttle that is about to stand for somebody else.
    pub(super) fn clear(mut self, out: &mut OutgoingLines) {
        self.engines.drop_all(out);
        self.display.stop_clock(out);
    }

    pub(super) fn holds_engines(&self) -> bool {
        self.engines.newest().is_some()
    }

    /// A train that is handed to a member hangs on their newest connection, which may be this one.
    pub(super) fn may_be_driving(&self) -> bool {
        self.holds_engines() || self.mirror.has_train_running()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.pending.is_busy()
    }

    pub(super) fn handle_request(&mut self, request: PairedRequest, out: &mut OutgoingLines) {
        let Self { mirror, engines, display, pending } = self;
        match request {
            PairedRequest::Engine { throttle, key, operation: Operation::Acquire { roster_name, steal } } => {
                display.show_lists(mirror, out);
                match roster_name.or_else(|| display.roster.engine_at(syntax::address(key)?)) {
                    Some(engine) => {
                        let slot = EngineSlot { throttle, key: key.to_owned(), engine: engine.to_owned() };
                        engines.acquire(slot, steal, Context { mirror, pending, out });
                    }
                    None => out.alert(&format!("no engine has the address {key}; choose one from the roster")),
                }
            }
            PairedRequest::Engine { throttle, key, operation: Operation::Release } => {
                engines.release(throttle, key, Context { mirror, pending, out });
            }
            PairedRequest::Engine { throttle, key, operation: Operation::Act(action) } => {
                engines.act(throttle, key, action, Context { mirror, pending, out });
            }
            PairedRequest::Turnout { id, thrown } => display::set_turnout(id, thrown, pending),
            PairedRequest::Route(id) => {
                let train = engines.newest().and_then(|engine| mirror.train_of(engine)).map(|(_, train)| &*train.id);
                display::set_route(id, train, Context { mirror, pending, out });
            }
            PairedRequest::Power(on) => {
                pending.give(if on { Command::Resume {} } else { Command::Pause {} }, Purpose::Power)
            }
            PairedRequest::Unsupported => out.alert("Highball has no decoders, and takes only multi-throttle commands"),
        }
    }

    pub(super) fn handle_message(&mut self, message: ServerMessage, out: &mut OutgoingLines) {
        match message {
            ServerMessage::Welcome(welcome) => {
                self.mirror = LayoutMirror::new(welcome);
                self.display.show_all(&self.mirror, out);
            }
            ServerMessage::Event(event) => self.handle_event(&event, out),
            ServerMessage::Reply(Reply { id: Some(id), problem, .. }) => {
                if let Some(purpose) = self.pending.answer(&id) {
                    self.finish(purpose, problem, out);
                }
            }
            ServerMessage::Reply(Reply { tick: Some(tick), .. }) => self.display.show_clock(&self.mirror, tick, out),
            _ => {}
        }
        self.engines.show_changes(&self.mirror, &self.pending, out);
    }

    fn handle_event(&mut self, event: &Event, out: &mut OutgoingLines) {
        let Self { mirror, engines, display, pending } = self;
        engines.release_unguarded(event, Context { mirror, pending, out });
        engines.explain(event, mirror, out);
        display.note(event, Context { mirror, pending, out });
        mirror.apply(event);
    }

    /// Events come before their command's reply. But if nothing changed there were none, and the app may have guessed wrong.
    fn finish(&mut self, purpose: Purpose, refusal: Option<Problem>, out: &mut OutgoingLines) {
        refusal.iter().for_each(|refusal| out.alert(&refusal.detail));
        match purpose {
            Purpose::Acquire(slot) if refusal.is_none() => self.engines.take(slot, &self.mirror, out),
            Purpose::Acquire(_) | Purpose::Driving(_) => {}
            Purpose::Turnout(id) => {
                self.mirror.state.switches.get(&id).iter().for_each(|&&it| display::show_turnout(&id, it, out))
            }
            Purpose::Route(id) => display::show_route(&id, self.mirror.is_route_active(&id), out),
            Purpose::Power => display::show_power(self.mirror.state.paused, out),
        }
    }

    /// Their socket is gone, so no reply will come. The next welcome says what became of them.
    pub(super) fn abandon_commands(&mut self, out: &mut OutgoingLines) {
        if self.pending.abandon() {
            out.alert("the layout is not available just now; try again");
        }
    }

    pub(super) fn handle_time(&mut self, now: Instant, out: &mut OutgoingLines) {
        self.display.show_lists(&self.mirror, out);
        if self.display.is_clock_due(now) {
            self.pending.ping();
        }
    }

    pub(super) fn poll_requests(&mut self) -> Vec<Request> {
        self.pending.take_unsent()
    }
}
