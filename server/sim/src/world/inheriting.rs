//! What a revised plan keeps of the layout that it replaces. Every place is found again by a [`Relocation`].

use std::collections::HashMap;

use highball_protocol::{Code, Problem, document};

use super::{World, signalling::relocated, way::Heed};
use crate::{
    building::regrade,
    check::{Problems, first_few},
    track::{Atlas, PieceId, Relocation},
    train::End,
};

impl World {
    /// For a world that has just been built. Says what it has kept, and what no longer fits.
    pub fn inherit(&mut self, old: &Self) -> Vec<Problem> {
        let mut tally = Tally::default();
        self.inherit_heights(old, &mut tally);
        (self.header.tick_rate, self.header.look) = (old.header.tick_rate, old.header.look);
        let (relocation, document) = (Relocation::of_plan(&old.track, &self.track), old.snapshot().document());

        let planned: HashMap<_, _> = self.roster.definitions().into_iter().map(|it| (it.id.clone(), it)).collect();
        for stock in &document.stock {
            if planned.get(&stock.id).is_some_and(|new| new != stock) {
                tally.report(format!("the plan's {} is left out, as the roster has another of that id", stock.id));
            }
            tally.note("types of vehicle", &stock.id, self.roster.set(stock).is_ok());
        }
        self.inherit_settings(old, &relocation, &mut tally);
        tally.note_all("spots", self.inherit_spots(old, &relocation));
        tally.note_all("signals", self.inherit_signals(old, &relocation));
        self.signalling.rule = old.signalling.rule;
        _ = self.set_clock(document.clock.as_ref());
        for train in document.trains {
            self.inherit_train(old, &relocation, train, &mut tally);
        }
        tally.note_all("routes", self.inherit_routes(old, &relocation));
        self.update_all_aspects();

        for scenery in &document.scenery {
            let mut draft = self.draft();
            let is_clear = draft.plant(scenery).and_then(|()| draft.inspect()).is_ok();
            drop(draft);
            tally.note("scenery", &scenery.id, is_clear && self.track.add_scenery(scenery).is_ok());
        }
        self.atlas = Atlas::of(&self.track);
        if self.roadway.network().roads().is_empty() && self.roadway.len() == 0 {
            self.set_up_roads((&document.roads, &document.cars, &document.races), &mut Problems::default());
        }
        document.roads.iter().for_each(|road| tally.note("roads", &road.obj_id, self.road(&road.obj_id).is_ok()));
        document.cars.iter().for_each(|car| tally.note("cars", &car.id, self.car_state(&car.id).is_ok()));
        if let Some(list) = document.switch_list {
            tally.note("switch lists", "the switch list", self.resume_jobs(list).is_ok());
            let before = self.drop_jobs_at(|_| true).map(|list| list.jobs).unwrap_or_default();
            let is_lost = |spot: &String| self.spots.find(spot).is_err();
            let lost = before.iter().filter(|job| job.spot.as_ref().is_some_and(is_lost));
            lost.for_each(|job| tally.note("jobs", &job.text, false));
        }
        tally.warnings()
    }

    /// First of all, since it builds the world anew.
    fn inherit_heights(&mut self, old: &Self, tally: &mut Tally) {
        let regraded = regrade(&old.track, &self.track, &self.switches, &self.atlas);
        let world = regraded.pieces.and_then(|pieces| {
            let mut document = self.snapshot().document();
            document.pieces = pieces;
            Self::new(document, self.header.paused).ok()
        });
        let is_built = world.map(|world| *self = world).is_some();
        regraded.runs.iter().for_each(|(piece, is_kept)| tally.note("heights", piece, is_built && *is_kept));
    }

    fn inherit_settings(&mut self, old: &Self, relocation: &Relocation, tally: &mut Tally) {
        let mut gone = Vec::new();
        for id in old.track.pieces_as_laid() {
            let (piece, heir) = (&old.track[id], self.heir_of(old, id, relocation));
            let was = &piece.settings;
            if let Some(new) = heir {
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
            was.name.iter().for_each(|name| tally.note("names", name, heir.is_some()));
            if was.locked && !heir.is_some_and(|new| self.track[new].settings.locked) {
                tally.note("locks", piece.obj_id(), false);
            }
            gone.extend(heir.is_none().then(|| piece.obj_id()));
        }
        if let [first, ..] = gone[..] {
            let detail =
                format!("track that the plan does not have is gone: pieces: {}, the first {first}", gone.len());
            tally.lost.insert(0, Problem::new(Code::LeftOut, detail));
        }
    }

    /// The piece that has taken the place of an old one: the one with its id, or else the one of its kind that has most of it.
    fn heir_of(&self, old: &Self, id: PieceId, relocation: &Relocation) -> Option<PieceId> {
        let piece = &old.track[id];
        let successors = piece.edges.iter().flat_map(|&edge| relocation.successors(edge));
        let candidates = successors.map(|it| (self.track[it.new.edge].piece, it.old.length())).map(|(new, length)| {
            let is_same_kind = self.track[new].edges.len() == piece.edges.len();
            ((self.track[new].obj_id() == piece.obj_id(), is_same_kind, length), new)
        });
        let best = candidates.max_by_key(|(merit, _)| *merit);
        best.filter(|((is_namesake, is_same_kind, _), _)| *is_namesake || *is_same_kind).map(|(_, new)| new)
    }

    /// One whose front was on track that has been cut short draws back to what is left.
    fn inherit_train(&mut self, old: &Self, relocation: &Relocation, mut train: document::Train, tally: &mut Tally) {
        let name = train.name.clone().unwrap_or_else(|| train.id.clone());
        let formers = train.vehicles.iter_mut().filter_map(|vehicle| vehicle.former_train.as_mut()?.autopilot.as_mut());
        for schedule in train.autopilot.iter_mut().chain(formers) {
            for (number, stop) in (1..).zip(&mut schedule.stops) {
                let has_spot = stop.spot.as_ref().is_none_or(|spot| self.spots.find(spot).is_ok());
                match relocated(stop, [&old.track, &self.track], relocation).filter(|_| has_spot) {
                    Some(moved) => *stop = moved,
                    None => tally.report(format!("stop {number} in the schedule of \"{name}\" has lost its track")),
                }
            }
        }
        let front = old.find_train(&train.id).ok().and_then(|id| relocation.nearest(old.trains[id.0].tip(End::Front)));
        let is_kept = front.is_some_and(|(_, front)| {
            (train.edge, train.ess) = (Some(self.track[front.edge].obj_id.clone()), Some(front.ess.si()));
            train.is_a_to_b = front.is_a_to_b;
            self.place_as_written(&train, Heed::AllButOverlaps).is_ok()
        });
        tally.note("trains", &name, is_kept);
    }
}

#[derive(Default)]
struct Tally {
    kept: Vec<(&'static str, usize)>,
    lost: Vec<Problem>,
}

impl Tally {
    fn note(&mut self, kind: &'static str, name: &str, is_kept: bool) {
        match self.kept.last_mut() {
            _ if !is_kept => self.report(format!("of the old layout's {kind}, \"{name}\" no longer fits")),
            Some((last, count)) if *last == kind => *count += 1,
            _ => self.kept.push((kind, 1)),
        }
    }

    fn note_all(&mut self, kind: &'static str, fates: Vec<(String, bool)>) {
        fates.iter().for_each(|(name, is_kept)| self.note(kind, name, *is_kept));
    }

    fn report(&mut self, detail: String) {
        self.lost.push(Problem::new(Code::LeftOut, detail));
    }

    fn warnings(self) -> Vec<Problem> {
        let kept = Vec::from_iter(self.kept.iter().map(|(kind, count)| format!("{kind}: {count}"))).join("; ");
        let kept =
            (!kept.is_empty()).then(|| Problem::new(Code::Imported, format!("kept from the old layout are {kept}")));
        kept.into_iter().chain(first_few(self.lost.into_iter(), Code::LeftOut, "things that no longer fit")).collect()
    }
}
