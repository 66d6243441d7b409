//! The log, which goes to standard error.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

use super::config::{Config, LogFormat};

pub(super) fn start(config: &Config) -> anyhow::Result<()> {
    let filter = EnvFilter::try_new(&config.log).map_err(|error| anyhow::anyhow!("cannot read --log: {error}"))?;
    // Below these levels the libraries would log whole messages, and a hello holds a token.
    let filter = filter.add_directive("tungstenite=warn".parse()?).add_directive("sqlx=error".parse()?);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr).with_target(false);
    // When the log cannot be written, as on a full disk, the complaint would go to the same place, and panic.
    let logs = logs.log_internal_errors(false);
    match config.log_format {
        LogFormat::Text => logs.with_ansi(stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    Ok(())
}
