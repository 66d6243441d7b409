//! What becomes of trains and cars as their drivers come and go.

use highball_protocol::{Member, Problem, Role};

use super::World;
use crate::members::{Actor, Driver, SocketId};

impl World {
    /// The command `handOver`, once the caller has found the member and their socket.
    pub fn hand_over(&mut self, actor: &Actor, train: &str, to: &Actor) -> Result<(), Problem> {
        self.layout.railway.hand_over(&mut self.layout.signalling, actor, train, to)
    }

    /// A member has a new name or role.
    pub fn change_member(&mut self, member: &Member) {
        if member.role < Role::Driver {
            return self.lose_member(&member.id);
        }
        self.layout.roads.rename_driver(&mut self.layout.railway.view(), member);
        self.layout.railway.rename_driver(member);
        self.layout.operations.follow_member(&mut self.layout.railway.view(), &member.id, Some(&member.name));
    }

    /// A socket has broken or gone silent: the trains that it drove brake to a stop, and are kept for their driver.
    pub fn lose_socket(&mut self, socket: SocketId) {
        self.keep_for_lost(|driver| driver.socket == Some(socket));
    }

    /// A member is connected: the trains that were kept for them are driven over this socket from now on.
    pub fn regain_socket(&mut self, member: &str, socket: SocketId) {
        self.layout.railway.regain_socket(member, socket);
    }

    /// A socket was closed on purpose: its trains brake, and are free at once.
    pub fn close_socket(&mut self, socket: SocketId) {
        self.release_gone(|driver| driver.socket == Some(socket));
    }

    /// The same for all the trains of a member who has been removed, whose pushes by hand end too.
    pub fn lose_member(&mut self, member: &str) {
        self.layout.railway.end_pushes_of(member);
        self.layout.operations.follow_member(&mut self.layout.railway.view(), member, None);
        self.release_gone(|driver| driver.member == member);
    }

    /// Frees the trains that were kept for a member.
    pub fn release_kept_trains(&mut self, member: &str) {
        self.release_gone(|driver| driver.member == member && driver.socket == Some(SocketId::LOST));
    }

    /// The members for whom trains are being kept.
    pub fn absent_drivers(&self) -> impl Iterator<Item = &str> {
        let drivers = self.layout.railway.trains.iter().filter_map(|train| train.driver.as_ref());
        drivers.filter(|driver| driver.socket == Some(SocketId::LOST)).map(|driver| driver.member.as_str())
    }

    /// Those of trains and of cars.
    pub fn drivers(&self) -> impl Iterator<Item = &Driver> {
        let (trains, roadway) = (&self.layout.railway.trains, &self.layout.roads.roadway);
        trains.iter().map(|train| &train.driver).chain(roadway.ids().map(|id| &roadway[id].driver)).flatten()
    }

    pub(super) fn keep_for_lost(&mut self, is_lost: impl Fn(&Driver) -> bool) {
        self.layout.roads.lose_drivers(&mut self.layout.railway.view(), &is_lost);
        self.layout.railway.keep_for_lost(is_lost);
    }

    fn release_gone(&mut self, is_gone: impl Fn(&Driver) -> bool) {
        self.layout.roads.lose_drivers(&mut self.layout.railway.view(), &is_gone);
        self.layout.railway.release_gone(is_gone);
        self.layout.operations.assign_robots(&mut self.layout.railway.view(), &mut self.layout.signalling);
    }
}
