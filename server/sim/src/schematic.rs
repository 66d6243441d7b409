//! Draws the dispatcher's diagram.
//!
//! The track becomes a graph of junctions and links. Links are cut until all of them run from west to east, which is from
//! left to right in the picture. Each connected part then gets its `arrangement`: `lanes` says what runs level, `groups`
//! what comes before what, `rows` and `columns` where. Last, the parts are folded onto a page, and names are written in.
//!
//! An edit should leave the rest of the picture as it was. So no step searches at random or improves the whole for a small
//! gain, lengths are drawn in a few sizes, and cuts go by `open_lines`, which few edits change. Locations move no track.

mod arrangement;
mod columns;
mod direction;
mod fans;
mod figure;
mod folding;
mod graph;
mod groups;
mod junctions;
mod lanes;
mod names;
mod open_lines;
mod pieces;
pub(crate) mod plan;
mod range_map;
mod reply;
mod rings;
mod rows;
mod run;
mod shapes;
mod shelves;
mod strokes;

use highball_protocol::schematic::Schematic;

use self::{arrangement::Arrangement, plan::Plan};

pub(crate) fn draw(plan: &Plan) -> Schematic {
    let mut graph = junctions::graph_of(plan);
    open_lines::measure(&mut graph);
    direction::cut_reversals(&mut graph);
    rings::cut_rings(&mut graph);
    rings::cut_crowds(&mut graph);
    let (mut pairs, mut figures) = (graph.pairs, Vec::new());
    for mut component in graph.into_components() {
        direction::face_as_on_plan(&mut component, plan);
        for Arrangement { graph, shapes, columns } in Arrangement::without_detours(component, &mut pairs) {
            figures.push(strokes::draw(&graph, &shapes, &columns));
        }
    }
    let page = folding::fold(figures, pairs);
    let mut schematic = reply::describe(&page, plan);
    schematic.locations = names::place(&page, plan);
    schematic.width = schematic.locations.iter().map(names::right_end).fold(schematic.width, f64::max);
    schematic
}
