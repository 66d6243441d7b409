//! Finds the joints of a plan. An endpoint names only the object that it is joined to, not which of its ends.
//!
//! Track is joined by id and never by nearness, because plans have bridges and tracks that stop just short.

use std::collections::HashMap;

use highball_protocol::{Code, Problem};

use super::{body::Endpoint, piece::EndpointNodes, record::obj_id, track::Track};
use crate::{
    report::Report,
    xtrackcad::plan::{Healing, Joint, NodeId},
};

/// In inches: how near two open ends have to be to look joined.
const NEAR: f64 = 1.0;
/// The cosine of 15°.
const IN_LINE: f64 = 0.966;
/// Open ends that are remembered in each square of that size, so that a heap of them takes no longer than a row.
const ENDS_PER_SQUARE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct EndpointId {
    track: usize,
    endpoint: usize,
}

/// Pairs the endpoints that name each other's objects, and reports those that have no such mate.
pub(super) fn pair_up(tracks: &[Track], report: &mut Report) -> Vec<[EndpointId; 2]> {
    let by_id = index(tracks, report);
    let mut taken: Vec<Vec<bool>> = tracks.iter().map(|track| vec![false; track.endpoints.len()]).collect();
    let mut pairs = Vec::new();
    for (index, track) in tracks.iter().enumerate() {
        for (number, endpoint) in track.endpoints.iter().enumerate() {
            let Some(other_id) = endpoint.joined_to.filter(|_| !taken[index][number]) else { continue };
            taken[index][number] = true;
            let Some(&other) = by_id.get(&other_id) else {
                let detail = format!("this end is joined to object {other_id}, and the plan has no such track");
                report.fault(fault(track, endpoint.line, &detail));
                continue;
            };
            let mate = (tracks[other].endpoints.iter().enumerate())
                .filter(|(number, mate)| mate.joined_to == Some(track.id) && !taken[other][*number])
                .map(|(number, mate)| (mate.misfit(endpoint.position, -endpoint.outward), number))
                .min_by(|one, other| one.0.total_cmp(&other.0));
            let Some((_, mate)) = mate else {
                let line = tracks[other].line;
                let detail = format!("this end is joined to object {other_id} (line {line}), which is not joined back");
                report.fault(fault(track, endpoint.line, &detail));
                continue;
            };
            taken[other][mate] = true;
            pairs.push([EndpointId { track: index, endpoint: number }, EndpointId { track: other, endpoint: mate }]);
        }
    }
    pairs
}

/// The pairs as joints, but for those with an endpoint that no route reaches.
pub(super) fn between_nodes(
    pairs: &[[EndpointId; 2]],
    tracks: &[Track],
    nodes: &[EndpointNodes],
    healing: &mut Healing,
) -> Vec<Joint> {
    let node = |id: EndpointId| Some(NodeId { piece: id.track, node: nodes[id.track][id.endpoint]? });
    let line = |id: EndpointId| tracks[id.track].endpoints[id.endpoint].line;
    let mut joints = Vec::with_capacity(pairs.len());
    for &[one, other] in pairs {
        let (unreached, mate) = match (node(one), node(other)) {
            (Some(first), Some(second)) => {
                joints.push(Joint { nodes: [first, second], line: line(one) });
                continue;
            }
            (None, _) => (one, other),
            (_, None) => (other, one),
        };
        let [own, mate] = [unreached, mate].map(|id| obj_id(tracks[id.track].id));
        healing.leave_open([&own, &mate], line(unreached), "none of its routes reaches this endpoint");
    }
    joints
}

/// Reports open ends that face each other closely, since a driver would take them for a joint.
pub(super) fn report_near_misses(tracks: &[Track], healing: &mut Healing) {
    let mut squares = HashMap::<[i64; 2], Vec<(u32, &Endpoint)>>::new();
    for track in tracks {
        for end in track.endpoints.iter().filter(|end| end.joined_to.is_none()) {
            let [x, y] = (end.position / NEAR).floor().to_array().map(|it| i64::from(it as i32));
            let around = (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| [x, y]));
            let facing = around.filter_map(|square| squares.get(&square)).flatten().find(|(id, other)| {
                let gap = end.position - other.position;
                let is_ahead = gap.length() <= NEAR && gap.perp_dot(end.outward).abs() <= NEAR / 2.0;
                *id != track.id && is_ahead && end.outward.dot(other.outward) < -IN_LINE
            });
            if let Some((id, other)) = facing {
                let gap = end.position.distance(other.position);
                let reason = format!("their ends are {gap:.2} in apart, but the plan does not connect them");
                healing.leave_open([&obj_id(track.id), &obj_id(*id)], end.line, &reason);
            }
            let square = squares.entry([x, y]).or_default();
            square.extend((square.len() < ENDS_PER_SQUARE).then_some((track.id, end)));
        }
    }
}

fn index(tracks: &[Track], report: &mut Report) -> HashMap<u32, usize> {
    let mut by_id = HashMap::with_capacity(tracks.len());
    for (index, track) in tracks.iter().enumerate() {
        let first = *by_id.entry(track.id).or_insert(index);
        if first != index {
            let detail = format!("the track on line {} has the id {} too", tracks[first].line, track.id);
            report.fault(fault(track, track.line, &detail));
        }
    }
    by_id
}

fn fault(track: &Track, line: usize, detail: &str) -> Problem {
    Problem::new(Code::BadPlan, detail).on_line(line).about(obj_id(track.id))
}
