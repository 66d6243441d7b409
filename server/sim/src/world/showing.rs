//! Commands that change what people see and hear, and never what a train does.

use std::sync::Arc;

use highball_protocol::{ChatLine, Code, Event, Problem, Vector};

use super::{Actor, World};
use crate::{
    check::{self, Within},
    train::Consist,
};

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

    /// Lights belong to vehicles, so they stay as they are through coupling and uncoupling.
    pub(super) fn set_lights(&mut self, actor: &Actor, train: &str, on: bool) -> Result<(), Problem> {
        let id = self.available_to(actor, train)?;
        let consist = &self.trains[id.0].consist;
        if !consist.is_powered() {
            return Err(Problem::new(Code::NoPower, format!("{} has no engine, and so no lights", consist.label())));
        }
        let mut definition = consist.definition();
        definition.vehicles.iter_mut().for_each(|vehicle| vehicle.lights = on);
        self.trains[id.0].consist = Arc::new(Consist::new(&definition, &self.roster)?);
        self.unsaved.placed.mark(id.0);
        self.unsaved.moved.mark(id.0);
        self.events.push(Event::LightsChanged { train: train.to_owned(), on });
        Ok(())
    }

    /// Anybody who could take the train may do this, and does not become its driver by it.
    pub(super) fn show_off(&mut self, actor: &Actor, train: &str, event: Event) -> Result<(), Problem> {
        self.available_to(actor, train)?;
        self.events.push(event);
        Ok(())
    }
}
