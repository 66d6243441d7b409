//! The server's flags, each of which has a `HIGHBALL_*` variable.

use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum, builder::BoolishValueParser};
use ipnet::IpNet;

use super::{backup_commands::BackupCommand, examples::DEMO_ID};
use crate::{
    access::{parse_network, parse_origin},
    layout::Replay,
};

/// A server for a shared model railway.
#[derive(Parser)]
#[command(name = "highball-server", version, after_help = AFTER_HELP)]
pub struct Config {
    #[command(subcommand)]
    pub(crate) tool: Option<Tool>,

    /// The address to listen on [default: 127.0.0.1:8080, or 0.0.0.0:8080 with --share]
    #[arg(long, env = "HIGHBALL_LISTEN", value_name = "HOST:PORT")]
    listen: Option<String>,

    /// Listen on the local network, and print a link and a QR code by which guests can drive this layout for a day
    #[arg(long, env = "HIGHBALL_SHARE", value_name = "LAYOUT", num_args = 0..=1, default_missing_value = DEMO_ID)]
    pub(crate) share: Option<String>,

    /// Take WiThrottle apps and hand-held throttles at this address; their usual port is 12090 [default: off, or 0.0.0.0:12090 with --club-room]
    #[arg(long, env = "HIGHBALL_WITHROTTLE", value_name = "HOST:PORT")]
    withrottle: Option<String>,

    /// Let throttles on the local network find this layout by mDNS, and drive it with no pairing code
    #[arg(long, env = "HIGHBALL_CLUB_ROOM", value_name = "LAYOUT", num_args = 0..=1, default_missing_value = DEMO_ID)]
    pub(crate) club_room: Option<String>,

    /// The address at which members reach the server through a proxy, such as https://trains.club.example
    #[arg(long, env = "HIGHBALL_PUBLIC_URL", value_name = "ORIGIN", value_parser = parse_origin)]
    pub(crate) public_url: Option<String>,

    /// Where layouts and members are kept: a SQLite file, made if it is missing, or postgres://user:password@host/name
    #[arg(long, env = "HIGHBALL_DATABASE", default_value = "sqlite://highball.db", value_name = "URL")]
    #[arg(hide_env_values = true, global = true)]
    pub(crate) database: String,

    /// Where other nodes on the same PostgreSQL database reach this one [default: its --listen]
    #[arg(long, env = "HIGHBALL_ADVERTISE", value_name = "http://HOST:PORT", value_parser = parse_advertised)]
    pub(crate) advertise: Option<String>,

    /// Another origin whose pages may connect, such as https://club.example; repeat it, or separate with commas
    #[arg(long, env = "HIGHBALL_ALLOW_ORIGIN", value_delimiter = ',', value_name = "ORIGIN", value_parser = parse_origin)]
    pub(crate) allow_origin: Vec<String>,

    /// A proxy whose X-Forwarded-For says where requests come from: an address or a network; repeat it, or use commas
    #[arg(long, env = "HIGHBALL_TRUSTED_PROXY", value_delimiter = ',', value_name = "NETWORK", value_parser = parse_network)]
    pub(crate) trusted_proxy: Vec<IpNet>,

    /// Do not make the demo and the other example layouts on the first start
    #[arg(long, env = "HIGHBALL_NO_DEMO", value_parser = BoolishValueParser::new())]
    pub(crate) no_demo: bool,

    /// Put a layout to sleep when nobody has watched it or asked about it for this long; its trains wait until somebody does
    #[arg(long, env = "HIGHBALL_SLEEP_AFTER", value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    sleep_after: Option<u32>,

    /// What to log: a level, or a list such as warn,highball_server=debug
    #[arg(long, env = "HIGHBALL_LOG", default_value = "info", value_name = "FILTER")]
    pub(crate) log: String,

    /// How to write the log, which goes to standard error
    #[arg(long, env = "HIGHBALL_LOG_FORMAT", default_value = "text", value_name = "FORMAT")]
    pub(crate) log_format: LogFormat,
}

/// What the program can do in place of serving.
#[derive(Subcommand)]
pub(crate) enum Tool {
    #[command(flatten)]
    BackupCommand(BackupCommand),
    Replay(Replay),
}

const AFTER_HELP: &str = "HIGHBALL_ADMIN_TOKEN sets the administrator's token. Without it, the first start makes one \
                          and prints it once. It is no flag, because other users can read a command line.";

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

impl Config {
    pub(crate) fn sleep_after(&self) -> Option<Duration> {
        self.sleep_after.map(|seconds| Duration::from_secs(seconds.into()))
    }

    pub(crate) fn withrottle(&self) -> Option<&str> {
        self.withrottle.as_deref().or(self.club_room.as_ref().map(|_| "0.0.0.0:12090"))
    }

    pub(crate) fn listen(&self) -> &str {
        self.listen.as_deref().unwrap_or(if self.share.is_some() { "0.0.0.0:8080" } else { "127.0.0.1:8080" })
    }
}

fn parse_advertised(text: &str) -> Result<String, &'static str> {
    let plain = parse_origin(text).ok().filter(|origin| origin.starts_with("http://"));
    plain.ok_or("give http://HOST:PORT with no path; nodes speak plain HTTP, on a private network")
}
