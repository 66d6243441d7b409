//! One round of sending. Each thing is encoded when the first client needs it, and is shared by all who do: a cell for
//! each format, and a frame or a state for each area.

use std::{collections::BTreeMap, iter, sync::Arc};

use bytes::Bytes;
use derive_new::new;
use highball_protocol::{Event, FrameFormat, Problem, Records, limits};
use highball_sim::{Detail, World};

use super::{
    area::{Area, Cell},
    cell_index::CellIndex,
    payload_size::PayloadSize,
    presence::Presence,
    subscriber::{Lacks, Subscriber},
};
use crate::{
    identity::VISITOR_ID,
    layout::replies::SharedChunks,
    socket::{Goodbye, Outgoing, encode},
    telemetry,
};

#[derive(new)]
pub(super) struct Round<'a> {
    world: &'a World,
    /// Empty if no client needs it.
    cell_index: &'a mut CellIndex,
    presence: &'a Presence,
    reply_chunks: &'a Arc<SharedChunks>,
    events: Events,
    /// Whether the index has begun a round; if so, whether anything moved in it.
    motion: Option<bool>,
    #[new(default)]
    cache: RoundCache,
}

/// What a round has encoded and counted so far.
#[derive(Default)]
struct RoundCache {
    /// Nothing if they are too many.
    cell_changes: BTreeMap<Area, Option<Bytes>>,
    cells: BTreeMap<(Cell, u8, bool), Records>,
    frames: BTreeMap<(Area, u8, bool), Bytes>,
    /// By whether they have axles, and whether they are for visitors.
    states: BTreeMap<(Area, bool, bool), Result<Vec<Bytes>, Problem>>,
    frames_sent: u64,
    frames_missed: u64,
}

/// Encoded.
pub(super) struct Events {
    pub(super) all: Bytes,
    pub(super) reports: Bytes,
}

/// Whether an event says something that no welcome does.
pub(super) fn is_report(event: &Event) -> bool {
    matches!(event, Event::EditsTakenBack { .. })
}

/// Nothing if they are so many that a welcome would be better.
pub(super) fn encode_events(events: impl Iterator<Item = Event>) -> Option<Bytes> {
    let mut wire = Vec::new();
    for event in events {
        encode::append_text(&mut wire, &event);
        if wire.len() > limits::EVENT_BYTES {
            return None;
        }
    }
    Some(wire.into())
}

impl Round<'_> {
    /// Gives a client all that is new, in one write.
    pub(super) fn send_to(&mut self, client: &mut Subscriber) {
        let mut cell_changes = self.cell_changes(client.area);
        let wants_frames = client.format != FrameFormat::None;
        let frame = (wants_frames && self.motion == Some(true) && client.lacks == Lacks::Nothing)
            .then(|| self.frame(client, false))
            .filter(|frame| !frame.is_empty());
        let is_due = frame.is_some() || client.lacks != Lacks::Nothing || cell_changes.is_none();
        // Frames and welcomes are large and soon stale, so they go only to a socket that has nothing waiting.
        let is_sent = is_due && self.motion.is_some() && client.outbox.is_clear_else_report();

        let mut area_changes = Some(Bytes::new());
        if is_sent && client.area != client.wanted_area {
            let (old, new) = (client.area, client.wanted_area);
            client.area = new;
            area_changes = (client.lacks != Lacks::Welcome).then(|| self.area_changes(old, new)).flatten();
        }
        let parts = match cell_changes.take().zip(area_changes).filter(|_| client.lacks != Lacks::Welcome) {
            Some((cell_changes, area_changes)) => {
                [self.events.all.clone(), cell_changes, area_changes].map(Outgoing::Reliable)
            }
            // The welcome that it will get includes what these events did.
            None => {
                client.lacks = Lacks::Welcome;
                [self.events.reports.clone(), Bytes::new(), Bytes::new()].map(Outgoing::Reliable)
            }
        };
        if is_sent && client.lacks == Lacks::Welcome {
            match self.welcome(client) {
                Ok(welcome) => client.outbox.send(welcome.into_iter().map(Outgoing::Skippable)),
                Err(problem) => return client.outbox.close(&Goodbye::refused(problem)),
            }
        }

        let frame = match client.lacks {
            _ if !(is_sent && wants_frames) => None,
            Lacks::Nothing => frame,
            _ => Some(self.frame(client, true)),
        };
        if is_sent {
            client.lacks = Lacks::Nothing;
        } else if is_due {
            client.lacks = client.lacks.max(Lacks::Keyframe);
            self.cache.frames_missed += u64::from(wants_frames && self.motion == Some(true));
        }
        self.cache.frames_sent += u64::from(frame.is_some());
        let replies = client.take_replies();
        client.outbox.send(parts.into_iter().chain(frame.map(Outgoing::Skippable)).chain([replies]));
    }

    pub(super) fn finish(self) {
        metrics::counter!(telemetry::FRAMES_SENT).increment(self.cache.frames_sent);
        metrics::counter!(telemetry::FRAMES_MISSED).increment(self.cache.frames_missed);
    }

    /// The events for movers that have come into an area, or gone out of it.
    fn cell_changes(&mut self, area: Area) -> Option<Bytes> {
        if area == Area::WHOLE || self.motion.is_none() || self.cell_index.cell_changes.is_empty() {
            return Some(Bytes::new());
        }
        let events = self.cell_index.cell_changes.iter().filter_map(|change| {
            match (change.from.is_none_or(|from| area.sees(from)), area.sees(change.to)) {
                (false, true) => Some(self.world.entry(change.mover)),
                (true, false) => Some(self.world.exit(change.mover)),
                _ => None,
            }
        });
        self.cache.cell_changes.entry(area).or_insert_with(|| encode_events(events)).clone()
    }

    /// The same when it is the area that moves.
    fn area_changes(&self, old: Area, new: Area) -> Option<Bytes> {
        let exits = self.cell_index.movers(old, Some(new)).map(|id| self.world.exit(id));
        encode_events(exits.chain(self.cell_index.movers(new, Some(old)).map(|id| self.world.entry(id))))
    }

    fn welcome(&mut self, client: &Subscriber) -> Result<Vec<Bytes>, Problem> {
        let (area, is_whole) = (client.area, client.area == Area::WHOLE);
        if is_whole { PayloadSize::of_all(self.world) } else { self.cell_index.payload_size(area) }
            .check(client.greatest_detail())?;
        let is_visitor = client.member.id == VISITOR_ID;
        let tail = self.cache.states.entry((area, client.detail == Detail::Axles, is_visitor)).or_insert_with(|| {
            let snapshot = if is_whole {
                self.world.snapshot()
            } else {
                self.world.snapshot_of(self.cell_index.movers(area, None))
            };
            let state = snapshot.state(client.detail);
            self.reply_chunks.share(encode::welcome_tail(
                &state,
                &self.presence.present(),
                &self.presence.chat(is_visitor),
            ))
        });
        let tail = tail.clone()?;
        Ok(iter::once(encode::welcome_head(self.world.header().tick_rate, &client.member, &tail)).chain(tail).collect())
    }

    /// Empty if it is no keyframe, and nothing in the client's area has moved.
    fn frame(&mut self, &Subscriber { area, format, .. }: &Subscriber, keyframe: bool) -> Bytes {
        let make = || {
            let keys = Vec::from_iter(self.cell_index.cells(area).map(|cell| (cell, format as u8, keyframe)));
            for &key in &keys {
                let encode = || self.cell_index.encode(self.world, key.0, format, keyframe);
                self.cache.cells.entry(key).or_insert_with(encode);
            }
            let parts = Vec::from_iter(keys.iter().map(|key| &self.cache.cells[key]).filter(|part| !part.is_empty()));
            if parts.is_empty() && !keyframe {
                Bytes::new()
            } else {
                encode::frame(&parts, format, (self.world.header().tick, keyframe))
            }
        };
        self.cache.frames.entry((area, format as u8, keyframe)).or_insert_with(make).clone()
    }
}
