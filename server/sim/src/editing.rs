//! Builders' edits, and the way back from them and from members' other changes.

mod edits;
mod former_track;
mod journal;
mod reverting;
mod revised_plan;
mod step;
mod taking_back;
mod track;
mod undoing;

pub(crate) use edits::{preview, would_displace};
use highball_protocol::{Command, Problem};
use journal::EntryKind;
pub(crate) use journal::Journal;
pub use journal::{JournalChanges, JournalEntry};
use reverting::before_command;
pub(crate) use revised_plan::inherit;

use crate::{layout::Layout, members::Actor};

#[derive(Default)]
pub(crate) struct Editor {
    pub(crate) journal: Journal,
    /// When the command that is being applied was given, in seconds since 1970. Only the journal goes by this.
    pub(crate) time: u64,
    /// An edit was too large for events, so clients need the whole state.
    pub(crate) needs_welcome: bool,
}

/// One member's command, as the editor works on it.
pub(crate) struct Editing<'a> {
    pub(crate) editor: &'a mut Editor,
    pub(crate) layout: &'a mut Layout,
    pub(crate) actor: &'a Actor,
}

impl Editing<'_> {
    /// Has the layout's subsystems carry a command out, or else takes it as an edit. Keeps the way back.
    pub(crate) fn apply(&mut self, command: &Command) -> Result<(), Problem> {
        let before = before_command(self.layout, command);
        match command {
            Command::Undo {} => self.undo_or_redo(EntryKind::Done, "you have no edit to take back"),
            Command::Redo {} => self.undo_or_redo(EntryKind::Undone, "you have taken back no edit since your last"),
            Command::TakeBack { member, since } => self.take_back(member, *since),
            Command::Back { piece } => self.edit(&Command::RemovePiece { piece: self.own_piece(piece.as_deref())? }),
            command => self.layout.obey(self.actor, command).unwrap_or_else(|| self.edit(command)),
        }?;
        self.layout.settle();
        self.note(command, before);
        Ok(())
    }
}
