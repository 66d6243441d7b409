//! A clip and its parts as the tick leaves them: quick to make and to copy, so that describing them can be done elsewhere.

use std::sync::{Arc, OnceLock};

use highball_protocol::{
    Event,
    backdrop::Backdrop,
    building::TrackChange,
    limits,
    look_back::{ClipSummary, Moment, MomentKind, PastTrack},
    schematic::Schematic,
    state::State,
};

use crate::{
    layout::Snapshot,
    railway::Detail,
    roads::Road,
    track::Track,
    world::{SchematicSource, World},
};

/// Roughly the memory of an event, or of a vehicle, a move or a point of track in one.
const ITEM_BYTES: usize = 256;
/// Clips share the track itself, and each has only its switches and signals.
const PIECE_BYTES: usize = 16;

#[derive(Clone)]
pub struct ClipDraft {
    /// Its number and its seed.
    pub session: (u32, u32),
    /// The server gives it its number and its time.
    pub summary: ClipSummary,
    pub track: Arc<TrackDraft>,
    pub edits: Vec<Arc<TrackChange>>,
    pub schematic: Arc<SchematicDraft>,
    pub steps: Vec<Arc<SampledStep>>,
    start: Arc<Snapshot>,
    /// Both are rough.
    start_bytes: usize,
    step_bytes: usize,
}

pub struct SampledStep {
    pub tick: u64,
    pub events: Vec<Event>,
    /// Packed.
    pub frame: Option<Vec<u8>>,
}

pub struct TrackDraft {
    track: Track,
    backdrop: Arc<Backdrop>,
    roads: Vec<Arc<Road>>,
    stored: OnceLock<Arc<StoredPart>>,
}

pub struct SchematicDraft {
    source: SchematicSource,
    stored: OnceLock<Arc<StoredPart>>,
}

/// What the server has made of a [`TrackDraft`] or a [`SchematicDraft`].
pub struct StoredPart {
    pub id: String,
    pub gzip: Vec<u8>,
}

/// The track as it was once, and the edits since. So a builder at work does not cost a copy of the track in each clip.
pub(super) struct TrackSoFar {
    first: Arc<TrackDraft>,
    edits: Vec<Arc<TrackChange>>,
    edit_bytes: usize,
}

impl ClipDraft {
    pub(super) fn new(world: &World, session: (u32, u32), track: &TrackSoFar, schematic: Arc<SchematicDraft>) -> Self {
        let (header, clock) = (world.header(), world.layout.railway.clock);
        Self {
            session,
            summary: ClipSummary::new(header.tick_rate, header.tick, header.tick, clock),
            track: track.first.clone(),
            edits: track.edits.clone(),
            schematic,
            steps: Vec::new(),
            start: Arc::new(world.snapshot()),
            start_bytes: PIECE_BYTES * world.track().len() + ITEM_BYTES * (world.vehicles() + world.cars()),
            step_bytes: 0,
        }
    }

    pub fn state(&self) -> State {
        self.start.state(Detail::Vehicles)
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.start_bytes + self.step_bytes
    }

    pub(super) fn is_full(&self) -> bool {
        self.step_bytes >= limits::CLIP_STEP_BYTES
    }

    /// An empty step is left out.
    pub(super) fn add(&mut self, step: SampledStep) {
        if step.frame.is_some() || !step.events.is_empty() {
            self.step_bytes += step.frame.as_ref().map_or(0, Vec::len) + step.events.iter().map(bytes).sum::<usize>();
            self.summary.last_tick = step.tick;
            self.steps.push(Arc::new(step));
        }
    }

    /// There is always room for the end of the session.
    pub(super) fn add_moments(&mut self, moments: Vec<Moment>) {
        for moment in moments {
            if self.summary.moments.len() + 1 < limits::MOMENTS_PER_CLIP || moment.kind == MomentKind::SessionEnded {
                self.summary.moments.push(moment);
            }
        }
    }
}

impl TrackDraft {
    pub(super) fn of(world: &World) -> Self {
        Self {
            track: world.track().clone(),
            backdrop: world.backdrop().clone(),
            roads: world.roads(),
            stored: OnceLock::new(),
        }
    }

    /// It is described and encoded once, for all the clips that have it.
    pub fn stored(&self, encode: impl FnOnce(PastTrack) -> StoredPart) -> Arc<StoredPart> {
        let describe = || {
            let roads = self.roads.iter().map(|road| road.describe()).collect();
            PastTrack::new(self.track.describe(true), Backdrop::clone(&self.backdrop), roads)
        };
        self.stored.get_or_init(|| Arc::new(encode(describe()))).clone()
    }
}

impl SchematicDraft {
    /// It is the `last` again, unless the picture would differ.
    pub(super) fn of(world: &World, last: Option<Arc<Self>>) -> Arc<Self> {
        let source = world.schematic_source();
        last.filter(|last| last.source.is_copy_of(&source))
            .unwrap_or_else(|| Arc::new(Self { source, stored: OnceLock::new() }))
    }

    /// It is drawn and encoded once, for all the clips that have it.
    pub fn stored(&self, encode: impl FnOnce(Schematic) -> StoredPart) -> Arc<StoredPart> {
        self.stored.get_or_init(|| Arc::new(encode(self.source.draw()))).clone()
    }
}

impl TrackSoFar {
    pub(super) fn new(first: Arc<TrackDraft>) -> Self {
        Self { first, edits: Vec::new(), edit_bytes: 0 }
    }

    /// Nothing if the edits have become too many.
    pub(super) fn after(mut self, change: &TrackChange) -> Option<Self> {
        self.edit_bytes += edit_bytes(change);
        (self.edit_bytes <= limits::CLIP_EDIT_BYTES).then(|| {
            self.edits.push(Arc::new(change.clone()));
            self
        })
    }
}

/// Whether an event is about the railway. What members say, and where they point, is not kept.
pub(super) fn is_kept(event: &Event) -> bool {
    !matches!(
        event,
        Event::Chat(_)
            | Event::CursorMoved { .. }
            | Event::EditsTakenBack { .. }
            | Event::LayoutRenamed { .. }
            | Event::Horn { .. }
            | Event::Jump { .. }
    )
}

fn bytes(event: &Event) -> usize {
    let items = match event {
        Event::TrackChanged { change, .. } => return edit_bytes(change),
        Event::TrainPlaced { train } | Event::TrainChanged { train } | Event::Coupled { train, .. } => {
            train.vehicles.len()
        }
        Event::Uncoupled { train, new_train } => train.vehicles.len() + new_train.vehicles.len(),
        Event::AutopilotChanged { autopilot: Some(autopilot), .. } => autopilot.stops.len(),
        Event::SignalsChanged { placed, .. } => placed.len(),
        Event::SessionChanged { session } => session.jobs.iter().map(|job| 1 + job.moves.len()).sum(),
        Event::JobChanged { job } => job.moves.len(),
        _ => 0,
    };
    ITEM_BYTES * (1 + items)
}

fn edit_bytes(change: &TrackChange) -> usize {
    let points = change.added.edges.iter().flat_map(|edge| &edge.geometry).map(|it| it.track_coordinates.len());
    ITEM_BYTES * (1 + change.removed.len() + change.added.scenery.len() + points.sum::<usize>())
}
