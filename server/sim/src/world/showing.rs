//! Commands that change what people see and hear, and never what a train does.

use highball_protocol::{ChatLine, Event, Problem, Vector};

use super::{Actor, World};
use crate::check::{self, Within};

impl World {
    pub(super) fn chat(&mut self, Actor { member, .. }: &Actor, text: &str) -> Result<(), Problem> {
        check::check_remark("a line of chat", text).within("text")?;
        self.events.push(Event::Chat(ChatLine::new(member.id.clone(), member.name.clone(), text.to_owned())));
        Ok(())
    }

    pub(super) fn point(&mut self, actor: &Actor, position: Option<Vector>) -> Result<(), Problem> {
        position.map(|position| check::vector("position", position)).transpose()?;
        self.events.push(Event::CursorMoved { member: actor.member.id.clone(), position });
        Ok(())
    }

    /// Anybody who could take the train may do this, and does not become its driver by it.
    pub(super) fn show_off(&mut self, actor: &Actor, train: &str, event: Event) -> Result<(), Problem> {
        self.available_to(actor, train)?;
        self.events.push(event);
        Ok(())
    }
}
