//! Samples a session in clips, for looking back. It only reads the layout, so it has no effect on how that goes on.
//!
//! A clip begins when something moves or happens, and so a layout that stands still makes none.

mod draft;
mod frames;
mod moments;

use std::{mem, sync::Arc};

pub use draft::{ClipDraft, SampledStep, SchematicDraft, StoredPart, TrackDraft};
use draft::{TrackSoFar, is_kept};
use frames::Frames;
use highball_protocol::{
    Event, limits,
    look_back::{Moment, MomentKind},
};
use moments::Moments;

use super::World;

#[derive(Default)]
pub(super) struct Sampler {
    ended: Vec<ClipDraft>,
    /// The number and the seed of the session that was being held at the last look.
    session: Option<(u32, u32)>,
    open: Option<ClipDraft>,
    /// How many of the railway's events have been looked at since they were last drained.
    events_seen: usize,
    /// The tick of the last look at the trains and cars.
    framed: u64,
    frames: Frames,
    moments: Moments,
    /// Nothing if the next clip has to take it afresh.
    track: Option<TrackSoFar>,
    /// That of the last clip.
    schematic: Option<Arc<SchematicDraft>>,
}

impl World {
    /// From now on sessions are sampled. The clips of the world that this one replaces go first.
    pub fn start_sampling(&mut self, replaced: Option<&mut Self>) {
        let ended = replaced.map(|old| old.take_clips(true)).unwrap_or_default();
        self.sampler = Some(Box::new(Sampler { ended, ..Sampler::default() }));
        self.sample(false);
    }

    /// Call this after each command.
    pub fn sample_events(&mut self) {
        self.sample(false);
    }

    /// Those that have ended since the last call; and with `ends_open`, the one under way.
    pub fn take_clips(&mut self, ends_open: bool) -> Vec<ClipDraft> {
        let Some(sampler) = &mut self.sampler else { return Vec::new() };
        if ends_open {
            sampler.end_clip();
        }
        mem::take(&mut sampler.ended)
    }

    /// Those that have yet to be taken, of which the last may be under way.
    pub fn clips(&self) -> impl Iterator<Item = &ClipDraft> {
        self.sampler.iter().flat_map(|sampler| sampler.ended.iter().chain(&sampler.open))
    }

    pub fn open_clip(&self) -> Option<&ClipDraft> {
        self.sampler.as_ref()?.open.as_ref()
    }

    pub fn is_too_large_to_sample(&self) -> bool {
        self.track().len() + self.vehicles() + self.cars() > limits::LOOK_BACK_SIZE
    }

    /// The last tick before all stands still is sampled too, since no more will follow it.
    pub(super) fn sample_after_tick(&mut self) {
        let is_due = |sampler: &Sampler| self.header().tick >= sampler.framed + self.ticks_per_frame();
        if self.sampler.as_deref().is_some_and(|it| it.session.is_some() && (is_due(it) || !self.is_moving())) {
            self.sample(true);
        }
    }

    pub(super) fn sample_before_drain(&mut self) {
        self.sample(false);
        self.sampler.iter_mut().for_each(|sampler| sampler.events_seen = 0);
    }

    fn sample(&mut self, with_frame: bool) {
        if let Some(mut sampler) = self.sampler.take() {
            sampler.look(self, with_frame);
            self.sampler = Some(sampler);
        }
    }

    fn ticks_per_frame(&self) -> u64 {
        self.header().tick_rate.div_ceil(limits::CLIP_FRAMES_PER_SECOND).into()
    }

    fn ticks_per_clip(&self) -> u64 {
        u64::from(self.header().tick_rate * limits::CLIP_SECONDS)
    }
}

impl Sampler {
    fn look(&mut self, world: &World, with_frame: bool) {
        let all = &world.layout.railway.events;
        let events = all.get(mem::replace(&mut self.events_seen, all.len())..).unwrap_or_default();
        let held = world.layout.operations.session.as_deref().filter(|session| session.report.is_none());
        let session = held.map(|session| (session.number, session.seed));
        let moment = |kind| vec![Moment::new(world.header().tick, kind, None)];
        if self.session.is_some() && self.session != session {
            self.follow(world, events, moment(MomentKind::SessionEnded), true);
            self.end_clip();
            (self.frames, self.track, self.schematic) = Default::default();
        } else if self.session.is_some() {
            let moments = self.moments.among(world, events);
            self.follow(world, events, moments, with_frame);
        }
        if mem::replace(&mut self.session, session) != session && session.is_some() {
            (self.frames, self.moments) = (Frames::of(world), Moments::of(world));
            // Otherwise it was loaded in the middle of the session.
            if events.iter().any(|event| matches!(event, Event::SessionChanged { .. })) {
                self.follow(world, &[], moment(MomentKind::SessionStarted), true);
            }
        }
    }

    fn follow(&mut self, world: &World, events: &[Event], moments: Vec<Moment>, with_frame: bool) {
        if world.is_too_large_to_sample() {
            self.track = None;
            return self.end_clip();
        }
        let tick = world.header().tick;
        let is_rebuilt = self.follow_track(world, events);
        // Time passes in a leap while nothing moves.
        let last_tick = |open: &ClipDraft| open.summary.first_tick + world.ticks_per_clip() + world.ticks_per_frame();
        if is_rebuilt || self.open.as_ref().is_some_and(|open| tick > last_tick(open)) {
            self.end_clip();
        }
        let has_moved = with_frame && self.frames.find_moved(world);
        if with_frame {
            self.framed = tick;
        }
        if let Some(open) = &mut self.open {
            let events = Vec::from_iter(events.iter().filter(|event| is_kept(event)).cloned());
            open.add(SampledStep { tick, events, frame: has_moved.then(|| self.frames.pack(world)) });
        } else if has_moved || is_rebuilt || !moments.is_empty() || events.iter().any(is_kept) {
            self.begin_clip(world);
        }

        let Some(open) = &mut self.open else { return };
        let has_ended = moments.iter().any(|moment| moment.kind == MomentKind::SessionEnded);
        open.add_moments(moments);
        if open.is_full() || with_frame && tick >= open.summary.first_tick + world.ticks_per_clip() {
            self.end_clip();
            // It begins where the last one ended, so that no movement falls between them.
            if has_moved && !has_ended {
                self.begin_clip(world);
            }
        }
    }

    /// Says whether more has changed than the events say.
    fn follow_track(&mut self, world: &World, events: &[Event]) -> bool {
        let mut is_rebuilt = world.editor.needs_welcome;
        for event in events {
            match event {
                Event::TrackChanged { change, .. } => self.track = self.track.take().and_then(|it| it.after(change)),
                Event::RoadChanged { .. } | Event::RoadRemoved { .. } => is_rebuilt = true,
                _ => {}
            }
        }
        self.track.take_if(|_| is_rebuilt);
        is_rebuilt
    }

    fn begin_clip(&mut self, world: &World) {
        let Some(session) = self.session else { return };
        let track = self.track.get_or_insert_with(|| TrackSoFar::new(Arc::new(TrackDraft::of(world))));
        let schematic = SchematicDraft::of(world, self.schematic.take());
        let mut clip = ClipDraft::new(world, session, track, self.schematic.insert(schematic).clone());
        let frame = self.frames.pack_afresh(world);
        clip.add(SampledStep { tick: world.header().tick, events: Vec::new(), frame });
        (self.open, self.framed) = (Some(clip), world.header().tick);
    }

    fn end_clip(&mut self) {
        self.ended.extend(self.open.take());
    }
}
