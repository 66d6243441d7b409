//! Looks along the track from a place. Moving a train and placing one both go by this, so they obey the same rules.

use highball_protocol::{
    End,
    state::{Ahead, Blockage, Obstacle, SwitchAhead},
};

use super::{Railway, train::Block};
use crate::{
    movers::TrainId,
    track::{EdgeId, Leg, PieceId, Place},
    units::Micrometres,
};

/// How many switches a driver is told of, and over how many edges they are looked for.
const SWITCHES_AHEAD: usize = 4;
const EDGES_AHEAD: usize = 1_000;

/// Free track ahead, within one edge.
pub(super) struct FreeTrack {
    pub(super) from: Place,
    /// Above zero.
    pub(super) room: Micrometres,
    /// Whether a node was crossed to get to `from`.
    pub(super) enters_edge: bool,
    /// A switch that has to be pushed into another state first.
    pub(super) trails: Option<(PieceId, u32)>,
}

/// What counts as an obstacle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Obstacles {
    All,
    /// For trains that a file brings, which may have been written with no regard to track that merely shares space.
    AllButOverlaps,
    /// Not fouling or cars: for trains that have stood there before.
    Trains,
}

impl Railway {
    /// The free track beyond `tip`. A `mover` is not stopped by its own tail ahead of it, which moves off as it comes.
    pub(super) fn free_track(
        &self,
        tip: Place,
        mover: Option<TrainId>,
        obstacles: Obstacles,
    ) -> Result<FreeTrack, Block> {
        let (from, trails) = self.beyond(tip)?;
        let mut room = self.track.node_ahead(from).1;
        match self.occupancy.ahead(from).filter(|&(_, train)| Some(train) != mover) {
            Some((Micrometres::ZERO, train)) => return Err(Block::Train(train)),
            Some((distance, _)) => room = room.min(distance),
            None => {}
        }
        if obstacles != Obstacles::Trains {
            let leg = Leg::from(from, End::Front, room);
            room = mover.map_or_else(|| self.room_to_stand(leg, obstacles), |id| self.room_to_run(id, leg))?;
            match self.cars.ahead(from, |_| true) {
                Some((Micrometres::ZERO, car)) => return Err(Block::Car(car)),
                Some((distance, _)) => room = room.min(distance),
                None => {}
            }
        }
        Ok(FreeTrack { from, room, enters_edge: from != tip, trails })
    }

    /// The same place, or the start of the next edge if it is the end of its own.
    pub(super) fn beyond(&self, tip: Place) -> Result<(Place, Option<(PieceId, u32)>), Block> {
        if self.track.node_ahead(tip).1 == Micrometres::ZERO { self.cross(tip) } else { Ok((tip, None)) }
    }

    /// From the end of one edge to the start of the next.
    fn cross(&self, tip: Place) -> Result<(Place, Option<(PieceId, u32)>), Block> {
        let end = self.track.node_ahead(tip).0;
        let neighbour = self.track[end].neighbour.map(|node| &self.track[node]);
        let node = neighbour.filter(|node| !node.exits.is_empty()).ok_or(Block::EndOfTrack(end))?;
        if let Some(&exit) = node.exits.iter().find(|exit| self.is_open(exit.edge)) {
            return Ok((exit, None));
        }
        // Trailing: the switch gives way if just one state lets the train in, and nothing holds it.
        let piece = &self.track[node.piece];
        if let [exit] = node.exits[..]
            && let [state] = self.track[exit.edge].open_in[..]
            && self.train_on(node.piece).is_none()
            && !self.is_reserved(node.piece)
            && !piece.settings.locked
            && !piece.is_turntable()
        {
            return Ok((exit, Some((node.piece, state))));
        }
        Err(Block::Switch(node.piece))
    }

    /// The start of the next edge that is open, or else of the first that joins.
    pub(super) fn likely_exit(&self, place: Place) -> Option<Place> {
        let exits = self.track.exits(place);
        exits.iter().find(|exit| self.is_open(exit.edge)).or(exits.first()).copied()
    }

    pub(crate) fn is_open(&self, edge: EdgeId) -> bool {
        let edge = &self.track[edge];
        edge.is_open_in(self.switches[edge.piece.slot()])
    }

    pub(crate) fn describe(&self, block: Block) -> Blockage {
        let consist = |train: TrainId| &self.trains[train].consist;
        let by_train = |obstacle, train: TrainId, what: &str| {
            let driver = self.trains[train].driver.as_ref().map(|driver| format!(" ({})", driver.name));
            let detail = format!("{}{} {what}", consist(train).label(), driver.unwrap_or_default());
            Blockage::new(obstacle, consist(train).id.clone(), detail)
        };
        match block {
            Block::Train(train) => by_train(Obstacle::Train, train, "is in the way"),
            Block::Foul(train, piece) if self.track[piece].has_switch() => {
                by_train(Obstacle::Fouling, train, &format!("is too near {} to pass", self.switch_label(piece)))
            }
            Block::Foul(train, _) => by_train(Obstacle::Crossing, train, "is on the crossing"),
            Block::Car(car) => {
                let car = &self.cars.by_slot[&car];
                Blockage::new(Obstacle::Car, car.id.clone(), format!("{} is on the rails", car.label))
            }
            Block::EndOfTrack(node) => {
                let node = &self.track[node].obj_id;
                Blockage::new(Obstacle::EndOfTrack, node.clone(), format!("{node} is the end of the track"))
            }
            Block::Switch(piece) => {
                let how = if self.track[piece].settings.locked { "locked" } else { "set" };
                let held =
                    self.train_on(piece).map(|train| format!(", and {} is standing on it", consist(train).label()));
                let held =
                    held.or_else(|| Some(format!(", and reserved for {}", self.owner_label(self.reserver(piece)?))));
                let detail = format!("{} is {how} the other way{}", self.switch_label(piece), held.unwrap_or_default());
                Blockage::new(Obstacle::Switch, self.track[piece].switch_id(), detail)
            }
        }
    }

    /// The switches that each end of a train would come to, whatever stands in between; and what it touches.
    pub(crate) fn ahead(&self, id: TrainId) -> Ahead {
        let [front, rear] = [End::Front, End::Rear].map(|end| self.switches_beyond(self.trains[id].tip(end)));
        let mut ahead = Ahead::new(front, rear);
        [ahead.touching_front, ahead.touching_rear] =
            [End::Front, End::Rear].map(|end| Some(self.trains[self.touching(id, end)?.0].id().to_owned()));
        ahead.speed_limit = self.trains[id].speed_limit(&self.track);
        ahead
    }

    fn switches_beyond(&self, mut place: Place) -> Vec<SwitchAhead> {
        let (mut found, mut distance) = (Vec::<SwitchAhead>::new(), Micrometres::ZERO);
        for _ in 0..EDGES_AHEAD {
            let (end, to_go) = self.track.node_ahead(place);
            let Some(node) = self.track[end].neighbour.map(|node| &self.track[node]) else { break };
            distance += to_go;
            if self.track[node.piece].has_switch() {
                let switch = self.track[node.piece].switch_id();
                if found.len() < SWITCHES_AHEAD && found.iter().all(|known| known.switch != switch) {
                    found.push(SwitchAhead::new(switch, distance.si(), node.exits.len() > 1));
                }
            }
            let Some(exit) = self.likely_exit(place).filter(|_| found.len() < SWITCHES_AHEAD) else { break };
            place = exit;
        }
        found
    }
}
