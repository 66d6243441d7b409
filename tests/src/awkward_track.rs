//! Awkward track, for random play.

use std::f64::consts::FRAC_PI_2;

use crate::track::{End, Plan};

#[derive(Clone, Debug)]
pub enum Part {
    Straight(f64),
    Backwards(f64),
    Curve(f64, f64),
    TinyPieces,
    Loop(f64),
    Siding(f64),
    /// A siding whose turnout ends before its legs are clear of each other.
    Close,
    /// A crossing whose far end curves round to its own side.
    LoopedCrossing,
}

/// The parts in a row, from the straight `start`.
pub fn lay(parts: &[Part], ends_in_a_loop: bool) -> Plan {
    let mut plan = Plan::default();
    let mut end = plan.straight("start", &End::default(), 60.0);
    for (index, part) in parts.iter().enumerate() {
        let name = format!("p{index}");
        end = match *part {
            Part::Straight(length) => plan.straight(&name, &end, length),
            Part::Backwards(length) => {
                let far = end.ahead(length);
                let near = plan.straight(&name, &End::at(far.x, far.z, far.heading + 2.0 * FRAC_PI_2), length);
                plan.join(&near, end.node.as_ref().unwrap());
                far.named(format!("{name}.A"))
            }
            Part::Curve(radius, angle) => plan.curve(&name, &end, radius, angle),
            Part::TinyPieces => (0..12).fold(end, |end, number| plan.straight(&format!("{name}-{number}"), &end, 0.02)),
            Part::Loop(length) => plan.passing_loop(&name, &end, length),
            Part::Siding(length) => {
                let [main, side] = plan.turnout(&name, &end, "Right");
                plan.straight(&format!("{name}Siding"), &side, length);
                main
            }
            Part::Close => {
                let [main, side] = plan.short_turnout(&name, &end);
                plan.straight(&format!("{name}Near"), &side, 12.0);
                plan.straight(&format!("{name}Past"), &main, 12.0)
            }
            Part::LoopedCrossing => {
                let [ahead, right, _] = plan.crossing(&name, &end);
                let round = plan.curve(&format!("{name}Round"), &ahead, 10.0, 3.0 * FRAC_PI_2);
                plan.join(&round, &format!("{name}.D"));
                right
            }
        };
    }
    if ends_in_a_loop {
        plan.reversing_loop("balloon", &end);
    }
    plan
}
