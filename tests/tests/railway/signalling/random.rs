//! Random railways and schedules, run for hours.

use highball_tests::{
    stations::{Part, lay},
    track::{facing_a, train, with},
};
use proptest::prelude::*;
use serde_json::json;

use super::schedule;
use crate::{MemoryStore, Railway, seeded};

#[derive(Clone, Debug)]
struct Service {
    vehicles: usize,
    max_speed: f64,
    braking: f64,
    faces_a: bool,
    /// Each picks one of the layout's stops.
    stops: Vec<usize>,
}

fn service() -> impl Strategy<Value = Service> {
    (1..8_usize, 12.0..30.0, 1.0..6.0, any::<bool>(), prop::collection::vec(any::<usize>(), 2..5)).prop_map(
        |(vehicles, max_speed, braking, faces_a, stops)| Service { vehicles, max_speed, braking, faces_a, stops },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(10) })]

    /// There is a station for each train but one, so there is always somewhere to get out of the way.
    #[test]
    fn no_train_touches_another_or_starves(
        parts in prop::collection::vec((prop::sample::select(&[Part::Station, Part::Station, Part::ShortLoop, Part::Spur, Part::Halt]), 20.0..500.0), 1..7),
        services in prop::collection::vec(service(), 6),
        (is_ring, has_signals) in any::<(bool, bool)>(),
    ) {
        let (plan, stations, stops) = lay(&[&[(Part::Station, 200.0)], &parts[..]].concat(), is_ring);
        let starts = stations.iter().map(|station| format!("{station}Main")).chain([format!("{}Side", stations[0])]);
        let trains = starts.zip(&services).enumerate().map(|(index, (edge, service))| {
            let limits = json!({ "maxSpeed": service.max_speed, "braking": service.braking, "acceleration": service.braking / 2.0 });
            let made = with(train(&format!("t{index}-"), &edge, if service.faces_a { 30.0 } else { 110.0 }, service.vehicles), limits);
            if service.faces_a { facing_a(made) } else { made }
        });
        let (trains, mut store) = (Vec::from_iter(trains), MemoryStore::default());
        let mut railway = Railway::new(&plan, &trains);
        if has_signals {
            railway.command(json!({ "type": "placeSignals" }));
        }
        for (train, service) in trains.iter().zip(&services) {
            let mut own = Vec::from_iter(service.stops.iter().map(|stop| stops[stop % stops.len()].as_str()));
            own.dedup();
            while own.len() < 2 || own[0] == own[own.len() - 1] {
                own.push(if own[own.len() - 1] == "west" { "east" } else { "west" });
            }
            railway.command(schedule(train["id"].as_str().unwrap(), &own, json!({ "repeat": true })));
        }
        for _ in 0..2 {
            railway.assert_runs(2, 30);
            railway.world = store.reload(railway.world.take_changes());
        }
    }
}
