//! Searches for trips that put cars where they are wanted.
//!
//! It always goes on from the position that looks nearest to the end, so easy work is found at once, and a run-round or a
//! sorting move only when it is needed. If it cannot do all, it does as much as leaves every other car as it was.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use highball_protocol::jobs::SpotKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    model::{CarId, Cut, Model},
    nearness::Nearness,
    reach::{Obstacles, Reach},
    span::SectionId,
    step::{Action, Step},
    trips::{Position, Rules, Trip, Trips},
    wants::{Loose, RUN_ROUND, Want, Wants},
};
use crate::{operations::sliced::Meter, units::Micrometres};

/// What a trip is taken to cost beside its length, and what one that is still to come counts as.
const TRIP_COST: Micrometres = Micrometres::metres(100);
const TRIP_TO_COME: Micrometres = Micrometres::metres(2_000);
/// A search keeps no more positions than this.
const POSITIONS: usize = 100_000;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The sections that are used, beside those with work.
    pub(super) sections: usize,
    pub(super) is_thorough: bool,
    /// How many positions are gone on from without coming nearer to the end.
    pub(super) patience: usize,
}

/// The work at one stop. Any car that it does not name is to stay where it is, or in the train.
#[derive(Clone)]
pub(super) struct Work {
    pub(super) engine: CarId,
    pub(super) stop: u32,
    pub(super) wants: FxHashMap<CarId, Want>,
    /// The train must not shut itself off from all of these.
    pub(super) onward: FxHashSet<SectionId>,
    pub(super) ends_in_staging: bool,
    /// The reading of the meter at which it gives up.
    pub(super) deadline: u64,
}

impl Work {
    pub(super) fn is_puzzle(&self) -> bool {
        self.wants.values().any(|want| matches!(want, Want::Behind(_)))
    }
}

struct Node {
    position: Position,
    cost: Micrometres,
    trips_to_come: u32,
    /// The node before, and the trip from there.
    from: Option<(usize, Trip)>,
}

struct Search<'a> {
    rules: Rules<'a>,
    work: &'a Work,
    area: FxHashSet<SectionId>,
    /// All that is not to be moved.
    fixed: Obstacles<'a>,
    nodes: Vec<Node>,
    /// What each car would want in order to be as it is at the start.
    origins: FxHashMap<CarId, Want>,
}

/// Says whether the steps do all the work.
pub(super) async fn search(model: &Model, work: &Work, effort: Effort, meter: &Meter) -> (Vec<Step>, bool) {
    let Some(mut search) = Search::new(model, work, effort) else { return (Vec::new(), true) };
    meter.spend(model.cars.len() + 10 * model.cuts.len() + 30 * model.network.sections.len()).await;
    let mut queue = BinaryHeap::from([Reverse((Micrometres::ZERO, 0))]);
    let mut costs = FxHashMap::from_iter([(search.key(&search.nodes[0].position), Micrometres::ZERO)]);
    let (mut best, mut nearest, mut patience) = ((search.unmet(0).unwrap_or(0), 0), u32::MAX, effort.patience);
    let must_stay_free = search.can_go_on(0);

    while let Some(Reverse((_, index))) = queue.pop() {
        let Node { cost, trips_to_come, ref position, .. } = search.nodes[index];
        if costs[&search.key(position)] < cost {
            continue;
        }
        let unmet = search.unmet(index).filter(|&unmet| unmet < best.0 && !work.is_puzzle());
        if trips_to_come == 0 || unmet.is_some() {
            meter.spend(10 * model.network.sections.len()).await;
            match unmet {
                _ if must_stay_free && !search.can_go_on(index) => {}
                Some(unmet) if trips_to_come > 0 => best = (unmet, index),
                _ => return (search.steps_to(index), true),
            }
        }
        (nearest, patience) =
            if trips_to_come < nearest { (trips_to_come, effort.patience) } else { (nearest, patience - 1) };
        if patience == 0 || search.nodes.len() > POSITIONS || meter.spent() > work.deadline {
            break;
        }

        let (next, spent) = search.next_from(index);
        for node in next {
            let known = costs.entry(search.key(&node.position)).or_insert(Micrometres(i64::MAX));
            // A little less is not worth searching all that follows again.
            if node.cost + TRIP_TO_COME.half() < *known {
                *known = node.cost;
                queue.push(Reverse((
                    node.cost + Micrometres(TRIP_TO_COME.0 * i64::from(node.trips_to_come)),
                    search.nodes.len(),
                )));
                search.nodes.push(node);
            }
        }
        meter.spend(spent).await;
    }
    (search.steps_to(best.1), false)
}

impl<'a> Search<'a> {
    /// Nothing if there is nothing to do.
    fn new(model: &'a Model, work: &'a Work, effort: Effort) -> Option<Self> {
        let (network, train) = (&*model.network, model.cut_with(work.engine)?);
        let others = || model.cuts.iter().filter(|cut| !Arc::ptr_eq(cut, train)).map(|cut| &**cut);
        let sites = sites(model, work, train);
        if sites.is_empty() && !work.is_puzzle() {
            return None;
        }
        let sources =
            Vec::from_iter(sites.iter().copied().chain(train.sections()).map(|it| (it, network.sections[it].whole())));
        let most = sources.len() + effort.sections;
        let mut area = FxHashSet::from_iter(Nearness::to(network, sources, most).sections);
        area.extend(ways_to(model, &Obstacles::of(network, others().filter(|cut| cut.is_fixed)), train, &sites));

        let is_movable = |cut: &&Cut| !cut.is_fixed && cut.sections().any(|section| area.contains(&section));
        let mut origins = FxHashMap::from_iter(train.cars.iter().map(|&car| (car, Want::Aboard)));
        let places = others().filter(is_movable).flat_map(|cut| model.places(cut));
        origins.extend(places.map(|(car, section, spot)| (car, Want::staying(section, spot))));
        let (mut wants, is_puzzle) = (Wants { model, wants: vec![Want::Aboard; model.cars.len()] }, work.is_puzzle());
        for (&car, &origin) in &origins {
            let usual = if is_puzzle && !model.car(car).is_engine { Want::Off } else { origin };
            wants.wants[car as usize] = work.wants.get(&car).copied().unwrap_or(usual);
        }

        let cuts = others().filter(is_movable).map(|cut| Arc::new(wants.loose(cut.clone()))).collect();
        let position = Position { train: Cut::clone(train), cuts };
        let fixed = Obstacles::of(network, others().filter(|cut| !is_movable(cut)));
        let mut sidings = area.clone();
        model.engine_sidings(Some(work.engine)).for_each(|section| _ = sidings.remove(&section));
        let (engine, is_thorough, ends_in_staging) = (work.engine, effort.is_thorough, work.ends_in_staging);
        let rules = Rules { wants, engine, is_thorough, ends_in_staging, sidings, sites: sites.into_iter().collect() };
        let mut search = Self { rules, work, area, fixed, nodes: Vec::new(), origins };
        let entered = search.entered(&search.reach(&position, &search.obstacles(&position)));
        let trips_to_come = search.trips_to_come(&position, &entered);
        search.nodes.push(Node { position, cost: Micrometres::ZERO, trips_to_come, from: None });
        Some(search)
    }

    fn model(&self) -> &'a Model {
        self.rules.wants.model
    }

    fn key(&self, Position { train, cuts }: &Position) -> u64 {
        cuts.iter().fold(self.rules.wants.key(train), |sum, loose| sum.wrapping_add(loose.key))
    }

    fn obstacles(&self, position: &Position) -> Obstacles<'_> {
        let mut obstacles = Obstacles::beside(&self.fixed);
        position
            .cuts
            .iter()
            .enumerate()
            .for_each(|(number, it)| obstacles.add(&self.model().network, &it.cut, Some(number)));
        obstacles
    }

    fn reach(&self, position: &Position, obstacles: &Obstacles) -> Reach {
        Reach::of(&self.model().network, obstacles, &position.train.path, |section| self.area.contains(&section))
    }

    /// The dead ends that a train can go into, each with whether the end of its path then leads.
    fn entered(&self, reach: &Reach) -> FxHashSet<(SectionId, bool)> {
        let sections = &self.model().network.sections;
        let inwards = reach.0.iter().filter(|it| sections[it.at.section].dead_end() == Some(it.at.is_up));
        inwards.map(|entry| (entry.at.section, entry.is_forward)).collect()
    }

    /// With a measure of the work.
    fn next_from(&self, index: usize) -> (Vec<Node>, usize) {
        let Node { position: from, cost, .. } = &self.nodes[index];
        let (obstacles, mut next) = (self.obstacles(from), Vec::new());
        let reach = self.reach(from, &obstacles);
        let entered = self.entered(&reach);
        Trips { rules: &self.rules, from, obstacles: &obstacles, reach: &reach }.each(|trip, position| {
            let cost = *cost + reach.0[trip.entry].cost + trip.onward.length() + TRIP_COST;
            let trips_to_come = self.trips_to_come(&position, &entered);
            next.push(Node { position, cost, trips_to_come, from: Some((index, trip)) });
        });
        let spent = 4 * reach.0.len() + next.len() * (8 + from.cuts.len() / 4 + from.train.cars.len() / 4);
        (next, spent)
    }

    fn trips_to_come(&self, Position { train, cuts }: &Position, entered: &FxHashSet<(SectionId, bool)>) -> u32 {
        let (wants, engines, network) = (&self.rules.wants, self.rules.engines(&train.cars), &self.model().network);
        let is_wrong_end = |is_forward: bool| {
            move |spot: usize| {
                let is_shut = |&(section, _): &(SectionId, _)| {
                    network.sections[section].dead_end().is_some() && !entered.contains(&(section, is_forward))
                };
                network.room[spot].iter().all(is_shut)
            }
        };
        // What is in a dead end comes out on the end of the engine that can go in there.
        let needs_run_round = |cut: &Cut| {
            let section = cut.path.end().section;
            let is_forward = entered.contains(&(section, true));
            let is_wrong = |&car: &CarId| matches!(wants.of(car), Want::Spot(spot) if is_wrong_end(is_forward)(spot));
            is_forward != entered.contains(&(section, false)) && cut.cars.iter().any(is_wrong)
        };
        let trips = |loose: &Arc<Loose>| {
            // Others on its track may have to be taken first.
            let neighbours =
                cuts.iter().filter(|it| it.trips == 0 && it.cut.path.end().section == loose.cut.path.end().section);
            loose.trips + RUN_ROUND * u32::from(needs_run_round(&loose.cut)) + 2 * neighbours.count() as u32
        };
        wants.trips_for(train.cars[..engines.start].iter().rev().copied(), is_wrong_end(false))
            + wants.trips_for(train.cars[engines.end..].iter().copied(), is_wrong_end(true))
            + cuts.iter().filter(|loose| loose.trips > 0).map(trips).sum::<u32>()
    }

    /// How many cars are not where they are wanted; nothing unless all those are as they were.
    fn unmet(&self, index: usize) -> Option<usize> {
        let (Position { train, cuts }, wants, model) = (&self.nodes[index].position, &self.rules.wants, self.model());
        let aboard = train.cars.iter().filter(|&&car| wants.of(car) != Want::Aboard);
        let aboard = aboard.map(|car| self.origins[car] == Want::Aboard);
        let standing = cuts.iter().filter(|loose| loose.trips > 0).flat_map(|loose| model.places(&loose.cut));
        let standing = standing.filter(|&(car, section, spot)| !wants.of(car).is_met_standing(model, section, spot));
        let standing = standing.map(|(car, section, spot)| self.origins[&car] == Want::staying(section, spot));
        aboard.chain(standing).try_fold(0, |count, is_as_it_was| is_as_it_was.then_some(count + 1))
    }

    fn can_go_on(&self, index: usize) -> bool {
        let (position, network) = (&self.nodes[index].position, &self.model().network);
        let is_staging =
            |(_, _, spot): (_, _, Option<usize>)| spot.is_some_and(|it| network.spots[it].kind == SpotKind::Staging);
        let may_stay = self.work.ends_in_staging && self.nodes[index].trips_to_come == 0;
        if self.work.onward.is_empty() || may_stay && self.model().places(&position.train).all(is_staging) {
            return true;
        }
        let reach = Reach::of(network, &self.obstacles(position), &position.train.path, |_| true);
        reach.0.iter().any(|entry| !entry.is_setting_off() && self.work.onward.contains(&entry.at.section))
    }

    fn steps_to(&self, mut index: usize) -> Vec<Step> {
        let (model, mut steps) = (self.model(), Vec::new());
        while let Node { from: Some((before, trip)), position, .. } = &self.nodes[index] {
            let from = &self.nodes[*before].position;
            let runs = self.reach(from, &self.obstacles(from)).runs(trip.entry, &trip.onward);
            let cut = model.standing(&trip.cut);
            let action = if trip.is_coupling { Action::Couple(cut) } else { Action::Leave(cut) };
            steps.push(Step { runs, action, train: model.standing(&position.train), stop: self.work.stop });
            index = *before;
        }
        steps.reverse();
        steps
    }
}

/// The sections from which cars are to be fetched and to which they are to be taken, in order.
fn sites(model: &Model, work: &Work, train: &Arc<Cut>) -> Vec<SectionId> {
    let mut sites = Vec::new();
    let has_work = |cut: &&Arc<Cut>| cut.cars.iter().any(|car| work.wants.contains_key(car));
    for cut in model.cuts.iter().filter(has_work) {
        let is_aboard = Arc::ptr_eq(cut, train);
        for (car, section, spot) in model.places(cut).filter(|_| is_aboard || !cut.is_fixed) {
            let is_met = |want: &&Want| {
                if is_aboard { want.is_met_aboard() } else { want.is_met_standing(model, section, spot) }
            };
            let Some(&want) = work.wants.get(&car).filter(|want| !is_met(want)) else { continue };
            sites.extend(cut.sections());
            if let Want::Spot(spot) = want {
                sites.extend(model.network.room[spot].iter().map(|&(section, _)| section));
            }
        }
    }
    sites.sort_unstable();
    sites.dedup();
    sites
}

/// The sections on the way to each site, for a light engine with no cars in its way.
fn ways_to(model: &Model, fixed: &Obstacles, train: &Cut, sites: &[SectionId]) -> Vec<SectionId> {
    let reach = Reach::of(&model.network, fixed, &train.path.last(Micrometres::metres(8)), |_| true);
    let mut left = FxHashSet::from_iter(sites.iter());
    let firsts = Vec::from_iter((0..reach.0.len()).filter(|&entry| left.remove(&reach.0[entry].at.section)));
    firsts.into_iter().flat_map(|entry| reach.way_to(entry)).map(|entry| entry.at.section).collect()
}
