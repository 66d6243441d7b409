//! The part of a layout that a client watches, and the cells by which that is judged.
//!
//! A mover is in exactly one cell, so it is encoded once whoever sees it. Cells are loose: each is taken to reach as far
//! as its movers could, and longer trains go in cells of a higher level, which reach further.

use std::ops::RangeInclusive;

use highball_protocol::{Code, Problem, limits};
use highball_sim::Extent;

/// Metres. Every cell's reach ends on this grid, so areas that round to the same squares see the same.
const SQUARE: f64 = 64.0;
/// Squares across the smallest cell.
const SMALLEST: i32 = 4;
/// In squares: beyond every coordinate, and the reach of every cell.
const FAR: i32 = (2.0 * limits::COORDINATE / SQUARE) as i32;

fn square(metres: f64) -> i32 {
    ((metres / SQUARE).floor() as i32).clamp(-FAR, FAR)
}

/// The least and the greatest square, in x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Area([i32; 2], [i32; 2]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub(super) level: u8,
    pub(super) x: i32,
    pub(super) z: i32,
}

impl Area {
    pub(crate) const WHOLE: Self = Self([-FAR; 2], [FAR; 2]);

    pub(crate) fn new(bounds: Option<[f64; 4]>) -> Result<Self, Problem> {
        match bounds {
            None => Ok(Self::WHOLE),
            Some([min_x, min_z, max_x, max_z]) if min_x <= max_x && min_z <= max_z => {
                Ok(Self([min_x, min_z].map(square), [max_x, max_z].map(square)))
            }
            Some(_) => {
                let detail = "an area is minX, minZ, maxX and maxZ, with neither least above its greatest";
                Err(Problem::new(Code::OutOfRange, detail).within("area"))
            }
        }
    }

    /// The x, and the z, of the cells at one level that reach it.
    pub(super) fn cells(self, level: u8) -> [RangeInclusive<i32>; 2] {
        let (size, reach) = (size(level), (1 << level) + slack(level));
        [0, 1].map(|axis| (self.0[axis] - reach).div_euclid(size)..=(self.1[axis] + reach).div_euclid(size))
    }

    pub(super) fn sees(self, cell: Cell) -> bool {
        let [x, z] = self.cells(cell.level);
        x.contains(&cell.x) && z.contains(&cell.z)
    }

    /// For a mover that is in no cell yet.
    pub(crate) fn would_see(self, extent: &Extent) -> bool {
        self.sees(Cell::of(extent))
    }
}

fn size(level: u8) -> i32 {
    SMALLEST.max(1 << level)
}

/// How far a mover may go beyond its cell and stay in it, so that one on a border does not keep changing.
fn slack(level: u8) -> i32 {
    size(level) / 4
}

impl Cell {
    pub(super) fn of(extent: &Extent) -> Self {
        let level = ((extent.radius / SQUARE).ceil() as u32).next_power_of_two().ilog2() as u8;
        let [x, z] = extent.centre.map(|metres| square(metres).div_euclid(size(level)));
        Self { level, x, z }
    }

    pub(super) fn still_holds(self, extent: &Extent) -> bool {
        let (size, slack) = (size(self.level), slack(self.level));
        let holds = |metres: f64, index: i32| (-slack..size + slack).contains(&(square(metres) - index * size));
        holds(extent.centre[0], self.x) && holds(extent.centre[1], self.z)
    }
}
