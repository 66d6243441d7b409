//! The way back from one edit. A step names pieces and holds their definitions, so it stays good whatever others build
//! elsewhere; whether it still fits is found out when it is taken.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    Code, Problem,
    document::{self, Piece, Settings},
    jobs::{Spot, SwitchList},
    obj_id,
    scenery::Scenery,
};
use serde::{Deserialize, Serialize};

use super::track::Draft;
use crate::{
    layout::Layout,
    railway::Railway,
    roads::RoadEdit,
    signalling::SignalEdit,
    track::{PieceId, Revision, Tolerated, Track},
};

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
    pub(super) roads: Vec<RoadEdit>,
    pub(super) signals: SignalEdit,
}

/// Its JSON is stored, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct UndoStep {
    /// As the edit left them, with all their neighbours named.
    lift: Vec<Piece>,
    lay: Vec<Piece>,
    #[serde(rename = "sweep")]
    remove_scenery: Vec<Scenery>,
    #[serde(rename = "plant")]
    add_scenery: Vec<Scenery>,
    pub(super) effects: EditEffects,
    tolerated: Tolerated,
    is_realigned: bool,
    /// The ordinal of the first piece to be laid after the edit.
    since: u64,
}

/// What becomes of track that has since been joined to the pieces that a step lifts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LaterJoints {
    /// The step is refused.
    Hold,
    /// It is left with an open end.
    Part,
}

impl UndoStep {
    pub(super) fn undoing(revision: &Revision, old: &Track, switches: &[u32], effects: EditEffects) -> Self {
        let Revision { track, lifted, laid, removed_scenery, added_scenery, .. } = revision;
        Self {
            lift: laid.values().map(|&piece| track.with_joints(piece, track[piece].settings.state)).collect(),
            lay: lifted.values().map(|&piece| old.with_joints(piece, switches[piece.slot()])).collect(),
            remove_scenery: added_scenery.clone(),
            add_scenery: removed_scenery.clone(),
            tolerated: revision.tolerated.clone(),
            is_realigned: revision.is_realigned,
            since: track.laid,
            effects,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lift.is_empty() && self.remove_scenery.is_empty() && !self.restores() && self.effects.signals.is_empty()
    }

    fn restores(&self) -> bool {
        !(self.lay.is_empty() && self.add_scenery.is_empty() && self.effects.roads.is_empty())
    }

    /// Whether others have left it anything to do.
    pub(super) fn has_effect(&self, Layout { railway, signalling, roads, .. }: &Layout) -> bool {
        if self.effects.roads.iter().any(|change| change.is_stale(roads.roadway.network())) {
            return false;
        }
        if self.lift.is_empty() && self.remove_scenery.is_empty() {
            return self.restores() || signalling.signals.has_effect(railway, &self.effects.signals);
        }
        self.lift.iter().any(|piece| railway.track.find_piece(piece.obj_id()).is_ok())
            || self.scenery_to_remove(&railway.track).next().is_some()
    }

    fn scenery_to_remove(&self, track: &Track) -> impl Iterator<Item = &Scenery> {
        self.remove_scenery
            .iter()
            .filter(|&scenery| track.find_scenery(&scenery.id).is_ok_and(|there| there == scenery))
    }

    /// The pieces to lift, unless a later edit rests on one.
    fn pieces_to_lift(&self, track: &Track, joints: LaterJoints) -> Result<Vec<PieceId>, Problem> {
        let mut pieces = Vec::new();
        for expected in &self.lift {
            let name = expected.obj_id();
            let piece = match track.find_piece(name) {
                Ok(piece) => piece,
                Err(_) if self.lay.is_empty() => continue,
                Err(_) => return Err(conflict(name, format!("somebody has since removed {name}"))),
            };
            let [(was, had), (is, has)] = [expected.clone(), track.with_joints(piece, 0)].map(shape_and_joints);
            if was != is {
                return Err(conflict(name, format!("somebody has since changed {name}")));
            }
            // A neighbour that has only been cut or replaced was there first.
            let later = has.into_iter().zip(had).find_map(|(has, had)| has.filter(|_| had.is_none()));
            if let Some(node) = later.filter(|_| joints == LaterJoints::Hold) {
                let other = obj_id::piece_of(&node);
                let detail = format!("somebody has since joined {other} to {name}; it has to go first");
                return Err(conflict(other, detail));
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// A piece that is laid again keeps what has since been set on the one that it replaces.
    fn pieces_to_lay(&self, railway: &Railway) -> impl Iterator<Item = Piece> {
        let left: BTreeMap<_, _> = self.lift.iter().map(|piece| (piece.obj_id(), piece)).collect();
        self.lay.iter().cloned().map(move |mut piece| {
            let present = railway.track.find_piece(piece.obj_id()).ok();
            if let Some((left, present)) = left.get(piece.obj_id()).zip(present) {
                let now =
                    Settings { state: railway.switches[present.slot()], ..railway.track[present].settings.clone() };
                piece.change_settings(|settings| keep_changes(settings, left.settings(), now));
            }
            piece
        })
    }

    pub(super) fn retrace(&self, railway: &Railway, joints: LaterJoints) -> Result<Revision, Problem> {
        let (mut draft, pieces) = (Draft::of(railway), self.pieces_to_lift(&railway.track, joints)?);
        draft.put_back(self.since, &self.tolerated);
        draft.is_realigned = self.is_realigned;
        let scenery_to_remove: Vec<_> = self.scenery_to_remove(&railway.track).collect();
        if pieces.len() == railway.track.len() && scenery_to_remove.len() == railway.track.scenery_count() {
            draft.lift_everything();
        } else {
            pieces.into_iter().for_each(|piece| drop(draft.lift(piece)));
            scenery_to_remove.into_iter().try_for_each(|scenery| draft.remove_scenery(&scenery.id))?;
        }
        let taken = |id: &str| conflict(id, format!("somebody has since used the id {id}"));
        for piece in &self.lay {
            draft.track.find_piece(piece.obj_id()).map_or(Ok(()), |_| Err(taken(piece.obj_id())))?;
        }
        draft.lay_all(self.pieces_to_lay(railway))?;
        for scenery in &self.add_scenery {
            draft.track.find_scenery(&scenery.id).map_or(Ok(()), |_| Err(taken(&scenery.id)))?;
            draft.add_scenery(scenery)?;
        }
        draft.inspect()?;
        Ok(draft.finish())
    }
}

fn keep_changes(settings: &mut Settings, was: Settings, is: Settings) {
    fn keep<T: PartialEq>(setting: &mut T, was: T, is: T) {
        if was != is {
            *setting = is;
        }
    }
    keep(&mut settings.name, was.name, is.name);
    keep(&mut settings.look, was.look, is.look);
    keep(&mut settings.speed_limit, was.speed_limit, is.speed_limit);
    keep(&mut settings.locked, was.locked, is.locked);
    keep(&mut settings.state, was.state, is.state);
}

fn shape_and_joints(mut piece: Piece) -> (Piece, Vec<Option<String>>) {
    piece.change_settings(|settings| *settings = Settings::default());
    let joints = piece.neighbours_mut().into_iter().map(Option::take).collect();
    (piece, joints)
}

pub(super) fn conflict(piece: &str, detail: String) -> Problem {
    Problem::new(Code::EditConflict, detail).about(piece)
}
