//! What all the clients of a run have seen. It is told the time, and its size does not grow with the run.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use hdrhistogram::Histogram;
use highball_protocol::{Frame, FrameFormat, ServerMessage, Unpacker, limits::CATCH_UP_TICKS};
use tokio_tungstenite::tungstenite::Message;

use super::wire::FrameHead;

/// What is kept of one client's frames.
const SAMPLE_BYTES: usize = 2 << 20;

#[derive(Clone)]
pub(super) struct SharedCounters(Arc<Mutex<Counters>>);

impl SharedCounters {
    pub(super) fn new(counters: Counters) -> Self {
        Self(Arc::new(Mutex::new(counters)))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Counters> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Counters {
    tick_rate: f64,
    always_moves: bool,
    epoch: Instant,
    /// When tick 0 was due, in seconds after the epoch, judged by the promptest frame so far.
    schedule: f64,
    pub(super) is_measuring: bool,
    pub(super) frames: u64,
    pub(super) missed: u64,
    pub(super) bytes: u64,
    pub(super) gaps: Times,
    pub(super) lateness: Times,
    pub(super) commands: u64,
    pub(super) refused: u64,
    pub(super) replies: Times,
    /// How late the generator's own timer fires.
    pub(super) own_delay: Times,
    /// How often each thing went wrong.
    pub(super) failures: BTreeMap<String, u64>,
    /// By client.
    pub(super) samples: BTreeMap<u32, Sample>,
}

/// In microseconds.
pub(super) struct Times(pub(super) Histogram<u64>);

impl Default for Times {
    fn default() -> Self {
        Self(Histogram::new(3).expect("three digits are within its range"))
    }
}

impl Times {
    pub(super) fn record(&mut self, time: Duration) {
        // It grows to hold any value short of thousands of years.
        let _ = self.0.record(time.as_micros() as u64);
    }
}

/// A client's last frame.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) head: FrameHead,
    pub(super) time: Instant,
}

impl Counters {
    pub(super) fn new(tick_rate: u32, always_moves: bool) -> Self {
        let [gaps, lateness, replies, own_delay] = Default::default();
        Self {
            tick_rate: tick_rate.into(),
            always_moves,
            epoch: Instant::now(),
            schedule: f64::INFINITY,
            is_measuring: false,
            frames: 0,
            missed: 0,
            bytes: 0,
            gaps,
            lateness,
            commands: 0,
            refused: 0,
            replies,
            own_delay,
            failures: BTreeMap::new(),
            samples: BTreeMap::new(),
        }
    }

    /// For when the layout's clock may have jumped or lost time.
    pub(super) fn forget_schedule(&mut self) {
        self.schedule = f64::INFINITY;
    }

    pub(super) fn frame(&mut self, last: Option<Arrival>, Arrival { head, time }: Arrival, bytes: usize) {
        let implied = time.duration_since(self.epoch).as_secs_f64() - head.tick as f64 / self.tick_rate;
        self.schedule = self.schedule.min(implied);
        if !self.is_measuring {
            return;
        }
        self.frames += 1;
        self.bytes += bytes as u64;
        self.lateness.record(Duration::try_from_secs_f64(implied - self.schedule).unwrap_or_default());
        let Some(last) = last else { return };
        let skipped = head.tick.saturating_sub(last.head.tick).saturating_sub(1);
        // A keyframe follows a missed frame, so without one nothing had moved, or a late layout ran some ticks at once.
        if self.always_moves || head.keyframe || skipped <= CATCH_UP_TICKS {
            self.missed = self.missed.saturating_add(skipped);
            self.gaps.record(time - last.time);
        }
    }

    pub(super) fn failure(&mut self, what: String) {
        *self.failures.entry(what).or_default() += 1;
    }

    /// Where something always moves, the clock on the wall says how many frames were due.
    pub(super) fn due(&self, clients: u32, time: Duration) -> u64 {
        let ticks = (time.as_secs_f64() * self.tick_rate) as u64;
        self.frames.max(if self.always_moves {
            ticks * u64::from(clients)
        } else {
            self.frames.saturating_add(self.missed)
        })
    }
}

/// A client's first frames. They are decoded after the run, to count their axles.
#[derive(Default)]
pub(super) struct Sample {
    messages: Vec<Message>,
    bytes: usize,
}

impl Sample {
    pub(super) fn keep(&mut self, message: &Message, head: FrameHead) {
        if self.bytes < SAMPLE_BYTES {
            // The first is a keyframe, and however large it is, those after it are wanted.
            self.bytes += if head.keyframe && self.messages.is_empty() { 0 } else { message.len() };
            // A clone would keep a whole read buffer alive.
            self.messages.push(match message {
                Message::Text(text) => Message::text(text.to_string()),
                binary => Message::binary(binary.clone().into_data().to_vec()),
            });
        }
    }

    /// The bytes and the axles of its frames, but for keyframes, which hold standing axles too.
    pub(super) fn bytes_and_axles(&self, frames: FrameFormat) -> [usize; 2] {
        let mut unpacker = Unpacker::default();
        let mut decode = |message: &Message| match message {
            Message::Binary(bytes) if frames == FrameFormat::Packed => unpacker.read(bytes).ok(),
            Message::Binary(bytes) => Frame::from_bincode(bytes).ok(),
            _ => match ServerMessage::from_json(message.to_text().ok()?) {
                Ok(ServerMessage::Frame(frame)) => Some(frame),
                _ => None,
            },
        };
        let decoded = self.messages.iter().map_while(|message| Some((message.len(), decode(message)?)));
        decoded.filter(|(_, frame)| !frame.keyframe).fold([0, 0], |[bytes, axles], (length, frame)| {
            [bytes + length, axles + frame.movers.iter().map(|mover| mover.axles.len()).sum::<usize>()]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At ten ticks a second, of frames given as tick, keyframe and milliseconds of arrival.
    fn counters_of(always_moves: bool, frames: &[(u64, bool, u64)]) -> Counters {
        let (mut counters, mut last) = (Counters { is_measuring: true, ..Counters::new(10, always_moves) }, None);
        for &(tick, keyframe, millis) in frames {
            let arrival =
                Arrival { head: FrameHead { tick, keyframe }, time: counters.epoch + Duration::from_millis(millis) };
            counters.frame(last.replace(arrival), arrival, 10);
        }
        counters
    }

    fn longest_millis(times: &Times) -> f64 {
        (times.0.max() as f64 / 1e3).round()
    }

    #[test]
    fn lateness_is_against_the_tick_s_schedule() {
        let counters = counters_of(true, &[(50, false, 0), (51, false, 140), (52, false, 200)]);
        assert_eq!((longest_millis(&counters.lateness), longest_millis(&counters.gaps)), (40.0, 140.0));
        assert_eq!(counters.due(1, Duration::from_secs(1)), 10);
    }

    #[test]
    fn a_layout_at_rest_owes_no_frames_and_a_keyframe_tells_of_missed_ones() {
        let counters = counters_of(false, &[(0, true, 0), (30, false, 3_000), (38, true, 3_800)]);
        assert_eq!((counters.due(1, Duration::from_secs(4)), longest_millis(&counters.gaps)), (3 + 7, 800.0));
    }
}
