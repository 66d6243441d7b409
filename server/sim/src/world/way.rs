//! Looks along the track from a place. Moving a train and placing one both go by this, so they obey the same rules.

use highball_protocol::state::{Blockage, Obstacle};

use super::World;
use crate::{
    track::{EdgeId, PieceId, Place},
    train::{Block, TrainId},
    units::Micrometres,
};

/// Free track ahead, within one edge.
pub(super) struct Way {
    pub(super) from: Place,
    /// Above zero.
    pub(super) room: Micrometres,
    /// Whether a node was crossed to get to `from`.
    pub(super) enters_edge: bool,
    /// A switch that has to be pushed into another state first.
    pub(super) trails: Option<(PieceId, u32)>,
}

impl World {
    /// The free track beyond `tip`. A `mover` is not stopped by its own tail ahead of it, which moves off as it comes.
    pub(super) fn way(&self, tip: Place, mover: Option<TrainId>) -> Result<Way, Block> {
        let enters_edge = self.track.node_ahead(tip).1 == Micrometres::ZERO;
        let (from, trails) = if enters_edge { self.cross(tip)? } else { (tip, None) };

        let train = self.occupancy.ahead(from).filter(|&(_, train)| Some(train) != mover);
        let crossings = self.track[from.edge].fouls.iter().filter_map(|foul| {
            let distance = foul.zone.distance_from(from.ess, from.is_a_to_b)?;
            Some((distance, Block::Crossing(self.occupancy.within(foul.other, foul.other_zone)?)))
        });
        let mut room = self.track.node_ahead(from).1;
        for (distance, block) in
            train.map(|(distance, train)| (distance, Block::Train(train))).into_iter().chain(crossings)
        {
            if distance == Micrometres::ZERO {
                return Err(block);
            }
            room = room.min(distance);
        }
        Ok(Way { from, room, enters_edge, trails })
    }

    /// From the end of one edge to the start of the next.
    fn cross(&self, tip: Place) -> Result<(Place, Option<(PieceId, u32)>), Block> {
        let end = self.track.node_ahead(tip).0;
        let neighbour = self.track[end].neighbour.map(|node| &self.track[node]);
        let node = neighbour.filter(|node| !node.exits.is_empty()).ok_or(Block::EndOfTrack(end))?;
        if let Some(&exit) = node.exits.iter().find(|exit| self.is_open(exit.edge)) {
            return Ok((exit, None));
        }
        // Trailing: the switch gives way if just one state lets the train in, and nothing stands on it.
        match node.exits[..] {
            [exit] if self.holder(node.piece).is_none() => match self.track[exit.edge].open_in[..] {
                [state] => Ok((exit, Some((node.piece, state)))),
                _ => Err(Block::Switch(node.piece)),
            },
            _ => Err(Block::Switch(node.piece)),
        }
    }

    pub(super) fn is_open(&self, edge: EdgeId) -> bool {
        let edge = &self.track[edge];
        edge.is_open_in(self.switches[edge.piece.slot()])
    }

    pub(super) fn describe(&self, block: Block) -> Blockage {
        let name = |train: TrainId| self.trains[train.0].id().to_owned();
        let (obstacle, by, what) = match block {
            Block::EndOfTrack(node) => {
                (Obstacle::EndOfTrack, self.track[node].obj_id.clone(), "is the end of the track".into())
            }
            Block::Train(train) => (Obstacle::Train, name(train), "is in the way".into()),
            Block::Crossing(train) => (Obstacle::Crossing, name(train), "is on the crossing".into()),
            Block::Switch(piece) => {
                let held = self.holder(piece).map(|train| format!(", and {} is standing on it", name(train)));
                (
                    Obstacle::Switch,
                    self.track[piece].switch_id(),
                    format!("is set the other way{}", held.unwrap_or_default()),
                )
            }
        };
        let detail = format!("{by} {what}");
        Blockage::new(obstacle, by, detail)
    }
}
