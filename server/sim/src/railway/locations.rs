//! Towns, yards and staging, which spots are in.

use highball_protocol::{Code, Event, Problem, limits, operations::Location};

use super::{Railway, storage::LOCATIONS};
use crate::check::{self, Within, check_id, check_name};

impl Railway {
    pub(crate) fn find_location(&self, id: &str) -> Result<&Location, Problem> {
        let missing = || Problem::new(Code::UnknownLocation, format!("there is no location \"{id}\""));
        self.locations.get(id).ok_or_else(missing)
    }

    /// A location of a document, which may not replace an earlier one.
    pub(super) fn add_location(&mut self, location: &Location) -> Result<(), Problem> {
        if self.locations.contains_key(&location.id) {
            return Err(check::taken("location", &location.id)).within("id");
        }
        self.set_location(location)
    }

    pub(crate) fn set_location(&mut self, location: &Location) -> Result<(), Problem> {
        check_id(&location.id).within("id")?;
        check_name(&location.name).within("name")?;
        let count = self.locations.len() + usize::from(!self.locations.contains_key(&location.id));
        check::at_most(count, limits::LOCATIONS, "locations on a layout")?;
        self.locations.insert(location.id.clone(), location.clone());
        self.unsaved.fields.insert(LOCATIONS);
        self.events.push(Event::LocationChanged { location: location.clone() });
        Ok(())
    }

    pub(crate) fn remove_location(&mut self, id: &str) -> Result<(), Problem> {
        let name = &self.find_location(id)?.name;
        if let Some(spot) = self.spots.iter().find(|spot| spot.location.as_deref() == Some(id)) {
            let detail = format!("{} is in {name}; give it another location first", spot.name);
            return Err(Problem::new(Code::LocationInUse, detail).about(&spot.id));
        }
        self.locations.remove(id);
        self.unsaved.fields.insert(LOCATIONS);
        self.events.push(Event::LocationRemoved { location: id.to_owned() });
        Ok(())
    }
}
