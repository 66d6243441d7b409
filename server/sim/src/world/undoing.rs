//! Personal undo and redo. A step names pieces and holds their definitions, so it stays good whatever others build
//! elsewhere; whether it still fits is found out when it is taken.

use std::collections::{BTreeMap, VecDeque};

use highball_protocol::{
    Code, Problem,
    document::{Piece, Settings},
    limits,
    scenery::Scenery,
};

use super::{
    Actor, World,
    editing::{Cargo, vehicles},
    signalling::Resignalling,
};
use crate::{
    building::{Revision, Tolerated},
    roads::{Network, Repaving},
    track::{PieceId, Track},
};

/// The way back from one edit.
pub(super) struct Step {
    /// As the edit left them, with all their neighbours named.
    lift: Vec<Piece>,
    lay: Vec<Piece>,
    sweep: Vec<Scenery>,
    plant: Vec<Scenery>,
    pub(super) cargo: Cargo,
    tolerated: Tolerated,
    /// The ordinal of the first piece to be laid after the edit.
    since: u64,
    /// A measure of its memory.
    size: usize,
}

impl Step {
    pub(super) fn undoing(revision: &Revision, old: &Track, switches: &[u32], cargo: Cargo) -> Self {
        let Revision { track, lifted, laid, swept, planted, .. } = revision;
        let spans = |track: &Track, pieces: &BTreeMap<u64, PieceId>| {
            pieces.values().map(|&piece| track.spans_of(piece)).sum::<usize>()
        };
        Self {
            lift: laid.values().map(|&piece| track.with_joints(piece, 0)).collect(),
            lay: lifted.values().map(|&piece| old.with_joints(piece, switches[piece.slot()])).collect(),
            sweep: planted.clone(),
            plant: swept.clone(),
            tolerated: revision.tolerated.clone(),
            since: track.laid,
            size: spans(track, laid) + spans(old, lifted) + swept.len() + planted.len() + vehicles(&cargo.trains),
            cargo,
        }
    }

    pub(super) fn add(&mut self, signals: Resignalling, roads: Vec<Repaving>) {
        self.size += signals.size() + roads.iter().map(Repaving::size).sum::<usize>();
        (self.cargo.signals, self.cargo.roads) = (signals, roads);
    }

    /// Whether others have left it anything to do.
    fn is_alive(&self, track: &Track, roads: &Network) -> bool {
        if self.cargo.roads.iter().any(|change| change.is_stale(roads)) {
            return false;
        }
        let only_restores = self.lift.is_empty() && self.sweep.is_empty();
        only_restores
            || self.lift.iter().any(|piece| track.find_piece(piece.obj_id()).is_ok())
            || self.sweepings(track).next().is_some()
    }

    fn sweepings(&self, track: &Track) -> impl Iterator<Item = &Scenery> {
        self.sweep.iter().filter(|&scenery| track.find_scenery(&scenery.id).is_ok_and(|there| there == scenery))
    }

    /// The pieces to lift, unless a later edit rests on one.
    fn liftings(&self, track: &Track) -> Result<Vec<PieceId>, Problem> {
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
            if let Some(node) = has.into_iter().zip(had).find_map(|(has, had)| has.filter(|_| had.is_none())) {
                let other = node.split_once('.').map_or("", |(piece, _)| piece);
                return Err(conflict(
                    other,
                    format!("somebody has since joined {other} to {name}; it has to go first"),
                ));
            }
            pieces.push(piece);
        }
        Ok(pieces)
    }
}

fn shape_and_joints(mut piece: Piece) -> (Piece, Vec<Option<String>>) {
    piece.change_settings(|settings| *settings = Settings::default());
    let joints = piece.neighbours_mut().into_iter().map(Option::take).collect();
    (piece, joints)
}

fn conflict(piece: &str, detail: String) -> Problem {
    Problem::new(Code::EditConflict, detail).about(piece)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pile {
    Undo,
    Redo,
}

/// Every member's steps.
#[derive(Default)]
pub(super) struct Steps {
    /// The newest of each pile is last, and each step has a number that rises over the whole layout.
    piles: BTreeMap<(String, Pile), VecDeque<(u64, Step)>>,
    taken: u64,
    size: usize,
}

impl Steps {
    /// For a new edit, after which there is nothing to redo.
    pub(super) fn record(&mut self, member: &str, step: Step) {
        if step.size > 0 {
            self.cut(member, Pile::Redo, 0);
            self.push(member, Pile::Undo, step);
        }
    }

    fn push(&mut self, member: &str, pile: Pile, step: Step) {
        (self.taken, self.size) = (self.taken + 1, self.size + step.size);
        let steps = self.piles.entry((member.to_owned(), pile)).or_default();
        steps.push_back((self.taken, step));
        if steps.len() > limits::UNDO_STEPS {
            self.size -= steps.pop_front().map_or(0, |(_, step)| step.size);
        }
        while self.size > limits::UNDO_SIZE {
            let older = self.piles.values_mut().filter(|steps| steps.front().is_some_and(|first| first.0 < self.taken));
            let Some((_, oldest)) = older.min_by_key(|steps| steps[0].0).and_then(VecDeque::pop_front) else { break };
            self.size -= oldest.size;
        }
    }

    pub(super) fn forget(&mut self, member: &str) {
        for pile in [Pile::Undo, Pile::Redo] {
            self.cut(member, pile, 0);
            self.piles.remove(&(member.to_owned(), pile));
        }
    }

    /// Forgets all but the oldest steps of a pile.
    fn cut(&mut self, member: &str, pile: Pile, kept: usize) {
        if let Some(steps) = self.piles.get_mut(&(member.to_owned(), pile)) {
            self.size -= steps.drain(kept..).map(|(_, step)| step.size).sum::<usize>();
        }
    }
}

impl World {
    pub(super) fn undo(&mut self, actor: &Actor) -> Result<(), Problem> {
        self.take_step(actor, [Pile::Undo, Pile::Redo], "you have no edit to take back")
    }

    pub(super) fn redo(&mut self, actor: &Actor) -> Result<(), Problem> {
        self.take_step(actor, [Pile::Redo, Pile::Undo], "you have taken back no edit since your last")
    }

    fn take_step(&mut self, actor: &Actor, [from, to]: [Pile; 2], nothing: &str) -> Result<(), Problem> {
        // The world is changed by a step that it holds, so the steps are out of it meanwhile.
        let (mut steps, member) = (std::mem::take(&mut self.steps), &actor.member.id);
        let pile = steps.piles.get(&(member.clone(), from)).into_iter().flat_map(|pile| pile.iter().enumerate().rev());
        let newest = pile
            .map(|(index, (_, step))| (index, step))
            .find(|(_, step)| step.is_alive(&self.track, self.roadway.network()));
        let taken = newest.ok_or_else(|| Problem::new(Code::NothingToUndo, nothing)).and_then(|(index, step)| {
            let revision = self.retrace(step)?;
            Ok((index, self.carry_out(actor, revision, &step.cargo)?))
        });
        let outcome = taken.map(|(index, way_back)| {
            steps.cut(member, from, index);
            steps.push(member, to, way_back);
        });
        self.steps = steps;
        outcome
    }

    fn retrace(&self, step: &Step) -> Result<Revision, Problem> {
        let (mut draft, pieces) = (self.draft(), step.liftings(&self.track)?);
        draft.put_back(step.since, &step.tolerated);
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
        draft.lay_all(step.lay.iter().cloned())?;
        for scenery in &step.plant {
            draft.track.find_scenery(&scenery.id).map_or(Ok(()), |_| Err(taken(&scenery.id)))?;
            draft.plant(scenery)?;
        }
        draft.inspect()?;
        Ok(draft.finish())
    }
}
