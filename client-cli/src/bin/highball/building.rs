//! What the `build` commands, the log and the cab have in common about laying track.

use std::collections::HashSet;

use highball_protocol::{
    Code, Problem,
    building::{Extension, TrackChange},
    track::Track,
};
use serde::Serialize;

use crate::words::{point, some_of};

/// The sizes that a shape may take, in the order in which they are shown.
pub(crate) static SIZES: [Size; 5] = [
    Size { name: "length", is_angle: false, step: 5.0, field: |it| &mut it.length },
    Size { name: "radius", is_angle: false, step: 5.0, field: |it| &mut it.radius },
    Size { name: "angle", is_angle: true, step: 5.0, field: |it| &mut it.angle },
    Size { name: "rise", is_angle: false, step: 0.5, field: |it| &mut it.rise },
    Size { name: "bank", is_angle: true, step: 5.0, field: |it| &mut it.bank },
];

/// People give angles in degrees, and the server takes radians.
pub(crate) struct Size {
    pub(crate) name: &'static str,
    is_angle: bool,
    /// By how much a key changes it, as people give it.
    pub(crate) step: f64,
    pub(crate) field: fn(&mut Extension) -> &mut Option<f64>,
}

impl Size {
    pub(crate) fn for_server(&self, given: f64) -> f64 {
        if self.is_angle { given.to_radians() } else { given }
    }

    /// "angle 30°".
    pub(crate) fn words(&self, value: f64) -> String {
        let (shown, unit) = if self.is_angle { (value.to_degrees(), "°") } else { (value, " m") };
        format!("{} {}{unit}", self.name, (shown * 100.0).round() / 100.0 + 0.0)
    }
}

pub(crate) const IN_RADIANS: &str = "those are radians, of 57.3° each";

/// Whether a refusal gives the limits of a size that was given in degrees.
pub(crate) fn quotes_radians(problem: &Problem) -> bool {
    let is_at_fault = |size: &Size| size.is_angle && problem.path.as_deref() == Some(size.name);
    problem.code == Code::OutOfRange && SIZES.iter().any(is_at_fault)
}

/// The ids that an edit touches.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Summary {
    laid: Vec<String>,
    reshaped: Vec<String>,
    lifted: Vec<String>,
    placed_scenery: Vec<String>,
    removed_scenery: Vec<String>,
    pub(crate) open_ends: Vec<String>,
}

impl Summary {
    pub(crate) fn of(change: &TrackChange) -> Self {
        let mut added: Vec<_> = change.added.edges.iter().map(|edge| edge.piece.clone()).collect();
        added.dedup();
        let (reshaped, laid): (Vec<_>, _) = added.into_iter().partition(|piece| change.removed.contains(piece));
        Self {
            laid,
            lifted: change.removed.iter().filter(|piece| !reshaped.contains(piece)).cloned().collect(),
            reshaped,
            placed_scenery: change.added.scenery.iter().map(|it| it.id.clone()).collect(),
            removed_scenery: change.removed_scenery.clone(),
            open_ends: change.open_ends.clone(),
        }
    }

    pub(crate) fn lays_track(&self) -> bool {
        !self.laid.is_empty()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lists().iter().all(|ids| ids.is_empty())
    }

    fn lists(&self) -> [&Vec<String>; 5] {
        [&self.laid, &self.reshaped, &self.lifted, &self.placed_scenery, &self.removed_scenery]
    }

    /// "laid p3, p4; lifted p1".
    pub(crate) fn changes(&self) -> String {
        self.told_with(["laid", "reshaped", "lifted", "put down", "took away", "changed nothing"])
    }

    /// The same as a sentence.
    pub(crate) fn sentence(&self) -> String {
        let mut changes = self.changes();
        changes[..1].make_ascii_uppercase();
        changes + "."
    }

    fn told_with(&self, [verbs @ .., nothing]: [&str; 6]) -> String {
        let done = verbs.iter().zip(self.lists()).filter(|(_, ids)| !ids.is_empty());
        let clauses: Vec<_> = done.map(|(verb, ids)| format!("{verb} {}", some_of(ids))).collect();
        if clauses.is_empty() { nothing.into() } else { clauses.join("; ") }
    }
}

/// The sentence for an edit that is only tried.
pub(crate) fn preview_sentence(change: &TrackChange) -> String {
    let changes = Summary::of(change).told_with(["lay", "reshape", "lift", "put down", "take away", "change nothing"]);
    match change.added.nodes.iter().find(|node| change.open_ends.first() == Some(&node.obj_id)) {
        Some(end) => format!("It would {changes}, with an open end at {}.", point(end.position)),
        None => format!("It would {changes}."),
    }
}

/// Where a builder would go on: the open end of the last piece that has one, across from where it is joined.
pub(crate) fn newest_end(track: &Track) -> Option<&str> {
    let open = track.nodes.iter().filter(|node| node.neighbour.is_none());
    let open: HashSet<_> = open.map(|node| node.obj_id.as_str()).collect();
    track.edges.chunk_by(|one, other| one.piece == other.piece).rev().find_map(|piece| {
        let ways = piece.iter().flat_map(|edge| [(&edge.node_a, &edge.node_b), (&edge.node_b, &edge.node_a)]);
        let ways_out = ways.filter(|(_, to)| open.contains(to.as_str()));
        ways_out.min_by_key(|(from, _)| open.contains(from.as_str())).map(|(_, to)| to.as_str())
    })
}
