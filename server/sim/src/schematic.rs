//! Draws the dispatcher's diagram.
//!
//! The track becomes a graph of junctions and links. Links are cut until all of them run from west to east, which is from
//! left to right in the picture. Each connected part is then laid out by itself: `lanes` says what runs level, `groups`
//! what comes before what, `rows` and `columns` where. Last, the parts are folded onto a page, and names are written in.
//!
//! No step searches at random or improves the whole for a small gain. Each choice is made by what lies near it, and lengths
//! are drawn in a few sizes, so that an edit leaves the rest of the picture as it was. Locations move no track.

mod columns;
mod direction;
mod figure;
mod folding;
mod graph;
mod groups;
mod junctions;
mod lanes;
mod names;
mod pieces;
pub(crate) mod plan;
mod range_map;
mod reply;
mod rings;
mod rows;
mod run;
mod shapes;
mod strokes;

use highball_protocol::schematic::Schematic;

use self::{figure::Figure, graph::Graph, groups::Groups, lanes::Lanes, plan::Plan, shapes::Shapes};

pub(crate) fn draw(plan: &Plan) -> Schematic {
    let mut graph = junctions::graph_of(plan);
    direction::cut_reversals(&mut graph);
    rings::cut_rings(&mut graph);
    rings::cut_crowds(&mut graph);
    let pairs = graph.pairs;
    let figures = Vec::from_iter(graph.into_components().into_iter().map(|component| lay_out(component, plan)));
    let page = folding::fold(figures, pairs);
    let mut schematic = reply::describe(&page, plan);
    schematic.locations = names::place(&page, plan);
    schematic
}

fn lay_out(mut graph: Graph, plan: &Plan) -> Figure {
    direction::face_as_on_plan(&mut graph, plan);
    let mut lanes = Lanes::of(&graph);
    let groups = Groups::of(&graph, &mut lanes);
    let rows = rows::assign(&graph, &lanes, &groups);
    let shapes = Shapes::of(&graph, &lanes, &rows);
    let columns = columns::assign(&graph, &lanes, &groups, &shapes);
    strokes::draw(&graph, &shapes, &columns)
}
