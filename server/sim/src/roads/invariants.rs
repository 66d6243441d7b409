//! Holds cars to the rule that none enters another, and panics at a breach. Only tests turn this on.
//!
//! It clips outlines made from what clients are told, and uses neither the grid nor the bodies that move the cars.

use std::collections::BTreeSet;

use glam::DVec2;
use highball_protocol::roads::CarState;

use super::{Roadway, body::SAME_LEVEL};

/// In m². Less is rounding.
const TOUCH: f64 = 1e-9;

/// Pairs of cars, by their ids.
type Pairs = BTreeSet<[String; 2]>;

impl Roadway {
    /// Those that share more ground than this.
    pub(super) fn overlaps(&self, area: f64) -> Pairs {
        let cars = Vec::from_iter(self.ids().map(|id| self.state(id)));
        let pairs = cars.iter().enumerate().flat_map(|(index, one)| cars[..index].iter().map(move |it| (one, it)));
        let found = pairs.filter(|(one, other)| shared_area(one, other) > area);
        found.map(|(one, other)| [other.id.clone(), one.id.clone()]).collect()
    }

    /// Cars that were loaded overlapping may go on doing so.
    pub(super) fn assert_no_new_overlap(&self, touched_before: &Pairs) {
        let new = self.overlaps(TOUCH).into_iter().find(|pair| !touched_before.contains(pair));
        assert!(new.is_none(), "one of {new:?} has entered the other");
    }
}

fn shared_area(one: &CarState, other: &CarState) -> f64 {
    let [x, y, z] = [0, 1, 2].map(|axis| other.position[axis] - one.position[axis]);
    if y.abs() >= SAME_LEVEL || x.abs().max(z.abs()) > one.length + one.width + other.length + other.width {
        return 0.0;
    }
    let (window, mut shape) = (outline(one, DVec2::ZERO), outline(other, DVec2::new(x, z)));
    for (from, to) in sides(&window) {
        let depth = |point: DVec2| (to - from).perp_dot(point - from);
        let kept = sides(&shape).flat_map(|(a, b)| {
            let cut = ((depth(a) > 0.0) != (depth(b) > 0.0)).then(|| a.lerp(b, depth(a) / (depth(a) - depth(b))));
            (depth(a) > 0.0).then_some(a).into_iter().chain(cut)
        });
        shape = kept.collect();
    }
    sides(&shape).map(|(a, b)| (a - shape[0]).perp_dot(b - shape[0])).sum::<f64>() / 2.0
}

/// With the inside on the positive side of each of its sides.
fn outline(car: &CarState, origin: DVec2) -> Vec<DVec2> {
    let along = DVec2::new(libm::cos(car.heading), -libm::sin(car.heading));
    let corner = |(end, side): (f64, f64)| {
        origin + along * (car.wheelbase + end * car.length) / 2.0 + along.perp() * side * car.width / 2.0
    };
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec()
}

fn sides(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + use<'_> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use highball_protocol::{Handle, roads::CarLook};

    use super::*;

    #[test]
    fn it_measures_the_ground_that_two_cars_share() {
        let car = |position: [f64; 3], heading: f64| {
            let mut car = CarState::new(String::new(), Handle(1), CarLook::Saloon);
            (car.wheelbase, car.length, car.width, car.position, car.heading) = (2.0, 4.0, 2.0, position, heading);
            car
        };
        for (position, heading, area) in [
            ([0.0, 0.0, 0.0], 0.0, 8.0),
            ([3.0, 0.0, 1.5], 0.0, 0.5),
            ([1.0, 0.0, 1.0], FRAC_PI_2, 4.0),
            ([4.1, 0.0, 0.0], 0.0, 0.0),
            ([0.0, 3.0, 0.0], 0.0, 0.0),
        ] {
            assert!((shared_area(&car([0.0; 3], 0.0), &car(position, heading)) - area).abs() < 1e-9, "{position:?}");
        }
    }
}
