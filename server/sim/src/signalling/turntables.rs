//! How a train that fits on a turntable's bridge rides it from one track to another.

use highball_protocol::End;

use crate::{
    track::{Leg, Place, Track},
    units::Micrometres,
};

/// What a train leaves of each end of the bridge.
const MARGIN: Micrometres = Micrometres(10_000);

/// From a place on a bridge to where a train stops to be turned: in the middle, unless it is past that already.
pub(super) fn approach(track: &Track, from: Place, length: Micrometres) -> Leg {
    let beyond = (track[from.edge].length - length).half();
    Leg::from(from, End::Front, (track.node_ahead(from).1 - beyond).max(Micrometres::ZERO))
}

/// The track under a train whose leading buffer is at a place on a bridge.
pub(super) fn aboard(head: Place, length: Micrometres) -> Leg {
    Leg::from(head, End::Front, Micrometres::ZERO).grown(End::Rear, length)
}

/// Where that buffer could be once the bridge has turned. Some bridges make only half a turn, so that a train has to
/// reverse to leave by some tracks.
pub(super) fn rides(track: &Track, head: Place, length: Micrometres, may_reverse: bool) -> impl Iterator<Item = Place> {
    let (piece, old) = (track.piece_of(head.edge), &track[head.edge]);
    let edges = piece.edges.iter().filter(|_| piece.is_turntable() && !piece.settings.locked);
    edges.flat_map(|&edge| [(edge, true), (edge, false)]).filter_map(move |(edge, is_a_to_b)| {
        let new = &track[edge];
        let ahead = track.node_ahead(head).1 + (new.length - old.length).half();
        let fits = |ahead, bridge| ahead >= MARGIN && ahead + length + MARGIN <= bridge;
        let is_flipped = is_a_to_b != head.is_a_to_b;
        let keeps_heading = old.open_in.iter().all(|&before| {
            new.open_in.iter().any(|&after| (piece.is_reversed_in(before) != piece.is_reversed_in(after)) == is_flipped)
        });
        let is_new = if edge == head.edge { is_flipped && keeps_heading } else { may_reverse || keeps_heading };
        let has_room = fits(track.node_ahead(head).1, old.length) && fits(ahead, new.length);
        (is_new && has_room).then_some(Place {
            edge,
            ess: if is_a_to_b { new.length - ahead } else { ahead },
            is_a_to_b,
        })
    })
}
