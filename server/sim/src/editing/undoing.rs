//! Each member's own undo and redo.

use std::collections::BTreeSet;

use highball_protocol::{Code, Problem};

use super::{
    Editing,
    edits::Edit,
    journal::EntryKind,
    step::{LaterJoints, UndoStep, conflict},
};
use crate::{check::Within, layout::Layout};

impl Editing<'_> {
    /// Reverses the member's last edit of a kind. Those that others have left nothing of are passed over, for good.
    pub(super) fn undo_or_redo(&mut self, kind: EntryKind, nothing: &str) -> Result<(), Problem> {
        let numbers = self.editor.journal.edits(&self.actor.member.id, kind);
        let with_effect = |(index, &number): (usize, &u64)| {
            Some((index, self.editor.journal.way_back::<UndoStep>(number).filter(|step| step.has_effect(self.layout))?))
        };
        let found = numbers.iter().enumerate().find_map(with_effect);
        let (index, step) = found.ok_or_else(|| Problem::new(Code::NothingToUndo, nothing))?;
        let way_back = self.take_step(&step, LaterJoints::Hold)?;
        self.editor.journal.record_reversal(numbers[index], self.editor.time, &way_back);
        numbers[..index].iter().for_each(|&number| self.editor.journal.discard(number));
        Ok(())
    }

    /// Gives the step that makes the edit again.
    pub(super) fn take_step(&mut self, step: &UndoStep, joints: LaterJoints) -> Result<UndoStep, Problem> {
        let Layout { railway, signalling, .. } = &*self.layout;
        let edit = Edit::new(&railway.track, step.retrace(railway, joints)?);
        // A step must not take away what it knows nothing of.
        let signal = signalling.signals.lost_signal(railway, &edit.relocation, &step.effects.signals);
        let lost = signal.map(|(id, edge)| (format!("the signal {id}"), id, edge)).or_else(|| {
            let (spot, edge) = railway.lost_spot(&edit.relocation, &step.effects.lifted_spots)?;
            Some((format!("the spot {}", spot.name), spot.id.as_str(), edge))
        });
        if let Some((what, id, edge)) = lost {
            let piece = railway.track.piece_of(edge).obj_id();
            return Err(conflict(id, format!("{what} has since been put on {piece}; it has to go first")));
        }
        self.apply_edit(edit, &step.effects)
    }

    /// For the command `back`: the piece that is named if it is the member's, or else their newest.
    pub(super) fn own_piece(&self, wanted: Option<&str>) -> Result<String, Problem> {
        let track = &self.layout.railway.track;
        wanted.map(|piece| track.find_piece(piece)).transpose().within("piece")?;
        // An id may have been used again, so only the last to lay it counts.
        let mut seen = BTreeSet::new();
        let candidates =
            self.editor.journal.pieces_laid().filter(|(piece, _)| wanted.is_none_or(|wanted| wanted == *piece));
        let mut own = candidates.filter(|(piece, member)| seen.insert(*piece) && *member == self.actor.member.id);
        let found = own.find(|(piece, _)| track.find_piece(piece).is_ok());
        found.map(|(piece, _)| piece.to_owned()).ok_or_else(|| match wanted {
            Some(piece) => conflict(piece, format!("you did not lay {piece}, so it stays; remove it if it has to go")),
            None => Problem::new(Code::NothingToUndo, "you have laid no track that is still there"),
        })
    }
}
