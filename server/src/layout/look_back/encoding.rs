//! Describes and compresses clips and their parts. It is too slow for a layout's turn.

use std::{
    io::{self, Read, Write},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use highball_protocol::{
    building::TrackChange,
    limits,
    look_back::{Clip, ClipStep},
};
use highball_sim::{SampledStep, StoredPart};
use serde::Serialize;
use serde_json::{Serializer, ser::Formatter};
use sha2::{Digest, Sha256};

use super::{ListedClip, NumberedClip};

pub(crate) struct StoredClip {
    pub(crate) listed: ListedClip,
    pub(crate) track: Arc<StoredPart>,
    pub(crate) schematic: Arc<StoredPart>,
    pub(crate) gzip: Vec<u8>,
}

/// What can be asked for of a clip.
#[derive(Clone, Copy)]
pub(crate) enum Content {
    Clip,
    Track,
    Schematic,
}

impl NumberedClip {
    pub(crate) fn gzip(&self, content: Content) -> Vec<u8> {
        match content {
            Content::Clip => gzip(&self.describe()),
            Content::Track => self.track().gzip.clone(),
            Content::Schematic => self.schematic().gzip.clone(),
        }
    }

    /// Nothing if it would crowd out too much.
    pub(crate) fn for_store(&self) -> Option<StoredClip> {
        let (track, schematic, gzip) = (self.track(), self.schematic(), self.gzip(Content::Clip));
        let bytes = gzip.len() + track.gzip.len() + schematic.gzip.len();
        if bytes > limits::CLIP_BYTES {
            tracing::warn!(bytes, "a clip of the session is too large to keep");
            return None;
        }
        Some(StoredClip { listed: self.listed(), track, schematic, gzip })
    }

    fn describe(&self) -> Clip {
        let step = |step: &Arc<SampledStep>| {
            ClipStep::new(step.tick, step.events.clone(), step.frame.as_ref().map(|it| BASE64_STANDARD.encode(it)))
        };
        let edits = self.0.edits.iter().map(|edit| TrackChange::clone(edit)).collect();
        let steps = self.0.steps.iter().map(step).collect();
        Clip::new(self.track().id.clone(), edits, self.schematic().id.clone(), self.0.state(), steps)
    }

    fn track(&self) -> Arc<StoredPart> {
        self.0.track.stored(|mut past| {
            let coordinates = past.backdrop.outlines.iter_mut().flat_map(|outline| &mut outline.points).flatten();
            coordinates.for_each(|metres| *metres = (*metres * 10.0).round() / 10.0);
            part(&past)
        })
    }

    fn schematic(&self) -> Arc<StoredPart> {
        self.0.schematic.stored(|schematic| part(&schematic))
    }
}

fn part(value: &impl Serialize) -> StoredPart {
    let gzip = gzip(value);
    StoredPart { id: hex::encode(&Sha256::digest(&gzip)[..16]), gzip }
}

/// The last digits of a number are noise, which does not compress.
struct FourDecimals;

impl Formatter for FourDecimals {
    fn write_f64<W: ?Sized + Write>(&mut self, writer: &mut W, value: f64) -> io::Result<()> {
        // Adding nothing turns −0 into 0.
        serde_json::ser::CompactFormatter.write_f64(writer, (value * 1e4).round() / 1e4 + 0.0)
    }
}

fn gzip(value: &impl Serialize) -> Vec<u8> {
    let mut json = Vec::new();
    value.serialize(&mut Serializer::with_formatter(&mut json, FourDecimals)).expect("messages have only string keys");
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&json).and_then(|()| encoder.finish()).expect("memory can be written to")
}

pub(crate) fn gunzip(gzip: &[u8]) -> io::Result<Vec<u8>> {
    let mut json = Vec::new();
    GzDecoder::new(gzip).read_to_end(&mut json).map(|_| json)
}
