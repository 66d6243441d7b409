//! What has to hold of the trains at any moment.

use highball_protocol::End;

use super::spacing::check_spacing;
use crate::{
    members::SocketId,
    movers::TrainId,
    railway::{Railway, Train},
    track::Leg,
    units::{Micrometres, Speed},
};

/// Each train's are together, from its front.
pub(super) fn all_legs(railway: &Railway) -> Vec<(TrainId, Leg)> {
    let legs = railway.trains.ids().flat_map(|id| railway.trains[id].legs.iter().map(move |&leg| (id, leg)));
    legs.collect()
}

pub(crate) fn check_trains(railway: &Railway) {
    railway.trains.iter().for_each(|train| check_train(railway, train));
    let (legs, name) = (all_legs(railway), |id: TrainId| railway.trains[id].id());
    for (index, &(id, leg)) in legs.iter().enumerate() {
        let edge = &railway.track[leg.edge];
        for &(other, near) in &legs[..index] {
            let overlaps = near.edge == leg.edge && near.part.overlaps(leg.part);
            assert!(!overlaps, "{} and {} overlap on {}", name(id), name(other), edge.obj_id);
        }
        for foul in edge.fouls.iter().filter(|foul| foul.zone.overlaps(leg.part)) {
            // A train that rounds a tight loop comes near itself, which is no collision.
            let others = legs.iter().filter(|(other, near)| *other != id && near.edge == foul.other);
            for &(other, near) in others {
                let fouls = near.part.overlaps(foul.other_zone);
                assert!(!fouls, "{} and {} foul each other on {}", name(id), name(other), edge.obj_id);
            }
        }
    }
    check_spacing(railway);
}

fn check_train(railway: &Railway, train: &Train) {
    let (name, mut length) = (train.id(), Micrometres::ZERO);
    for (index, leg) in train.legs.iter().enumerate() {
        let (edge, part) = (&railway.track[leg.edge], leg.part);
        let is_within = Micrometres::ZERO <= part.low && part.low < part.high && part.high <= edge.length;
        assert!(is_within, "{name} is off {}", edge.obj_id);
        assert!(railway.is_open(leg.edge), "{} is closed under {name}", edge.obj_id);
        if let Some(next) = train.legs.get(index + 1) {
            let (end, start) = (leg.tip(End::Rear), next.tip(End::Front).turned());
            let is_at_node = railway.track.node_ahead(end).1 == Micrometres::ZERO;
            assert!(is_at_node && railway.track.exits(end).contains(&start), "{name} is torn at {}", edge.obj_id);
        }
        length += leg.length();
    }
    assert_eq!(length, train.consist.length, "{name} is stretched");
    if let Some(driver) = &train.driver {
        assert!(!train.drives_itself(), "{name} has a driver and a pilot");
        let brakes = train.motion.throttle == Speed::ZERO;
        assert!(brakes || driver.socket != Some(SocketId::LOST), "{name} runs on, though its driver is lost");
    }
}
