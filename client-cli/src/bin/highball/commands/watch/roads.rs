//! The log's words for roads, cars and races.

use highball_client::{
    Mirror,
    protocol::{Event, roads::Race},
};

use crate::words::{car_doing, count, race_time};

/// The mirror is still as it was before the event.
pub(super) fn describe(mirror: &Mirror, event: &Event) -> Option<String> {
    let state = mirror.state();
    Some(match event {
        Event::RoadChanged { road } if state.roads.contains(road) => format!("road {road} is replaced"),
        Event::RoadChanged { road } => format!("road {road} is laid"),
        Event::RoadRemoved { road } => format!("road {road} is lifted"),
        Event::CarChanged { car } => match mirror.car(&car.id) {
            None => format!("{} is placed, and {}", car.id, car_doing(car)),
            Some(before) if car_doing(before) != car_doing(car) => format!("{} {}", car.id, car_doing(car)),
            Some(_) => return None,
        },
        Event::CarRemoved { car } => format!("{car} is removed"),
        Event::CarLapped { car, laps } => format!("{car} finishes lap {laps}"),
        Event::RaceChanged { race } => return race_news(state.races.iter().find(|it| it.road == race.road), race),
        Event::RaceEnded { road } => format!("the race on {road} is ended"),
        Event::CrossingsChanged { crossings } if crossings.len() != state.crossings.len() => {
            format!("the layout has {}", count(crossings.len(), "level crossing"))
        }
        Event::BarriersChanged { crossing, closed } => {
            format!("level crossing {crossing} is {}", if *closed { "closed" } else { "open" })
        }
        _ => return None,
    })
}

/// Its start, its finishers and its leader; the rest change places too often to tell.
fn race_news(before: Option<&Race>, race: &Race) -> Option<String> {
    let Some(before) = before.filter(|before| (before.start_tick, before.laps) == (race.start_tick, race.laps)) else {
        let (laps, cars) = (count(race.laps as usize, "lap"), count(race.standings.len(), "car"));
        return Some(format!("a race of {laps} lines up on {}, with {cars}", race.road));
    };
    let had_finished = |car: &String| before.standings.iter().any(|it| it.car == *car && it.seconds.is_some());
    let finishers = (1..).zip(&race.standings).filter(|(_, it)| !had_finished(&it.car));
    let finishers = finishers
        .filter_map(|(place, it)| Some(format!("{} finishes in place {place}, in {}", it.car, race_time(it.seconds?))));
    let (finishers, leader) = (Vec::from_iter(finishers), &race.standings.first()?.car);
    if !finishers.is_empty() {
        return Some(finishers.join("; "));
    }
    (before.standings.first()?.car != *leader).then(|| format!("{leader} takes the lead on {}", race.road))
}
