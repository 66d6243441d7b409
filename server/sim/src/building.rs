//! Works out edits. Each is made on a [`Draft`], a copy of the track, so one that is refused has changed nothing.
//!
//! Nothing here knows of trains: the world decides whether a finished [`Revision`] can be carried out.

mod bridging;
mod catalogue;
mod cutting;
mod draft;
mod extending;
mod fitting;
mod heights;
mod junctions;
mod meeting;
mod regrading;
mod revision;
mod rides;
mod site;

pub use catalogue::catalogue;
pub(crate) use draft::Draft;
use highball_protocol::{Code, Command, Problem};
pub(crate) use regrading::regrade;
pub(crate) use revision::{Revision, Tolerated};

use crate::check::Within;

/// The radius of the catalogue's curves and turnouts.
const USUAL_RADIUS: f64 = 40.0;

impl Draft<'_> {
    /// After a refusal, the draft shows as much as was done.
    pub(crate) fn plan(&mut self, command: &Command) -> Result<(), Problem> {
        match command {
            Command::Extend(extension) => self.extend(extension),
            Command::Connect(connection) => self.connect(connection),
            Command::InsertTurnout(insertion) => self.insert_turnout(insertion),
            Command::SetHeight { node, height } => self.set_height(node, *height),
            Command::AddPiece { piece } => self.add_piece(piece).within("piece"),
            Command::RemovePiece { piece } => {
                self.lift(self.track.find_piece(piece).within("piece")?);
                Ok(())
            }
            Command::Clear { .. } => {
                self.lift_everything();
                Ok(())
            }
            Command::PlaceScenery { scenery } => self.plant(scenery).within("scenery"),
            Command::RemoveScenery { scenery } => self.sweep(scenery).within("scenery"),
            _ => Err(Problem::new(Code::BadField, "that command lays and lifts nothing").within("type")),
        }?;
        self.inspect()
    }
}

fn unsuitable(detail: impl AsRef<str>) -> Problem {
    Problem::new(Code::TrackUnsuitable, detail)
}
