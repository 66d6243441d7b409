//! The `packed` form of a frame, which `docs/reference/packed.md` specifies.

mod course;
mod packer;
mod unpacker;

use integer_encoding::VarInt;
pub use packer::Packer;
pub use unpacker::Unpacker;

/// A mover's flags.
const SPEED: u8 = 1;
const WHOLE: u8 = 2;
const COURSES: u8 = 4;
const TURNS: u8 = 8;

/// So many make a metre on the odometer, and a radian of a turn.
const ODOMETER_UNITS: f64 = 65_536.0;
const TURN_UNITS: f64 = 1_024.0;

fn append(bytes: &mut Vec<u8>, number: impl VarInt) {
    let mut buffer = [0; 10];
    let length = number.encode_var(&mut buffer);
    bytes.extend_from_slice(&buffer[..length]);
}

/// What comes before the movers.
pub(super) fn append_head(bytes: &mut Vec<u8>, tick: u64, keyframe: bool) {
    bytes.push(keyframe.into());
    append(bytes, tick);
}
