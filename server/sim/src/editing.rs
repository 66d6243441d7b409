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
pub(crate) use journal::Journal;
pub use journal::{JournalChanges, JournalEntry};
pub(crate) use reverting::before_command;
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

impl Editor {
    /// For any command that the layout's subsystems do not take.
    pub(crate) fn obey(&mut self, layout: &mut Layout, actor: &Actor, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Undo {} => self.undo(layout, actor),
            Command::Redo {} => self.redo(layout, actor),
            Command::TakeBack { member, since } => self.take_back(layout, actor, member, *since),
            Command::Back { piece } => {
                let piece = self.own_piece(layout, actor, piece.as_deref())?;
                self.edit(layout, actor, &Command::RemovePiece { piece })
            }
            command => self.edit(layout, actor, command),
        }
    }
}
