//! The command `setUp`, which is many others in one.

use highball_protocol::{Command, Problem, limits, operations::Setup};

use super::Layout;
use crate::{
    check::{self, Within},
    members::Actor,
    operations::SpotRoom,
    railway::{Consist, write_place},
};

impl Layout {
    pub(super) fn set_up(&mut self, actor: &Actor, setup: &Setup) -> Result<(), Problem> {
        let railway = &self.railway;
        let before = (railway.locations.clone(), railway.spots.clone(), railway.roster.clone());
        let (services, events, mut placed) = (self.operations.services.clone(), railway.events.len(), Vec::new());
        if let Err(problem) = self.try_to_set_up(setup, &mut placed) {
            for train in placed {
                self.railway.obey(&mut self.signalling, actor, &Command::RemoveTrain { train });
            }
            (self.railway.locations, self.railway.spots, self.railway.roster) = before;
            self.operations.services = services;
            self.railway.events.truncate(events);
            return Err(problem);
        }
        setup.spots.iter().for_each(|spot| self.signalling.renew_stops_at(&mut self.railway.view(), &spot.id));
        Ok(())
    }

    /// Vehicles are changed last, since that could not be taken back.
    fn try_to_set_up(&mut self, setup: &Setup, placed: &mut Vec<String>) -> Result<(), Problem> {
        let Self { railway, signalling, operations, .. } = self;
        check::at_most(setup.trains.len(), limits::PLANNED_VEHICLES, "trains in a set-up").within("trains")?;
        check::each("locations", &setup.locations, |_, location| railway.set_location(location))?;
        check::each("spots", &setup.spots, |_, spot| railway.set_spot(spot, false))?;
        check::each("stock", &setup.stock, |_, stock| railway.add_stock(stock))?;
        let (mut room, mut numbers) = (None, None);
        check::each("trains", &setup.trains, |_, train| {
            let mut train = railway.with_own_numbers(train, &mut numbers);
            if let Some(spot) = train.spot.take_if(|_| train.edge.is_none()) {
                let length = Consist::new(&train, &railway.roster)?.length;
                let front = room.get_or_insert_with(|| SpotRoom::of(railway)).take(&spot, length).within("spot")?;
                write_place(&mut train, &railway.track, front);
            }
            railway.place_train(signalling, &train).map(|()| placed.push(train.id))
        })?;
        let consists = railway.changed_consists(&setup.vehicles)?;
        check::each("services", &setup.services, |_, service| operations.set_service(&mut railway.view(), service))?;
        railway.adopt_vehicles(consists);
        Ok(())
    }
}
