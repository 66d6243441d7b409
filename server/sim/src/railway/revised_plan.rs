//! What the railway of a revised plan keeps of the one that it replaces.

use std::collections::HashMap;

use highball_protocol::{End, scenery::Scenery};

use super::{
    Railway, clock,
    control::TrainControl,
    free_track::Obstacles,
    train::{relocated_stop, schedules_of, write_place},
};
use crate::{
    inherit_report::InheritReport,
    movers::TrainId,
    track::{PieceId, Relocation, SpatialIndex},
};

impl Railway {
    /// All but its trains and scenery.
    pub(crate) fn inherit_track(&mut self, old: &Self, relocation: &Relocation, report: &mut InheritReport) {
        (self.header.tick_rate, self.header.look) = (old.header.tick_rate, old.header.look);
        _ = self.set_clock(clock::definition(old.clock, &old.header).as_ref());
        let planned: HashMap<_, _> = self.roster.definitions().into_iter().map(|it| (it.id.clone(), it)).collect();
        for stock in &old.roster.definitions() {
            if planned.get(&stock.id).is_some_and(|new| new != stock) {
                report.lose(format!("the plan's {} is left out, as the roster has another of that id", stock.id));
            }
            report.note("types of vehicle", &stock.id, self.roster.set(stock).is_ok());
        }
        self.inherit_settings(old, relocation, report);
        old.locations.values().for_each(|it| report.note("locations", &it.name, self.set_location(it).is_ok()));
        self.inherit_spots(old, relocation, report);
    }

    fn inherit_settings(&mut self, old: &Self, relocation: &Relocation, report: &mut InheritReport) {
        let mut gone = Vec::new();
        for id in old.track.pieces_as_laid() {
            let (piece, replacement) = (&old.track[id], self.replacement_of(old, id, relocation));
            let was = &piece.settings;
            if let Some(new) = replacement {
                let is_alike = self.track[new].state_names == piece.state_names;
                let settings = &mut self.track[new].settings;
                (settings.name, settings.look) =
                    (was.name.clone().or(settings.name.take()), was.look.or(settings.look));
                settings.speed_limit = was.speed_limit.or(settings.speed_limit);
                if is_alike {
                    let state = old.switches[id.slot()];
                    (settings.state, settings.locked, self.switches[new.slot()]) = (state, was.locked, state);
                }
            }
            was.name.iter().for_each(|name| report.note("names", name, replacement.is_some()));
            if was.locked && !replacement.is_some_and(|new| self.track[new].settings.locked) {
                report.note("locks", piece.obj_id(), false);
            }
            gone.extend(replacement.is_none().then(|| piece.obj_id()));
        }
        if let [first, ..] = gone[..] {
            let detail =
                format!("track that the plan does not have is gone: pieces: {}, the first {first}", gone.len());
            report.lose_first(detail);
        }
    }

    /// The piece that has taken the place of an old one: the one with its id, or else the one of its kind that has most of it.
    fn replacement_of(&self, old: &Self, id: PieceId, relocation: &Relocation) -> Option<PieceId> {
        let piece = &old.track[id];
        let successors = piece.edges.iter().flat_map(|&edge| relocation.successors(edge));
        let candidates = successors.map(|it| (self.track[it.new.edge].piece, it.old.length())).map(|(new, length)| {
            let is_same_kind = self.track[new].edges.len() == piece.edges.len();
            ((self.track[new].obj_id() == piece.obj_id(), is_same_kind, length), new)
        });
        let best = candidates.max_by_key(|(merit, _)| *merit);
        best.filter(|((has_same_id, is_same_kind, _), _)| *has_same_id || *is_same_kind).map(|(_, new)| new)
    }

    /// One whose front was on track that has been cut short draws back to what is left.
    pub(crate) fn inherit_train(
        &mut self,
        control: &mut impl TrainControl,
        old: &Self,
        relocation: &Relocation,
        id: TrainId,
        report: &mut InheritReport,
    ) {
        let mut train = old.trains[id].definition(&old.track, &old.header);
        let name = train.name.clone().unwrap_or_else(|| train.id.clone());
        for schedule in schedules_of(&mut train) {
            for (number, stop) in (1..).zip(&mut schedule.stops) {
                let has_spot = stop.spot.as_ref().is_none_or(|spot| self.spots.find(spot).is_ok());
                match relocated_stop(stop, [&old.track, &self.track], relocation).filter(|_| has_spot) {
                    Some(moved) => *stop = moved,
                    None => report.lose(format!("stop {number} in the schedule of \"{name}\" has lost its track")),
                }
            }
        }
        let is_kept = relocation.nearest(old.trains[id].tip(End::Front)).is_some_and(|(_, front)| {
            write_place(&mut train, &self.track, front);
            self.place_as_written(control, &train, Obstacles::AllButOverlaps).is_ok()
        });
        report.note("trains", &name, is_kept);
    }

    pub(crate) fn inherit_scenery(
        &mut self,
        old: &Self,
        is_clear: impl Fn(&Self, &Scenery) -> bool,
        report: &mut InheritReport,
    ) {
        for scenery in old.track.scenery() {
            report.note("scenery", &scenery.id, is_clear(self, scenery) && self.track.add_scenery(scenery).is_ok());
        }
        self.spatial_index = SpatialIndex::of(&self.track);
    }
}
