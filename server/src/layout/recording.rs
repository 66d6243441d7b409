//! A recording: a snapshot of a world, and everything that was done to it afterwards, each with its tick.
//!
//! Its file has a line of JSON for the header, one for the snapshot, one for each input and one for the ending; and then
//! the SHA-256 hash of those. The format is internal, since only the build that made a file is sure to replay it.

mod input;
mod replay;

use highball_protocol::{Code, Command, Problem, limits, recording::Recording};
use highball_sim::{StateHash, World};
pub(crate) use input::Input;
pub(crate) use replay::Replay;
#[cfg(test)]
pub(crate) use replay::replay;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const FORMAT: &str = "highball-recording";
/// A snapshot quotes the journal, which lengthens it.
const JOURNAL_JSON_BYTES: usize = 2 * limits::JOURNAL_BYTES;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    build: String,
}

#[derive(Clone, Serialize, Deserialize)]
struct Ending {
    tick: u64,
    /// A world that has panicked has none.
    hash: Option<StateHash>,
    reason: String,
}

#[derive(Clone)]
pub(crate) struct Recorder {
    lines: Vec<u8>,
    /// How long they may get. The journal has its own limit, and does not count.
    most_bytes: usize,
    first_tick: u64,
    inputs: u64,
    ending: Option<Ending>,
}

impl Recorder {
    /// Also gives the world to go on with. The old one knows more than a snapshot holds, such as its trains' plans, so
    /// only one that is built from the snapshot goes on as a replay will.
    pub(crate) fn start(world: &World) -> Result<(Self, World), Problem> {
        let too_large = || Problem::new(Code::TooLarge, "this layout is too large to record");
        if world.size() > limits::RECORDED_SIZE {
            return Err(too_large());
        }
        let mut saved = world.saved();
        let journal_bytes = serde_json::to_vec(&saved.journal).map_or(0, |json| json.len()).min(JOURNAL_JSON_BYTES);
        let (most_bytes, first_tick) = (limits::RECORDING_BYTES + journal_bytes, world.header().tick);
        let mut recorder = Self { lines: Vec::new(), most_bytes, first_tick, inputs: 0, ending: None };
        recorder.write(&Header { format: FORMAT.to_owned(), build: highball_sim::BUILD.to_owned() });
        // Where trains have been plays no part in a replay.
        let train_log = saved.take_train_log();
        recorder.write(&saved);
        saved.put_train_log(train_log);
        if recorder.lines.len() > journal_bytes + limits::RECORDING_BYTES / 2 {
            return Err(too_large());
        }
        let unsound = |causes| Problem::new(Code::Internal, format!("the layout cannot be rebuilt: {causes:?}"));
        Ok((recorder, World::rebuild(saved).map_err(unsound)?))
    }

    /// Call before the world is given the input, which may be what makes it panic. A refused one counts too, so that
    /// replaying does not rest on refusals' being harmless.
    pub(crate) fn note(&mut self, world: &World, input: &Input<&Command>) {
        let length = self.lines.len();
        if self.ending.is_some() || !self.write(&(world.header().tick, input)) {
            return;
        }
        if self.lines.len() <= self.most_bytes {
            self.inputs += 1;
        } else {
            self.lines.truncate(length);
            self.end(world, "it was full");
        }
    }

    pub(crate) fn end(&mut self, world: &World, reason: &str) {
        let (tick, reason) = (world.header().tick, reason.to_owned());
        self.ending.get_or_insert_with(|| Ending { tick, hash: Some(world.state_hash()), reason });
        self.lines.shrink_to_fit();
    }

    /// The world may be in the middle of a tick, so a replay has to run that too.
    pub(crate) fn cut_short(&mut self, world: &World) {
        let reason = "the layout was reloaded after a fault".to_owned();
        self.ending.get_or_insert(Ending { tick: world.header().tick + 1, hash: None, reason });
    }

    pub(crate) fn is_running(&self) -> bool {
        self.ending.is_none()
    }

    pub(crate) fn status(&self, world: &World) -> Recording {
        let ending = self.ending.as_ref();
        let last_tick = ending.map_or(world.header().tick, |ending| ending.tick);
        let (reason, hash) = (ending.map(|it| it.reason.clone()), ending.and_then(|it| Some(it.hash?.to_string())));
        Recording::new(self.first_tick, last_tick, self.inputs, self.lines.len(), reason, hash)
    }

    /// All that has been recorded so far. The function that finishes it may be left to another thread.
    pub(crate) fn file(&self, world: &World) -> impl FnOnce() -> Vec<u8> + Send + use<> {
        let mut copy = self.clone();
        copy.end(world, "it was downloaded while it ran");
        move || {
            copy.write(&copy.ending.clone());
            let checksum = checksum(&copy.lines);
            copy.lines.extend(checksum.bytes());
            copy.lines
        }
    }

    /// Only a command with a value from a later release has no JSON, and the world refuses those at once.
    fn write(&mut self, line: &impl Serialize) -> bool {
        let json = serde_json::to_vec(line).map(|json| self.lines.extend(json.into_iter().chain([b'\n'])));
        json.is_ok()
    }
}

/// The file's last line.
fn checksum(lines: &[u8]) -> String {
    format!("\"{}\"\n", hex::encode(Sha256::digest(lines)))
}
