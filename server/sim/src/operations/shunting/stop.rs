//! Does one stop's work: all at once if that is easy, and otherwise one siding's, or one car's, at a time.

use super::{
    model::{CarId, Model},
    search::{Effort, Work, search},
    step::Step,
    wants::Want,
};
use crate::operations::sliced::Meter;

const QUICK: Effort = Effort { sections: 16, is_thorough: false, patience: 80 };
const THOROUGH: Effort = Effort { sections: 50, is_thorough: true, patience: 300 };
const PUZZLE: Effort = Effort { patience: usize::MAX, ..THOROUGH };
/// So few cars are worth one last search together, since they may have to change places.
const FEW: usize = 5;

/// Carries the steps out on the model.
pub(super) async fn shunt(model: &mut Model, work: &Work, meter: &Meter) -> Vec<Step> {
    let mut steps = Vec::new();
    if attempt(model, work, if work.is_puzzle() { PUZZLE } else { QUICK }, &mut steps, meter).await || work.is_puzzle()
    {
        return steps;
    }
    // One part may make room for another, so each is tried again for as long as any gets further.
    let mut failures = 0;
    while let Some(&(effort, by_car)) = [(QUICK, false), (QUICK, true), (THOROUGH, false)].get(failures) {
        let before = steps.len();
        for part in parts(model, work, by_car) {
            attempt(model, &part, effort, &mut steps, meter).await;
        }
        if meter.spent() > work.deadline {
            return steps;
        }
        failures = if steps.len() > before { 0 } else { failures + 1 };
    }
    if parts(model, work, false).len() > 1 && unmet(model, work).len() <= FEW {
        attempt(model, work, THOROUGH, &mut steps, meter).await;
    }
    steps
}

/// Says whether it has done all the work.
async fn attempt(model: &mut Model, work: &Work, effort: Effort, steps: &mut Vec<Step>, meter: &Meter) -> bool {
    let (more, is_finished) = search(model, work, effort, meter).await;
    more.iter().for_each(|step| model.follow(step));
    steps.extend(more);
    is_finished
}

/// What is left, by the spot that it is for or else the track that it is on. Set-outs come first, as they shorten the train.
fn parts(model: &Model, work: &Work, by_car: bool) -> Vec<Work> {
    let mut parts = Vec::<(_, Work)>::new();
    for car in unmet(model, work) {
        let (want, cut) = (work.wants[&car], model.cut_with(car));
        let is_aboard = cut.is_some_and(|cut| cut.cars.contains(&work.engine));
        let key = (!is_aboard, want, cut.filter(|_| !is_aboard).map(|cut| cut.path.end().section));
        let index = parts.iter().position(|(it, _)| *it == key && !by_car).unwrap_or_else(|| {
            parts.push((key, Work { wants: Default::default(), ..work.clone() }));
            parts.len() - 1
        });
        parts[index].1.wants.insert(car, want);
    }
    parts.sort_by_key(|((is_standing, ..), _)| *is_standing);
    // An engine that shut itself in would leave the other parts undone.
    let is_last = parts.len() == 1;
    parts.into_iter().map(|(_, part)| Work { ends_in_staging: part.ends_in_staging && is_last, ..part }).collect()
}

/// In the order of the model's cars.
pub(super) fn unmet(model: &Model, work: &Work) -> Vec<CarId> {
    let mut left = work.wants.clone();
    for cut in model.cuts.iter().filter(|cut| cut.cars.iter().any(|car| work.wants.contains_key(car))) {
        let is_aboard = cut.cars.contains(&work.engine);
        let has_no_others = || cut.cars.iter().all(|&car| model.car(car).is_engine || work.wants.contains_key(&car));
        for (index, (car, section, spot)) in model.places(cut).enumerate() {
            let beside = [index.checked_sub(1), Some(index + 1)].map(|index| cut.cars.get(index?).copied());
            let is_met = match work.wants.get(&car) {
                Some(Want::Behind(Some(before))) => is_aboard && beside.contains(&Some(*before)),
                Some(Want::Behind(None)) => {
                    is_aboard && has_no_others() && beside.iter().flatten().any(|&it| model.car(it).is_engine)
                }
                Some(want) if is_aboard => want.is_met_aboard(),
                Some(want) => !model.has_engine(cut) && want.is_met_standing(model, section, spot),
                None => false,
            };
            if is_met {
                left.remove(&car);
            }
        }
    }
    let mut cars = Vec::from_iter(left.into_keys());
    cars.sort_unstable();
    cars
}
