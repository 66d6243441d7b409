//! Who has reserved which switch. A reserved switch is not thrown, and no train trails through it.

use super::{Railway, claims::Owner};
use crate::track::PieceId;

impl Railway {
    pub(crate) fn is_reserved(&self, piece: PieceId) -> bool {
        self.reserver(piece).is_some()
    }

    pub(super) fn reserver(&self, piece: PieceId) -> Option<Owner> {
        self.track[piece].edges.iter().find_map(|&edge| Some(self.reserved.on(edge).first()?.1))
    }

    pub(crate) fn owner_id(&self, owner: Owner) -> &str {
        match owner {
            Owner::Train(train) => self.trains[train].id(),
            Owner::Route(route) => &self.route_ids[route],
        }
    }

    /// What sentences call it.
    pub(crate) fn owner_label(&self, owner: Owner) -> String {
        match owner {
            Owner::Train(train) => self.trains[train].consist.label().to_owned(),
            Owner::Route(_) => format!("the route {}", self.owner_id(owner)),
        }
    }
}
