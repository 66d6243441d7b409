//! Personal undo and redo. A step names pieces and holds their definitions, so it stays good whatever others build
//! elsewhere; whether it still fits is found out when it is taken.

use std::collections::{BTreeMap, BTreeSet};

use highball_protocol::{
    Code, Problem,
    document::{Piece, Settings},
    scenery::Scenery,
};
use serde::{Deserialize, Serialize};

use super::{
    Actor, World,
    editing::{Edit, EditEffects},
    journal::Kind,
};
use crate::{
    building::{Revision, Tolerated},
    track::{PieceId, Track},
};

/// The way back from one edit. Its JSON is stored, so a new field needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Step {
    /// As the edit left them, with all their neighbours named.
    lift: Vec<Piece>,
    lay: Vec<Piece>,
    sweep: Vec<Scenery>,
    plant: Vec<Scenery>,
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

impl Step {
    pub(super) fn undoing(revision: &Revision, old: &Track, switches: &[u32], effects: EditEffects) -> Self {
        let Revision { track, lifted, laid, swept, planted, .. } = revision;
        Self {
            lift: laid.values().map(|&piece| track.with_joints(piece, track[piece].settings.state)).collect(),
            lay: lifted.values().map(|&piece| old.with_joints(piece, switches[piece.slot()])).collect(),
            sweep: planted.clone(),
            plant: swept.clone(),
            tolerated: revision.tolerated.clone(),
            is_realigned: revision.is_realigned,
            since: track.laid,
            effects,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lift.is_empty() && self.sweep.is_empty() && !self.restores() && self.effects.signals.is_empty()
    }

    fn restores(&self) -> bool {
        !(self.lay.is_empty() && self.plant.is_empty() && self.effects.roads.is_empty())
    }

    /// Whether others have left it anything to do.
    pub(super) fn is_alive(&self, world: &World) -> bool {
        if self.effects.roads.iter().any(|change| change.is_stale(world.roadway.network())) {
            return false;
        }
        if self.lift.is_empty() && self.sweep.is_empty() {
            return self.restores() || world.has_effect(&self.effects.signals);
        }
        self.lift.iter().any(|piece| world.track.find_piece(piece.obj_id()).is_ok())
            || self.sweepings(&world.track).next().is_some()
    }

    fn sweepings(&self, track: &Track) -> impl Iterator<Item = &Scenery> {
        self.sweep.iter().filter(|&scenery| track.find_scenery(&scenery.id).is_ok_and(|there| there == scenery))
    }

    /// The pieces to lift, unless a later edit rests on one.
    fn liftings(&self, track: &Track, joints: LaterJoints) -> Result<Vec<PieceId>, Problem> {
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
                let other = node.split_once('.').map_or("", |(piece, _)| piece);
                let detail = format!("somebody has since joined {other} to {name}; it has to go first");
                return Err(conflict(other, detail));
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }

    /// A piece that is laid again keeps what has since been set on the one that it replaces.
    fn layings(&self, world: &World) -> impl Iterator<Item = Piece> {
        let left: BTreeMap<_, _> = self.lift.iter().map(|piece| (piece.obj_id(), piece)).collect();
        self.lay.iter().cloned().map(move |mut piece| {
            let present = world.track.find_piece(piece.obj_id()).ok();
            if let Some((left, present)) = left.get(piece.obj_id()).zip(present) {
                let now = Settings { state: world.switches[present.slot()], ..world.track[present].settings.clone() };
                piece.change_settings(|settings| keep_changes(settings, left.settings(), now));
            }
            piece
        })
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

fn conflict(piece: &str, detail: String) -> Problem {
    Problem::new(Code::EditConflict, detail).about(piece)
}

impl World {
    pub(super) fn undo(&mut self, actor: &Actor) -> Result<(), Problem> {
        self.turn_last_edit(actor, Kind::Done, "you have no edit to take back")
    }

    pub(super) fn redo(&mut self, actor: &Actor) -> Result<(), Problem> {
        self.turn_last_edit(actor, Kind::Undone, "you have taken back no edit since your last")
    }

    /// Those that others have left nothing of are passed over, for good.
    fn turn_last_edit(&mut self, actor: &Actor, kind: Kind, nothing: &str) -> Result<(), Problem> {
        let numbers = self.journal.edits(&actor.member.id, kind);
        let alive = |(index, &number): (usize, &u64)| {
            Some((index, self.journal.way_back::<Step>(number).filter(|step| step.is_alive(self))?))
        };
        let found = numbers.iter().enumerate().find_map(alive);
        let (index, step) = found.ok_or_else(|| Problem::new(Code::NothingToUndo, nothing))?;
        let way_back = self.take_step(actor, &step, LaterJoints::Hold)?;
        self.journal.turn_round(numbers[index], self.time, &way_back);
        numbers[..index].iter().for_each(|&number| self.journal.discard(number));
        Ok(())
    }

    /// Gives the step that makes the edit again.
    pub(super) fn take_step(&mut self, actor: &Actor, step: &Step, joints: LaterJoints) -> Result<Step, Problem> {
        let edit = Edit::new(&self.track, self.retrace(step, joints)?);
        if let Some((what, id, edge)) = self.lost_references(&edit.relocation, &step.effects) {
            let detail =
                format!("{what} has since been put on {}; it has to go first", self.track.piece_of(edge).obj_id());
            return Err(conflict(id, detail));
        }
        self.carry_out(actor, edit, &step.effects)
    }

    fn retrace(&self, step: &Step, joints: LaterJoints) -> Result<Revision, Problem> {
        let (mut draft, pieces) = (self.draft(), step.liftings(&self.track, joints)?);
        draft.put_back(step.since, &step.tolerated);
        draft.is_realigned = step.is_realigned;
        let sweepings: Vec<_> = step.sweepings(&self.track).collect();
        if pieces.len() == self.track.len() && sweepings.len() == self.track.scenery_count() {
            draft.lift_everything();
        } else {
            pieces.into_iter().for_each(|piece| drop(draft.lift(piece)));
            sweepings.into_iter().try_for_each(|scenery| draft.sweep(&scenery.id))?;
        }
        let taken = |id: &str| conflict(id, format!("somebody has since used the id {id}"));
        for piece in &step.lay {
            draft.track.find_piece(piece.obj_id()).map_or(Ok(()), |_| Err(taken(piece.obj_id())))?;
        }
        draft.lay_all(step.layings(self))?;
        for scenery in &step.plant {
            draft.track.find_scenery(&scenery.id).map_or(Ok(()), |_| Err(taken(&scenery.id)))?;
            draft.plant(scenery)?;
        }
        draft.inspect()?;
        Ok(draft.finish())
    }

    /// For the command `back`: the piece that is named if it is the member's, or else their newest.
    pub(super) fn own_piece(&self, actor: &Actor, wanted: Option<&str>) -> Result<String, Problem> {
        wanted.map(|piece| self.track.find_piece(piece)).transpose().map_err(|problem| problem.within("piece"))?;
        // An id may have been used again, so only the last to lay it counts.
        let mut seen = BTreeSet::new();
        let candidates = self.journal.pieces_laid().filter(|(piece, _)| wanted.is_none_or(|wanted| wanted == *piece));
        let mut own = candidates.filter(|(piece, member)| seen.insert(*piece) && *member == actor.member.id);
        let found = own.find(|(piece, _)| self.track.find_piece(piece).is_ok());
        found.map(|(piece, _)| piece.to_owned()).ok_or_else(|| match wanted {
            Some(piece) => conflict(piece, format!("you did not lay {piece}, so it stays; remove it if it has to go")),
            None => Problem::new(Code::NothingToUndo, "you have laid no track that is still there"),
        })
    }
}
