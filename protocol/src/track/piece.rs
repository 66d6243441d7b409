//! Pieces of track, and what all their types have in common.

use super::{
    general::{General, Turnout},
    look::Look,
    plain::{Easement, Helix, Path, Section},
};
use crate::json::tagged;

tagged! {
    /// A group of nodes and edges, with at most one switch.
    pub enum Piece as "Piece" {
        /// One straight or one arc.
        Section(Section),
        /// A curve that climbs evenly, through any angle.
        Helix(Helix),
        /// A curve that tightens gradually from a straight.
        Easement(Easement),
        /// Track through points, which may lean, twist and go upside down.
        Path(Path),
        /// A turnout whose curve bends left.
        TurnoutLeft(Turnout),
        /// A turnout whose curve bends right.
        TurnoutRight(Turnout),
        /// Any nodes, edges and switch states.
        General(General),
    }
}

/// Matches the types that are one edge from A to B, and binds some of the fields that they share.
macro_rules! plain {
    ($($field:ident),*) => {
        Piece::Section(Section { $($field,)* .. })
            | Piece::Helix(Helix { $($field,)* .. })
            | Piece::Easement(Easement { $($field,)* .. })
            | Piece::Path(Path { $($field,)* .. })
    };
}

/// The same for the types that may have a switch.
macro_rules! switched {
    ($($field:ident),*) => {
        Piece::TurnoutLeft(Turnout { $($field,)* .. })
            | Piece::TurnoutRight(Turnout { $($field,)* .. })
            | Piece::General(General { $($field,)* .. })
    };
}

/// What can be changed about any piece without laying it again. Internal: not part of the compatibility promise.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub name: Option<String>,
    pub look: Option<Look>,
    pub layer: Option<String>,
    pub tunnel: bool,
    pub raised: bool,
    pub speed_limit: Option<f64>,
    pub state: u32,
    pub locked: bool,
}

impl Piece {
    /// The piece's id, with which the ids of its nodes, edges and switch begin.
    pub fn obj_id(&self) -> &str {
        let (plain!(obj_id) | switched!(obj_id)) = self;
        obj_id
    }

    #[doc(hidden)]
    pub fn settings(&self) -> Settings {
        let (plain!(name, look, layer, tunnel, raised, speed_limit)
        | switched!(name, look, layer, tunnel, raised, speed_limit)) = self;
        let (state, locked) = if let switched!(state, locked) = *self { (state, locked) } else { (0, false) };
        Settings {
            name: name.clone(),
            look: *look,
            layer: layer.clone(),
            tunnel: *tunnel,
            raised: *raised,
            speed_limit: *speed_limit,
            state,
            locked,
        }
    }

    #[doc(hidden)]
    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings();
        change(&mut settings);
        let (plain!(name, look, layer, tunnel, raised, speed_limit)
        | switched!(name, look, layer, tunnel, raised, speed_limit)) = self;
        (*name, *look, *layer, *tunnel) = (settings.name, settings.look, settings.layer, settings.tunnel);
        (*raised, *speed_limit) = (settings.raised, settings.speed_limit);
        if let switched!(state, locked) = self {
            (*state, *locked) = (settings.state, settings.locked);
        }
    }

    /// What each node says of its neighbour, in the order of the nodes.
    #[doc(hidden)]
    pub fn neighbours_mut(&mut self) -> Vec<&mut Option<String>> {
        match self {
            plain!(neighbour_a, neighbour_b) => vec![neighbour_a, neighbour_b],
            Self::TurnoutLeft(turnout) | Self::TurnoutRight(turnout) => {
                vec![&mut turnout.neighbour_a, &mut turnout.neighbour_b0, &mut turnout.neighbour_b1]
            }
            Self::General(general) => general.nodes.iter_mut().map(|node| &mut node.neighbour).collect(),
        }
    }
}
