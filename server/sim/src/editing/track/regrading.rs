//! Gives a revised plan the heights that builders had set on the track that it replaces.

use std::collections::BTreeMap;

use highball_protocol::{Problem, document};
use petgraph::unionfind::UnionFind;

use super::{cutting::SHORTEST_REMNANT, draft::Draft};
use crate::{
    railway::Railway,
    track::{EdgeId, NodeId, PieceId, Place, Relocation, Track},
    units::Micrometres,
};

/// Heights that differ by less are the same.
const SAME_HEIGHT: f64 = 0.005;

pub(crate) struct Regraded {
    /// Nothing if the plan's track stays as it is.
    pub(crate) pieces: Option<Vec<document::Piece>>,
    /// For each run of track that was raised or lowered: one of its old pieces, and whether it could be so again.
    pub(crate) runs: Vec<(String, bool)>,
}

/// A joint of the old track, where the plan has it.
struct RaisedJoint {
    place: Place,
    /// Nothing at the foot of a ramp, which is where the plan says.
    height: Option<f64>,
}

pub(crate) fn regrade(old: &Track, new: &Railway) -> Regraded {
    let (runs, mut draft) = (raised_runs(old, &new.track), Draft::of(new));
    let nodes = draft.make_joints(runs.iter().flat_map(|(_, joints)| joints).map(|joint| joint.place));
    let mut raise = |joints: &[RaisedJoint]| {
        let mut rises = Vec::new();
        for RaisedJoint { place, height } in joints {
            let Some(height) = height else { continue };
            let node = draft.track.find_node(nodes.get(&(place.edge, place.ess))?).ok()?;
            let rise = height - draft.track[node].position.y;
            rises.extend((rise.abs() > SAME_HEIGHT).then_some((node, rise)));
        }
        let mut attempt = draft.clone();
        attempt.allow_much();
        attempt.raise(rises).ok().map(|()| draft = attempt)
    };
    let runs = Vec::from_iter(runs.iter().map(|(name, joints)| (name.clone(), raise(joints).is_some())));
    let track = draft.finish().track;
    let definitions =
        || track.pieces_as_laid().into_iter().map(|it| track[it].in_state(track[it].settings.state)).collect();
    Regraded { pieces: runs.iter().any(|(_, is_kept)| *is_kept).then(definitions), runs }
}

/// Each is named by its first piece. A plan with no heights of its own says nothing against any that the layout has.
fn raised_runs(old: &Track, new: &Track) -> Vec<(String, Vec<RaisedJoint>)> {
    let mut heights = new.pieces().flat_map(|(_, piece)| &piece.nodes).map(|&node| new[node].position.y);
    let level = heights.next().filter(|first| heights.all(|height| (height - first).abs() <= SAME_HEIGHT));
    let is_set = |piece: PieceId| level.is_some() || old[piece].settings.raised;
    let is_off_level = |&node: &NodeId| level.is_none_or(|level| (old[node].position.y - level).abs() > SAME_HEIGHT);
    let mut pieces = old.pieces_as_laid();
    pieces.retain(|&piece| is_set(piece) && old[piece].nodes.iter().any(is_off_level));
    if pieces.is_empty() {
        return Vec::new();
    }

    let relocation = Relocation::of_plan(old, new);
    let joint = |&node: &NodeId| {
        let place = relocation.place(*old[node].exits.first()?)?;
        let is_between_set = old[node].neighbour.is_none_or(|other| is_set(old[other].piece));
        let differs = |height: &f64| (height - new.sample(place).position.y).abs() > SAME_HEIGHT;
        let height = Some(old[node].position.y).filter(|height| is_between_set && differs(height));
        Some(RaisedJoint { place, height })
    };
    let joints = pieces.into_iter().map(|piece| (piece, Vec::from_iter(old[piece].nodes.iter().filter_map(joint))));
    let joints = Vec::from_iter(joints.filter(|(_, joints)| joints.iter().any(|joint| joint.height.is_some())));

    let index_of = BTreeMap::from_iter(joints.iter().enumerate().map(|(index, (piece, _))| (*piece, index)));
    let mut connected = UnionFind::<usize>::new(joints.len());
    for (&piece, &index) in &index_of {
        let neighbours = old[piece].nodes.iter().filter_map(|&node| index_of.get(&old[old[node].neighbour?].piece));
        neighbours.for_each(|&other| _ = connected.union(index, other));
    }
    let (mut runs, mut run_of) = (Vec::new(), BTreeMap::new());
    for (index, (piece, joints)) in joints.into_iter().enumerate() {
        let run = *run_of.entry(connected.find(index)).or_insert(runs.len());
        match runs.get_mut(run) {
            None => runs.push((old[piece].obj_id().to_owned(), joints)),
            Some((_, all)) => all.extend(joints),
        }
    }
    runs
}

impl Draft<'_> {
    /// Cuts plain track at some of its places. Gives the objId of the node at each, where there can be one.
    fn make_joints(&mut self, places: impl Iterator<Item = Place>) -> BTreeMap<(EdgeId, Micrometres), String> {
        let mut by_edge = BTreeMap::<_, Vec<_>>::new();
        places.for_each(|place| by_edge.entry(place.edge).or_default().push(place.ess));
        let mut nodes = BTreeMap::new();
        for (edge, mut wanted) in by_edge {
            wanted.sort_unstable();
            self.allow_much();
            let Ok(joints) = self.split(edge, &wanted) else { continue };
            for ess in wanted {
                let nearest =
                    joints.iter().map(|(at, node)| ((at - ess.si()).abs(), node)).min_by(|a, b| a.0.total_cmp(&b.0));
                let near = nearest.filter(|(distance, _)| *distance <= 2.0 * SHORTEST_REMNANT);
                nodes.extend(near.map(|(_, node)| ((edge, ess), node.clone())));
            }
        }
        nodes
    }

    /// Gives the ess and the objId of every node along what was the edge.
    fn split(&mut self, mut edge: EdgeId, wanted: &[Micrometres]) -> Result<Vec<(f64, String)>, Problem> {
        let (piece, length) = (self.track.piece_of(edge), self.track[edge].curve.length());
        let (id, can_cut) = (piece.obj_id().to_owned(), piece.can_be_cut());
        let (mut joints, mut start) = (Vec::new(), 0.0);
        for ess in wanted.iter().map(|ess| ess.si()).filter(|_| can_cut) {
            if (ess - start).min(length - ess) > 2.0 * SHORTEST_REMNANT {
                let first = self.split_off(edge, 0.0, ess - start)?;
                joints.push((start, self.track[self.track[self.track[first].edges[0]].node_a].obj_id.clone()));
                (edge, start) = (self.track[self.track.find_piece(&id)?].edges[0], ess);
            }
        }
        let ends = [(start, self.track[edge].node_a), (length, self.track[edge].node_b)];
        joints.extend(ends.map(|(ess, node)| (ess, self.track[node].obj_id.clone())));
        Ok(joints)
    }
}
