//! Follows one mover as its clients do, and says what they need to be told to stay within the tolerance.

use std::mem;

use glam::DVec3;

use super::{
    COURSES, ODOMETER_UNITS, SPEED, TURN_UNITS, TURNS, WHOLE, append,
    course::{self, Course, Numbers},
};
use crate::{Handle, Mover, Transformation};

const METRES: f64 = 1.9e-3;
/// For forward and for up. Right, which follows from both, is then within √2 times this.
const RADIANS: f64 = 1.35e-3;

/// What the clients of one mover know of it.
pub struct Packer {
    handle: Handle,
    /// How many times the usual tolerance an axle may stray.
    slack: f64,
    speed: f32,
    odometer: i64,
    stride: i64,
    courses: Vec<Course>,
    turns: Vec<u8>,

    /// Where its last axle truly was, and how far that has come.
    tail: DVec3,
    travelled: f64,
    /// The truth about each axle that got a course in the last step, by its index.
    corrected: Vec<(usize, Transformation)>,
    /// The last step's record, from its flags on and without its turns. Empty before the first.
    change: Vec<u8>,
    /// Scratch space.
    corrections: Vec<u8>,
}

impl Packer {
    pub fn new(mover: &Mover) -> Self {
        Self::with_slack(mover, 1.0)
    }

    /// With so many times the usual tolerance.
    pub fn with_slack(mover: &Mover, slack: f64) -> Self {
        let mut packer = Self {
            handle: mover.handle,
            slack,
            speed: mover.speed as f32,
            odometer: 0,
            stride: 0,
            courses: mover.axles.iter().map(|axle| Course::new(&course::fit(axle, axle, 1.0, 0))).collect(),
            turns: Vec::new(),
            tail: tail(mover),
            travelled: 0.0,
            corrected: mover.axles.iter().copied().enumerate().collect(),
            change: Vec::new(),
            corrections: Vec::new(),
        };
        packer.set_turns(&mover.turns);
        packer
    }

    /// Moves on to the same mover's next frame.
    pub fn step(&mut self, mover: &Mover) {
        // A mover that has just stopped went on as before.
        let way = if mover.speed == 0.0 { self.speed.into() } else { mover.speed };
        let travel = mem::replace(&mut self.tail, tail(mover)).distance(self.tail).copysign(way);
        self.travelled += travel;
        let odometer = (self.travelled * ODOMETER_UNITS).round() as i64;
        let (stride, speed) = (odometer - self.odometer, mover.speed as f32);

        let (earlier, mut next) = (mem::take(&mut self.corrected), 0);
        self.corrections.clear();
        for (index, (course, axle)) in self.courses.iter_mut().zip(&mover.axles).enumerate() {
            if has_strayed(course.at(odometer), axle, self.slack) {
                // Most often it has only gone far. If it has come onto another arc, it strays again at once.
                let last =
                    earlier.binary_search_by_key(&index, |(index, _)| *index).ok().map(|at| (earlier[at].1, travel));
                let (before, travel) = last.or_else(|| course.origin(odometer)).unwrap_or((*axle, travel));
                let numbers = course::fit(&before, axle, travel, odometer);
                append(&mut self.corrections, index - next);
                append_course(&mut self.corrections, &course.numbers(), &numbers);
                (*course, next) = (Course::new(&numbers), index + 1);
                self.corrected.push((index, *axle));
            }
        }

        let count = self.corrected.len();
        self.change.clear();
        self.change.push(flag(SPEED, speed != self.speed) | flag(COURSES, count > 0));
        self.change.extend(speed.to_le_bytes().into_iter().filter(|_| speed != self.speed));
        append(&mut self.change, stride - self.stride);
        if count > 0 {
            append(&mut self.change, count);
            self.change.extend_from_slice(&self.corrections);
        }
        (self.odometer, self.stride, self.speed) = (odometer, stride, speed);
        self.set_turns(&mover.turns);
    }

    fn set_turns(&mut self, turns: &[f64]) {
        self.turns.clear();
        if !turns.is_empty() {
            append(&mut self.turns, turns.len());
            turns.iter().for_each(|turn| append(&mut self.turns, (turn * TURN_UNITS).round() as i64));
        }
    }

    pub(in crate::frame) fn write(&self, bytes: &mut Vec<u8>, whole: bool) {
        append(bytes, self.handle.0);
        let flags = bytes.len();
        if whole || self.change.is_empty() {
            bytes.push(WHOLE | SPEED);
            bytes.extend(self.speed.to_le_bytes());
            append(bytes, self.odometer);
            append(bytes, self.stride);
            append(bytes, self.courses.len());
            let mut before = [0; 16];
            for numbers in self.courses.iter().map(Course::numbers) {
                append_course(bytes, &mem::replace(&mut before, numbers), &numbers);
            }
        } else {
            bytes.extend_from_slice(&self.change);
        }
        bytes[flags] |= flag(TURNS, !self.turns.is_empty());
        bytes.extend_from_slice(&self.turns);
    }
}

/// The odometer goes by the last axle, which for a car is the one that is not steered.
fn tail(mover: &Mover) -> DVec3 {
    mover.axles.last().map_or(DVec3::ZERO, |axle| axle.translation().into())
}

fn flag(bit: u8, is_set: bool) -> u8 {
    if is_set { bit } else { 0 }
}

/// It has no branches, since nearly every axle passes all three tests.
#[inline]
fn has_strayed([translation, forward, up]: [DVec3; 3], Transformation(truth): &Transformation, slack: f64) -> bool {
    let is_near = |guess: DVec3, index: usize, most: f64| guess.distance_squared(truth[index].into()) <= most * most;
    let (metres, radians) = (METRES * slack, RADIANS * slack);
    !(is_near(translation, 0, metres) & is_near(forward, 1, radians) & is_near(up, 2, radians))
}

fn append_course(bytes: &mut Vec<u8>, from: &Numbers, to: &Numbers) {
    let changed = || (0..16).filter(|&index| from[index] != to[index]);
    bytes.extend(changed().fold(0_u16, |mask, index| mask | 1 << index).to_le_bytes());
    changed().for_each(|index| append(bytes, to[index] - from[index]));
}
