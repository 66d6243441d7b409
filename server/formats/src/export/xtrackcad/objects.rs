//! Decides which of XTrackCAD's objects each piece becomes. Plain track becomes one for each of its bends.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;
use highball_protocol::{Code, Problem, document::Piece};

use crate::export::{
    bend::Bend,
    subject::{Drawn, Tip},
};

/// Sectional track with a maker's description stays one piece, unless it has more bends than this.
const SECTIONAL_BENDS: usize = 16;
/// The most that a TURNOUT may have for the importer to read it back.
const SEGMENTS_PER_ROUTE: usize = 512;
const SEGMENTS: usize = 4_096;

pub(super) struct Object<'a> {
    pub of: &'a Drawn<'a>,
    pub shape: Shape,
    pub ends: Vec<(Link<'a>, Tip)>,
}

pub(super) enum Shape {
    Plain(Bend),
    /// The segment numbers of each position, with 0 between routes.
    Turnout(Vec<Vec<usize>>),
    Turntable {
        centre: DVec2,
        radius: f64,
    },
}

/// What lies at an object's end.
#[derive(Clone, Copy)]
pub(super) enum Link<'a> {
    /// This node of its own piece.
    Node(&'a str),
    /// The object with this index, which is more of the same piece.
    Object(usize),
}

pub(super) fn cut<'a>(pieces: &'a [Drawn<'a>]) -> Result<Vec<Object<'a>>, Problem> {
    let mut objects = Vec::new();
    for drawn in pieces {
        let is_sectional = description(drawn).is_some() && drawn.routes[0].len() <= SECTIONAL_BENDS;
        let shape = match drawn.round_pit() {
            Some((centre, radius)) => Shape::Turntable { centre, radius },
            None if drawn.routes.len() > 1 || drawn.piece.switch.is_some() || is_sectional => turnout(drawn)?,
            None => {
                chain(drawn, &mut objects);
                continue;
            }
        };
        let ends = drawn.tips().into_iter().map(|(node, tip)| (Link::Node(node), tip)).collect();
        objects.push(Object { of: drawn, shape, ends });
    }
    Ok(objects)
}

pub(super) fn description<'a>(drawn: &Drawn<'a>) -> Option<&'a str> {
    match drawn.piece.definition {
        Piece::General(general) => general.description.as_deref(),
        Piece::TurnoutLeft(_) => Some("Left turnout"),
        Piece::TurnoutRight(_) => Some("Right turnout"),
        _ => None,
    }
}

fn chain<'a>(drawn: &'a Drawn<'a>, objects: &mut Vec<Object<'a>>) {
    let (edge, bends) = (&drawn.piece.edges[0], Vec::from_iter(drawn.routes[0].iter().flat_map(unambiguous)));
    let (first, last) = (objects.len(), objects.len() + bends.len() - 1);
    for (index, bend) in (first..).zip(bends) {
        let before = if index == first { Link::Node(&edge.node_a) } else { Link::Object(index - 1) };
        let after = if index == last { Link::Node(&edge.node_b) } else { Link::Object(index + 1) };
        let mut ends = vec![(before, Tip::of(&bend, 0)), (after, Tip::of(&bend, 1))];
        // A CURVE runs clockwise from its first endpoint.
        if bend.sweep > 0.0 {
            ends.reverse();
        }
        objects.push(Object { of: drawn, shape: Shape::Plain(bend), ends });
    }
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

/// A route as a TURNOUT's segments, none of which sweeps more than half a turn.
pub(super) fn segments(route: &[Bend]) -> impl Iterator<Item = Bend> {
    route.iter().flat_map(|bend| bend.parts(bend.sweep.abs() / PI))
}

fn turnout(drawn: &Drawn) -> Result<Shape, Problem> {
    let too_intricate = || {
        let detail = format!(
            "a piece with several routes may have {SEGMENTS_PER_ROUTE} arcs and straights in each, and {SEGMENTS} in all \
             its positions; split this one"
        );
        Problem::new(Code::TooLarge, detail).about(drawn.piece.definition.obj_id())
    };
    let mut next = 1;
    let numbers = drawn.piece.edges.iter().zip(&drawn.routes).map(|(edge, route)| {
        let first = next;
        next += segments(route).count();
        (&edge.obj_id, first..next)
    });
    let numbers: Vec<_> = numbers.collect();
    let all = [drawn.piece.edges.iter().map(|edge| edge.obj_id.clone()).collect()];
    let (mut positions, mut steps) = (Vec::new(), 0);
    for open in drawn.piece.switch.map_or(&all[..], |switch| &switch.open_edges) {
        let routes = numbers.iter().filter(|(edge, _)| open.contains(edge)).map(|(_, route)| route.clone());
        if routes.clone().any(|route| route.len() > SEGMENTS_PER_ROUTE) {
            return Err(too_intricate());
        }
        let position = Vec::from_iter(routes.flat_map(|route| [0].into_iter().chain(route)).skip(1));
        steps += position.len();
        if steps > SEGMENTS {
            return Err(too_intricate());
        }
        positions.push(position);
    }
    Ok(Shape::Turnout(positions))
}
