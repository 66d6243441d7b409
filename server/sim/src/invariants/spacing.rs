//! Checks that no two trains are in one place. It goes by points in space alone, and knows nothing of fouls or joints.

use glam::{DVec3, Vec3Swizzles};

use crate::railway::{Railway, Train};

/// Metres. Two trains are in one place if their centre lines come this near, side by side and one above the other.
const WIDTH: f64 = 2.5;
const HEIGHT: f64 = 4.0;
/// So much of each end is left out, since buffers may touch, even on vertical track.
const END: f64 = 2.5;
const STEP: f64 = 2.0;

pub(super) fn check_spacing(railway: &Railway) {
    if railway.trains.len() < 2 {
        return;
    }
    let all = railway.trains.iter().flat_map(|train| points_of(railway, train).map(move |point| (point, train)));
    let mut all = Vec::from_iter(all);
    all.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
    for (index, &(point, train)) in all.iter().enumerate() {
        for &(near, other) in all[index + 1..].iter().take_while(|(near, _)| near.x - point.x < WIDTH) {
            let meet = point.xz().distance(near.xz()) < WIDTH && (point.y - near.y).abs() < HEIGHT;
            let (one, other) = (train.id(), other.id());
            assert!(!meet || one == other, "{} and {} meet at {point}", one.min(other), one.max(other));
        }
    }
}

fn points_of(railway: &Railway, train: &Train) -> impl Iterator<Item = DVec3> {
    let (last, mut next, mut passed) = (train.consist.length.si() - END, END, 0.0);
    let mut points = Vec::new();
    for leg in &train.legs {
        while next <= last.min(passed + leg.length().si()) {
            let (part, into) = (leg.part, next - passed);
            let ess = if leg.is_a_to_b { part.high.si() - into } else { part.low.si() + into };
            points.push(railway.track[leg.edge].curve.position(ess));
            next += STEP;
        }
        passed += leg.length().si();
    }
    points.into_iter()
}
