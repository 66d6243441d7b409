//! The `bincode` form of a frame. Nothing else uses that library, which has no way to evolve a format.

use std::array;

use bincode::{Decode, Encode, config::Config};

use super::{Frame, Handle, Mover};
use crate::{Code, Problem, Transformation, limits};

/// Without a limit, a few bytes can ask the decoder for all the memory there is.
fn configuration() -> impl Config {
    bincode::config::legacy().with_limit::<{ limits::DOCUMENT_BYTES }>()
}

#[derive(Decode)]
struct WireFrame {
    tick: u64,
    keyframe: bool,
    movers: Vec<WireMover>,
}

/// Translations are relative to `origin`, which keeps `f32` exact enough far from the layout's own origin.
#[derive(Encode, Decode)]
struct WireMover {
    handle: u32,
    speed: f32,
    origin: [f64; 3],
    axles: Vec<[[f32; 3]; 4]>,
    turns: Vec<f32>,
}

impl Frame {
    /// Reads one binary message.
    pub fn from_bincode(bytes: &[u8]) -> Result<Self, Problem> {
        let broken = |cause: &str| Problem::new(Code::UnknownFormat, format!("this is not a bincode frame: {cause}"));
        let (frame, read): (WireFrame, usize) =
            bincode::decode_from_slice(bytes, configuration()).map_err(|error| broken(&error.to_string()))?;
        if read != bytes.len() {
            return Err(broken("bytes are left over"));
        }
        Ok(Self::new(frame.tick, frame.keyframe, frame.movers.iter().map(widen).collect()))
    }
}

/// What comes before the movers.
pub(super) fn append_head(bytes: &mut Vec<u8>, tick: u64, keyframe: bool, movers: usize) {
    append(bytes, (tick, keyframe, movers as u64));
}

pub(super) fn append_mover(bytes: &mut Vec<u8>, mover: &Mover) {
    append(bytes, narrow(mover));
}

fn append(bytes: &mut Vec<u8>, value: impl Encode) {
    bincode::encode_into_std_write(value, bytes, configuration()).expect("writing numbers to memory cannot fail");
}

fn narrow(mover: &Mover) -> WireMover {
    let origin = mover.axles.first().map_or([0.0; 3], Transformation::translation);
    let relative = |axle: &Transformation| {
        let mut vectors = axle.0;
        vectors[0] = array::from_fn(|axis| vectors[0][axis] - origin[axis]);
        vectors.map(|vector| vector.map(|number| number as f32))
    };
    WireMover {
        handle: mover.handle.0,
        speed: mover.speed as f32,
        origin,
        axles: mover.axles.iter().map(relative).collect(),
        turns: mover.turns.iter().map(|&turn| turn as f32).collect(),
    }
}

fn widen(mover: &WireMover) -> Mover {
    let absolute = |axle: &[[f32; 3]; 4]| {
        let mut vectors = axle.map(|vector| vector.map(f64::from));
        vectors[0] = array::from_fn(|axis| vectors[0][axis] + mover.origin[axis]);
        Transformation(vectors)
    };
    Mover {
        handle: Handle(mover.handle),
        speed: mover.speed.into(),
        axles: mover.axles.iter().map(absolute).collect(),
        turns: mover.turns.iter().map(|&turn| turn.into()).collect(),
    }
}
