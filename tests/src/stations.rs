//! A single line with stations, for random schedules.

use std::f64::consts::PI;

use crate::track::{End, Plan};

/// Long enough for every train.
const STATION: f64 = 140.0;

#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Where trains start, and may be sent.
    Station,
    ShortLoop,
    /// A spur with a stop at its end.
    Spur,
    Halt,
}

/// The parts in a row, with dead ends or closed into a ring. Gives the stations, and every stop.
pub fn lay(parts: &[(Part, f64)], is_ring: bool) -> (Plan, Vec<String>, Vec<String>) {
    let (mut plan, mut stations, mut stops) = (Plan::default(), Vec::new(), vec!["west".to_owned(), "east".to_owned()]);
    let mut end = plan.straight("west", &End::default(), 200.0);
    for (index, &(part, gap)) in parts.iter().enumerate() {
        let name = format!("p{index}");
        end = match part {
            Part::Station => {
                stations.push(name.clone());
                stops.extend(["Main", "Side"].map(|track| format!("{name}{track}")));
                plan.passing_loop(&name, &end, STATION)
            }
            Part::ShortLoop => plan.passing_loop(&name, &end, 10.0),
            Part::Spur => {
                let [main, spur] = plan.turnout(&name, &end, "Right");
                stops.push(format!("{name}Spur"));
                plan.straight(&format!("{name}Spur"), &spur, 150.0);
                main
            }
            Part::Halt => {
                stops.push(name.clone());
                plan.straight(&name, &end, 60.0)
            }
        };
        end = plan.straight(&format!("l{index}"), &end, gap);
    }
    end = plan.straight("east", &end, 200.0);
    if is_ring {
        let length = end.x;
        end = plan.curve("out", &end, 100.0, PI);
        end = plan.straight("back", &end, length);
        end = plan.curve("in", &end, 100.0, PI);
        plan.join(&end, "west.A");
    }
    (plan, stations, stops)
}
