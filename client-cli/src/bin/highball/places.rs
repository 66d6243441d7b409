//! From what people call a piece of track to its edge or its spot.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use highball_client::Layout;
use highball_protocol::{jobs::Spot, track::Edge};

use crate::{
    find::{self, Piece},
    words::some_of,
};

/// A layout's edges, and the names that lead to them.
pub(crate) struct Places {
    edges: Vec<Edge>,
    spots: Vec<Spot>,
    piece_names: BTreeMap<String, String>,
}

impl Places {
    pub(crate) async fn of(layout: &Layout) -> Result<Self> {
        let state = find::settings(layout).await?;
        Ok(Self { edges: layout.track().await?.edges, spots: state.spots, piece_names: state.piece_names })
    }

    /// The id of the spot that is meant, if one is. An edge's id comes first.
    pub(crate) fn spot(&self, wanted: &str) -> Result<Option<String>> {
        if self.edges.iter().any(|edge| edge.obj_id == wanted) {
            return Ok(None);
        }
        Ok(find::any(self.spots.clone(), wanted)?.map(|spot| spot.id))
    }

    /// For a distance along an edge. A spot stands for its longest edge, and a piece for its only one.
    pub(crate) fn edge(&self, wanted: &str) -> Result<String> {
        if self.edges.iter().any(|edge| edge.obj_id == wanted) {
            return Ok(wanted.into());
        }
        let spot = find::any(self.spots.clone(), wanted)?;
        let on_spot = spot.iter().flat_map(|spot| self.edges.iter().filter(|edge| spot.edges.contains(&edge.obj_id)));
        if let Some(longest) = on_spot.max_by(|one, other| one.length.total_cmp(&other.length)) {
            return Ok(longest.obj_id.clone());
        }
        let Some(piece) = find::any(self.pieces(), wanted)? else {
            bail!(
                "there is no edge, spot or piece {wanted} (`highball track LAYOUT` and `highball spot list LAYOUT` show them)"
            );
        };
        let edges = self.edges.iter().filter(|edge| edge.piece == piece.id);
        match &Vec::from_iter(edges.map(|edge| edge.obj_id.clone()))[..] {
            [only] => Ok(only.clone()),
            several => bail!("{wanted} has several edges: give one of {}", some_of(several)),
        }
    }

    pub(crate) fn piece(&self, wanted: &str) -> Result<String> {
        Ok(find::one(self.pieces(), wanted)?.id)
    }

    fn pieces(&self) -> Vec<Piece> {
        let ids = self.edges.chunk_by(|one, other| one.piece == other.piece).map(|edges| &edges[0].piece);
        ids.map(|id| Piece { id: id.clone(), name: self.piece_names.get(id).cloned() }).collect()
    }
}
