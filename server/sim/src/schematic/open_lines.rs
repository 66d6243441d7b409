//! Measures the open lines, on which track is best cut.
//!
//! An open line runs on past a lone siding, loop or crossover. So adding one leaves the line as long as it was, and the cuts
//! stay on the same lines.

use petgraph::unionfind::UnionFind;

use super::graph::{Graph, Kind, Port};

/// Metres of plain track before and after a turnout that stands alone.
const APART: f64 = 12.0;

/// Gives each link its `open_line`.
pub(super) fn measure(graph: &mut Graph) {
    let mut lines = UnionFind::new(graph.links.len());
    for [toe, straight] in (0..graph.vertices.len()).filter_map(|vertex| way_past(graph, vertex)) {
        lines.union(toe, straight);
    }
    let (lines, mut metres) = (lines.into_labeling(), vec![0.0; graph.links.len()]);
    graph.links.iter().zip(&lines).for_each(|(link, &line)| metres[line] += link.run.length);
    graph.links.iter_mut().zip(&lines).for_each(|(link, &line)| link.open_line = metres[line]);
}

/// The links on which an open line comes to a vertex and leaves it, if it does not end there.
fn way_past(graph: &Graph, vertex: usize) -> Option<[usize; 2]> {
    let near = |port: Port| graph.links[port.link].ends[port.end];
    let far = |port: Port| graph.links[port.link].ends[1 - port.end];
    let (&[toe], &[one, other]) = (&graph.vertices[vertex].sides[0][..], &graph.vertices[vertex].sides[1][..]) else {
        return None;
    };
    let [straight, curved] = if near(one).is_curved { [other, one] } else { [one, other] };
    let is_siding = matches!(graph.vertices[far(curved).vertex].kind, Kind::End);
    let is_loop = far(curved).vertex == far(straight).vertex;
    let is_crossover = far(curved).is_curved && graph.links[curved.link].is_short();
    let links = [toe.link, straight.link];
    let is_alone = links.iter().all(|&link| graph.links[link].plain() >= APART);
    (is_alone && (is_siding || is_loop || is_crossover)).then_some(links)
}
