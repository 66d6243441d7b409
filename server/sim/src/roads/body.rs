//! The room that a car takes up, and the grid that says which cars are near a place.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::AABB;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::movers::CarId;

/// Things that differ in height by less than this are in each other's way.
pub(super) const SAME_LEVEL: f64 = 2.5;
/// Of the largest car, from its middle to a corner.
const LARGEST_RADIUS: f64 = 8.6;
const CELL: f64 = 64.0;

/// A rectangle seen from above, at a height.
#[derive(Clone, Copy)]
pub(crate) struct Body {
    pub(crate) centre: DVec3,
    /// A unit vector.
    pub(super) along: DVec2,
    pub(super) half_length: f64,
    pub(super) half_width: f64,
}

impl Body {
    /// Half the length of its shadow on an axis.
    pub(super) fn reach(&self, axis: DVec2) -> f64 {
        self.half_length * self.along.dot(axis).abs() + self.half_width * self.along.perp_dot(axis).abs()
    }

    /// No less than the distance from its centre to a corner.
    pub(crate) fn radius(&self) -> f64 {
        self.half_length + self.half_width
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let apart = other.centre - self.centre;
        let axes = [self.along, self.along.perp(), other.along, other.along.perp()];
        apart.y.abs() < SAME_LEVEL
            && axes.into_iter().all(|axis| apart.xz().dot(axis).abs() < self.reach(axis) + other.reach(axis))
    }

    /// Whether it may come within a margin of another, in plan.
    pub(super) fn is_near(&self, other: &Self, margin: f64) -> bool {
        let reach = self.radius() + other.radius() + 2.0 * margin;
        (other.centre - self.centre).xz().length_squared() < reach * reach
    }

    /// The rule of movement: whether it is in the way of a car's move. One that overlaps it already may only draw away.
    pub(super) fn blocks(&self, from: &Self, to: &Self) -> bool {
        let apart = |body: &Self| (body.centre - self.centre).xz().length_squared();
        self.overlaps(to) && (!self.overlaps(from) || apart(to) < apart(from))
    }

    pub(super) fn grown(self, by: f64) -> Self {
        Self { half_length: self.half_length + by, half_width: self.half_width + by, ..self }
    }

    /// With a margin for a car to keep from it, unless that car is nearer already.
    pub(super) fn kept_from(self, car: &Self, margin: f64) -> Self {
        Some(self.grown(margin)).filter(|grown| !grown.overlaps(car)).unwrap_or(self)
    }

    pub(super) fn is_within(&self, margin: f64, point: DVec3) -> bool {
        let apart = point - self.centre;
        let aside = DVec2::new(self.along.dot(apart.xz()), self.along.perp_dot(apart.xz())).abs();
        let outside = (aside - DVec2::new(self.half_length, self.half_width)).max(DVec2::ZERO);
        outside.length_squared() < margin * margin && apart.y.abs() < SAME_LEVEL
    }

    /// With room to spare at each end.
    pub(super) fn lengthened(self, by: f64) -> Self {
        Self { half_length: self.half_length + by, ..self }
    }
}

type Cell = [i32; 2];

fn cell(point: DVec2) -> Cell {
    (point / CELL).floor().to_array().map(|index| index as i32)
}

/// Each car is in the cell of its centre.
#[derive(Default)]
pub(super) struct Grid(FxHashMap<Cell, SmallVec<[CarId; 4]>>);

impl Grid {
    pub(super) fn insert(&mut self, car: CarId, body: &Body) {
        self.0.entry(cell(body.centre.xz())).or_default().push(car);
    }

    pub(super) fn remove(&mut self, car: CarId, body: &Body) {
        let cell = cell(body.centre.xz());
        let cars = self.0.entry(cell).or_default();
        cars.retain(|other| *other != car);
        if cars.is_empty() {
            self.0.remove(&cell);
        }
    }

    pub(super) fn shift(&mut self, car: CarId, from: &Body, to: &Body) {
        if cell(from.centre.xz()) != cell(to.centre.xz()) {
            self.remove(car, from);
            self.insert(car, to);
        }
    }

    /// All that may come within a margin of a box, in an order that depends on the past.
    pub(super) fn near(&self, [low, high]: [DVec2; 2], margin: f64) -> impl Iterator<Item = CarId> {
        let (low, high) = (cell(low - margin - LARGEST_RADIUS), cell(high + margin + LARGEST_RADIUS));
        let cells = (low[0]..=high[0]).flat_map(move |x| (low[1]..=high[1]).map(move |z| [x, z]));
        cells.filter_map(|cell| self.0.get(&cell)).flatten().copied()
    }
}

pub(super) fn square(centre: DVec3, reach: f64) -> AABB<[f64; 2]> {
    AABB::from_corners((centre.xz() - reach).into(), (centre.xz() + reach).into())
}
