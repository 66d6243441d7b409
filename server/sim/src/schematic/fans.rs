//! Finds the track that only branches out into dead ends, as that of a terminus or a roundhouse does.

use super::graph::{EAST, Graph, Kind, WEST};

#[derive(Clone, Copy)]
pub(super) struct Fan {
    pub(super) ends: usize,
    /// To the furthest of them.
    pub(super) metres: f64,
}

/// For each link and each way, the fan that begins with it, if one does.
pub(super) fn find(graph: &Graph) -> Vec<[Option<Fan>; 2]> {
    let (mut fans, mut order) = (vec![[None; 2]; graph.links.len()], graph.west_to_east());
    for way in [WEST, EAST] {
        for &vertex in &order {
            let [port] = graph.vertices[vertex].sides[1 - way][..] else { continue };
            let beyond = match graph.vertices[vertex].kind {
                Kind::End => Some(Fan { ends: 1, metres: 0.0 }),
                Kind::Turnout => graph.beside(vertex, way).try_fold(Fan { ends: 0, metres: 0.0 }, |sum, (leg, _)| {
                    fans[leg][way].map(|fan: Fan| Fan { ends: sum.ends + fan.ends, metres: sum.metres.max(fan.metres) })
                }),
                _ => None,
            };
            fans[port.link][way] =
                beyond.map(|fan| Fan { metres: fan.metres + graph.links[port.link].run.length, ..fan });
        }
        order.reverse();
    }
    fans
}
