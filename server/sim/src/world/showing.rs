//! Commands that change what people see and hear, and never what a train does.

use highball_protocol::{ChatLine, Event, Look, Problem, limits};

use super::{Actor, World};
use crate::check::{self, Within};

impl World {
    pub(super) fn set_look(&mut self, mut look: Option<Look>, piece: Option<&str>) -> Result<(), Problem> {
        check::look(look)?;
        match piece {
            Some(piece) => {
                let slot = self.track.find_piece(piece).within("piece")?.slot();
                self.looks[slot] = look;
                self.unsaved.pieces.mark(slot);
            }
            None => self.header.look = *look.get_or_insert_default(),
        }
        self.events.push(Event::LookChanged { look, piece: piece.map(str::to_owned) });
        Ok(())
    }

    pub(super) fn chat(&mut self, Actor { member, .. }: &Actor, text: &str) -> Result<(), Problem> {
        check::text("a line of chat", text, limits::CHAT_LENGTH).within("text")?;
        self.events.push(Event::Chat(ChatLine::new(member.id.clone(), member.name.clone(), text.to_owned())));
        Ok(())
    }

    /// Anybody who could take the train may do this, and does not become its driver by it.
    pub(super) fn show_off(&mut self, actor: &Actor, train: &str, event: Event) -> Result<(), Problem> {
        self.available_to(actor, train)?;
        self.events.push(event);
        Ok(())
    }
}
