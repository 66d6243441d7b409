//! Carries an edit out under the trains. No track under one changes, so none can jump; and a train finds its way afresh
//! in every tick, so it stops where track has gone.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use highball_protocol::{Code, Command, Event, Problem, building::Preview, document, limits};

use super::{Actor, World, signalling::Resignalling, spots::Sites, undoing::Step, way::Heed};
use crate::{
    building::{Draft, Revision},
    check::{self, Within},
    roads::Repaving,
    track::{Atlas, PieceId, Track},
    train::{Block, TrainId},
};

/// What an edit does besides changing the track.
#[derive(Default)]
pub(super) struct Cargo {
    /// The ids of trains that are lifted with the track, if they stand wholly on what is lifted.
    pub(super) lifts: BTreeSet<String>,
    pub(super) trains: Vec<document::Train>,
    pub(super) sites: Sites,
    pub(super) roads: Vec<Repaving>,
    pub(super) signals: Resignalling,
}

impl World {
    pub(super) fn draft(&self) -> Draft<'_> {
        Draft::new(&self.track, &self.switches, &self.atlas)
    }

    pub(super) fn edit(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let (mut draft, mut cargo, roads) = (self.draft(), Cargo::default(), self.roadway.network());
        match command {
            Command::BridgeCrossings {} => {
                let legs = self.trains.iter().flat_map(|(_, train)| &train.legs);
                draft.bridge_crossings(&legs.map(|leg| self.track.piece_of(leg.edge).ordinal).collect())?;
            }
            Command::SetRoad { road } => cargo.roads.push(roads.laying(road)?),
            Command::RemoveRoad { road } => cargo.roads.push(roads.lifting(road).within("road")?),
            command => match self.plan_signals(command) {
                Some(signals) => cargo.signals = signals?,
                None => draft.plan(command)?,
            },
        }
        if let Command::Clear { trains } = command {
            cargo.lifts.extend(self.train_ids.keys().filter(|_| *trains == Some(true)).cloned());
            cargo.roads.extend(self.roadway.clearing());
        }
        let way_back = self.carry_out(actor, draft.finish(), &cargo)?;
        self.steps.record(&actor.member.id, way_back);
        Ok(())
    }

    /// Works out an edit, and gives a function that describes it, which may be left to another thread.
    pub fn preview(&self, command: &Command) -> impl FnOnce() -> Preview + Send + use<> {
        let mut draft = self.draft();
        let planned = match command {
            Command::Clear { .. } | Command::BridgeCrossings {} => {
                Err(Problem::new(Code::BadField, "an edit of the whole layout has no preview").within("type"))
            }
            command => draft.plan(command),
        };
        let (old, revision) = (self.track.clone(), draft.finish());
        let problem = planned.and_then(|()| self.vet(&revision, &Cargo::default())).err();
        move || Preview::new(revision.describe(&old), problem)
    }

    /// Gives the step that takes it back.
    pub(super) fn carry_out(&mut self, actor: &Actor, revision: Revision, cargo: &Cargo) -> Result<Step, Problem> {
        let riders = self.vet(&revision, cargo)?;
        self.vet_signals(&cargo.signals)?;
        let network = (!cargo.roads.is_empty()).then(|| self.roadway.network().after(&cargo.roads)).transpose()?;
        let edges = |track: &Track, pieces: &BTreeMap<u64, PieceId>| {
            Vec::from_iter(pieces.values().flat_map(|&piece| &track[piece].edges).copied())
        };
        let (lifted, laid) = (edges(&self.track, &revision.lifted), edges(&revision.track, &revision.laid));
        let (back, earlier_events) = (self.cargo_lost(&revision, &riders, cargo), self.events.len());
        let is_large = revision.size() + vehicles(&back.trains) + vehicles(&cargo.trains) + cargo.signals.size()
            > limits::EDIT_EVENT_SIZE;
        let heirs = self.heirs(&revision, &back.sites, cargo);
        let mut way_back = Step::undoing(&revision, &self.track, &self.switches, back);

        for train in self.take_up_all(riders) {
            self.events.push(Event::TrainRemoved { train: train.id().to_owned() });
        }
        if !is_large && (network.is_none() && cargo.signals.size() == 0 || revision.size() > 0) {
            self.announce(actor, &revision);
        }
        let old = self.adopt(revision);
        self.revise_spots(&old, &way_back.cargo.sites, heirs);
        let signals = self.resignal(&old, &lifted, &laid, &cargo.signals);
        self.revise_reservations(&lifted);
        way_back.add(signals, self.repave(network.map(|network| (network, &cargo.roads[..])), &lifted, &laid));
        for train in &cargo.trains {
            let id = self.place_as_written(train, Heed::Buffers).expect("it has stood on this very track");
            let train = self.introduce(id);
            self.events.push(Event::TrainPlaced { train });
        }
        if is_large {
            self.events.truncate(earlier_events);
            self.is_transformed = true;
        }
        Ok(way_back)
    }

    /// Refuses what the trains do not allow. Gives those that go with the track, in the order of their ids.
    fn vet(&self, revision: &Revision, cargo: &Cargo) -> Result<Vec<TrainId>, Problem> {
        let occupied = |detail: String, piece: &str| Problem::new(Code::TrackOccupied, detail).about(piece);
        let mut riders = BTreeMap::new();
        for piece in revision.lifted.values().map(|&piece| &self.track[piece]) {
            for &(_, id) in piece.edges.iter().flat_map(|&edge| self.occupancy.on(edge)) {
                let train = &self.trains[id.0];
                let stays = || train.legs.iter().any(|leg| revision.keeps(&self.track, self.track[leg.edge].piece));
                if riders.insert(train.id(), id).is_none() && (!cargo.lifts.contains(train.id()) || stays()) {
                    let detail = format!("{} is standing on {}", train.consist.label(), piece.obj_id());
                    return Err(occupied(detail, piece.obj_id()));
                }
            }
        }

        let disturbed = revision.disturbed(&self.track);
        for (&edge, foul) in
            disturbed.iter().flat_map(|edge| revision.track[*edge].fouls.iter().map(move |foul| (edge, foul)))
        {
            let other = disturbed.contains(&foul.other).then(|| self.occupancy.within(foul.other, foul.other_zone));
            if let Some(trains) = self.occupancy.within(edge, foul.zone).zip(other.flatten())
                && !self.are_tangled(trains.0, trains.1)
            {
                let ([one, other], piece) = (
                    [trains.0, trains.1].map(|id| self.trains[id.0].consist.label()),
                    revision.track[foul.piece].obj_id(),
                );
                return Err(occupied(format!("{one} and {other} would foul each other at {piece}"), piece));
            }
        }

        let mut axles = self.axles;
        for train in &cargo.trains {
            axles += self.admit(train).map_err(|problem| problem.about(&train.id))?.0.axles.len();
        }
        check::at_most(self.trains.len() + cargo.trains.len(), limits::TRAINS, "trains on a layout")?;
        check::at_most(self.vehicles() + vehicles(&cargo.trains), limits::VEHICLES, "vehicles on a layout")?;
        check::at_most(axles, limits::AXLES, "axles on a layout")?;
        self.check_growth(revision.track.len(), axles)?;
        Ok(riders.into_values().collect())
    }

    /// What has to come back with the track that an edit lifts. Trains come back standing.
    fn cargo_lost(&self, revision: &Revision, riders: &[TrainId], cargo: &Cargo) -> Cargo {
        let mut trains = Vec::from_iter(riders.iter().map(|id| self.trains[id.0].definition(&self.track)));
        for train in &mut trains {
            train.throttle = 0.0;
            train.autopilot.iter_mut().for_each(|schedule| schedule.suspended = true);
        }
        let edges = revision.lifted.values().flat_map(|&piece| &self.track[piece].edges);
        let sites = edges.filter_map(|&edge| Some((self.spots.shared(edge)?, edge)));
        let sites = sites.map(|(spot, edge)| (self.track[edge].obj_id.clone(), spot)).collect();
        Cargo { lifts: cargo.trains.iter().map(|train| train.id.clone()).collect(), trains, sites, ..Cargo::default() }
    }

    /// A new edge is in the spot of the one that it was cut from or replaces, or that it was in before it was lifted.
    fn heirs(&self, revision: &Revision, lost: &Sites, cargo: &Cargo) -> Sites {
        let edges = revision.laid.values().flat_map(|&piece| &revision.track[piece].edges);
        let heir = |name: &String| {
            let spot = lost.get(revision.origins.get(name).unwrap_or(name)).or(cargo.sites.get(name))?;
            Some((name.clone(), spot.clone()))
        };
        edges.filter_map(|&edge| heir(&revision.track[edge].obj_id)).collect()
    }

    fn announce(&mut self, actor: &Actor, revision: &Revision) {
        let change = Box::new(revision.describe(&self.track));
        self.events.push(Event::TrackChanged { by: actor.member.id.clone(), change });
        for piece in revision.laid.values().map(|&piece| &revision.track[piece]) {
            let (document::Settings { name, look, state, locked, speed_limit, .. }, id) =
                (&piece.settings, || piece.obj_id().to_owned());
            let events = [
                piece.has_switch().then(|| Event::SwitchChanged { switch: piece.switch_id(), actual_state: *state }),
                locked.then(|| Event::LockChanged { switch: piece.switch_id(), locked: true }),
                speed_limit.is_some().then(|| Event::SpeedLimitChanged { piece: id(), speed: *speed_limit }),
                name.is_some().then(|| Event::PieceNamed { piece: id(), name: name.clone() }),
                look.is_some().then(|| Event::LookChanged { look: *look, piece: Some(id()) }),
            ];
            self.events.extend(events.into_iter().flatten());
        }
    }

    /// Makes the new track the world's, and gives the old.
    fn adopt(&mut self, revision: Revision) -> Track {
        let rejoined = revision.rejoined(&self.track);
        self.unblock(|world, block| match block {
            Block::EndOfTrack(node) => {
                !revision.keeps(&world.track, world.track[node].piece) || rejoined.contains(&node)
            }
            Block::Switch(piece) | Block::Foul(_, piece) => !revision.keeps(&world.track, piece),
            Block::Train(_) | Block::Car(_) => false,
        });
        self.revise_atlas(&revision);
        let old = mem::replace(&mut self.track, revision.track);
        self.fit_tables();

        for piece in revision.lifted.into_values() {
            self.unsaved.pieces.unmark(piece.slot());
            self.unsaved.lifted.push(old[piece].obj_id().to_owned());
        }
        for &piece in revision.laid.values() {
            self.switches[piece.slot()] = self.track[piece].settings.state;
        }
        let changed = revision.laid.into_values().chain(rejoined.into_iter().map(|node| self.track[node].piece));
        changed.for_each(|piece: PieceId| self.unsaved.pieces.mark(piece.slot()));
        self.unsaved.scenery.extend(revision.swept.into_iter().chain(revision.planted).map(|scenery| scenery.id));
        old
    }

    fn revise_atlas(&mut self, Revision { track, lifted, laid, swept, planted, .. }: &Revision) {
        // Loading in bulk is several times quicker for each entry.
        if 4 * (lifted.len() + laid.len() + swept.len() + planted.len()) > track.len() + track.scenery_count() {
            self.atlas = Atlas::of(track);
            return;
        }
        lifted.values().for_each(|&piece| self.atlas.remove_piece(&self.track, piece));
        swept.iter().for_each(|scenery| self.atlas.remove_scenery(scenery));
        laid.values().for_each(|&piece| self.atlas.add_piece(track, piece));
        planted.iter().for_each(|scenery| self.atlas.add_scenery(scenery));
    }
}

pub(super) fn vehicles(trains: &[document::Train]) -> usize {
    trains.iter().map(|train| train.vehicles.len()).sum()
}
