//! Members, as far as the simulation knows them: who gives a command, and who drives.

use highball_protocol::Member;
use serde::{Deserialize, Serialize};

/// Who gives a command, and over which connection if it is a lasting one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Actor {
    pub member: Member,
    pub socket: Option<SocketId>,
}

impl Actor {
    pub(crate) fn driver(&self) -> Driver {
        Driver { member: self.member.id.clone(), name: self.member.name.clone(), socket: self.socket }
    }
}

/// The member who has a train or a car.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Driver {
    pub member: String,
    pub name: String,
    /// The connection whose loss brakes the train.
    pub socket: Option<SocketId>,
}

/// One connection of one member, numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SocketId(pub u64);

impl SocketId {
    /// In place of a connection that has gone: the train is kept for its driver until they are back, or given up on.
    pub const LOST: Self = Self(0);
}
