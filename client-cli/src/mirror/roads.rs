//! The mirror's cars, level crossings and races.

use highball_protocol::{Event, Handle, Mover, Transformation, roads::CarState};

use super::Mirror;

impl Mirror {
    /// Every car, in the order of their ids. Frames keep up all that moves but `wheel_rates`.
    pub fn cars(&self) -> impl Iterator<Item = &CarState> {
        self.state.cars.iter()
    }

    /// The car with this id.
    pub fn car(&self, id: &str) -> Option<&CarState> {
        self.state.cars.get(self.place_of_car(id).ok()?)
    }

    /// The car that frames call by this handle.
    pub fn car_with_handle(&self, handle: Handle) -> Option<&CarState> {
        self.car(self.car_ids.get(&handle)?)
    }

    fn place_of_car(&self, id: &str) -> Result<usize, usize> {
        self.state.cars.binary_search_by(|car| car.id.as_str().cmp(id))
    }

    fn insert_car(&mut self, car: CarState) {
        self.remove_car(&car.id);
        self.car_ids.insert(car.handle, car.id.clone());
        let (Ok(place) | Err(place)) = self.place_of_car(&car.id);
        self.state.cars.insert(place, car);
    }

    fn remove_car(&mut self, id: &str) {
        if let Ok(place) = self.place_of_car(id) {
            self.car_ids.remove(&self.state.cars.remove(place).handle);
        }
    }

    pub(super) fn apply_road_event(&mut self, event: &Event) {
        let state = &mut self.state;
        match event {
            Event::RoadChanged { road } => {
                if let Err(place) = state.roads.binary_search(road) {
                    state.roads.insert(place, road.clone());
                }
            }
            Event::RoadRemoved { road } => state.roads.retain(|other| other != road),
            Event::CarChanged { car } | Event::CarEntered { car } => self.insert_car(CarState::clone(car)),
            Event::CarRemoved { car } | Event::CarLeft { car } => self.remove_car(car),
            Event::CarLapped { car, laps } => {
                if let Ok(place) = self.place_of_car(car) {
                    self.state.cars[place].laps = *laps;
                }
            }
            Event::RaceChanged { race } => match state.races.binary_search_by(|other| other.road.cmp(&race.road)) {
                Ok(place) => state.races[place] = race.clone(),
                Err(place) => state.races.insert(place, race.clone()),
            },
            Event::RaceEnded { road } => state.races.retain(|race| race.road != *road),
            Event::CrossingsChanged { crossings } => state.crossings.clone_from(crossings),
            Event::BarriersChanged { crossing, closed } => {
                state.crossings.iter_mut().filter(|it| it.id == *crossing).for_each(|it| it.closed = *closed);
            }
            _ => {}
        }
    }

    pub(super) fn move_car(&mut self, mover: &Mover) {
        let place = self.car_ids.get(&mover.handle).and_then(|id| self.place_of_car(id).ok());
        let (Some(place), [front, rear]) = (place, &mover.axles[..]) else { return };
        let share = |axis: [f64; 3]| front.forward().iter().zip(axis).map(|(one, other)| one * other).sum::<f64>();
        let car = &mut self.state.cars[place];
        (car.speed, car.position, car.heading) = (mover.speed, rear.translation(), heading(rear));
        car.theta = share(rear.right()).atan2(share(rear.forward()));
        car.axles.clone_from(&mover.axles);
    }
}

fn heading(axle: &Transformation) -> f64 {
    let [x, _, z] = axle.forward();
    (-z).atan2(x)
}
