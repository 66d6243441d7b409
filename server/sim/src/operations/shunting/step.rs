//! What a plan is made of. It names vehicles by their ids, and so outlasts the model that it was made on.

use super::span::Path;

/// Vehicles that are coupled, listed along the track that they stand on.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Standing {
    pub(crate) vehicles: Vec<String>,
    pub(crate) path: Path,
}

/// One trip of the engine.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// The way of the leading buffer. The train changes direction between one and the next. There may be none.
    pub(crate) runs: Vec<Path>,
    pub(crate) action: Action,
    /// The engine's train afterwards.
    pub(crate) train: Standing,
    /// The stop that it belongs to, or one past the last.
    pub(crate) stop: u32,
}

/// What happens at the end of a trip. Vehicles are listed from the engine outwards.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Arrive,
    Couple(Standing),
    Leave(Standing),
    Park,
}

impl Action {
    pub(crate) fn cut(&self) -> Option<&Standing> {
        match self {
            Self::Couple(cut) | Self::Leave(cut) => Some(cut),
            Self::Arrive | Self::Park => None,
        }
    }
}
