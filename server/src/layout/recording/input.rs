//! All that a layout can do to its world but let time pass. Layouts and replays both go through this, so they cannot differ.

use highball_protocol::{Command, Member, Problem, Request, club::Quota};
use highball_sim::{Actor, SocketId, World};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::value::RawValue;

/// A layout lends its commands, and a replay owns them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "C: From<Command>"))]
pub(crate) enum Input<C> {
    /// With its time, in seconds since 1970.
    Command(Actor, Option<Quota>, u64, #[serde(deserialize_with = "as_sent")] C),
    HandOver {
        by: Actor,
        train: String,
        to: Actor,
    },
    ChangeMember(Member),
    LoseMember(String),
    ReleaseKeptTrains(String),
    RegainSocket(String, SocketId),
    LoseSocket(SocketId),
    CloseSocket(SocketId),
    StopStep,
    FinishDeal,
}

impl<C: std::borrow::Borrow<Command>> Input<C> {
    /// Only a command, or the end of its deal, can be refused.
    pub(crate) fn give_to(&self, world: &mut World) -> Result<(), Problem> {
        match self {
            Self::Command(actor, quota, time, command) => {
                world.set_time(*time);
                world.apply_within(actor, command.borrow(), *quota)?;
            }
            Self::HandOver { by, train, to } => world.hand_over(by, train, to)?,
            Self::ChangeMember(member) => world.change_member(member),
            Self::LoseMember(member) => world.lose_member(member),
            Self::ReleaseKeptTrains(member) => world.release_kept_trains(member),
            Self::RegainSocket(member, socket) => world.regain_socket(member, *socket),
            Self::LoseSocket(socket) => world.lose_socket(*socket),
            Self::CloseSocket(socket) => world.close_socket(*socket),
            Self::StopStep => world.stop_step(),
            Self::FinishDeal => world.finish_deal()?,
        }
        Ok(())
    }
}

fn as_sent<'de, D: Deserializer<'de>, C: From<Command>>(json: D) -> Result<C, D::Error> {
    let text = <&RawValue>::deserialize(json)?;
    Request::from_json(text.get()).map(|request| request.command.into()).map_err(D::Error::custom)
}
