//! Tells at little cost what has no plan, and why.

use std::sync::Arc;

use highball_protocol::operations::Reason;
use rustc_hash::FxHashSet;

use super::{
    model::{CarId, Model},
    network::SpotId,
    reach::{Obstacles, Reach},
    span::SectionId,
};
use crate::operations::sliced::Meter;

/// Where an engine could go if no cars stood in its way.
pub(crate) struct Access {
    /// With other engines where they stand, and without them.
    sections: [FxHashSet<SectionId>; 2],
}

impl Access {
    pub(crate) async fn of(model: &Model, engine: CarId, meter: &Meter) -> Self {
        meter.spend(30 * model.network.sections.len()).await;
        let Some(train) = model.cut_with(engine) else { return Self { sections: Default::default() } };
        let fixed = model.cuts.iter().filter(|cut| cut.is_fixed && !Arc::ptr_eq(cut, train)).map(|cut| &**cut);
        let alone = train.path.last(model.car(engine).length);
        let sections = [Obstacles::of(&model.network, fixed), Obstacles::default()].map(|obstacles| {
            let reach = Reach::of(&model.network, &obstacles, &alone, |_| true);
            reach.0.iter().map(|entry| entry.at.section).chain(train.sections()).collect()
        });
        Self { sections }
    }

    /// What keeps the engine from a car, or from a spot for it.
    pub(crate) fn hindrance(&self, model: &Model, engine: CarId, car: CarId, to: Option<SpotId>) -> Option<Reason> {
        let Some(cut) = model.cut_with(car).filter(|cut| !cut.is_fixed || cut.cars.contains(&engine)) else {
            return Some(Reason::Blocked);
        };
        let room = to.map(|to| &model.network.room[to]);
        let reaches = |sections: &FxHashSet<SectionId>| {
            cut.sections().any(|it| sections.contains(&it))
                && room.is_none_or(|room| room.iter().any(|it| sections.contains(&it.0)))
        };
        match self.sections.each_ref().map(reaches) {
            _ if room.is_some_and(|room| room.iter().all(|(_, part)| part.length() < model.car(car).length)) => {
                Some(Reason::NoRoom)
            }
            [true, _] => None,
            [false, true] => Some(Reason::Blocked),
            [false, false] => Some(Reason::NoWay),
        }
    }
}
