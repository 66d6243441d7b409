//! Each member's own undo and redo.

use std::collections::BTreeSet;

use highball_protocol::{Code, Problem};

use super::{
    Editor,
    edits::Edit,
    journal::EntryKind,
    step::{EditEffects, LaterJoints, UndoStep, conflict},
};
use crate::{
    layout::Layout,
    members::Actor,
    track::{EdgeId, Relocation},
};

impl Editor {
    pub(super) fn undo(&mut self, layout: &mut Layout, actor: &Actor) -> Result<(), Problem> {
        self.turn_last_edit(layout, actor, EntryKind::Done, "you have no edit to take back")
    }

    pub(super) fn redo(&mut self, layout: &mut Layout, actor: &Actor) -> Result<(), Problem> {
        self.turn_last_edit(layout, actor, EntryKind::Undone, "you have taken back no edit since your last")
    }

    /// Those that others have left nothing of are passed over, for good.
    fn turn_last_edit(
        &mut self,
        layout: &mut Layout,
        actor: &Actor,
        kind: EntryKind,
        nothing: &str,
    ) -> Result<(), Problem> {
        let numbers = self.journal.edits(&actor.member.id, kind);
        let alive = |(index, &number): (usize, &u64)| {
            Some((index, self.journal.way_back::<UndoStep>(number).filter(|step| step.is_alive(layout))?))
        };
        let found = numbers.iter().enumerate().find_map(alive);
        let (index, step) = found.ok_or_else(|| Problem::new(Code::NothingToUndo, nothing))?;
        let way_back = self.take_step(layout, actor, &step, LaterJoints::Hold)?;
        self.journal.turn_round(numbers[index], self.time, &way_back);
        numbers[..index].iter().for_each(|&number| self.journal.discard(number));
        Ok(())
    }

    /// Gives the step that makes the edit again.
    pub(super) fn take_step(
        &mut self,
        layout: &mut Layout,
        actor: &Actor,
        step: &UndoStep,
        joints: LaterJoints,
    ) -> Result<UndoStep, Problem> {
        let edit = Edit::new(&layout.railway.track, step.retrace(&layout.railway, joints)?);
        if let Some((what, id, edge)) = lost_references(layout, &edit.relocation, &step.effects) {
            let detail = format!(
                "{what} has since been put on {}; it has to go first",
                layout.railway.track.piece_of(edge).obj_id()
            );
            return Err(conflict(id, detail));
        }
        self.apply_edit(layout, actor, edit, &step.effects)
    }

    /// For the command `back`: the piece that is named if it is the member's, or else their newest.
    pub(super) fn own_piece(&self, layout: &Layout, actor: &Actor, wanted: Option<&str>) -> Result<String, Problem> {
        wanted
            .map(|piece| layout.railway.track.find_piece(piece))
            .transpose()
            .map_err(|problem| problem.within("piece"))?;
        // An id may have been used again, so only the last to lay it counts.
        let mut seen = BTreeSet::new();
        let candidates = self.journal.pieces_laid().filter(|(piece, _)| wanted.is_none_or(|wanted| wanted == *piece));
        let mut own = candidates.filter(|(piece, member)| seen.insert(*piece) && *member == actor.member.id);
        let found = own.find(|(piece, _)| layout.railway.track.find_piece(piece).is_ok());
        found.map(|(piece, _)| piece.to_owned()).ok_or_else(|| match wanted {
            Some(piece) => conflict(piece, format!("you did not lay {piece}, so it stays; remove it if it has to go")),
            None => Problem::new(Code::NothingToUndo, "you have laid no track that is still there"),
        })
    }
}

/// The first thing that an edit would take away, though its effects know nothing of it: in words, its id and its edge.
fn lost_references<'a>(
    layout: &'a Layout,
    relocation: &Relocation,
    effects: &EditEffects,
) -> Option<(String, &'a str, EdgeId)> {
    let signal = layout
        .signalling
        .signals
        .lost_signal(&layout.railway, relocation, &effects.signals)
        .map(|(id, edge)| (format!("the signal {id}"), id, edge));
    signal.or_else(|| {
        let (spot, edge) = layout.railway.lost_spot(relocation, &effects.lifted_spots)?;
        Some((format!("the spot {}", spot.name), spot.id.as_str(), edge))
    })
}
