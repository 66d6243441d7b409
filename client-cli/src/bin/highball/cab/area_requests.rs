//! Works out from the map and the picked train which area to ask for, and takes the answer.

use glam::DVec2;
use highball_client::Error;
use highball_protocol::{Code, Reply, limits::COORDINATE, state::TrainState};

use super::{
    action::View,
    area::Area,
    camera::Mode,
    model::Cab,
    plan::{Bounds, from_above},
};

impl Cab {
    /// Starts over at this train, or with nothing until the map is drawn. Gives the area to join with.
    pub(super) fn watch_part(&mut self, train: Option<&TrainState>) -> [f64; 4] {
        let start = train.and_then(place_when_listed);
        if start.is_some() && self.camera.mode == Mode::Fit {
            self.camera.change(View::Follow);
        }
        self.picked_train = train.map(|train| train.id.clone());
        on_the_wire(self.area.insert(Area::at(start.unwrap_or(DVec2::splat(COORDINATE)))).watched)
    }

    /// The area to ask for now that the map has been drawn, if any.
    pub(super) fn next_area(&mut self) -> Option<[f64; 4]> {
        let map = self.camera.bounds();
        let is_drawn = map.min.cmplt(map.max).all();
        let picked = self.train().and_then(|train| {
            let front = self.mirror.axles(&train.id).first().map(|axle| from_above(axle.translation()));
            let place = front.or_else(|| place_when_listed(train))?;
            let is_shown = !is_drawn || self.camera.mode == Mode::Follow || self.camera.cell_at(place).is_some();
            (is_shown || self.is_mine(train)).then_some(place)
        });
        let (map, anchor) = match picked {
            _ if is_drawn => (map, picked.unwrap_or(map.min.midpoint(map.max))),
            picked => (Bounds::near(picked?, DVec2::ZERO), picked?),
        };
        let area = self.area.as_mut().filter(|_| self.mirror.is_connected())?;
        let moving = self.mirror.trains().filter(|train| train.speed != 0.0);
        let axles = moving.flat_map(|train| &train.vehicles).map(|vehicle| vehicle.wheelsets.len()).sum();
        area.next(map, anchor, axles).map(on_the_wire)
    }

    /// After any other failure the same area is asked for again.
    pub(super) fn area_answered(&mut self, outcome: Result<Reply, Error>) {
        let Some(area) = &mut self.area else { return };
        match outcome {
            Ok(_) => area.accepted(),
            Err(error) if error.code() == Some(&Code::AreaRequired) && !area.refused() => {
                self.warn("There are too many trains here to show. Move the map elsewhere.".into());
            }
            Err(_) => {}
        }
    }
}

fn place_when_listed(train: &TrainState) -> Option<DVec2> {
    Some(from_above(train.vehicles.first()?.transformation.translation()))
}

fn on_the_wire(Bounds { min, max }: Bounds) -> [f64; 4] {
    [min.x, -max.y, max.x, -min.y].map(|edge| edge.clamp(-COORDINATE, COORDINATE))
}
