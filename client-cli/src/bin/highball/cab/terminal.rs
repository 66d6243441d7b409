//! Taking the terminal over, and giving it back however the cab ends.

use std::io::{self, stdout};

use crossterm::{
    event::{DisableMouseCapture, EnableMouseCapture},
    execute,
};
use ratatui::{DefaultTerminal, Frame};

pub(super) struct Terminal(DefaultTerminal);

impl Terminal {
    pub(super) fn take() -> io::Result<Self> {
        let terminal = Self(ratatui::try_init().inspect_err(|_| give_back())?);
        execute!(stdout(), EnableMouseCapture)?;
        Ok(terminal)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.0.draw(draw).map(drop)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// If this fails the terminal is gone, and needs no restoring.
fn give_back() {
    let _ = execute!(stdout(), DisableMouseCapture);
    let _ = ratatui::try_restore();
}
