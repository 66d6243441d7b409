//! What the cab knows in building mode: where the builder works, what they would lay there, and its ghost.

use std::collections::{HashMap, VecDeque};

use glam::{DVec2, DVec3};
use highball_protocol::{
    Code, Command, Problem,
    building::{Connection, Extension, Insertion, Meeting, Preview, Shape, Side},
};

use super::{
    action::{Build, Outcome},
    plan::{Bounds, Plan, off_map, on_map},
};
use crate::building::{IN_RADIANS, SIZES, Size, quotes_radians};

pub(super) const PICK_AN_END: &str = "Pick an open end first, with Tab.";
pub(super) const PICK_A_PLACE: &str = "Tab picks an open end, and . a piece for a turnout.";

/// In dots: how near to an open end or to track a click has to be.
const CLICK_REACH: f64 = 4.0;

#[derive(Default)]
pub(super) struct Builder {
    pub(super) site: Option<Site>,
    /// The id of the shape that is chosen in the palette.
    pub(super) shape: String,
    /// Which of its nodes goes at the site, if not the usual one.
    pub(super) entry: Option<String>,
    /// The sizes that the builder has changed, by shape.
    pub(super) sizes: HashMap<(String, &'static str), f64>,
    /// Which of the shape's sizes the keys change.
    pub(super) picked_size: usize,
    /// From `c` until the loop is closed or something else is chosen, so that `x` and `o` can try it again.
    pub(super) is_closing: bool,
    pub(super) ghost: Option<Ghost>,
    /// What the last edit did.
    pub(super) done: Option<String>,
    /// Each edit decides where the next goes, so keys wait while one is unanswered.
    pub(super) is_editing: bool,
    pub(super) queue: VecDeque<Build>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Site {
    /// The objId of an open node.
    End(String),
    /// Where a turnout would go, and how.
    Edge(Insertion),
    /// Where new track would start.
    Ground(DVec2),
}

/// What the server says that an edit would do.
pub(super) struct Ghost {
    edit: Command,
    pub(super) lines: Vec<Vec<DVec3>>,
    pub(super) problem: Option<Problem>,
}

impl Builder {
    pub(super) fn new() -> Self {
        Self { shape: "straight".into(), ..Self::default() }
    }

    /// What Enter would send.
    pub(super) fn edit(&self, plan: &Plan, meeting: Option<Meeting>) -> Outcome<Command> {
        let mut piece = Extension::new(&self.shape);
        match &self.site {
            Some(Site::End(node)) if self.is_closing => {
                let mut connection = Connection::new(node);
                connection.meeting = meeting;
                return Ok(Command::Connect(connection));
            }
            Some(Site::Edge(insertion)) => return Ok(Command::InsertTurnout(insertion.clone())),
            Some(Site::End(node)) => piece.node = Some(node.clone()),
            Some(Site::Ground(point)) => piece.position = Some(off_map(point.extend(0.0))),
            None if plan.edges.is_empty() => {}
            None => return Err(PICK_A_PLACE),
        }
        for size in &SIZES {
            *(size.field)(&mut piece) = self.sizes.get(&(self.shape.clone(), size.name)).copied();
        }
        (piece.entry, piece.meeting) = (self.entry.clone(), meeting);
        Ok(Command::Extend(piece))
    }

    /// None while the server has yet to answer about the present choice.
    pub(super) fn ghost(&self, plan: &Plan) -> Option<&Ghost> {
        self.ghost.as_ref().filter(|ghost| self.edit(plan, None).is_ok_and(|edit| edit == ghost.edit))
    }

    pub(super) fn move_to(&mut self, site: Option<Site>) {
        (self.site, self.is_closing) = (site, false);
    }

    pub(super) fn choose(&mut self, shape: &str) {
        if shape != self.shape {
            (self.shape, self.entry, self.picked_size) = (shape.to_owned(), None, 0);
        }
        self.is_closing = false;
    }

    /// The sizes that a shape takes, as they stand.
    pub(super) fn sizes_of(&self, shape: &Shape) -> Vec<(&'static Size, f64)> {
        let value = |size: &Size| self.sizes.get(&(shape.id.clone(), size.name)).or(shape.sizes.get(size.name));
        SIZES.iter().filter_map(|size| Some((size, *value(size)?))).collect()
    }
}

impl Site {
    pub(super) fn on(edge: &str, ess: f64) -> Self {
        Self::Edge(Insertion::new(edge, ess, Side::Left))
    }

    /// What a click means: an open end, or else track, or else the ground. `scale` is in metres a dot.
    pub(super) fn near(point: DVec2, plan: &Plan, scale: f64) -> Self {
        let reach = CLICK_REACH * scale;
        let ends =
            plan.open_ends.iter().map(|end| (end.position.truncate().distance(point), Self::End(end.obj_id.clone())));
        let edges = plan.edges.iter().filter(|edge| edge.bounds.touches(&Bounds::near(point, DVec2::splat(reach))));
        let edges = edges.map(|edge| {
            let ess = edge.nearest(point);
            (edge.at(ess).truncate().distance(point), Self::on(&edge.obj_id, ess))
        });
        nearest(ends, reach).or_else(|| nearest(edges, reach)).unwrap_or(Self::Ground(point.round()))
    }

    /// None if the track there has gone, or the end has been joined.
    pub(super) fn position(&self, plan: &Plan) -> Option<DVec3> {
        match self {
            Self::End(node) => plan.open_ends.iter().find(|end| end.obj_id == *node).map(|end| end.position),
            Self::Edge(insertion) => Some(plan.edge(&insertion.edge)?.at(insertion.ess)),
            Self::Ground(point) => Some(point.extend(0.0)),
        }
    }
}

fn nearest(sites: impl Iterator<Item = (f64, Site)>, reach: f64) -> Option<Site> {
    let within = sites.filter(|(distance, _)| *distance <= reach);
    within.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, site)| site)
}

impl Ghost {
    pub(super) fn new(edit: Command, Preview { change, problem, .. }: Preview) -> Self {
        let shapes = change.added.edges.into_iter().filter_map(|edge| edge.geometry);
        let lines = shapes.map(|shape| shape.track_coordinates.into_iter().map(on_map).collect()).collect();
        Self { edit, lines, problem }
    }
}

/// `may_meet` if the edit could be made with a crossing or a bridge.
pub(super) fn explain(problem: &Problem, may_meet: bool) -> String {
    let detail = problem.detail.trim_end_matches('.');
    match problem.code {
        Code::TrackCollision if may_meet => format!("{detail}. x makes a crossing, o a bridge."),
        _ if quotes_radians(problem) => format!("{detail} ({IN_RADIANS})."),
        _ => format!("{detail}."),
    }
}
