//! The command `extend`: a shape from the catalogue, at an open end.

use highball_protocol::{Code, Problem, building::Extension, obj_id};

use super::draft::Draft;
use crate::{
    catalogue::{LevelPose, Shape, unsuitable},
    check::{self, Within},
    geometry::wrapped,
    track::{NodeId, PieceId, Track},
};

/// Radians: enough for the steepest climb to meet the steepest fall.
const SHARPEST_CREST: f64 = 0.6;
/// The step in the lean that a joint may have, as when a rigid turnout stands on a grade.
const LEAN_STEP: f64 = 0.06;

/// An open node, looking out of the track.
#[derive(Clone, Copy)]
pub(super) struct OpenEnd {
    pub(super) node: NodeId,
    pub(super) pose: LevelPose,
    pub(super) cross_slope: f64,
}

impl Draft<'_> {
    pub(super) fn extend(&mut self, wanted: &Extension) -> Result<(), Problem> {
        let (shape, id) = (Shape::find(&wanted.shape)?, self.new_id(wanted.obj_id.as_deref())?);
        let (node, pose, slope) = self.start_of(wanted)?;
        let (mut sketch, name) = (shape.sketch(&id, wanted)?, wanted.entry.as_deref().unwrap_or("A"));
        sketch.slopes[0] = slope;
        if name == "B" {
            (sketch.rise, sketch.slopes) = (-sketch.rise, [sketch.slopes[1], -slope]);
        }

        let (sample, piece) = shape.sample(&sketch)?;
        let (entry, local) = entry(&sample, piece, name)?;
        sketch.start = pose.origin_for(local);
        let mut definition = (shape.draw)(&sketch)?;
        *definition.neighbours_mut().swap_remove(entry) = node.map(|node| self.track[node].obj_id.clone());

        let piece = self.lay(definition)?;
        let entry = self.track[piece].nodes[entry];
        let far_end = self.track.node_ahead(self.track[entry].exits[0]).0;
        self.far_end = Some(self.track[far_end].position);
        if let Some(node) = node {
            self.track.join(entry, node)?;
            self.check_joint(node, entry)?;
        }
        self.cross_or_bridge(wanted.meeting)
    }

    /// The open node if there is one, where it is, and its cross slope.
    fn start_of(&self, wanted: &Extension) -> Result<(Option<NodeId>, LevelPose, f64), Problem> {
        let either = |detail: &str| Err(Problem::new(Code::BadField, detail).within("node"));
        match (&wanted.node, wanted.position, wanted.heading) {
            (Some(node), None, None) => {
                self.open_end(node).within("node").map(|end| (Some(end.node), end.pose, end.cross_slope))
            }
            (Some(_), ..) => either("give either an open `node`, or a `position` and a `heading`"),
            (None, None, _) if self.track.len() > 0 => either("give an open `node`, or a `position` for new track"),
            (None, position, heading) => {
                let position = check::vector("position", position.unwrap_or_default())?;
                Ok((None, LevelPose { position, heading: check::heading(heading.unwrap_or_default())? }, 0.0))
            }
        }
    }

    pub(super) fn open_end(&self, obj_id: &str) -> Result<OpenEnd, Problem> {
        let node = self.track.find_node(obj_id)?;
        if let Some(other) = self.track.neighbour_name(node) {
            return Err(Problem::new(Code::NodeJoined, format!("{obj_id} is joined to {other}; choose an open end")));
        }
        let outward = self.track.outward(node).ok_or_else(|| unsuitable(format!("no track leads to {obj_id}")))?;
        Ok(OpenEnd { node, pose: outward.into(), cross_slope: outward.cross_slope() })
    }

    /// Shapes start level, or at their own gradient, which may not suit the track that they join.
    pub(super) fn check_joint(&self, old: NodeId, new: NodeId) -> Result<(), Problem> {
        let name = &self.track[old].obj_id;
        let [one, other] = [old, new].map(|node| self.track.outward(node).map_or(0.0, |it| it.cross_slope()));
        if self.track.kink(old, new).is_some_and(|kink| kink > SHARPEST_CREST) {
            Err(unsuitable(format!("the track at {name} is too steep to meet this; level it with a path first")))
        } else if wrapped(one + other).abs() > LEAN_STEP {
            Err(unsuitable(format!("the track at {name} leans differently from this; ease it with plain track first")))
        } else {
            Ok(())
        }
    }
}

/// The index of one of a piece's nodes, and where that is, looking in.
fn entry(track: &Track, piece: PieceId, name: &str) -> Result<(usize, LevelPose), Problem> {
    let nodes = &track[piece].nodes;
    let names = Vec::from_iter(nodes.iter().filter_map(|&node| Some(obj_id::split(&track[node].obj_id)?.1)));
    let unknown = || Problem::new(Code::UnknownNode, format!("this shape's nodes are {}", names.join(", ")));
    let index = names.iter().position(|&each| each == name).ok_or_else(unknown).within("entry")?;
    let outward = track.outward(nodes[index]).ok_or_else(unknown).within("entry")?;
    Ok((index, LevelPose::from(outward.turned())))
}
