//! What the server asks of a world between two ticks.

use std::{collections::BTreeMap, sync::Arc};

use highball_protocol::{
    Code, Command, End, LayoutSummary, Problem, Stock,
    backdrop::Backdrop,
    building::Preview,
    club::Quota,
    jobs::{Spot, SwitchList},
    operations::{Hint, Location, Proposal, Service, Session, VehicleRecord},
    roads::{CarState, LevelCrossing, Standing},
    signalling::{Clock, Reservation, Route, SignalState},
    state::{Ahead, SwitchStatus, TrainState},
};

use super::World;
use crate::{
    editing::{preview, would_displace},
    header::Header,
    layout::{Layout, Snapshot},
    operations::SpotRoom,
    railway::{Detail, Railway, backdrop_size},
    roads::Road,
    track::Track,
};

impl World {
    pub fn header(&self) -> &Header {
        &self.layout.railway.header
    }

    pub fn track(&self) -> &Track {
        &self.layout.railway.track
    }

    pub fn backdrop(&self) -> &Arc<Backdrop> {
        &self.layout.railway.backdrop
    }

    pub fn snapshot(&self) -> Snapshot {
        self.layout.snapshot()
    }

    /// As much of it as a world knows.
    pub fn summary(&self) -> LayoutSummary {
        let (Railway { header, track, trains, .. }, mut summary) = (&self.layout.railway, LayoutSummary::default());
        (summary.name, summary.paused, summary.tick_rate) = (header.name.clone(), header.paused, header.tick_rate);
        (summary.pieces, summary.trains, summary.axles) = (track.len(), trains.len(), trains.axles());
        summary
    }

    /// A measure of its document, in which a piece is 1.
    pub fn size(&self) -> usize {
        let (Railway { track, backdrop, .. }, roads) =
            (&self.layout.railway, self.layout.roads.roadway.network().roads());
        let roads: usize = roads.iter().map(|road| road.size()).sum();
        track.len() + track.scenery_count() + self.vehicles() + backdrop_size(backdrop) + roads + self.cars()
    }

    pub fn axles(&self) -> usize {
        self.layout.railway.trains.axles()
    }

    pub fn vehicles(&self) -> usize {
        self.layout.railway.trains.vehicles()
    }

    pub fn cars(&self) -> usize {
        self.layout.roads.roadway.len()
    }

    pub fn check_quota(&self, quota: Quota) -> Result<(), Problem> {
        self.layout.railway.check_quota(quota)
    }

    /// What is odd about the track.
    pub fn warnings(&self) -> Vec<Problem> {
        if self.track().len() == 0 && self.roads().is_empty() {
            return vec![Problem::new(Code::NoTrack, "the layout has no track")];
        }
        self.track().warnings(&self.layout.railway.spatial_index)
    }

    /// Works out an edit, and gives a function that describes it, which may be left to another thread.
    pub fn preview(&self, command: &Command) -> impl FnOnce() -> Preview + Send + use<> {
        preview(&self.layout, command)
    }

    /// For a command that either adds or alters: whether it would take the place of something that is there.
    pub fn would_replace(&self, command: &Command) -> bool {
        let railway = &self.layout.railway;
        match command {
            Command::PlaceSignal { signal } => {
                !signal.id.is_empty() && self.signals().iter().any(|it| it.id == signal.id)
            }
            Command::SetSpot { spot, .. } => railway.spots.find(&spot.id).is_ok(),
            Command::SetLocation { location } => railway.find_location(&location.id).is_ok(),
            Command::SetService { service } => self.layout.operations.find_service(&service.id).is_ok(),
            Command::SetStock { stock } => railway.roster.find(&stock.id).is_ok(),
            Command::SetRoad { road } => self.road(&road.obj_id).is_ok(),
            Command::SetClock { .. } => self.clock().is_some(),
            Command::Autopilot { train, .. } => {
                railway.trains.find(train).is_ok_and(|id| railway.trains[id].autopilot.is_some())
            }
            Command::Extend(_) | Command::AddPiece { .. } | Command::Connect(_) => would_displace(railway, command),
            // A save point too many loses nothing.
            _ => true,
        }
    }

    /// The built-in types, then the club's own.
    pub fn stock(&self) -> Vec<Stock> {
        self.layout.railway.roster.describe()
    }

    pub fn spots(&self) -> Vec<Spot> {
        self.layout.railway.spots.iter().cloned().collect()
    }

    /// The longest free stretch of each spot that is clear of turnouts, by the spot's id.
    pub fn spot_room(&self) -> BTreeMap<String, f64> {
        SpotRoom::of(&self.layout.railway).longest()
    }

    pub fn locations(&self) -> Vec<Location> {
        self.layout.railway.locations.values().cloned().collect()
    }

    pub fn services(&self) -> Vec<Service> {
        self.layout.operations.services.values().cloned().collect()
    }

    pub fn vehicle_records(&self) -> Vec<VehicleRecord> {
        self.layout.railway.vehicle_records()
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        self.layout.operations.session.clone()
    }

    /// For one of the session's jobs, or else the switch list. The function that plans it may be left to another thread.
    pub fn hint(&self, job: Option<&str>) -> Result<impl FnOnce() -> Hint + Send + use<>, Problem> {
        self.layout.operations.hint(&self.layout.railway, job)
    }

    /// The function that works it out may be left to another thread.
    pub fn proposal(&self) -> Result<impl FnOnce() -> Proposal + Send + use<>, Problem> {
        self.layout.operations.proposal(&self.layout.railway)
    }

    pub fn train_state(&self, id: &str) -> Result<TrainState, Problem> {
        let trains = &self.layout.railway.trains;
        Ok(trains[trains.find(id)?].state(self.track(), self.layout.railway.fast_time(), Detail::Axles))
    }

    /// What each end of a train would come to, and what it touches.
    pub fn ahead(&self, train: &str) -> Result<Ahead, Problem> {
        let (Layout { railway, signalling, .. }, id) = (&self.layout, self.layout.railway.trains.find(train)?);
        let mut ahead = railway.ahead(id);
        [ahead.signal_front, ahead.signal_rear] =
            [End::Front, End::Rear].map(|end| signalling.signals.signal_ahead(railway, railway.trains[id].tip(end)));
        Ok(ahead)
    }

    pub fn switch_statuses(&self) -> Vec<SwitchStatus> {
        self.layout.railway.switch_statuses()
    }

    pub fn switch_status(&self, obj_id: &str) -> Result<SwitchStatus, Problem> {
        Ok(self.layout.railway.switch_status_of(self.track().find_switch(obj_id)?))
    }

    pub fn signals(&self) -> Vec<SignalState> {
        self.layout.signalling.signals.states(&self.layout.railway)
    }

    pub fn routes(&self) -> Vec<Route> {
        self.layout.signalling.route_states(&self.layout.railway)
    }

    pub fn reservations(&self) -> Vec<Reservation> {
        self.layout.signalling.reservations(&self.layout.railway)
    }

    pub fn clock(&self) -> Option<Clock> {
        self.layout.railway.clock_reading()
    }

    pub fn switch_list(&self) -> Option<SwitchList> {
        self.layout.operations.switch_list(&self.layout.railway)
    }

    pub fn roads(&self) -> Vec<Arc<Road>> {
        self.layout.roads.roadway.network().roads().to_vec()
    }

    pub fn road(&self, id: &str) -> Result<Arc<Road>, Problem> {
        self.layout.roads.roadway.network().find(id).cloned()
    }

    pub fn car_state(&self, id: &str) -> Result<CarState, Problem> {
        self.layout.roads.roadway.car_state(id)
    }

    pub fn standings(&self, road: &str) -> Result<Vec<Standing>, Problem> {
        self.layout.roads.roadway.standings(road)
    }

    pub fn level_crossings(&self) -> Vec<LevelCrossing> {
        self.layout.roads.level_crossings()
    }
}
