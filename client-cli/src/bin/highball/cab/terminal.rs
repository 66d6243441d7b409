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

/// Catches the signals that would end the process with the terminal still raw.
#[cfg(unix)]
pub(super) fn ending_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup(), SignalKind::quit()];
    let mut signals = kinds.into_iter().map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Elsewhere Ctrl-C arrives as a key, and nothing else can be caught.
#[cfg(not(unix))]
pub(super) fn ending_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}
