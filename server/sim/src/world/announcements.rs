//! The commands that are not stored. They must not change how the layout goes on, so all that they can do is send an event.

use highball_protocol::{ChatLine, Code, Command, Event, Member, Problem};

use crate::{
    check::{self, Within},
    members::Actor,
    railway::Railway,
};

/// Nothing if the command is of another kind.
pub(super) fn announcement(
    railway: &Railway,
    actor: &Actor,
    command: &Command,
) -> Option<Result<Option<Event>, Problem>> {
    let Member { id, name, .. } = &actor.member;
    // Anybody who could take a train may sound its horn, and does not become its driver by that.
    let on_train = |train: &str, event| railway.available_to(actor, train).map(|_| Some(event));
    Some(match command {
        Command::Chat { text } => (check::check_remark("a line of chat", text).within("text"))
            .map(|()| Some(Event::Chat(ChatLine::new(id.clone(), name.clone(), text.clone())))),
        &Command::Point { position } => (position.map(|position| check::vector("position", position)).transpose())
            .map(|_| Some(Event::CursorMoved { member: id.clone(), position })),
        Command::Horn { train } => on_train(train, Event::Horn { train: train.clone() }),
        Command::Jump { train } => on_train(train, Event::Jump { train: train.clone() }),
        Command::SetArea { .. } if actor.socket.is_none() => {
            Err(Problem::new(Code::BadField, "setArea is for a WebSocket").within("type"))
        }
        // The socket's own layout task sees to an area.
        Command::Ping {} | Command::SetArea { .. } => Ok(None),
        _ => return None,
    })
}
