//! Junctions of every kind, joined at random.

use proptest::{collection::vec, prelude::*, sample::Index};
use serde_json::{Value, json};

use super::rules::draw;
use crate::{Railway, seeded};

const SHAPES: [&str; 7] = ["straight", "wye", "threeWay", "crossing", "singleSlip", "doubleSlip", "turntable"];

#[derive(Clone, Debug)]
enum Junction {
    Shape(&'static str),
    /// Edges between any of six nodes, as only a document can have them.
    Knot(Vec<(usize, usize)>),
}

fn junction() -> impl Strategy<Value = Junction> {
    prop_oneof![
        4 => Just(Junction::Shape("wye")),
        5 => proptest::sample::select(&SHAPES[..]).prop_map(Junction::Shape),
        1 => vec((0..6_usize, 1..6_usize), 1..7).prop_map(Junction::Knot),
    ]
}

fn knot(id: &str, [x, y, z]: [f64; 3], edges: &[(usize, usize)]) -> Value {
    let node = |node: usize| json!({ "name": format!("n{node}"), "position": [x + (node % 2 * 30) as f64, y, z + (node * 3) as f64] });
    let edge = |(index, &(from, step)): (usize, &(usize, usize))| json!({ "name": format!("e{index}"), "nodeA": format!("n{from}"), "nodeB": format!("n{}", (from + step) % 6) });
    let states = Vec::from_iter((0..edges.len()).map(|index| json!({ "edges": [format!("e{index}")] })));
    let (nodes, edges) = (Vec::from_iter((0..6).map(node)), Vec::from_iter(edges.iter().enumerate().map(edge)));
    json!({ "objId": id, "type": "general", "nodes": nodes, "edges": edges, "states": states })
}

/// Straights join the open ends, whichever way those face.
fn tangle(junctions: &[Junction], joins: &[[Index; 2]]) -> Railway {
    let (mut railway, mut knots) = (Railway::empty(), Vec::new());
    for (index, junction) in junctions.iter().enumerate() {
        let (id, position) = (format!("j{index}"), [(index % 4 * 70) as f64, 0.0, (index / 4 * 50) as f64]);
        match junction {
            Junction::Shape(shape) => {
                railway.command(json!({ "type": "extend", "objId": id, "shape": shape, "position": position }))
            }
            Junction::Knot(edges) => knots.push(knot(&id, position, edges)),
        }
    }
    let mut document = json!(railway.world.snapshot().document());
    let mut pieces = [document["pieces"].as_array().cloned().unwrap_or_default(), knots].concat();
    document["pieces"] = json!(pieces);
    let mut open = Railway::load(&document).unwrap().track().nodes;
    for (index, join) in joins.iter().take(open.len() / 2).enumerate() {
        let [a, b] = join.map(|pick| open.swap_remove(pick.index(open.len())));
        pieces.push(
            json!({ "objId": format!("s{index}"), "type": "section", "vectorA": a.position, "vectorB": b.position,
            "neighbourA": a.obj_id, "neighbourB": b.obj_id }),
        );
    }
    document["pieces"] = json!(pieces);
    Railway::load(&document).unwrap()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_track_is_drawn_by_the_rules(junctions in vec(junction(), 0..20), joins in vec(any::<[Index; 2]>(), 0..45)) {
        draw(&tangle(&junctions, &joins));
    }
}
