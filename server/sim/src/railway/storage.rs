//! How the railway is built from a document, stored, and restored. No command is replayed.

use std::{collections::BTreeSet, mem, sync::Arc};

use highball_protocol::{
    Code, End, Problem,
    document::{self, Document},
    limits,
    scenery::Scenery,
};
use serde::{Deserialize, Serialize};

use super::{
    Railway, backdrop,
    control::TrainControl,
    free_track::Obstacles,
    train::{Consist, Motion, ScheduleProgress, Train},
};
use crate::{
    check::{self, Problems, Within},
    fields::{FieldWriter, SavedFields},
    header::Header,
    members::Driver,
    movers::TrainId,
    slot_set::SlotSet,
    track::{PieceId, SpatialIndex, Track},
    units::Micrometres,
};

// The names of its fields.
pub(super) const STOCK: &str = "stock";
pub(super) const CLOCK: &str = "clock";
pub(super) const LOCATIONS: &str = "locations";
pub(super) const SPOTS: &str = "spots";
const BACKDROP: &str = "backdrop";
/// The ordinal of the next piece, which those that are left may not show.
pub(super) const LAID: &str = "laid";

/// Where one train is and how it moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainRecord {
    pub id: String,
    /// With `ess` and `is_a_to_b`, the place of the front buffer.
    pub edge: String,
    pub ess: Micrometres,
    pub is_a_to_b: bool,
    pub motion: Motion,
    pub driver: Option<Driver>,
    pub autopilot: Option<Box<ScheduleProgress>>,
}

/// What a store has to write. Apply its fields in order.
pub struct RailwayChanges {
    /// Present when the world is new: it replaces all track, scenery and trains.
    pub track: Option<Track>,
    /// The objIds of pieces that have been lifted.
    pub lifted: Vec<String>,
    /// Those that are new, each with its place in the order; and those whose joints, state, name, look or lock have
    /// changed, which keep their place.
    pub pieces: Vec<(u64, document::Piece)>,
    /// The ids of scenery that has gone or changed.
    pub removed_scenery: Vec<String>,
    pub added_scenery: Vec<Scenery>,
    pub removed: Vec<String>,
    pub placed: Vec<Arc<Consist>>,
    /// Every placed train is here too.
    pub moved: Vec<TrainRecord>,
}

/// As a store gives it back.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedRailway {
    /// In order.
    pub pieces: Vec<document::Piece>,
    /// Their places in that order, by which the journal tells what was laid after an edit.
    pub ordinals: Vec<u64>,
    pub scenery: Vec<Scenery>,
    pub trains: Vec<(document::Train, TrainRecord)>,
}

#[derive(Default)]
pub(super) struct UnsavedRailway {
    is_new: bool,
    removed: Vec<String>,
    pub(super) lifted: Vec<String>,
    pub(super) scenery: BTreeSet<String>,
    pub(super) pieces: SlotSet,
    pub(super) placed: SlotSet,
    pub(super) moved: SlotSet,
    /// Those of all subsystems.
    pub(super) fields: BTreeSet<&'static str>,
}

impl UnsavedRailway {
    pub(super) fn forget(&mut self, id: TrainId, name: &str) {
        self.placed.unmark(id.0);
        self.moved.unmark(id.0);
        self.removed.push(name.to_owned());
    }
}

impl Railway {
    fn new(header: Header, mut track: Track) -> Self {
        let spatial_index = SpatialIndex::of(&track);
        track.find_all_overlaps(&spatial_index);
        let mut railway = Self { header, track, spatial_index, ..Self::default() };
        railway.unsaved.is_new = true;
        railway.fit_tables();
        railway.track.pieces().for_each(|(id, piece)| railway.switches[id.slot()] = piece.settings.state);
        railway
    }

    /// Takes all but the trains out of a document. Says whether its track is whole.
    pub(crate) fn build(document: &mut Document, paused: bool, problems: &mut Problems) -> (Self, bool) {
        problems.note(check::optional_name("name", &document.name));
        problems.note(check::look(Some(document.look)));
        let (least, most) = limits::TICK_RATE.into_inner();
        problems.note(check::in_range("tickRate", document.tick_rate.into(), least.into()..=most.into()));
        let mut track = Track::build(mem::take(&mut document.pieces), problems);
        let is_whole = problems.is_empty();
        problems.each("scenery", &document.scenery, |scenery| (&scenery.id, track.add_scenery(scenery)));

        let (name, tick_rate, look) = (document.name.take(), document.tick_rate, document.look);
        let mut railway = Self::new(Header { name, tick_rate, look, tick: 0, paused }, track);
        problems.note(backdrop::check(&document.backdrop).within("backdrop"));
        railway.backdrop = Arc::new(mem::take(&mut document.backdrop));
        problems.each("stock", &document.stock, |stock| (&stock.id, railway.add_stock(stock)));
        problems.each("locations", &document.locations, |location| (&location.id, railway.add_location(location)));
        if is_whole {
            problems.each("spots", &document.spots, |spot| (&spot.id, railway.add_spot(spot)));
        }
        problems.note(railway.set_clock(document.clock.as_ref()));
        (railway, is_whole)
    }

    pub(crate) fn has_changes(&self) -> bool {
        let UnsavedRailway { is_new, removed, lifted, scenery, pieces, moved, fields, .. } = &self.unsaved;
        let is_track_saved = !is_new && lifted.is_empty() && scenery.is_empty() && pieces.is_empty();
        !(is_track_saved && removed.is_empty() && moved.is_empty() && fields.is_empty())
    }

    /// With a writer that takes the fields which have changed.
    pub(crate) fn take_changes(&mut self) -> (RailwayChanges, FieldWriter) {
        let piece = |slot: usize| {
            let piece = &self.track[PieceId::at(slot)];
            (piece.ordinal, piece.in_state(self.switches[slot]))
        };
        let (is_new, fields) = (mem::take(&mut self.unsaved.is_new), mem::take(&mut self.unsaved.fields));
        let scenery = Vec::from_iter(mem::take(&mut self.unsaved.scenery));
        let changes = RailwayChanges {
            track: is_new.then(|| self.track.clone()),
            lifted: mem::take(&mut self.unsaved.lifted),
            pieces: self.unsaved.pieces.drain().map(piece).collect(),
            added_scenery: scenery.iter().filter_map(|id| self.track.find_scenery(id).ok()).cloned().collect(),
            removed_scenery: scenery,
            removed: mem::take(&mut self.unsaved.removed),
            placed: self.unsaved.placed.drain().map(|slot| self.trains[TrainId(slot)].consist.clone()).collect(),
            moved: self.unsaved.moved.drain().map(|slot| record(&self.trains[TrainId(slot)], &self.track)).collect(),
        };
        (changes, if is_new { FieldWriter::all() } else { FieldWriter::only(fields) })
    }

    pub(crate) fn forget_changes(&mut self) {
        self.unsaved = UnsavedRailway::default();
    }

    pub(crate) fn write_fields(&self, fields: &mut FieldWriter) {
        fields.put(BACKDROP, || self.backdrop.clone());
        fields.put(CLOCK, || self.clock);
        fields.put(LAID, || self.track.laid);
        fields.put(STOCK, || self.roster.definitions());
        fields.put(LOCATIONS, || Vec::from_iter(self.locations.values().cloned()));
        fields.put(SPOTS, || Vec::from_iter(self.spots.by_id.values().cloned()));
    }

    pub(crate) fn saved(&self) -> SavedRailway {
        let (pieces, trains) = (self.track.pieces_as_laid(), self.trains.ids().map(|id| &self.trains[id]));
        SavedRailway {
            pieces: pieces.iter().map(|&id| self.track[id].in_state(self.switches[id.slot()])).collect(),
            ordinals: pieces.iter().map(|&id| self.track[id].ordinal).collect(),
            scenery: self.track.scenery().cloned().collect(),
            trains: trains.map(|train| (train.consist.definition(), record(train, &self.track))).collect(),
        }
    }

    pub(crate) fn restore(
        control: &mut impl TrainControl,
        header: Header,
        saved: SavedRailway,
        fields: &SavedFields,
    ) -> Result<Self, Vec<Problem>> {
        let (mut document, mut problems) = (Document::new(saved.pieces), Problems::default());
        (document.name, document.tick_rate, document.scenery) = (header.name.clone(), header.tick_rate, saved.scenery);
        (document.backdrop, document.stock, document.spots) =
            (fields.get(BACKDROP)?, fields.get(STOCK)?, fields.get(SPOTS)?);
        document.locations = fields.get(LOCATIONS)?;
        let (railway, _) = Self::build(&mut document, header.paused, &mut problems);
        let mut railway = Self { header, clock: fields.get(CLOCK)?, ..problems.or(railway)? };
        railway.track.renumber(&saved.ordinals, fields.get(LAID)?);
        for (train, record) in saved.trains {
            let id = train.id.clone();
            railway.restore_train(control, train, record).map_err(|problem| vec![problem.about(id)])?;
        }
        Ok(railway)
    }

    fn restore_train(
        &mut self,
        control: &mut impl TrainControl,
        mut train: document::Train,
        record: TrainRecord,
    ) -> Result<(), Problem> {
        (train.edge, train.ess, train.is_a_to_b) = (Some(record.edge), Some(record.ess.si()), record.is_a_to_b);
        let id = self.place_as_written(control, &train, Obstacles::Trains)?;
        let train = &mut self.trains[id];
        if !record.motion.suits(train.consist.handling) {
            return Err(Problem::new(Code::OutOfRange, "the train's stored motion is beyond its limits"));
        }
        (train.motion, train.driver) = (record.motion, record.driver);
        record.autopilot.iter().try_for_each(|progress| progress.check(&self.header))?;
        self.resume_schedule(control, id, record.autopilot);
        if !record.motion.is_at_rest() {
            self.wake(id);
        }
        Ok(())
    }
}

fn record(train: &Train, track: &Track) -> TrainRecord {
    let front = train.tip(End::Front);
    TrainRecord {
        id: train.id().to_owned(),
        edge: track[front.edge].obj_id.clone(),
        ess: front.ess,
        is_a_to_b: front.is_a_to_b,
        motion: train.motion,
        driver: train.driver.clone(),
        autopilot: train.autopilot.clone(),
    }
}
