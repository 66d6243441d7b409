//! Decides which of XTrackCAD's objects each piece becomes. Plain track becomes one for each of its bends.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;
use highball_protocol::{Problem, document::Piece};

use super::turnout::Turnout;
use crate::{
    bend::Bend,
    layout_view::{DrawnPiece, Tip},
};

/// Sectional track with a maker's description stays one piece, unless it has more bends than this.
const SECTIONAL_BENDS: usize = 16;

pub(super) struct Object<'a> {
    pub of: &'a DrawnPiece<'a>,
    pub shape: Shape,
    pub ends: Vec<(Attachment<'a>, Tip)>,
}

pub(super) enum Shape {
    Plain(Bend),
    Turnout(Turnout),
    Turntable { centre: DVec2, radius: f64 },
}

/// What lies at an object's end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Attachment<'a> {
    /// This node of its own piece.
    Node(&'a str),
    /// The object with this index, which is more of the same piece.
    Object(usize),
}

pub(super) fn cut<'a>(pieces: &'a [DrawnPiece<'a>]) -> Result<Vec<Object<'a>>, Problem> {
    let mut objects = Vec::new();
    for drawn in pieces {
        let is_sectional = description(drawn).is_some() && drawn.routes[0].len() <= SECTIONAL_BENDS;
        if let Some((centre, radius)) = drawn.round_pit() {
            objects.push(Object { of: drawn, shape: Shape::Turntable { centre, radius }, ends: node_ends(drawn) });
        } else if drawn.routes.len() > 1 || drawn.piece.switch.is_some() || is_sectional {
            turnout(drawn, &mut objects)?;
        } else {
            let edge = &drawn.piece.edges[0];
            let nodes = [Attachment::Node(&edge.node_a), Attachment::Node(&edge.node_b)];
            chain(drawn, &drawn.routes[0], nodes, &mut objects);
        }
    }
    Ok(objects)
}

pub(super) fn description<'a>(drawn: &DrawnPiece<'a>) -> Option<&'a str> {
    match drawn.piece.definition {
        Piece::General(general) => general.description.as_deref(),
        Piece::TurnoutLeft(_) => Some("Left turnout"),
        Piece::TurnoutRight(_) => Some("Right turnout"),
        _ => None,
    }
}

fn node_ends<'a>(drawn: &DrawnPiece<'a>) -> Vec<(Attachment<'a>, Tip)> {
    drawn.tips().into_iter().map(|(node, tip)| (Attachment::Node(node), tip)).collect()
}

/// Adds plain track between two attachments. Gives the indices of its first object and its last.
fn chain<'a>(
    drawn: &'a DrawnPiece<'a>,
    bends: &[Bend],
    attachments: [Attachment<'a>; 2],
    objects: &mut Vec<Object<'a>>,
) -> [usize; 2] {
    let bends = Vec::from_iter(bends.iter().flat_map(unambiguous));
    let (first, last) = (objects.len(), objects.len() + bends.len() - 1);
    for (index, bend) in (first..).zip(bends) {
        let before = if index == first { attachments[0] } else { Attachment::Object(index - 1) };
        let after = if index == last { attachments[1] } else { Attachment::Object(index + 1) };
        let mut ends = vec![(before, Tip::of(&bend, 0)), (after, Tip::of(&bend, 1))];
        // A CURVE runs clockwise from its first endpoint.
        if bend.sweep > 0.0 {
            ends.reverse();
        }
        objects.push(Object { of: drawn, shape: Shape::Plain(bend), ends });
    }
    [first, last]
}

/// A CURVE's sweep is the difference of two bearings, which rounding can change by a whole turn if they are alike. So
/// the last quarter of such a curve is one of its own.
fn unambiguous(bend: &Bend) -> Vec<Bend> {
    let sweep = bend.sweep.abs();
    if sweep < PI || (sweep - TAU * (sweep / TAU).round()).abs() > 0.01 {
        return vec![*bend];
    }
    let share = 1.0 - FRAC_PI_2 / sweep;
    vec![bend.part(0.0, share), bend.part(share, 1.0)]
}

/// Adds a TURNOUT, after plain track for what it cannot hold.
fn turnout<'a>(drawn: &'a DrawnPiece<'a>, objects: &mut Vec<Object<'a>>) -> Result<(), Problem> {
    let (turnout, mut ends) = (Turnout::of(drawn)?, node_ends(drawn));
    // No segment sweeps far enough to be written as two objects.
    let own =
        Attachment::Object(objects.len() + turnout.routes.iter().map(|route| route.left_over.len()).sum::<usize>());
    for (edge, route) in drawn.piece.edges.iter().zip(&turnout.routes).filter(|it| !it.1.left_over.is_empty()) {
        let (before, after) = (route.segments[..route.left_over.start].last(), route.segments.get(route.left_over.end));
        let cuts = [before.map(|bend| Tip::of(bend, 1)), after.map(|bend| Tip::of(bend, 0))];
        let nodes = [Attachment::Node(&edge.node_a), Attachment::Node(&edge.node_b)];
        let attachments = [0, 1].map(|end| if cuts[end].is_some() { own } else { nodes[end] });
        let outermost = chain(drawn, &route.segments[route.left_over.clone()], attachments, objects);
        ends.retain(|(attached, _)| !attachments.contains(attached));
        ends.extend(outermost.into_iter().zip(cuts).filter_map(|(index, tip)| Some((Attachment::Object(index), tip?))));
    }
    objects.push(Object { of: drawn, shape: Shape::Turnout(turnout), ends });
    Ok(())
}
