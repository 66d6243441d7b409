//! Takes a whole train to a place where it can stand: at a stop, at the end of its job, or out of another's way.

use std::sync::Arc;

use highball_protocol::jobs::SpotKind;
use rustc_hash::FxHashSet;

use super::{
    footprint::Footprint,
    model::{CarId, Model},
    nearness::Nearness,
    reach::{Obstacles, Reach},
    span::{Path, Point, SectionId},
    step::{Action, Step},
};
use crate::{
    operations::sliced::Meter,
    units::{Interval, Micrometres},
};

/// A train goes so many times as far to come one metre nearer.
const WORTH_OF_NEARNESS: i64 = 4;
/// A train that is this near its home is at home.
const AT_HOME: Micrometres = Micrometres::metres(2);

pub(super) enum Aim<'a> {
    /// On a running line near some spots.
    Near(Vec<(SectionId, Interval)>),
    Staging(Vec<(SectionId, Interval)>),
    /// With the engine's middle there, or else in a siding nearby.
    Home(Point),
    OutOf(&'a Footprint),
}

/// Gives a step with no runs if the train does best to stay, and nothing if no place will do.
pub(super) async fn park(model: &Model, engine: CarId, aim: Aim<'_>, stop: u32, meter: &Meter) -> Option<Step> {
    let (network, train) = (&*model.network, model.cut_with(engine)?);
    let obstacles = Obstacles::of(network, model.cuts.iter().filter(|cut| !Arc::ptr_eq(cut, train)).map(|cut| &**cut));
    let reach = Reach::of(network, &obstacles, &train.path, |_| true);
    let sources = match &aim {
        Aim::Near(parts) | Aim::Staging(parts) => parts.clone(),
        Aim::Home(home) => vec![(home.section, Interval::point(home.at))],
        Aim::OutOf(_) => Vec::new(),
    };
    let nearness = Nearness::to(network, sources, usize::MAX);
    meter.spend(20 * reach.0.len() + 5 * network.sections.len() + 2 * model.cuts.len()).await;

    let length = train.path.length();
    let before_engine = model.length_of(&train.cars[..train.cars.iter().position(|&car| car == engine)?]);
    let to_engine = before_engine + model.car(engine).length.half();
    let judge =
        Judge { model, aim: &aim, nearness, engine_sidings: model.engine_sidings(Some(engine)).collect(), to_engine };

    let mut best = judge.drawback(&train.path).map(|drawback| (drawback, 0, Micrometres::ZERO, train.path.clone()));
    for (index, entry) in reach.0.iter().enumerate() {
        if best.as_ref().is_some_and(|(best, ..)| entry.cost > *best) {
            break;
        }
        let zones: Vec<_> = match &aim {
            Aim::Staging(parts) => {
                parts.iter().filter(|(it, _)| *it == entry.at.section).map(|(_, part)| *part).collect()
            }
            _ => network.sections[entry.at.section].clear.clone(),
        };
        let ends = zones
            .into_iter()
            .map(|zone| entry.at.distances_to(zone))
            .map(|it| [it.low + length, it.high.min(entry.room())]);
        let mut places = Vec::from_iter(ends.filter(|[near, far]| near <= far).flatten());
        if let Aim::Home(home) = aim
            && home.section == entry.at.section
        {
            let ahead_of_engine = if entry.is_forward { length - to_engine } else { to_engine };
            places.push(entry.at.distances_to(Interval::point(home.at)).low + ahead_of_engine);
        }
        for distance in places.into_iter().filter(|&it| Micrometres::ZERO < it && it <= entry.room()) {
            let body = reach.body(index, &Path::from_iter([entry.at.span(distance)]), length);
            let body = if entry.is_forward { body } else { body.reversed() };
            let score = judge.drawback(&body).map(|drawback| drawback + entry.cost + distance);
            if let Some(score) = score.filter(|score| best.as_ref().is_none_or(|(best, ..)| score < best)) {
                best = Some((score, index, distance, body));
            }
        }
    }
    let (_, entry, distance, path) = best?;
    let runs = reach.runs(entry, &Path::from_iter([reach.0[entry].at.span(distance)]));
    let (action, mut train) =
        (if matches!(aim, Aim::Near(_)) { Action::Arrive } else { Action::Park }, model.standing(train));
    train.path = path;
    Some(Step { runs, action, train, stop })
}

struct Judge<'a> {
    model: &'a Model,
    aim: &'a Aim<'a>,
    nearness: Nearness,
    engine_sidings: FxHashSet<SectionId>,
    /// From the start of the train's path to the engine's middle.
    to_engine: Micrometres,
}

impl Judge<'_> {
    /// How much further a train had better go than stand there; nothing if it will not do at all.
    fn drawback(&self, body: &Path) -> Option<Micrometres> {
        let (network, engine) = (&*self.model.network, body.between(Micrometres::ZERO, self.to_engine).end());
        let section = &network.sections[engine.section];
        let spot = section.spot_over(Interval::point(engine.at)).map(|spot| network.spots[spot].kind);
        let (is_dead_end, is_clear) = (section.dead_end().is_some(), network.is_clear(body));
        let distance = self.nearness.at(network, engine).map(|(distance, _)| distance);
        let sum = |drawbacks: &[(bool, i64)]| {
            let metres = drawbacks.iter().filter(|(holds, _)| *holds).map(|(_, metres)| metres).sum();
            Some(Micrometres::metres(metres) + Micrometres(WORTH_OF_NEARNESS * distance?.0))
        };
        let shuts_in = self.engine_sidings.contains(&engine.section);
        match self.aim {
            Aim::Near(_) => {
                let is_for_cars = spot.is_some_and(|kind| kind != SpotKind::Platform);
                sum(&[(!is_clear, 2_000), (shuts_in, 4_000), (is_dead_end, 1_500), (is_for_cars, 1_000)])
            }
            Aim::Staging(parts) => {
                let [span] = body.spans() else { return None };
                let is_within =
                    parts.iter().any(|&(section, part)| span.section() == section && part.holds(span.part()));
                (is_within && !shuts_in).then_some(Micrometres::ZERO)
            }
            Aim::Home(_) if distance? < AT_HOME => Some(Micrometres::ZERO),
            Aim::Home(home) => {
                let is_elsewhere = engine.section != home.section;
                let is_running_line = !is_dead_end && is_elsewhere;
                sum(&[
                    (true, 1_000),
                    (!is_clear, 20_000),
                    (shuts_in, 8_000),
                    (is_running_line, 4_000),
                    (spot.is_some(), 2_000),
                ])
            }
            Aim::OutOf(footprint) => (!footprint.covers(body)).then_some(Micrometres::ZERO),
        }
    }
}
