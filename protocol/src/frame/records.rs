//! Frames put together from movers that were encoded beforehand, so that a server encodes each only once.

use super::{FrameFormat, Mover, Packer, bincode, packed};

/// Some movers in one format.
#[derive(Default)]
pub struct Records {
    bytes: Vec<u8>,
    count: usize,
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn push_json(&mut self, mover: &Mover) {
        self.bytes.push(b',');
        serde_json::to_writer(&mut self.bytes, mover).expect("writing numbers to memory cannot fail");
        self.count += 1;
    }

    pub fn push_bincode(&mut self, mover: &Mover) {
        bincode::append_mover(&mut self.bytes, mover);
        self.count += 1;
    }

    /// Unless it is `whole`, only a client that has had the packer's last record can read it.
    pub fn push_packed(&mut self, packer: &Packer, whole: bool) {
        packer.write(&mut self.bytes, whole);
        self.count += 1;
    }

    /// The message that holds all of these. `start` is told its length, and gives the buffer to add it to.
    pub fn frame(
        parts: &[&Self],
        format: FrameFormat,
        (tick, keyframe): (u64, bool),
        start: impl FnOnce(usize) -> Vec<u8>,
    ) -> Vec<u8> {
        let mut bodies = Vec::from_iter(parts.iter().filter(|part| !part.is_empty()).map(|part| &part.bytes[..]));
        let mut head = Vec::new();
        match format {
            FrameFormat::Bincode => {
                bincode::append_head(&mut head, tick, keyframe, parts.iter().map(|it| it.count).sum())
            }
            FrameFormat::Packed => packed::append_head(&mut head, tick, keyframe),
            FrameFormat::Json | FrameFormat::None => {
                head.extend(format!(r#"{{"type":"frame","tick":{tick},"keyframe":{keyframe},"movers":["#).bytes());
                // Each mover comes after a comma.
                bodies.iter_mut().take(1).for_each(|first| *first = &first[1..]);
                bodies.push(b"]}");
            }
        }
        let mut message = start(head.len() + bodies.iter().map(|body| body.len()).sum::<usize>());
        [&head[..]].into_iter().chain(bodies).for_each(|part| message.extend_from_slice(part));
        message
    }
}
