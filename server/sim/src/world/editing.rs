//! Carries an edit out under the trains. No track under one changes, so none can jump; and a train finds its way afresh
//! in every tick, so it stops where track has gone.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use highball_protocol::{
    Code, Command, Event, Problem,
    building::Preview,
    document,
    jobs::{Spot, SwitchList},
    limits,
};
use serde::{Deserialize, Serialize};

use super::{Actor, World, signalling::Resignalling, undoing::Step, way::Heed};
use crate::{
    building::{Draft, Revision},
    check::{self, Within},
    roads::Repaving,
    track::{Atlas, EdgeId, PieceId, Relocation, Track},
    train::{Block, TrainId},
};

/// A change to the track that is ready to be carried out.
pub(super) struct Edit {
    revision: Revision,
    /// Edges of the old track, and of the new.
    lifted: Vec<EdgeId>,
    laid: Vec<EdgeId>,
    pub(super) relocation: Relocation,
}

impl Edit {
    pub(super) fn new(old: &Track, revision: Revision) -> Self {
        let edges = |track: &Track, pieces: &BTreeMap<u64, PieceId>| {
            Vec::from_iter(pieces.values().flat_map(|&piece| &track[piece].edges).copied())
        };
        let (lifted, laid) = (edges(old, &revision.lifted), edges(&revision.track, &revision.laid));
        Self {
            relocation: Relocation::of_edit(old, &lifted, &revision.track, &laid, revision.is_realigned),
            revision,
            lifted,
            laid,
        }
    }

    /// The objIds of the pieces that are more than old track, cut or reshaped.
    fn additions(&self) -> Vec<String> {
        let old = BTreeSet::from_iter(self.relocation.edges().flat_map(|(_, its)| its).map(|it| it.new.edge));
        let pieces = self.revision.laid.values().map(|&piece| &self.revision.track[piece]);
        pieces.filter(|it| it.edges.iter().any(|edge| !old.contains(edge))).map(|it| it.obj_id().to_owned()).collect()
    }
}

/// What an edit does besides changing the track. Its JSON is stored, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EditEffects {
    /// The ids of trains that are lifted with the track, if they stand wholly on what is lifted; and those of spots.
    pub(super) lifted_trains: BTreeSet<String>,
    pub(super) lifted_spots: BTreeSet<String>,
    pub(super) trains: Vec<document::Train>,
    /// With only the edges that come back to them.
    pub(super) spots: Vec<Spot>,
    /// With the jobs at those spots.
    pub(super) switch_list: Option<SwitchList>,
    pub(super) roads: Vec<Repaving>,
    pub(super) signals: Resignalling,
}

impl World {
    pub(super) fn draft(&self) -> Draft<'_> {
        Draft::new(&self.track, &self.switches, &self.atlas)
    }

    pub(super) fn edit(&mut self, actor: &Actor, command: &Command) -> Result<(), Problem> {
        let (mut draft, mut effects, roads) = (self.draft(), EditEffects::default(), self.roadway.network());
        match command {
            Command::BridgeCrossings {} => {
                let legs = self.trains.iter().flat_map(|(_, train)| &train.legs);
                draft.bridge_crossings(&legs.map(|leg| self.track.piece_of(leg.edge).ordinal).collect())?;
            }
            Command::SetRoad { road } => effects.roads.push(roads.laying(road)?),
            Command::RemoveRoad { road } => effects.roads.push(roads.lifting(road).within("road")?),
            command => match self.plan_signals(command) {
                Some(signals) => effects.signals = signals?,
                None => draft.plan(command)?,
            },
        }
        if let Command::Clear { trains } = command {
            effects.lifted_trains.extend(self.train_ids.keys().filter(|_| *trains == Some(true)).cloned());
            effects.roads.extend(self.roadway.clearing());
        }
        let edit = Edit::new(&self.track, draft.finish());
        let (additions, way_back) = (edit.additions(), self.carry_out(actor, edit, &effects)?);
        if !way_back.is_empty() {
            self.journal.record_edit(&actor.member.id, self.time, additions, &way_back);
        }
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
        let problem = planned.and_then(|()| self.vet(&revision, &EditEffects::default())).err();
        move || Preview::new(revision.describe(&old), problem)
    }

    /// Whether new track would sweep scenery away, or have other track laid again to meet it.
    pub fn would_displace(&self, command: &Command) -> bool {
        let mut draft = self.draft();
        let could = self.track.scenery_count() > 0 || matches!(command, Command::Connect(_));
        could && draft.plan(command).is_ok() && (!draft.swept.is_empty() || draft.is_realigned)
    }

    /// Gives the step that takes it back.
    pub(super) fn carry_out(&mut self, actor: &Actor, edit: Edit, effects: &EditEffects) -> Result<Step, Problem> {
        let Edit { revision, lifted, laid, relocation } = edit;
        let riders = self.vet(&revision, effects)?;
        self.vet_signals(&effects.signals)?;
        let network = (!effects.roads.is_empty()).then(|| self.roadway.network().after(&effects.roads)).transpose()?;
        let back = EditEffects {
            lifted_trains: effects.trains.iter().map(|train| train.id.clone()).collect(),
            trains: riders.iter().map(|&id| self.standing_definition(id)).collect(),
            ..EditEffects::default()
        };
        let size = revision.size() + vehicles(&back.trains) + vehicles(&effects.trains) + effects.signals.len();
        let (is_large, earlier_events) = (size > limits::EDIT_EVENT_SIZE, self.events.len());
        let mut way_back = Step::undoing(&revision, &self.track, &self.switches, back);

        for train in self.take_up_all(riders) {
            self.events.push(Event::TrainRemoved { train: train.id().to_owned() });
        }
        if !is_large && (network.is_none() && effects.signals.is_empty() || revision.size() > 0) {
            self.announce(actor, &revision);
        }
        let old = self.adopt(revision);
        self.relocate_references(&old, &relocation, effects, &mut way_back.effects);
        way_back.effects.roads = self.repave(network.map(|network| (network, &effects.roads[..])), &lifted, &laid);
        for train in &effects.trains {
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
    fn vet(&self, revision: &Revision, effects: &EditEffects) -> Result<Vec<TrainId>, Problem> {
        let occupied = |detail: String, piece: &str| Problem::new(Code::TrackOccupied, detail).about(piece);
        let mut riders = BTreeMap::new();
        for piece in revision.lifted.values().map(|&piece| &self.track[piece]) {
            for &(_, id) in piece.edges.iter().flat_map(|&edge| self.occupancy.on(edge)) {
                let train = &self.trains[id.0];
                let stays = || train.legs.iter().any(|leg| revision.keeps(&self.track, self.track[leg.edge].piece));
                if riders.insert(train.id(), id).is_none() && (!effects.lifted_trains.contains(train.id()) || stays()) {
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
        for train in &effects.trains {
            axles += self.admit(train).map_err(|problem| problem.about(&train.id))?.0.axles.len();
        }
        self.check_pilots(effects.trains.iter().flat_map(|train| &train.autopilot).filter(|it| !it.suspended).count())?;
        check::at_most(self.trains.len() + effects.trains.len(), limits::TRAINS, "trains on a layout")?;
        check::at_most(self.vehicles() + vehicles(&effects.trains), limits::VEHICLES, "vehicles on a layout")?;
        check::at_most(axles, limits::AXLES, "axles on a layout")?;
        self.check_growth(revision.track.len(), axles)?;
        Ok(riders.into_values().collect())
    }

    /// For a train that is to come back. It comes back standing, and sets off only if it drives itself.
    pub(super) fn standing_definition(&self, id: TrainId) -> document::Train {
        let mut train = self.trains[id.0].definition(&self.track, &self.header);
        train.throttle = 0.0;
        train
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

        self.unsaved.laid |= !revision.lifted.is_empty();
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

fn vehicles(trains: &[document::Train]) -> usize {
    trains.iter().map(|train| train.vehicles.len()).sum()
}
