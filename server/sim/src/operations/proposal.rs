//! Proposes a railway's business from its track and its plan's labels. It only adds to what the layout has.

mod labels;
mod sidings;
mod traffic;

use std::collections::BTreeSet;

use highball_protocol::{
    Code, Problem,
    jobs::{Spot, SpotKind},
    limits,
    operations::{Location, Proposal, Service, Setup},
};
use labels::Labels;
use sidings::Siding;

use super::{
    Operations,
    deal::Survey,
    shunting::{Model, Nearness, Network},
    sliced::{Meter, Sliced},
};
use crate::{
    railway::{Railway, RailwaySnapshot},
    units::Micrometres,
};

/// Sidings that are this near the first of a location are in it.
const TOWN: Micrometres = Micrometres::metres(450);
/// The sections that are looked through for them.
const TOWN_SECTIONS: usize = 200;

/// A location, and the sidings that are in it.
struct Town {
    id: String,
    name: String,
    is_new: bool,
    sidings: Vec<Siding>,
}

/// Gives out ids that the layout does not have.
struct Ids(BTreeSet<String>);

impl Ids {
    fn of(railway: &RailwaySnapshot, services: &[Service]) -> Self {
        let vehicles = railway
            .trains
            .iter()
            .flat_map(|train| train.consist.vehicles.iter().map(|it| it.id.as_str()).chain([train.id()]));
        let places =
            railway.locations.iter().map(|it| it.id.as_str()).chain(railway.spots.iter().map(|it| it.id.as_str()));
        Self(vehicles.chain(places).chain(services.iter().map(|it| it.id.as_str())).map(str::to_owned).collect())
    }

    fn next(&mut self, kind: &str) -> String {
        (self.0.len()..)
            .map(|number| format!("{kind}-{number}"))
            .find(|id| self.0.insert(id.clone()))
            .unwrap_or_default()
    }
}

impl Operations {
    /// The function that it gives may be left to another thread.
    pub(crate) fn proposal(&self, railway: &Railway) -> Result<impl FnOnce() -> Proposal + Send + use<>, Problem> {
        let (survey, services) =
            (Survey::of(railway, self.robots.network())?, Vec::from_iter(self.services.values().cloned()));
        Ok(move || Sliced::new(|meter| async move { propose(&survey, &services, &meter).await }).finish())
    }
}

async fn propose(survey: &Survey, services: &[Service], meter: &Meter) -> Proposal {
    let (railway, mut setup) = (&survey.railway, Setup::default());
    let model = Model::new(survey.network(meter).await, &railway.trains, |train| train.stands());
    let (mut ids, mut labels) = (Ids::of(railway, services), Labels::of(&railway.backdrop));
    let mut towns = towns(&model.network, railway, sidings::find(&model), &mut labels, &mut ids);
    if services.is_empty() {
        traffic::add_services(&model, railway, &mut towns, &mut ids, &mut setup);
    }
    for town in towns.iter_mut().filter(|town| !town.sidings.is_empty()) {
        setup.locations.extend(town.is_new.then(|| Location::new(&town.id, &town.name)));
        let mut counts = [0; 2];
        for siding in &mut town.sidings {
            let count = &mut counts[usize::from(siding.kind == SpotKind::Industry)];
            *count += 1;
            setup.spots.extend(spot_for(&model.network, siding, (&town.id, &town.name), *count, &mut labels, &mut ids));
        }
    }
    traffic::add_cars(&model, railway, &towns, &mut ids, &mut setup);

    let detail = "no sidings were found; mark some tracks as spots, and ask again";
    let warnings = towns.is_empty().then(|| Problem::new(Code::LeftOut, detail));
    Proposal::new(setup, Vec::new(), Vec::from_iter(warnings))
}

/// Those that the layout has come first, and then those that begin with a yard.
fn towns(
    network: &Network,
    railway: &RailwaySnapshot,
    mut sidings: Vec<Siding>,
    labels: &mut Labels,
    ids: &mut Ids,
) -> Vec<Town> {
    let location_of = |siding: &Siding| network.spots[siding.spot?].location.clone();
    sidings.sort_by_key(|it| (location_of(it).is_none(), it.kind == SpotKind::Industry, -it.room.length()));
    let mut towns = Vec::<Town>::new();
    while let Some(first) = sidings.first().filter(|_| towns.len() + railway.locations.len() < limits::LOCATIONS) {
        let nearness = Nearness::to(network, vec![(first.section, first.room)], TOWN_SECTIONS);
        let (location, is_staging) = (location_of(first), first.kind == SpotKind::Staging);
        let is_near =
            |siding: &Siding| siding.ends().iter().filter_map(|&end| nearness.at(network, end)).any(|it| it.0 < TOWN);
        let belongs = |siding: &mut Siding| match location_of(siding) {
            None => is_near(siding) && (siding.kind == SpotKind::Staging) == is_staging,
            own => own == location,
        };
        let sidings = Vec::from_iter(sidings.extract_if(.., belongs));
        let known = railway.locations.iter().find(|it| Some(&it.id) == location.as_ref());
        towns.push(match known {
            Some(Location { id, name, .. }) => Town { id: id.clone(), name: name.clone(), is_new: false, sidings },
            None => {
                let name = labels.take_place_name(&sidings).unwrap_or_else(|| format!("Town {}", towns.len() + 1));
                Town { id: ids.next("location"), name, is_new: true, sidings }
            }
        });
    }
    towns
}

/// Nothing if the siding is a spot that needs no change.
fn spot_for(
    network: &Network,
    siding: &mut Siding,
    town: (&str, &str),
    count: u32,
    labels: &mut Labels,
    ids: &mut Ids,
) -> Option<Spot> {
    let mut spot = match siding.spot {
        Some(spot) => Spot::clone(&network.spots[spot]),
        None => {
            let is_industry = siding.kind == SpotKind::Industry;
            let label = is_industry.then(|| labels.take_name_near(siding)).flatten();
            let name =
                label.unwrap_or_else(|| format!("{} {}{count}", town.1, if is_industry { "Siding " } else { "" }));
            let mut spot = Spot::new(ids.next("spot"), name, siding.kind, siding.edges(network));
            if is_industry {
                traffic::give_business(&mut spot);
            }
            spot
        }
    };
    let is_changed = spot.location.is_none();
    spot.location.get_or_insert_with(|| town.0.to_owned());
    siding.proposed = Some(spot.clone());
    is_changed.then_some(spot)
}
