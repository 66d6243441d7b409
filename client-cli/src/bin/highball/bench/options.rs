//! Arguments of the load generator.

use clap::value_parser;
use highball_protocol::FrameFormat;

use crate::parse;

#[derive(clap::Args)]
pub(crate) struct Bench {
    /// A layout to watch, which is not changed [default: a throwaway one]
    #[arg(conflicts_with_all = ["trains", "axles", "cars"])]
    pub(crate) layout: Option<String>,
    /// How many sockets watch
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=20_000))]
    pub(crate) clients: u32,
    /// How long to measure, once all have joined
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=86_400))]
    pub(crate) seconds: u32,
    /// How frames travel from the server
    #[arg(long, default_value = "packed", value_parser = parse::one_of::<FrameFormat>(&["json", "bincode", "packed"]))]
    pub(crate) frames: FrameFormat,
    /// Give each client a square this wide, spread over the layout [default: the whole layout]
    #[arg(long, value_name = "METRES", value_parser = side)]
    pub(crate) area_size: Option<f64>,
    /// How many of the clients send two commands a second: throttles, or on a LAYOUT only pings
    #[arg(long, default_value_t = 0)]
    pub(crate) drivers: u32,
    #[command(flatten)]
    pub(crate) size: LayoutSize,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The throwaway layout")]
pub(crate) struct LayoutSize {
    /// How many trains, each on an oval of its own
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(..=30_000))]
    pub(crate) trains: u32,
    /// How many axles each train has
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(2..=4_000))]
    pub(crate) axles: u32,
    /// How many cars drive themselves, 50 to a ring road
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000))]
    pub(crate) cars: u32,
}

fn side(text: &str) -> Result<f64, &'static str> {
    parse::number(text).ok().filter(|side| (1.0..=1e6).contains(side)).ok_or("it is from 1 to 1000000 metres")
}
