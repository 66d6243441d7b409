//! Arguments about clubs.

use std::path::PathBuf;

use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum ClubAction {
    /// List the clubs, or your own
    List,
    /// Make a club and show its token once, or change its quota
    Set {
        club: String,
        /// How many layouts it may have
        #[arg(long)]
        layouts: Option<u32>,
        /// How many pieces of track each may have
        #[arg(long)]
        pieces: Option<u32>,
        /// How many axles each may have
        #[arg(long)]
        axles: Option<u32>,
        /// How many may be connected to each
        #[arg(long)]
        connections: Option<u32>,
    },
    /// Give a club a new token, and show it once; the old one stops working at once
    RotateToken { club: String },
    /// Write all that a club has to a zip archive
    Export { club: String, file: PathBuf },
    /// Erase a club, with all its layouts
    Erase {
        club: String,
        /// Do not ask
        #[arg(long, short)]
        yes: bool,
    },
}
