//! Lays a piece for each way down to an instance. The first keeps its objId, and those that USE adds get their own.

use std::collections::{HashMap, HashSet};

use highball_protocol::{Code, document::Piece, limits::ID_LENGTH, obj_id};

use super::{
    placement::Placement,
    scene::{Node, Scene},
    track::Instance,
};
use crate::report::Report;

const RENAMED: &str = "pieces that USE repeats have their objId with -2, -3 and so on after it";
const LEFT_OPEN: &str = "ends of repeated pieces are not joined to a neighbour outside the node that is used";

/// An instance in one of its places.
struct Placed<'a> {
    instance: &'a Instance,
    placement: Placement,
    /// Which expansion of a USE it is directly in; 0 for none.
    scope: usize,
    is_repeat: bool,
}

/// The pieces, and the line of each.
pub(super) fn lay(scene: &Scene, report: &mut Report) -> (Vec<Piece>, HashMap<String, usize>) {
    let placed = expand(scene);
    let ids = name(&placed);
    let in_scope: HashMap<_, _> = placed.iter().map(|it| (it.scope, it.instance.obj_id())).zip(&ids).collect();
    let mut pieces = Vec::new();
    for (Placed { instance, placement, scope, is_repeat }, id) in placed.iter().zip(&ids) {
        if *is_repeat {
            report.remark(Code::Adjusted, RENAMED, instance.line);
        }
        let mut follow = |neighbour: &str| {
            let renamed = |(piece, node)| Some(obj_id::join(in_scope.get(&(*scope, piece))?, node));
            // A joint with track outside the scope belongs to the first of the copies.
            let node = obj_id::split(neighbour).and_then(renamed).or_else(|| (!is_repeat).then(|| neighbour.into()));
            if node.is_none() {
                report.remark(Code::Adjusted, LEFT_OPEN, instance.line);
            }
            node
        };
        let mut piece = instance.piece(id, placement);
        for (slot, neighbour) in piece.neighbours_mut().into_iter().zip(instance.neighbours()) {
            *slot = neighbour.and_then(&mut follow);
        }
        pieces.push(piece);
    }
    (pieces, ids.into_iter().zip(placed.iter().map(|it| it.instance.line)).collect())
}

/// In the order of the file.
fn expand(scene: &Scene) -> Vec<Placed<'_>> {
    let (mut placed, mut seen, mut scopes) = (Vec::new(), HashSet::new(), 0);
    let mut waiting = vec![(scene.root, Placement::scaling(1.0), 0)];
    while let Some((node, placement, scope)) = waiting.pop() {
        match &scene.nodes[node] {
            Node::Track(instance) => placed.push(Placed { instance, placement, scope, is_repeat: !seen.insert(node) }),
            Node::Group(inner, children) => {
                let placement = placement.around(inner);
                waiting.extend(children.iter().rev().map(|&child| (child, placement, scope)));
            }
            Node::Use(used) => {
                scopes += 1;
                waiting.push((*used, placement, scopes));
            }
        }
    }
    placed
}

/// A repeat's objId is one that the file does not use.
fn name(placed: &[Placed]) -> Vec<String> {
    let taken: HashSet<_> = placed.iter().map(|it| it.instance.obj_id()).collect();
    let mut numbers = HashMap::new();
    let name = |it: &Placed| {
        let id = it.instance.obj_id();
        if !it.is_repeat {
            return id.to_owned();
        }
        let stem = &id[..id.floor_char_boundary(ID_LENGTH - "-1000000".len())];
        let numbers = numbers.entry(stem.to_owned()).or_insert(2usize..);
        numbers.map(|number| format!("{stem}-{number}")).find(|id| !taken.contains(id.as_str())).unwrap_or_default()
    };
    placed.iter().map(name).collect()
}
