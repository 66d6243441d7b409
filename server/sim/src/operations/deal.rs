//! Dealing takes longer than a tick, so it is done on a snapshot, and its outcome is taken up afterwards.

use std::sync::Arc;

use highball_protocol::{
    Code, Command, Problem,
    jobs::SwitchList,
    limits,
    operations::{Session, VehicleChange},
};

use super::{
    Operations,
    shunting::Network,
    sliced::{Meter, Sliced},
    timetable::start_time,
};
use crate::{
    members::Actor,
    railway::{Railway, RailwaySnapshot, RailwayView},
};

/// Seeds that the server chooses are short enough to read out.
const CHOSEN_SEEDS: u32 = 1_000_000;

pub(crate) enum Deal {
    List(SwitchList),
    /// With the waybills, loads and numbers that its cars are given.
    Session(Session, Vec<VehicleChange>),
}

pub(crate) type Dealing = Sliced<Result<Deal, Problem>>;

/// What planning starts from.
pub(super) struct Survey {
    pub(super) railway: RailwaySnapshot,
    network: Option<Arc<Network>>,
}

impl Survey {
    /// `known` is a network that was made earlier.
    pub(super) fn of(railway: &Railway, known: Option<&Arc<Network>>) -> Result<Self, Problem> {
        if railway.track.len() > limits::PLANNED_PIECES || railway.trains.vehicles() > limits::PLANNED_VEHICLES {
            let (pieces, vehicles) = (limits::PLANNED_PIECES, limits::PLANNED_VEHICLES);
            let detail =
                format!("shunting is planned only on layouts of up to {pieces} pieces and {vehicles} vehicles");
            return Err(Problem::new(Code::TooLarge, detail));
        }
        let network = known.filter(|network| network.is_current(railway)).cloned();
        Ok(Self { railway: railway.snapshot(railway.trains.ids()), network })
    }

    pub(super) async fn network(&self, meter: &Meter) -> Arc<Network> {
        meter.spend(self.railway.trains.iter().map(|train| 3 * train.consist.vehicles.len()).sum()).await;
        match &self.network {
            Some(network) => network.clone(),
            None => Arc::new(Network::of(&self.railway, meter).await),
        }
    }
}

impl Operations {
    /// Nothing if the command deals no work. It changes nothing.
    pub(crate) fn begin_deal(
        &self,
        railway: &Railway,
        actor: &Actor,
        command: &Command,
    ) -> Option<Result<Dealing, Problem>> {
        match *command {
            Command::DealJobs { seed, kind, count } => Some(self.deal_list(railway, actor, seed, kind, count)),
            Command::StartSession { seed, robots } => Some(self.deal_session(railway, seed, robots.unwrap_or(false))),
            _ => None,
        }
    }

    pub(crate) fn take_up(&mut self, railway: &mut RailwayView, deal: Deal) -> Result<(), Problem> {
        match deal {
            Deal::List(list) => self.resume_jobs(railway, list).map(|()| self.announce_jobs(railway)),
            Deal::Session(session, changes) => {
                railway.set_vehicles(&changes)?;
                // Whoever drove one last may have gone home.
                session
                    .jobs
                    .iter()
                    .filter(|job| !job.moves.is_empty())
                    .for_each(|job| railway.take_from_driver(&job.engine, |_| true));
                if let Some(start) = start_time(&session, railway.fast_time()) {
                    railway.wind_clock_on(start);
                }
                self.set_session(railway, session);
                Ok(())
            }
        }
    }
}

pub(super) fn choose_seed(railway: &Railway, last: u32) -> u32 {
    oorandom::Rand32::new_inc(railway.header.tick, last.into()).rand_range(0..CHOSEN_SEEDS)
}
