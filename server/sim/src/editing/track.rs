//! Works out edits to the track. Each is made on a [`Draft`], a copy of it, so one that is refused has changed nothing.
//!
//! Nothing here knows of trains: the railway decides whether a finished [`Revision`](crate::track::Revision) can be carried out.

mod bridging;
mod crossing;
mod cutting;
mod draft;
mod extending;
mod fitting;
mod heights;
mod regrading;

pub(super) use draft::Draft;
use highball_protocol::{Code, Command, Problem};
pub(super) use regrading::regrade;

use crate::check::Within;

impl Draft<'_> {
    /// After a refusal, the draft shows as much as was done.
    pub(crate) fn plan(&mut self, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Extend(extension) => self.extend(extension)?,
            Command::Connect(connection) => self.connect(connection)?,
            Command::InsertTurnout(insertion) => self.insert_turnout(insertion)?,
            Command::SetHeight { node, height } => self.set_height(node, *height)?,
            Command::AddPiece { piece } => self.add_piece(piece).within("piece")?,
            Command::RemovePiece { piece } => _ = self.lift(self.track.find_piece(piece).within("piece")?),
            Command::Clear { .. } => self.lift_everything(),
            Command::PlaceScenery { scenery } => self.add_scenery(scenery).within("scenery")?,
            Command::RemoveScenery { scenery } => self.remove_scenery(scenery).within("scenery")?,
            _ => return Err(Problem::new(Code::BadField, "that command lays and lifts nothing").within("type")),
        }
        self.inspect()
    }
}
