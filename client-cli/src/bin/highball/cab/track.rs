//! The layout's track, fetched after each welcome and kept up with the edits since.

use std::{collections::HashSet, mem};

use highball_client::Update;
use highball_protocol::{Event, building::TrackChange, track::Track};

#[derive(Default)]
pub(super) struct LiveTrack {
    track: Option<Track>,
    /// While the track is being fetched: the edits that it may lack.
    waiting: Option<Vec<TrackChange>>,
    has_changed: bool,
}

impl LiveTrack {
    /// None while it is being fetched.
    pub(super) fn current(&self) -> Option<&Track> {
        self.track.as_ref().filter(|_| self.waiting.is_none())
    }

    pub(super) fn follow(&mut self, update: &Update) {
        match update {
            Update::Welcome(_) => self.waiting = Some(Vec::new()),
            Update::Event(Event::TrackChanged { change, .. }) => match (&mut self.waiting, &mut self.track) {
                (Some(waiting), _) => waiting.push(TrackChange::clone(change)),
                (None, Some(track)) => {
                    apply(track, change);
                    self.has_changed = true;
                }
                (None, None) => {}
            },
            _ => {}
        }
    }

    pub(super) fn fetched(&mut self, mut track: Track) {
        self.waiting.take().iter().flatten().for_each(|change| apply(&mut track, change));
        (self.track, self.has_changed) = (Some(track), true);
    }

    /// The track, if it has changed since this was last asked.
    pub(super) fn take_changed(&mut self) -> Option<&Track> {
        self.track.as_ref().filter(|_| mem::take(&mut self.has_changed))
    }
}

/// A change that the track already has does no harm.
fn apply(track: &mut Track, change: &TrackChange) {
    let removed: HashSet<_> = change.removed.iter().collect();
    let lifted = track.edges.extract_if(.., |edge| removed.contains(&edge.piece));
    let lifted_nodes: HashSet<_> = lifted.flat_map(|edge| [edge.node_a, edge.node_b]).collect();
    track.nodes.retain(|node| !lifted_nodes.contains(&node.obj_id));
    track.switches.retain(|switch| !removed.contains(&switch.piece));
    track.scenery.retain(|scenery| !change.removed_scenery.contains(&scenery.id));

    replace(&mut track.nodes, &change.added.nodes, |node| &node.obj_id);
    replace(&mut track.edges, &change.added.edges, |edge| &edge.obj_id);
    replace(&mut track.switches, &change.added.switches, |switch| &switch.obj_id);
    replace(&mut track.scenery, &change.added.scenery, |scenery| &scenery.id);

    for node in &mut track.nodes {
        change.joints.get(&node.obj_id).inspect(|neighbour| node.neighbour.clone_from(neighbour));
    }
    for edge in &mut track.edges {
        change.fouling_points.get(&edge.obj_id).inspect(|points| edge.fouling_points.clone_from(points));
    }
}

fn replace<T: Clone>(all: &mut Vec<T>, new: &[T], id: fn(&T) -> &String) {
    let ids: HashSet<_> = new.iter().map(id).collect();
    all.retain(|old| !ids.contains(id(old)));
    all.extend_from_slice(new);
}

#[cfg(test)]
mod tests {
    use highball_protocol::track::{Edge, Node};

    use super::*;

    fn pieces(ids: &[&str]) -> Track {
        let nodes = ids.iter().flat_map(|id| ["A", "B"].map(|end| Node::new(format!("{id}.{end}"), [0.0; 3], None)));
        let edge = |&id: &&str| Edge::new(id.into(), id.into(), format!("{id}.A"), format!("{id}.B"), 20.0);
        Track::new(nodes.collect(), ids.iter().map(edge).collect(), Vec::new())
    }

    #[test]
    fn edits_that_come_during_the_fetch_are_kept_whether_or_not_it_has_them() {
        for fetched in [&["a"][..], &["a", "b"], &["b", "c"]] {
            let mut live = LiveTrack { waiting: Some(Vec::new()), ..LiveTrack::default() };
            for (laid, lifted) in [("b", None), ("c", Some("a".to_owned()))] {
                let mut change = Box::new(TrackChange::new(pieces(&[laid])));
                change.removed.extend(lifted);
                live.follow(&Update::Event(Event::TrackChanged { by: "m".into(), change }));
            }
            live.fetched(pieces(fetched));
            assert_eq!(live.current(), Some(&pieces(&["b", "c"])));
        }
    }
}
