//! One layout's whole state, as the server has it. This only passes things on.

mod announcements;
mod dealing;
mod drivers;
mod look_back;
mod movers;
mod queries;
mod schematic;
mod storage;
mod train_graph;

use std::mem;

use announcements::announcement;
use dealing::PendingDeal;
use highball_protocol::{Code, Command, Event, Problem, club::Quota, document::Document, limits};
use look_back::Sampler;
pub use look_back::{ClipDraft, SampledStep, SchematicDraft, StoredPart, TrackDraft};
pub use schematic::SchematicSource;
pub use storage::{Changes, SavedWorld, StateHash};

use crate::{
    check,
    editing::{Editing, Editor, inherit},
    invariants::{check_command, check_trains, remember, step_checked},
    layout::Layout,
    members::Actor,
    railway::{Obstacles, Parked},
    train_graph::TrainLog,
};

/// How much work a `step` command does before it lets other work have a turn. The unit is one hop of one train.
const WORK_PER_TURN: usize = 16_384;
/// What a tick counts as besides that: trains that only wait make no hops, but may be searching for a way.
const WORK_PER_TICK: usize = 512;

/// Track, switches, trains, roads and cars, at one tick.
pub struct World {
    layout: Layout,
    editor: Editor,
    train_log: TrainLog,
    /// Counts the commands after which a train graph is out of date.
    revision: u64,
    /// What is left of a `step` command.
    step_ticks_left: u32,
    /// What `dealJobs` or `startSession` has yet to finish.
    deal: Option<PendingDeal>,
    /// Present while the invariants are being checked: in how many ticks they have been.
    checked_ticks: Option<u64>,
    /// Present if sessions are kept for looking back.
    sampler: Option<Box<Sampler>>,
}

impl World {
    /// Builds a layout from its document, or gives every fault found.
    pub fn new(document: Document, paused: bool) -> Result<Self, Vec<Problem>> {
        Layout::build(document, paused, Obstacles::AllButOverlaps).map(Self::of)
    }

    /// The same for a document that a world gave, whose trains have stood there before, whatever the rules are now.
    pub fn from_save_point(document: Document, paused: bool) -> Result<Self, Vec<Problem>> {
        Layout::build(document, paused, Obstacles::Trains).map(Self::of)
    }

    fn of(layout: Layout) -> Self {
        let (editor, train_log, sampler) = Default::default();
        Self { layout, editor, train_log, revision: 0, step_ticks_left: 0, deal: None, checked_ticks: None, sampler }
    }

    /// For a world that has just been built from a revised plan. Says what it has kept, and what no longer fits.
    pub fn inherit(&mut self, old: &Self) -> Vec<Problem> {
        inherit(&mut self.layout, &old.layout)
    }

    /// For a world that has just been built, and is to go by the name of the one that it replaces.
    pub fn take_name(&mut self, name: String) {
        self.layout.railway.header.name = Some(name);
    }

    /// Puts trains on the track nearest to where a plan draws them. Gives a warning for each vehicle that finds no room.
    pub fn park(&mut self, trains: Vec<Parked>) -> Vec<Problem> {
        self.layout.railway.park(&self.layout.signalling, trains)
    }

    /// For the commands that follow, in seconds since 1970.
    pub fn set_time(&mut self, time: u64) {
        self.editor.time = time;
    }

    /// Carries out a command, or refuses it and changes nothing. The caller has checked the member's role.
    pub fn apply(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        self.begin(actor, command).and_then(|()| self.finish_deal())
    }

    fn begin(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let Layout { railway, operations, .. } = &self.layout;
        if let Some(dealing) = operations.begin_deal(railway, actor, command) {
            self.deal = Some(PendingDeal::Planning(dealing?));
            return Ok(());
        }
        let before = self.checked_ticks.map(|_| remember(&self.layout, actor, command));
        match (announcement(&self.layout.railway, actor, command), command) {
            (Some(event), _) => self.layout.railway.events.extend(event?),
            (None, &Command::Step { ticks }) => self.start_step(ticks)?,
            (None, _) => Editing { editor: &mut self.editor, layout: &mut self.layout, actor }.apply(command)?,
        }
        self.count_revision(command);
        before.inspect(|before| check_command(&self.layout, before, command));
        Ok(())
    }

    /// As [`Self::apply`], but the layout may not grow past a quota; and work that is to be dealt is left for
    /// [`Self::continue_deal`] and [`Self::finish_deal`].
    pub fn apply_within(&mut self, actor: &Actor, command: &Command, quota: Option<Quota>) -> Result<(), Problem> {
        self.layout.railway.quota = quota;
        let applied = self.begin(actor, command);
        self.layout.railway.quota = None;
        applied
    }

    /// What has happened since the last call, in order.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.sample_before_drain();
        self.layout.railway.events.drain(..)
    }

    /// Whether, since the last call, an edit has changed more than its events say, so that clients need the whole state.
    pub fn take_needs_welcome(&mut self) -> bool {
        mem::take(&mut self.editor.needs_welcome)
    }

    /// Whether another tick could change anything.
    pub fn is_moving(&self) -> bool {
        self.layout.is_moving()
    }

    /// Lets time pass, which works off a `step` command. Gives a measure of the work: ticks in which nothing can move cost
    /// nothing.
    pub fn advance(&mut self, ticks: u64) -> usize {
        let (end, mut work) = (self.header().tick + ticks, 0);
        while self.header().tick < end && self.is_moving() {
            let layout = &mut self.layout;
            layout.work_robots();
            work += if self.checked_ticks.is_some() { step_checked(layout) } else { layout.step() };
            self.train_log.follow(layout);
            self.checked_ticks = self.checked_ticks.map(|ticks| ticks + 1);
            self.sample_after_tick();
        }
        self.layout.railway.header.tick = end;
        self.step_ticks_left = u64::from(self.step_ticks_left).saturating_sub(ticks) as u32;
        work
    }

    /// Whether a `step` command is still being worked off.
    pub fn is_stepping(&self) -> bool {
        self.step_ticks_left > 0
    }

    pub fn step_ticks_left(&self) -> u32 {
        self.step_ticks_left
    }

    /// Ends a `step` command at the tick that it has come to.
    pub fn stop_step(&mut self) {
        self.step_ticks_left = 0;
    }

    /// Works off some of a `step` command.
    pub fn continue_step(&mut self) {
        let mut work = 0;
        while self.is_stepping() && work < WORK_PER_TURN {
            let ticks = if self.is_moving() { 1 } else { self.step_ticks_left };
            work += self.advance(ticks.into()) + WORK_PER_TICK + self.layout.railway.trains.len();
        }
    }

    fn start_step(&mut self, ticks: u32) -> Result<(), Problem> {
        check::in_range("ticks", ticks.into(), 0.0..=limits::STEP_TICKS.into())?;
        if !self.header().paused {
            return Err(Problem::new(Code::NotPaused, "step needs a paused layout; send pause first"));
        }
        self.step_ticks_left += ticks;
        self.layout.settle();
        Ok(())
    }

    /// Checks the invariants from now on. Gives the number of ticks that have been run and checked since the last call.
    pub fn check_invariants(&mut self) -> u64 {
        if self.checked_ticks.is_none() {
            check_trains(&self.layout.railway);
        }
        self.layout.roads.checks_invariants = true;
        self.checked_ticks.replace(0).unwrap_or(0)
    }
}
