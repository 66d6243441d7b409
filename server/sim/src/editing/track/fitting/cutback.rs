//! Taking an open end back along plain track, as a modeller lifts the last of a line to ease it over to another.

use highball_protocol::obj_id;

use crate::{
    geometry::Sample,
    track::{EdgeId, NodeId, Track},
};

/// Less than this is not left of a piece. It is more than a cut would round away.
const SHORTEST_REMNANT: f64 = 1.5;
/// Pieces that are lifted at one end.
const PIECES: usize = 16;

/// What would be lifted, and the open end that it would leave.
pub(super) struct Cutback {
    /// Each edge, with the values of ess between which it goes.
    pub(super) cuts: Vec<(EdgeId, [f64; 2])>,
    /// An objId, since a piece that is cut is laid anew.
    pub(super) node: String,
    pub(super) outward: Sample,
}

impl Cutback {
    /// It goes back by about `distance`, or as far as there is plain track. The last piece of a line stays in part.
    pub(super) fn of(track: &Track, mut node: NodeId, mut distance: f64) -> Option<Self> {
        let mut cuts = Vec::new();
        while distance > 0.0 && cuts.len() < PIECES {
            let (piece, exit) = (&track[track[node].piece], *track[node].exits.first()?);
            if !piece.can_be_cut() {
                break;
            }
            let curve = &track[exit.edge].curve;
            let (length, spare) = (curve.length(), curve.length() - SHORTEST_REMNANT);
            if let Some(behind) = track[track.node_ahead(exit).0].neighbour.filter(|_| spare < distance) {
                cuts.push((exit.edge, [0.0, length]));
                (node, distance) = (behind, distance - length);
                continue;
            }
            let lifted = distance.min(spare);
            if lifted < SHORTEST_REMNANT {
                break;
            }
            let (range, name, outward) = match exit.is_a_to_b {
                true => ([0.0, lifted], "A", curve.at(lifted).turned()),
                false => ([length - lifted, length], "B", curve.at(length - lifted)),
            };
            cuts.push((exit.edge, range));
            return Some(Self { cuts, node: obj_id::join(piece.obj_id(), name), outward });
        }
        Some(Self { cuts, node: track[node].obj_id.clone(), outward: track.outward(node)? })
    }

    /// As the two ends of a small ring may.
    pub(super) fn shares_track_with(&self, other: &Self) -> bool {
        self.cuts.iter().any(|own| other.cuts.iter().any(|cut| cut.0 == own.0))
    }
}
