//! The trains that run in every session.

use highball_protocol::{Code, Event, Problem, limits, operations::Service};

use super::Operations;
use crate::{
    check::{self, Within, check_id, check_name},
    railway::{Railway, RailwayView, time_of_day},
};

/// The name under which they are stored.
pub(super) const SERVICES: &str = "services";

impl Operations {
    pub(crate) fn find_service(&self, id: &str) -> Result<&Service, Problem> {
        let missing = || Problem::new(Code::UnknownService, format!("there is no service \"{id}\""));
        self.services.get(id).ok_or_else(missing)
    }

    /// For the command. A service that is there already outlasts its engine.
    pub(crate) fn set_service(&mut self, railway: &mut RailwayView, service: &Service) -> Result<(), Problem> {
        if self.services.get(&service.id).is_none_or(|old| old.engine != service.engine) {
            let (_, engine) = railway.find_vehicle(&service.engine).within("engine")?;
            if !engine.powered {
                return Err(Problem::new(Code::NoPower, format!("{} is no engine", engine.label())).within("engine"));
            }
        }
        self.put_service(railway, service)?;
        railway.mark_unsaved(SERVICES);
        railway.announce(Event::ServiceChanged { service: service.clone() });
        Ok(())
    }

    /// A service of a document, which may not replace an earlier one.
    pub(super) fn add_service(&mut self, railway: &Railway, service: &Service) -> Result<(), Problem> {
        if self.services.contains_key(&service.id) {
            return Err(check::taken("service", &service.id)).within("id");
        }
        self.put_service(railway, service)
    }

    fn put_service(&mut self, railway: &Railway, service: &Service) -> Result<(), Problem> {
        check_id(&service.id).within("id")?;
        check_name(&service.name).within("name")?;
        check_id(&service.engine).within("engine")?;
        check::at_most(service.stops.len(), limits::STOPS, "stops in a service").within("stops")?;
        check::each("stops", &service.stops, |_, stop| railway.find_location(stop))?;
        check::field("times", service.times.len() <= service.stops.len(), "there are more times than stops")?;
        check::each("times", &service.times, |_, time| time.as_deref().map(time_of_day).transpose())?;
        service.max_length.map(|length| check::in_range("maxLength", length, 1.0..=limits::COORDINATE)).transpose()?;
        check::words("accepts", &service.accepts)?;
        let count = self.services.len() + usize::from(!self.services.contains_key(&service.id));
        check::at_most(count, limits::SERVICES, "services on a layout")?;
        self.services.insert(service.id.clone(), service.clone());
        Ok(())
    }

    pub(super) fn remove_service(&mut self, railway: &mut RailwayView, id: &str) -> Result<(), Problem> {
        self.find_service(id)?;
        self.services.remove(id);
        railway.mark_unsaved(SERVICES);
        railway.announce(Event::ServiceRemoved { service: id.to_owned() });
        Ok(())
    }

    pub(crate) fn check_no_service_stops_at(&self, location: &str) -> Result<(), Problem> {
        let Some(service) = self.services.values().find(|it| it.stops.iter().any(|stop| stop == location)) else {
            return Ok(());
        };
        let detail = format!("{} stops there; take that stop out first", service.name);
        Err(Problem::new(Code::LocationInUse, detail).about(&service.id))
    }
}
