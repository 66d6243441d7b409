//! Carries an edit out under the trains. No track under one changes, so none can jump; and a train finds its way afresh
//! in every tick, so it stops where track has gone.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use highball_protocol::{Code, Event, Problem, document};

use super::{Railway, control::TrainControl, free_track::Obstacles, storage::LAID, train::Block};
use crate::{
    members::Actor,
    movers::TrainId,
    track::{PieceId, Revision, SpatialIndex, Track},
};

impl Railway {
    /// Refuses what the trains do not allow. Gives those that go with the track, in the order of their ids.
    pub(crate) fn check_edit(
        &self,
        control: &impl TrainControl,
        revision: &Revision,
        may_lift: &BTreeSet<String>,
        returning: &[document::Train],
    ) -> Result<Vec<TrainId>, Problem> {
        let occupied = |detail: String, piece: &str| Problem::new(Code::TrackOccupied, detail).about(piece);
        let mut lifted_trains = BTreeMap::new();
        for piece in revision.lifted.values().map(|&piece| &self.track[piece]) {
            for &(_, id) in piece.edges.iter().flat_map(|&edge| self.occupancy.on(edge)) {
                let train = &self.trains[id];
                let stays = || train.legs.iter().any(|leg| revision.keeps(&self.track, self.track[leg.edge].piece));
                if lifted_trains.insert(train.id(), id).is_none() && (!may_lift.contains(train.id()) || stays()) {
                    let detail = format!("{} is standing on {}", train.consist.label(), piece.obj_id());
                    return Err(occupied(detail, piece.obj_id()));
                }
            }
        }

        let disturbed = revision.disturbed(&self.track);
        for &edge in &disturbed {
            for foul in revision.track[edge].fouls.iter().filter(|foul| disturbed.contains(&foul.other)) {
                if let Some(one) = self.occupancy.within(edge, foul.zone)
                    && let Some(other) = self.occupancy.within(foul.other, foul.other_zone)
                    && !self.are_tangled(one, other)
                {
                    let [one, other] = [one, other].map(|id| self.trains[id].consist.label());
                    let piece = revision.track[foul.piece].obj_id();
                    return Err(occupied(format!("{one} and {other} would foul each other at {piece}"), piece));
                }
            }
        }

        let mut axles = 0;
        for train in returning {
            axles += self.check_new_train(control, train).map_err(|problem| problem.about(&train.id))?.0.axles.len();
        }
        control.check_pilots(returning.iter().flat_map(|train| &train.autopilot).filter(|it| !it.suspended).count())?;
        self.check_totals(revision.track.len(), [returning.len(), vehicle_count(returning), axles])?;
        Ok(lifted_trains.into_values().collect())
    }

    /// For a train that is to come back. It comes back standing, and sets off only if it drives itself.
    pub(crate) fn standing_definition(&self, id: TrainId) -> document::Train {
        let mut train = self.trains[id].definition(&self.track, &self.header);
        train.throttle = 0.0;
        train
    }

    pub(crate) fn announce_revision(&mut self, actor: &Actor, revision: &Revision) {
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

    /// Makes the new track the railway's, and gives the old.
    pub(crate) fn replace_track(&mut self, revision: Revision) -> Track {
        let rejoined = revision.rejoined(&self.track);
        self.unblock(|railway, block| match block {
            Block::EndOfTrack(node) => {
                !revision.keeps(&railway.track, railway.track[node].piece) || rejoined.contains(&node)
            }
            Block::Switch(piece) | Block::Foul(_, piece) => !revision.keeps(&railway.track, piece),
            Block::Train(_) | Block::Car(_) => false,
        });
        self.revise_index(&revision);
        let old = mem::replace(&mut self.track, revision.track);
        self.fit_tables();

        // A store may have an old count, which the highest ordinal makes up for only until its piece is lifted.
        self.unsaved.fields.extend((self.track.laid != old.laid || !revision.lifted.is_empty()).then_some(LAID));
        for piece in revision.lifted.into_values() {
            self.unsaved.pieces.unmark(piece.slot());
            self.unsaved.lifted.push(old[piece].obj_id().to_owned());
        }
        for &piece in revision.laid.values() {
            self.switches[piece.slot()] = self.track[piece].settings.state;
        }
        let changed = revision.laid.into_values().chain(rejoined.into_iter().map(|node| self.track[node].piece));
        changed.for_each(|piece: PieceId| self.unsaved.pieces.mark(piece.slot()));
        let scenery = revision.removed_scenery.into_iter().chain(revision.added_scenery);
        self.unsaved.scenery.extend(scenery.map(|scenery| scenery.id));
        old
    }

    fn revise_index(&mut self, Revision { track, lifted, laid, removed_scenery, added_scenery, .. }: &Revision) {
        // Loading in bulk is several times quicker for each entry.
        let changes = lifted.len() + laid.len() + removed_scenery.len() + added_scenery.len();
        if 4 * changes > track.len() + track.scenery_count() {
            self.spatial_index = SpatialIndex::of(track);
            return;
        }
        lifted.values().for_each(|&piece| self.spatial_index.remove_piece(&self.track, piece));
        removed_scenery.iter().for_each(|scenery| self.spatial_index.remove_scenery(scenery));
        laid.values().for_each(|&piece| self.spatial_index.add_piece(track, piece));
        added_scenery.iter().for_each(|scenery| self.spatial_index.add_scenery(scenery));
    }

    pub(crate) fn remove_trains(&mut self, control: &mut impl TrainControl, ids: Vec<TrainId>) {
        for train in self.lift_trains(control, ids) {
            self.events.push(Event::TrainRemoved { train: train.id().to_owned() });
        }
    }

    /// They have passed [`Self::check_edit`].
    pub(crate) fn return_trains(&mut self, control: &mut impl TrainControl, trains: &[document::Train]) {
        for train in trains {
            let id = self.place_as_written(control, train, Obstacles::Trains).expect("it has stood on this very track");
            self.announce_placed(id);
        }
    }
}

pub(crate) fn vehicle_count(trains: &[document::Train]) -> usize {
    trains.iter().map(|train| train.vehicles.len()).sum()
}
