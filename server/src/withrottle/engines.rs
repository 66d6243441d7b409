//! The engines that one device holds, and what it shows of each.
//!
//! What a throttle sets is taken to be shown. Once no command for the train is unanswered, any difference from the layout
//! is sent. That one rule gives no echo, pushes what others change, and puts a knob back after a refusal.

use std::{fmt::Display, mem};

use highball_protocol::{
    Command, Event, limits,
    state::{TrainState, VehicleState},
};

use super::{
    context::Context,
    mirror::{LayoutMirror, is_piloting},
    pending::{EngineSlot, PendingCommands, Purpose},
    syntax::{EngineAction, FUNCTIONS, ITEM, OutgoingLines, TOP_STEP},
};

const LIGHT: u8 = 0;
const HORN: u8 = 2;
/// From F0 up. Apps hide a key that has no label.
const LABELS: [&str; 3] = ["Light", "", "Horn"];
/// The protocol's number for 128 steps.
const STEP_MODE: &str = "s1";

/// Oldest first.
#[derive(Default)]
pub(super) struct HeldEngines(Vec<HeldEngine>);

struct HeldEngine {
    throttle: char,
    /// As the throttle wrote it.
    key: String,
    engine: String,
    step: u8,
    /// Towards the engine's own front, as with a decoder. A standing train has no direction, so this is the only record.
    is_forward: bool,
    /// A bit for each function.
    on: u32,
    momentary: u32,
}

impl HeldEngines {
    /// The id of the engine that was acquired last.
    pub(super) fn newest(&self) -> Option<&str> {
        self.0.last().map(|held| held.engine.as_str())
    }

    /// The layout judges a steal as it does any `handOver`. A member is never asked to steal from themselves.
    pub(super) fn acquire(&mut self, wanted: EngineSlot, steal: bool, Context { mirror, pending, out }: Context) {
        let Some((_, train)) = mirror.train_of(&wanted.engine) else {
            return out.alert(&format!("there is no engine \"{}\"", wanted.engine));
        };
        if self.0.iter().filter(|held| !held.is(wanted.throttle, &wanted.key)).count() >= limits::HELD_ENGINES {
            out.alert(&format!("one device may hold {} engines at most", limits::HELD_ENGINES));
        } else if let Some(other_driver) = mirror.other_driver(train).filter(|_| !steal) {
            out.engine_line(wanted.throttle, 'S', &wanted.key, &wanted.key);
            out.notice(&format!("{other_driver} is driving {}; a dispatcher may take it", wanted.engine));
        } else if is_piloting(&train.autopilot) {
            // Taking it would suspend its schedule, which is left to the first touch of the knob.
            out.notice(&format!("{} is driving itself, until you set a speed", wanted.engine));
            self.take(wanted, mirror, out);
        } else {
            let command = Command::HandOver { train: train.id.clone(), to: mirror.me.clone() };
            pending.give(command, Purpose::Acquire(wanted));
        }
    }

    pub(super) fn take(&mut self, slot: EngineSlot, mirror: &LayoutMirror, out: &mut OutgoingLines) {
        let mut held = HeldEngine::new(slot);
        let Some((engine, train)) = mirror.train_of(&held.engine) else { return };
        held.follow(engine, train, &mut OutgoingLines::default());
        held.say('+', "", out);
        held.say('L', format_args!("{ITEM}{}", LABELS.join(ITEM)), out);
        (0..FUNCTIONS).for_each(|function| held.show_function(function, out));
        held.show_speed(out);
        held.show_direction(out);
        // Hand-held throttles take this for the end of the reply.
        held.say('A', STEP_MODE, out);
        self.0.retain(|other| !other.is(held.throttle, &held.key));
        self.0.push(held);
    }

    /// The train goes on as it is, and is given up with its last engine.
    pub(super) fn release(&mut self, throttle: char, key: &str, Context { mirror, pending, out }: Context) {
        let train_of = |held: &HeldEngine| mirror.train_of(&held.engine).map(|(_, train)| &train.id);
        while let Some(index) = self.0.iter().position(|held| held.is(throttle, key)) {
            let held = self.0.remove(index);
            held.say('-', "", out);
            if let Some(train) = train_of(&held).filter(|&train| self.0.iter().all(|it| train_of(it) != Some(train))) {
                pending.give(Command::Release { train: train.clone() }, Purpose::Driving(train.clone()));
            }
        }
    }

    pub(super) fn drop_all(&mut self, out: &mut OutgoingLines) {
        self.0.drain(..).for_each(|held| held.say('-', "", out));
    }

    /// Of several engines in one train, the first speaks for it.
    pub(super) fn act(&mut self, throttle: char, key: &str, action: EngineAction, context: Context) {
        let Context { mirror, pending, out } = context;
        let mut commanded = Vec::new();
        for held in self.0.iter_mut().filter(|held| held.throttle == throttle) {
            let Some((engine, train)) = mirror.train_of(&held.engine) else { continue };
            let command = held.is(throttle, key).then(|| held.act(action, engine, train, out)).flatten();
            let is_first = !commanded.contains(&&train.id);
            // Apps turn a consist's engines one by one, and the second must not undo the first.
            if command.is_some() || matches!(action, EngineAction::Forward(_)) {
                commanded.push(&train.id);
            }
            if let Some(command) = command.filter(|_| is_first) {
                pending.give(command, Purpose::Driving(train.id.clone()));
            }
        }
    }

    pub(super) fn show_changes(&mut self, mirror: &LayoutMirror, pending: &PendingCommands, out: &mut OutgoingLines) {
        self.0.retain_mut(|held| {
            let found = mirror.train_of(&held.engine);
            let why = match found.map(|(engine, train)| (engine, train, mirror.other_driver(train))) {
                None => format!("{} has been taken off the track", held.engine),
                Some((.., Some(other_driver))) => format!("{other_driver} has taken {}", held.engine),
                Some((engine, train, None)) => {
                    if !pending.concern(&train.id) {
                        held.follow(engine, train, out);
                    }
                    return true;
                }
            };
            held.say('-', "", out);
            out.alert(&why);
            false
        });
    }

    /// No train may run on unguarded while this device seems to drive it. Call this before the mirror has the event.
    pub(super) fn release_unguarded(&mut self, event: &Event, Context { mirror, pending, out }: Context) {
        let is_in =
            |held: &HeldEngine, id: &str| mirror.train_of(&held.engine).is_some_and(|(_, train)| train.id == id);
        match event {
            Event::DriverChanged { train, driver: None, .. } => {
                let runs = |held: &HeldEngine| mirror.train_of(&held.engine).is_some_and(|(_, it)| it.throttle != 0.0);
                for held in self.0.extract_if(.., |held| is_in(held, train) && runs(held)) {
                    held.say('-', "", out);
                    out.alert(&format!("{} has been given up elsewhere, still running", held.engine));
                }
            }
            Event::Uncoupled { train, .. } if train.driver.as_ref() == Some(&mirror.me) => {
                let stays = |held: &HeldEngine| train.vehicles.iter().any(|vehicle| vehicle.id == held.engine);
                if self.0.iter().any(|held| is_in(held, &train.id)) && !self.0.iter().any(stays) {
                    let (id, purpose) = (|| train.id.clone(), || Purpose::Driving(train.id.clone()));
                    if train.throttle != 0.0 {
                        pending.give(Command::Throttle { train: id(), speed: 0.0 }, purpose());
                        out.alert(&format!("your engine has been uncoupled from {}, which is braking", train.id));
                    }
                    pending.give(Command::Release { train: id() }, purpose());
                }
            }
            _ => {}
        }
    }

    /// Says in words what a knob cannot show. Call this before the mirror has the event.
    pub(super) fn explain(&self, event: &Event, mirror: &LayoutMirror, out: &mut OutgoingLines) {
        let own = |id: &str| {
            let mut trains = self.0.iter().filter_map(|held| Some((&held.engine, mirror.train_of(&held.engine)?.1)));
            trains.find(|(_, train)| train.id == id)
        };
        match event {
            Event::AllStopped { by } => out.alert(&format!("{by} has stopped every train")),
            Event::TrainBlocked { train, blocked } if own(train).is_some() => out.notice(&blocked.detail),
            Event::SignalPassed { train, signal, .. } if own(train).is_some() => {
                out.alert(&format!("you have passed {signal} at red"));
            }
            Event::AutopilotChanged { train, autopilot } if is_piloting(autopilot) => {
                if let Some((engine, _)) = own(train).filter(|(_, train)| !is_piloting(&train.autopilot)) {
                    out.notice(&format!("{engine} is driving itself, until you set a speed"));
                }
            }
            _ => {}
        }
    }
}

impl HeldEngine {
    fn new(EngineSlot { throttle, key, engine }: EngineSlot) -> Self {
        Self { throttle, key, engine, step: 0, is_forward: true, on: 0, momentary: 1 << HORN }
    }

    fn is(&self, throttle: char, key: &str) -> bool {
        self.throttle == throttle && (key == "*" || key == self.key)
    }

    fn act(
        &mut self,
        action: EngineAction,
        engine: &VehicleState,
        train: &TrainState,
        out: &mut OutgoingLines,
    ) -> Option<Command> {
        match action {
            EngineAction::Speed(step) => {
                self.step = step;
                return Some(self.drive(engine, train));
            }
            EngineAction::Forward(is_forward) if mem::replace(&mut self.is_forward, is_forward) != is_forward => {
                self.show_direction(out);
                return (self.step > 0).then(|| self.drive(engine, train));
            }
            EngineAction::Forward(_) => {}
            EngineAction::Idle | EngineAction::EmergencyStop => {
                if mem::take(&mut self.step) > 0 {
                    self.show_speed(out);
                }
                let stop = Command::Stop { train: train.id.clone() };
                return Some(if action == EngineAction::Idle { self.drive(engine, train) } else { stop });
            }
            EngineAction::Key { function, is_down } if has(self.momentary, function) => {
                return self.switch(function, is_down, train, out);
            }
            EngineAction::Key { function, is_down: true } => {
                return self.switch(function, !has(self.on, function), train, out);
            }
            EngineAction::Key { .. } => {}
            EngineAction::Force { function, on } => return self.switch(function, on, train, out),
            EngineAction::Momentary { function, on } => _ = set(&mut self.momentary, function, on),
            EngineAction::AskSpeed => self.show_speed(out),
            EngineAction::AskDirection => self.show_direction(out),
            EngineAction::AskSteps => self.say('A', STEP_MODE, out),
            EngineAction::AskMomentary => (0..FUNCTIONS).for_each(|function| {
                self.say('A', format_args!("m{}{function}", u8::from(has(self.momentary, function))), out);
            }),
        }
        None
    }

    fn drive(&self, engine: &VehicleState, train: &TrainState) -> Command {
        let speed = train.max_speed * f64::from(self.step) / f64::from(TOP_STEP);
        let is_ahead = self.is_forward != engine.inverse || self.step == 0;
        Command::Throttle { train: train.id.clone(), speed: if is_ahead { speed } else { -speed } }
    }

    /// Functions that do nothing stay off.
    fn switch(&mut self, function: u8, on: bool, train: &TrainState, out: &mut OutgoingLines) -> Option<Command> {
        if !matches!(function, LIGHT | HORN) || !set(&mut self.on, function, on) {
            return None;
        }
        self.show_function(function, out);
        let train = train.id.clone();
        if function == LIGHT { Some(Command::SetLights { train, on }) } else { on.then_some(Command::Horn { train }) }
    }

    fn follow(&mut self, engine: &VehicleState, train: &TrainState, out: &mut OutgoingLines) {
        let is_moving = train.throttle != 0.0;
        let steps = (train.throttle.abs() / train.max_speed * f64::from(TOP_STEP)).round();
        // However slowly it creeps, a throttle must not say that it stands.
        let step = (steps as u8).clamp(is_moving.into(), TOP_STEP);
        let is_forward = if is_moving { (train.throttle > 0.0) != engine.inverse } else { self.is_forward };
        if mem::replace(&mut self.is_forward, is_forward) != is_forward {
            self.show_direction(out);
        }
        if mem::replace(&mut self.step, step) != step {
            self.show_speed(out);
        }
        if set(&mut self.on, LIGHT, engine.lights) {
            self.show_function(LIGHT, out);
        }
    }

    fn show_speed(&self, out: &mut OutgoingLines) {
        self.say('A', format_args!("V{}", self.step), out);
    }

    fn show_direction(&self, out: &mut OutgoingLines) {
        self.say('A', format_args!("R{}", u8::from(self.is_forward)), out);
    }

    fn show_function(&self, function: u8, out: &mut OutgoingLines) {
        self.say('A', format_args!("F{}{function}", u8::from(has(self.on, function))), out);
    }

    fn say(&self, operation: char, body: impl Display, out: &mut OutgoingLines) {
        out.engine_line(self.throttle, operation, &self.key, body);
    }
}

fn has(bits: u32, function: u8) -> bool {
    bits & 1 << function != 0
}

/// Says whether that changed it.
fn set(bits: &mut u32, function: u8, on: bool) -> bool {
    let changes = has(*bits, function) != on;
    *bits ^= u32::from(changes) << function;
    changes
}
