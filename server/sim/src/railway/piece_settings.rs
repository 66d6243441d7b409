//! What members set on single pieces: names, looks, locks and speed limits.

use highball_protocol::{Event, Look, Problem, document::Settings, limits};

use super::Railway;
use crate::{
    check::{self, Within, check_name},
    track::PieceId,
};

impl Railway {
    pub(crate) fn rename(&mut self, name: &str) -> Result<(), Problem> {
        check::check_name(name).within("name")?;
        self.header.name = Some(name.to_owned());
        self.events.push(Event::LayoutRenamed { name: name.to_owned() });
        Ok(())
    }

    pub(super) fn set_look(&mut self, mut look: Option<Look>, piece: Option<&str>) -> Result<(), Problem> {
        check::look(look)?;
        match piece {
            Some(piece) => {
                self.change_piece(self.track.find_piece(piece).within("piece")?, |settings| settings.look = look)
            }
            None => self.header.look = *look.get_or_insert_default(),
        }
        self.events.push(Event::LookChanged { look, piece: piece.map(str::to_owned) });
        Ok(())
    }

    pub(super) fn name_piece(&mut self, piece: &str, name: Option<&str>) -> Result<(), Problem> {
        name.map_or(Ok(()), check_name).within("name")?;
        let name = name.map(str::to_owned);
        self.change_piece(self.track.find_piece(piece).within("piece")?, |settings| settings.name = name.clone());
        self.events.push(Event::PieceNamed { piece: piece.to_owned(), name });
        Ok(())
    }

    pub(super) fn lock_switch(&mut self, switch: &str, locked: bool) -> Result<(), Problem> {
        self.change_piece(self.track.find_switch(switch)?, |settings| settings.locked = locked);
        self.events.push(Event::LockChanged { switch: switch.to_owned(), locked });
        Ok(())
    }

    pub(super) fn set_speed_limit(&mut self, piece: &str, speed: Option<f64>) -> Result<(), Problem> {
        speed.map(|speed| check::in_range("speed", speed, limits::SPEED)).transpose()?;
        self.change_piece(self.track.find_piece(piece).within("piece")?, |settings| settings.speed_limit = speed);
        self.events.push(Event::SpeedLimitChanged { piece: piece.to_owned(), speed });
        Ok(())
    }

    /// What sentences call a piece's switch.
    pub(crate) fn switch_label(&self, piece: PieceId) -> String {
        self.track[piece].settings.name.clone().unwrap_or_else(|| self.track[piece].switch_id())
    }

    fn change_piece(&mut self, piece: PieceId, change: impl FnOnce(&mut Settings)) {
        change(&mut self.track[piece].settings);
        self.unsaved.pieces.mark(piece.slot());
    }
}
