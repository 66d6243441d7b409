//! What a revised plan keeps of the layout that it replaces. Pieces are known by their objIds, which planning programs keep.

use std::collections::HashMap;

use glam::{DVec3, Vec3Swizzles};
use highball_protocol::{Code, Problem, document::Document};

use super::{World, way::Heed};
use crate::{
    check::{Problems, first_few},
    roads::Network,
    track::{Atlas, Piece, PieceId, Track},
};

/// A piece whose middle has moved further than this is another that happens to have the id.
const DRIFT: f64 = 50.0;

impl World {
    /// For a world that has just been built. Says what it has kept, and what no longer fits.
    pub fn inherit(&mut self, old: Document) -> Vec<Problem> {
        let old_track = Track::build(old.pieces, &mut Problems::default());
        let same = |(id, piece): (PieceId, &Piece)| {
            let new = self.track.find_piece(piece.obj_id()).ok()?;
            (middle(&old_track, id).xz().distance(middle(&self.track, new).xz()) <= DRIFT).then_some((id, new))
        };
        let heirs: HashMap<_, _> = old_track.pieces().filter_map(same).collect();
        let mut tally = Tally::default();

        let planned: HashMap<_, _> = self.roster.definitions().into_iter().map(|it| (it.id.clone(), it)).collect();
        for stock in &old.stock {
            if planned.get(&stock.id).is_some_and(|new| new != stock) {
                tally.report(format!("the plan's {} is left out, as the roster has another of that id", stock.id));
            }
            tally.note("types of vehicle", &stock.id, self.roster.set(stock).is_ok());
        }
        for (id, piece) in old_track.pieces() {
            if let Some(&new) = heirs.get(&id) {
                let (was, is_alike) = (&piece.settings, self.track[new].state_names == piece.state_names);
                let settings = &mut self.track[new].settings;
                (settings.name, settings.look) = (was.name.clone().or(settings.name.take()), was.look);
                settings.speed_limit = was.speed_limit;
                if is_alike {
                    (settings.state, settings.locked, self.switches[new.slot()]) = (was.state, was.locked, was.state);
                }
            }
            piece.settings.name.iter().for_each(|name| tally.note("names", name, heirs.contains_key(&id)));
            if piece.settings.locked && !heirs.get(&id).is_some_and(|&new| self.track[new].settings.locked) {
                tally.note("locks", piece.obj_id(), false);
            }
        }
        let mut gone = old_track.pieces().filter(|(_, piece)| self.track.find_piece(piece.obj_id()).is_err());
        if let Some((_, first)) = gone.next() {
            let (count, first) = (1 + gone.count(), first.obj_id());
            let detail = format!("track that the plan does not have is gone: pieces: {count}, the first {first}");
            tally.lost.insert(0, Problem::new(Code::LeftOut, detail));
        }

        // Healing can turn the section `x1` into a general piece, whose one edge is `x1.0`.
        let heir = |world: &Self, edge: &str| {
            let old_piece = old_track[old_track.find_edge(edge).ok()?].piece;
            let new = &world.track[*heirs.get(&old_piece)?];
            let only = (new.is_plain() && old_track[old_piece].is_plain()).then(|| new.edges[0]);
            Some(world.track[only.or(world.track.find_edge(edge).ok())?].obj_id.clone())
        };
        for mut spot in old.spots {
            spot.edges = spot.edges.iter().filter_map(|edge| heir(self, edge)).collect();
            tally.note("spots", &spot.name, self.set_spot(&spot, false).is_ok());
        }
        let mut signalling = Document::new(Vec::new());
        (signalling.signal_rule, signalling.clock) = (old.signal_rule, old.clock);
        for mut signal in old.signals {
            signal.edge = heir(self, &signal.edge).unwrap_or_default();
            let fits =
                self.track.find_edge(&signal.edge).is_ok_and(|edge| self.track[edge].check_ess(signal.ess).is_ok());
            tally.note("signals", &signal.id, fits);
            signalling.signals.extend(fits.then_some(signal));
        }
        self.set_up_signalling(&signalling, &mut Problems::default());
        for mut train in old.trains {
            for stop in train.autopilot.iter_mut().flat_map(|schedule| &mut schedule.stops) {
                stop.edge = heir(self, &stop.edge).unwrap_or(stop.edge.clone());
            }
            train.edge = train.edge.and_then(|edge| heir(self, &edge));
            let room = train.edge.as_ref().and_then(|edge| self.track.find_edge(edge).ok());
            train.ess = train.ess.zip(room).map(|(ess, edge)| ess.min(self.track[edge].length.si()));
            let is_kept = self.place_as_written(&train, Heed::Everything).is_ok();
            tally.note("trains", train.name.as_ref().unwrap_or(&train.id), is_kept);
        }
        for scenery in &old.scenery {
            let mut draft = self.draft();
            let is_clear = draft.plant(scenery).and_then(|()| draft.inspect()).is_ok();
            drop(draft);
            tally.note("scenery", &scenery.id, is_clear && self.track.add_scenery(scenery).is_ok());
        }
        self.atlas = Atlas::of(&self.track);
        if self.roadway.network().roads().is_empty() && self.roadway.len() == 0 {
            self.set_roads(Network::build(&old.roads, &mut Problems::default()));
            self.on_roads(|roads, handles, rails| roads.place_all(&old.cars, handles, rails, &mut Problems::default()));
            self.work_barriers();
        }
        old.roads.iter().for_each(|road| tally.note("roads", &road.obj_id, self.road(&road.obj_id).is_ok()));
        old.cars.iter().for_each(|car| tally.note("cars", &car.id, self.car_state(&car.id).is_ok()));
        if let Some(list) = old.switch_list {
            tally.note("switch lists", "the switch list", self.resume_jobs(list).is_ok());
        }
        tally.warnings()
    }
}

fn middle(track: &Track, piece: PieceId) -> DVec3 {
    track[piece].nodes.iter().map(|&node| track[node].position).sum::<DVec3>() / track[piece].nodes.len() as f64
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
