//! A copy of the track that is being edited, and the few steps of which every edit is made.

mod inspection;

use std::collections::BTreeSet;

use derive_more::{Deref, DerefMut};
use glam::Vec3Swizzles;
use highball_protocol::{Problem, document::Piece, limits, scenery::Scenery};
pub(super) use inspection::Collision;
use rstar::AABB;

use crate::{
    check::{Within, Work, check_id},
    railway::Railway,
    track::{EdgeId, IndexItem, Joint, NodeId, PieceId, Revision, SHARP, SpatialIndex, Tolerated, Track},
};

#[derive(Clone, Deref, DerefMut)]
pub(crate) struct Draft<'a> {
    #[deref]
    #[deref_mut]
    revision: Revision,
    old: &'a Track,
    switches: &'a [u32],
    old_index: &'a SpatialIndex,
    /// Of the new pieces, unless they are being put back.
    new_index: SpatialIndex,
    /// New pieces that are just what a cut has left of old track, and so need no inspection.
    pub(super) remnants: BTreeSet<PieceId>,
    /// Pieces whose fouls have been forgotten.
    without_fouls: BTreeSet<PieceId>,
    /// Track from before this ordinal is known to be clear of what is being put back.
    since: Option<u64>,
    pub(super) work: Work,
    fouling_work: usize,
}

fn allowance(left: usize) -> Work {
    Work { left, too_much: "this edit comes near too much other track to check at once; lay it in shorter pieces" }
}

impl<'a> Draft<'a> {
    pub(crate) fn of(Railway { track: old, switches, spatial_index: old_index, .. }: &'a Railway) -> Self {
        let revision = Revision { track: old.clone(), ..Revision::default() };
        let (new_index, remnants, without_fouls, since) = Default::default();
        let (work, fouling_work) = (allowance(limits::EDIT_WORK), limits::EDIT_WORK);
        Self { revision, old, switches, old_index, new_index, remnants, without_fouls, since, work, fouling_work }
    }

    /// From now on, whatever is added is being put back: it stood together once, before the ordinal `since`.
    pub(crate) fn put_back(&mut self, since: u64, tolerated: &Tolerated) {
        self.since = Some(since);
        self.allow_much();
        self.tolerated.extend(tolerated.iter().cloned());
    }

    /// For an edit that may be as large as the layout.
    pub(super) fn allow_much(&mut self) {
        (self.work, self.fouling_work) = (allowance(20 * limits::EDIT_WORK), usize::MAX);
    }

    pub(crate) fn finish(self) -> Revision {
        self.revision
    }

    /// Makes an edit in each of some ways, until one passes inspection. If none does, the first is left to be seen.
    pub(super) fn first_that_fits<T>(
        &mut self,
        ways: impl IntoIterator<Item = T>,
        edit: impl Fn(&mut Self, T) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        let mut first_failure = None;
        for way in ways {
            let mut attempt = self.clone();
            let Err(problem) = edit(&mut attempt, way).and_then(|()| attempt.inspect()) else {
                *self = attempt;
                return Ok(());
            };
            self.work = attempt.work.clone();
            first_failure.get_or_insert((attempt, problem));
        }
        let Some((attempt, problem)) = first_failure else { return Ok(()) };
        *self = attempt;
        Err(problem)
    }

    pub(super) fn is_new(&self, piece: PieceId) -> bool {
        self.track[piece].ordinal >= self.old.laid
    }

    /// The id that was asked for, or one that has not been used.
    pub(super) fn new_id(&self, wanted: Option<&str>) -> Result<String, Problem> {
        match wanted {
            Some(id) => check_id(id).within("objId").map(|()| id.to_owned()),
            None => Ok(self.unused_id("p")),
        }
    }

    /// For one more piece that belongs with another. No number comes twice, or it could take an id that undo needs.
    pub(super) fn sibling_id(&self, id: &str) -> String {
        self.unused_id(&format!("{}-", &id[..id.len().min(limits::ID_LENGTH - 21)]))
    }

    fn unused_id(&self, stem: &str) -> String {
        let is_unused = |id: &String| self.track.find_piece(id).is_err() && self.old.find_piece(id).is_err();
        (self.track.laid + 1..).map(|number| format!("{stem}{number}")).find(is_unused).unwrap_or_default()
    }

    /// Lays a piece, and joins it to those of the nodes that it names which are there, and to open ends that it meets.
    pub(super) fn lay(&mut self, definition: Piece) -> Result<PieceId, Problem> {
        Ok(self.lay_all([definition])?[0])
    }

    /// Every joint that is named comes first, so that no end takes another that merely lies near.
    pub(crate) fn lay_all(&mut self, definitions: impl IntoIterator<Item = Piece>) -> Result<Vec<PieceId>, Problem> {
        let (mut pieces, mut named) = (Vec::new(), Vec::new());
        for mut definition in definitions {
            let names: Vec<_> = definition.neighbours_mut().into_iter().map(Option::take).collect();
            let (piece, own_joints) = self.add(definition)?;
            own_joints.iter().try_for_each(|joint| self.track.make_joint(joint))?;
            named.extend(self.track[piece].nodes.iter().zip(names).filter_map(|(&node, name)| Some((node, name?))));
            pieces.push(piece);
        }
        for (node, name) in named {
            let _ = self.track.find_node(&name).and_then(|other| self.track.join(node, other));
        }
        pieces.iter().try_for_each(|&piece| self.join_open_ends(piece))?;
        Ok(pieces)
    }

    /// The same, but a node that it names has to be joined.
    pub(super) fn add_piece(&mut self, definition: &Piece) -> Result<(), Problem> {
        let (piece, joints) = self.add(definition.clone())?;
        let joined = joints.iter().try_for_each(|joint| self.track.make_joint(joint));
        self.join_open_ends(piece).and(joined)
    }

    fn add(&mut self, definition: Piece) -> Result<(PieceId, Vec<Joint>), Problem> {
        let (piece, joints) = self.track.add(definition)?;
        let ordinal = self.track[piece].ordinal;
        self.laid.insert(ordinal, piece);
        if self.since.is_none() {
            self.new_index.add_piece(&self.revision.track, piece);
        }
        Ok((piece, joints))
    }

    fn join_open_ends(&mut self, piece: PieceId) -> Result<(), Problem> {
        for node in self.track[piece].nodes.clone() {
            if let Some(other) = self.end_met_by(node)? {
                self.track.join(node, other)?;
            }
        }
        self.track.record_joints(piece);
        self.forget_fouls_near(piece);
        Ok(())
    }

    fn end_met_by(&mut self, node: NodeId) -> Result<Option<NodeId>, Problem> {
        if self.track[node].neighbour.is_some() {
            return Ok(None);
        }
        let position = self.track[node].position;
        let corners = [-limits::JOINT_GAP, limits::JOINT_GAP].map(|reach| (position.xz() + reach).into());
        let near = self.items_within(AABB::from_corners(corners[0], corners[1]))?;
        let track = &self.track;
        let ends = near.iter().filter_map(IndexItem::edge).flat_map(|edge| track[edge].nodes());
        let gap = |other: NodeId| track[other].position.distance(position);
        let is_own_far_end = |other: NodeId| {
            let mut far_ends = track[node].exits.iter().map(|&exit| track.node_ahead(exit));
            far_ends.any(|(far, length)| far == other && length.si() <= 2.0 * limits::JOINT_GAP)
        };
        let meets = |&other: &NodeId| {
            track[other].neighbour.is_none()
                && gap(other) <= limits::JOINT_GAP
                && track.kink(node, other).is_some_and(|kink| kink <= SHARP)
                && !is_own_far_end(other)
        };
        Ok(ends.filter(meets).min_by(|&one, &other| gap(one).total_cmp(&gap(other))))
    }

    /// Gives the piece as it was, with all its neighbours named.
    pub(crate) fn lift(&mut self, piece: PieceId) -> Piece {
        let (ordinal, is_new) = (self.track[piece].ordinal, self.is_new(piece));
        let state = if is_new { self.track[piece].settings.state } else { self.switches[piece.slot()] };
        let definition = self.track.with_joints(piece, state);
        if is_new {
            self.laid.remove(&ordinal);
            self.remnants.remove(&piece);
            self.new_index.remove_piece(&self.revision.track, piece);
        } else {
            self.tolerate_overlaps(piece);
            self.lifted.insert(ordinal, piece);
        }
        self.forget_fouls_near(piece);
        self.without_fouls.remove(&piece);
        self.track.remove(piece);
        definition
    }

    /// Only a draft in which nothing else has been done.
    pub(crate) fn lift_everything(&mut self) {
        self.lifted = self.old.pieces().map(|(id, piece)| (piece.ordinal, id)).collect();
        self.removed_scenery = self.old.scenery().cloned().collect();
        self.track = self.old.emptied();
    }

    /// Forgets the fouls and overlaps that could differ with or without one piece.
    fn forget_fouls_near(&mut self, piece: PieceId) {
        let edges = self.track.edges_near(piece);
        for other in BTreeSet::from_iter(edges.iter().flat_map(|&edge| self.track.searchers(edge))) {
            self.forget_overlaps(self.track[other].fouled.clone());
            self.track.forget_fouls(other);
            self.without_fouls.insert(other);
        }
        self.forget_overlaps(edges);
    }

    fn forget_overlaps(&mut self, edges: impl IntoIterator<Item = EdgeId>) {
        let Revision { track, refouled, .. } = &mut self.revision;
        for edge in edges {
            refouled.extend(track.forget_overlaps(edge).into_iter().chain([edge]));
        }
    }

    pub(crate) fn add_scenery(&mut self, scenery: &Scenery) -> Result<(), Problem> {
        self.track.add_scenery(scenery)?;
        self.added_scenery.push(scenery.clone());
        Ok(())
    }

    pub(crate) fn remove_scenery(&mut self, id: &str) -> Result<(), Problem> {
        let scenery = self.track.find_scenery(id)?.clone();
        self.track.remove_scenery(id);
        self.removed_scenery.push(scenery);
        Ok(())
    }
}
