//! The Unix signals, such as Ctrl-C, that would end the process before it has tidied up.

use std::io;

/// Catches them from now on, and waits for one.
#[cfg(unix)]
pub(crate) fn ending_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let kinds = [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup(), SignalKind::quit()];
    let mut signals = kinds.into_iter().map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        futures_util::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}

/// Elsewhere only Ctrl-C can be caught.
#[cfg(not(unix))]
pub(crate) fn ending_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
