//! What members have set on single pieces: names, looks and locks. Few pieces have any.

use std::collections::BTreeMap;

use highball_protocol::{
    Event, Look, Problem,
    document::{self, Settings},
};

use super::World;
use crate::{
    check::{self, Within, check_name},
    track::{PieceId, Track},
};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Marking {
    pub(super) name: Option<String>,
    pub(super) look: Option<Look>,
    pub(super) locked: bool,
}

/// Holds no marking that is blank.
#[derive(Clone, Default)]
pub(super) struct Markings(BTreeMap<PieceId, Marking>);

impl Markings {
    pub(super) fn of(track: &Track) -> Self {
        let mut markings = Self::default();
        for (id, piece) in track.pieces() {
            let Settings { name, look, locked, .. } = piece.definition.settings();
            markings.change(id, |marking| *marking = Marking { name, look, locked: locked && piece.has_switch() });
        }
        markings
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (PieceId, &Marking)> {
        self.0.iter().map(|(&piece, marking)| (piece, marking))
    }

    pub(super) fn name(&self, piece: PieceId) -> Option<&str> {
        self.0.get(&piece)?.name.as_deref()
    }

    pub(super) fn is_locked(&self, piece: PieceId) -> bool {
        self.0.get(&piece).is_some_and(|marking| marking.locked)
    }

    /// A piece as a document would give it now.
    pub(super) fn definition(&self, track: &Track, piece: PieceId, state: u32) -> document::Piece {
        let Marking { name, look, locked } = self.0.get(&piece).cloned().unwrap_or_default();
        track[piece].definition.clone().with_settings(Settings { name, look, state, locked })
    }

    fn change(&mut self, piece: PieceId, change: impl FnOnce(&mut Marking)) {
        let mut marking = self.0.remove(&piece).unwrap_or_default();
        change(&mut marking);
        if marking != Marking::default() {
            self.0.insert(piece, marking);
        }
    }
}

impl World {
    pub(super) fn set_look(&mut self, mut look: Option<Look>, piece: Option<&str>) -> Result<(), Problem> {
        check::look(look)?;
        match piece {
            Some(piece) => self.mark(self.track.find_piece(piece).within("piece")?, |marking| marking.look = look),
            None => self.header.look = *look.get_or_insert_default(),
        }
        self.events.push(Event::LookChanged { look, piece: piece.map(str::to_owned) });
        Ok(())
    }

    pub(super) fn name_piece(&mut self, piece: &str, name: Option<&str>) -> Result<(), Problem> {
        name.map_or(Ok(()), check_name).within("name")?;
        let name = name.map(str::to_owned);
        self.mark(self.track.find_piece(piece).within("piece")?, |marking| marking.name = name.clone());
        self.events.push(Event::PieceNamed { piece: piece.to_owned(), name });
        Ok(())
    }

    pub(super) fn lock_switch(&mut self, switch: &str, locked: bool) -> Result<(), Problem> {
        self.mark(self.track.find_switch(switch)?, |marking| marking.locked = locked);
        self.events.push(Event::LockChanged { switch: switch.to_owned(), locked });
        Ok(())
    }

    /// What sentences call a piece's switch.
    pub(super) fn switch_label(&self, piece: PieceId) -> String {
        self.markings.name(piece).map_or_else(|| self.track[piece].switch_id(), str::to_owned)
    }

    fn mark(&mut self, piece: PieceId, change: impl FnOnce(&mut Marking)) {
        self.markings.change(piece, change);
        self.unsaved.pieces.mark(piece.slot());
    }
}
