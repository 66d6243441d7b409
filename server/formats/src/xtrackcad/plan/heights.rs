//! Gives every node a height, from the few that a plan defines.
//!
//! Each free joint lies at the mean of its neighbours, weighted by nearness, as voltages do in a network of resistors. So a
//! line between two defined heights climbs evenly, a siding is level, and nothing lies outside the heights around it.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use super::Plan;

/// Taking a joint out of the network links all its neighbours, so only joints with few are. That leaves none of a real plan.
const MOST_NEIGHBOURS: usize = 12;
/// For those that are left.
const ROUNDS_OF_AVERAGING: usize = 100;
/// Holds a turntable's ends level with each other.
const RIGID: f64 = 1e6;

/// For each joint, the weight of each neighbour.
type Weights = Vec<BTreeMap<usize, f64>>;

impl Plan {
    /// Track that is connected to no defined height lies at the lowest. A plan that defines none is left level.
    pub(crate) fn interpolate_heights(&mut self) {
        let nodes = || self.pieces.iter().flat_map(|piece| &piece.nodes);
        let Some(lowest) = nodes().filter_map(|node| node.height).reduce(f64::min) else { return };
        let mut defined: Vec<_> = nodes().map(|node| node.height).collect();

        // A joint goes by the number of one of its two nodes.
        let mut numbers = 0..;
        let mut joint_of: Vec<Vec<_>> =
            self.pieces.iter().map(|piece| numbers.by_ref().take(piece.nodes.len()).collect()).collect();
        for joint in &self.joints {
            let [kept, merged] = joint.nodes.map(|id| joint_of[id.piece][id.node]);
            joint_of[joint.nodes[1].piece][joint.nodes[1].node] = kept;
            let mean = defined[kept].zip(defined[merged]).map(|(one, other)| one.midpoint(other));
            defined[kept] = mean.or(defined[kept]).or(defined[merged]);
        }
        let mut weights = vec![BTreeMap::new(); defined.len()];
        for (piece, joints) in self.pieces.iter().zip(&joint_of) {
            for route in &piece.routes {
                connect(&mut weights, route.nodes.map(|node| joints[node]), route.path.length().recip());
            }
            for pair in joints.windows(2).filter(|_| piece.is_turntable) {
                connect(&mut weights, [pair[0], pair[1]], RIGID);
            }
        }

        let heights = solve(weights, &defined, lowest);
        for (piece, joints) in self.pieces.iter_mut().zip(joint_of) {
            piece.nodes.iter_mut().zip(joints).for_each(|(node, joint)| node.height = Some(heights[joint]));
        }
    }
}

fn connect(weights: &mut Weights, [one, other]: [usize; 2], weight: f64) {
    if one != other {
        *weights[one].entry(other).or_default() += weight;
        *weights[other].entry(one).or_default() += weight;
    }
}

fn solve(mut weights: Weights, defined: &[Option<f64>], lowest: f64) -> Vec<f64> {
    let mut is_free: Vec<_> = defined.iter().map(Option::is_none).collect();
    let mut waiting: BinaryHeap<_> =
        weights.iter().enumerate().map(|(joint, own)| Reverse((own.len(), joint))).collect();
    let mut taken_out = Vec::new();
    while let Some(Reverse((count, joint))) = waiting.pop().filter(|next| next.0.0 <= MOST_NEIGHBOURS) {
        if !is_free[joint] || count != weights[joint].len() {
            continue;
        }
        is_free[joint] = false;
        let own = Vec::from_iter(weights[joint].clone());
        let total: f64 = own.iter().map(|(_, weight)| weight).sum();
        for (index, &(one, weight)) in own.iter().enumerate() {
            weights[one].remove(&joint);
            own[..index].iter().for_each(|&(other, more)| connect(&mut weights, [one, other], weight * more / total));
        }
        waiting.extend(own.iter().map(|&(other, _)| Reverse((weights[other].len(), other))));
        taken_out.push(joint);
    }

    let mut heights: Vec<_> = defined.iter().map(|height| height.unwrap_or(lowest)).collect();
    let left: Vec<_> = (0..weights.len()).filter(|&joint| is_free[joint]).collect();
    for &joint in (0..ROUNDS_OF_AVERAGING).flat_map(|_| &left).chain(taken_out.iter().rev()) {
        // As differences from one neighbour, so that level track stays exactly level.
        let Some(base) = weights[joint].keys().next().map(|&other| heights[other]) else { continue };
        let pull: f64 = weights[joint].iter().map(|(&other, weight)| (heights[other] - base) * weight).sum();
        heights[joint] = base + pull / weights[joint].values().sum::<f64>();
    }
    heights
}
