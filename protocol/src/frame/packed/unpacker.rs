//! Reads packed frames. No bytes make it panic, or use more than a bounded amount of memory.

use std::{collections::HashMap, fmt};

use integer_encoding::VarInt;

use super::{
    COURSES, SPEED, TURN_UNITS, TURNS, WHOLE,
    course::{Course, Numbers},
};
use crate::{Code, Frame, Handle, Mover, Problem, limits};

/// Reads the `packed` frames of one socket. Each builds on those before, so it has to be given them all, in order.
#[derive(Default)]
pub struct Unpacker {
    movers: HashMap<Handle, Known>,
    /// Of all those movers, and one more for each.
    axles: usize,
}

#[derive(Default)]
struct Known {
    speed: f32,
    odometer: i64,
    stride: i64,
    courses: Vec<Numbers>,
}

type Read<T> = Result<T, &'static str>;

const TOO_MANY: &str = "it has too many axles";

impl Unpacker {
    /// Reads one binary message. After an error, only a keyframe can be trusted.
    pub fn read(&mut self, message: &[u8]) -> Result<Frame, Problem> {
        let broken = |cause| Problem::new(Code::UnknownFormat, format!("this is not a packed frame: {cause}"));
        self.frame(&mut Bytes(message)).map_err(broken)
    }

    fn frame(&mut self, bytes: &mut Bytes) -> Read<Frame> {
        let [keyframe @ 0..=1] = bytes.take()? else { return Err("it starts with neither 0 nor 1") };
        if keyframe == 1 {
            *self = Self::default();
        }
        let (mut frame, mut axles) = (Frame::new(bytes.number()?, keyframe == 1, Vec::new()), 0);
        while !bytes.0.is_empty() {
            let mover = self.mover(bytes)?;
            axles += mover.axles.len().max(1);
            if axles > limits::AXLES_UNPACKED {
                return Err(TOO_MANY);
            }
            frame.movers.push(mover);
        }
        Ok(frame)
    }

    fn mover(&mut self, bytes: &mut Bytes) -> Read<Mover> {
        let handle = Handle(bytes.number::<u64>()?.try_into().map_err(|_| "a handle is too large")?);
        let [flags] = bytes.take()?;
        if flags >= 2 * TURNS || flags & (WHOLE | COURSES) == WHOLE | COURSES {
            return Err("a mover has unknown flags");
        }
        let speed = (flags & SPEED != 0).then(|| bytes.take().map(f32::from_le_bytes)).transpose()?;
        if flags & WHOLE != 0 {
            self.axles -= self.movers.remove(&handle).map_or(0, |old| old.courses.len() + 1);
            let known = Known::whole(bytes, limits::AXLES_UNPACKED.saturating_sub(self.axles))?;
            self.axles += known.courses.len() + 1;
            self.movers.insert(handle, known);
        }
        let known = self.movers.get_mut(&handle).ok_or("it changes a mover that was never sent whole")?;
        if flags & WHOLE == 0 {
            known.step(bytes, flags & COURSES != 0)?;
        }
        known.speed =
            Some(speed.unwrap_or(known.speed)).filter(|speed| speed.is_finite()).ok_or("a speed is no number")?;

        let axles = known.courses.iter().map(|numbers| Course::new(numbers).transformation(known.odometer));
        let mut mover =
            Mover::new(handle, known.speed.into(), axles.collect::<Option<_>>().ok_or("a course leads nowhere")?);
        for _ in 0..if flags & TURNS == 0 { 0 } else { bytes.number::<u64>()? } {
            mover.turns.push(bytes.number::<i64>()? as f64 / TURN_UNITS);
        }
        Ok(mover)
    }
}

impl Known {
    fn whole(bytes: &mut Bytes, room: usize) -> Read<Self> {
        let mut known = Self { odometer: bytes.number()?, stride: bytes.number()?, ..Self::default() };
        let (count, mut numbers) = (bytes.number::<u64>()?, [0; 16]);
        if count >= room as u64 {
            return Err(TOO_MANY);
        }
        for _ in 0..count {
            bytes.add_to(&mut numbers)?;
            known.courses.push(numbers);
        }
        Ok(known)
    }

    fn step(&mut self, bytes: &mut Bytes, has_courses: bool) -> Read<()> {
        self.stride = self.stride.wrapping_add(bytes.number()?);
        self.odometer = self.odometer.wrapping_add(self.stride);
        let mut courses = self.courses.iter_mut();
        for _ in 0..if has_courses { bytes.number::<u64>()? } else { 0 } {
            let skip = bytes.number::<u64>()?.try_into().unwrap_or(usize::MAX);
            bytes.add_to(courses.nth(skip).ok_or("a course is for an axle that its mover lacks")?)?;
        }
        Ok(())
    }
}

struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn take<const COUNT: usize>(&mut self) -> Read<[u8; COUNT]> {
        let taken;
        (taken, self.0) = self.0.split_first_chunk().ok_or("it is cut short")?;
        Ok(*taken)
    }

    fn number<T: VarInt>(&mut self) -> Read<T> {
        let (number, length) = T::decode_var(self.0).ok_or("a number is cut short, or too long")?;
        self.0 = &self.0[length..];
        Ok(number)
    }

    fn add_to(&mut self, numbers: &mut Numbers) -> Read<()> {
        let mask = u16::from_le_bytes(self.take()?);
        for (_, number) in numbers.iter_mut().enumerate().filter(|(index, _)| mask >> index & 1 == 1) {
            *number = number.wrapping_add(self.number()?);
        }
        Ok(())
    }
}

impl fmt::Debug for Unpacker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Unpacker").field("movers", &self.movers.len()).finish_non_exhaustive()
    }
}
