//! The server's flags, each of which has a `HIGHBALL_*` variable.

use axum::http::{HeaderMap, HeaderValue, Uri, header};
use clap::{Parser, ValueEnum, builder::BoolishValueParser};

/// A server for a shared model railway.
#[derive(Parser)]
#[command(name = "highball-server", version, after_help = AFTER_HELP)]
pub struct Config {
    /// The address to listen on; 0.0.0.0:8080 lets other machines in
    #[arg(long, env = "HIGHBALL_LISTEN", default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    pub(crate) listen: String,

    /// Where layouts and members are kept; the file is made if it is missing
    #[arg(long, env = "HIGHBALL_DATABASE", default_value = "sqlite://highball.db", value_name = "URL")]
    #[arg(hide_env_values = true)]
    pub(crate) database: String,

    /// Another origin whose pages may connect, such as https://club.example; repeat it, or separate with commas
    #[arg(long, env = "HIGHBALL_ALLOW_ORIGIN", value_delimiter = ',', value_name = "ORIGIN", value_parser = origin)]
    pub(crate) allow_origin: Vec<HeaderValue>,

    /// Do not make the demo layout on the first start
    #[arg(long, env = "HIGHBALL_NO_DEMO", value_parser = BoolishValueParser::new())]
    pub(crate) no_demo: bool,

    /// What to log: a level, or a list such as warn,highball_server=debug
    #[arg(long, env = "HIGHBALL_LOG", default_value = "info", value_name = "FILTER")]
    pub(crate) log: String,

    /// How to write the log, which goes to standard error
    #[arg(long, env = "HIGHBALL_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    pub(crate) log_format: LogFormat,
}

const AFTER_HELP: &str = "HIGHBALL_ADMIN_TOKEN sets the administrator's token. Without it, the first start makes one \
                          and prints it once. It is no flag, because other users can read a command line.";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

/// Puts an origin in the form that browsers send: lower case, with no default port and no slash.
fn origin(text: &str) -> Result<HeaderValue, &'static str> {
    const EXPECTED: &str = "an origin is a scheme and a host with no path, such as https://club.example";
    let uri: Uri = text.trim().to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
    let (Some(scheme), Some(host), "/", None) = (uri.scheme_str(), uri.host(), uri.path(), uri.query()) else {
        return Err(EXPECTED);
    };
    let port = uri.port_u16().filter(|&port| !matches!((scheme, port), ("http", 80) | ("https", 443)));
    let port = port.map(|port| format!(":{port}")).unwrap_or_default();
    format!("{scheme}://{host}{port}").parse().map_err(|_| EXPECTED)
}

/// The origins, besides the server's own, whose pages may connect.
pub(crate) struct Origins(Vec<HeaderValue>);

impl Origins {
    pub(crate) fn new(others: Vec<HeaderValue>) -> Self {
        Self(others)
    }

    pub(crate) fn others(&self) -> &[HeaderValue] {
        &self.0
    }

    /// Only browsers send an origin, so a request without one passes.
    pub(crate) fn allow(&self, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN) else { return true };
        let authority = origin.to_str().ok().and_then(|origin| origin.split_once("://")).map(|(_, rest)| rest);
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        self.0.contains(origin) || authority.zip(host).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    }
}

#[cfg(test)]
mod tests {
    use super::origin;

    #[test]
    fn an_origin_is_put_as_a_browser_sends_it() {
        assert_eq!(origin("HTTPS://Club.Example:443/").unwrap(), "https://club.example");
        assert_eq!(origin(" http://localhost:5173").unwrap(), "http://localhost:5173");
        for wrong in ["club.example", "*", "https://club.example/layouts", ""] {
            assert!(origin(wrong).is_err(), "{wrong}");
        }
    }
}
