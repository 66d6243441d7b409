//! Trees, houses and platforms. Trains take no notice of them.

use glam::{DQuat, DVec3};
use highball_protocol::{
    Code, Problem, limits,
    scenery::{Scenery, SceneryKind},
};

use super::{Track, footprint::Footprint};
use crate::{
    check::{self, Within, check_id},
    geometry::Span,
};

/// Length, width and height.
fn size(kind: SceneryKind) -> Option<[f64; 3]> {
    match kind {
        SceneryKind::Tree => Some([4.0, 4.0, 9.0]),
        SceneryKind::House => Some([10.0, 7.0, 7.0]),
        SceneryKind::Platform => Some([20.0, 4.0, 1.0]),
        _ => None,
    }
}

pub(super) fn footprint(scenery: &Scenery) -> Footprint {
    let [length, width, height] = size(scenery.kind).unwrap_or_default();
    let (middle, along) = (DVec3::from(scenery.position), DQuat::from_rotation_y(scenery.heading) * DVec3::X);
    let half = along * length / 2.0;
    Footprint::of_block(Span::towards(middle - half, along, middle + half), width, height)
}

impl Track {
    /// In the order of their ids.
    pub fn scenery(&self) -> impl Iterator<Item = &Scenery> {
        self.scenery.values()
    }

    pub(crate) fn scenery_count(&self) -> usize {
        self.scenery.size()
    }

    pub(crate) fn find_scenery(&self, id: &str) -> Result<&Scenery, Problem> {
        self.scenery.get(id).ok_or_else(|| Problem::new(Code::UnknownScenery, format!("there is no scenery \"{id}\"")))
    }

    pub(crate) fn add_scenery(&mut self, scenery: &Scenery) -> Result<(), Problem> {
        check_id(&scenery.id).within("id")?;
        check::field("kind", size(scenery.kind).is_some(), "the kinds are `tree`, `house` and `platform`")?;
        check::vector("position", scenery.position)?;
        check::heading(scenery.heading)?;
        if self.scenery.contains_key(&scenery.id) {
            return Err(check::taken("piece of scenery", &scenery.id)).within("id");
        }
        check::at_most(self.scenery.size() + 1, limits::SCENERY, "pieces of scenery on a layout")?;
        self.scenery.insert_mut(scenery.id.clone(), scenery.clone());
        Ok(())
    }

    pub(crate) fn remove_scenery(&mut self, id: &str) {
        self.scenery.remove_mut(id);
    }
}
