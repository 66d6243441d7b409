//! `speed-limit`: how fast trains may run over a piece.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::Command;

use super::carry_out;
use crate::{
    find,
    output::{Output, table},
    parse,
    places::Places,
    words::{self, or_dash},
};

#[derive(Subcommand)]
pub(super) enum SpeedLimitAction {
    /// List the pieces that have a speed limit
    List { layout: String },
    /// Limit the speed over a piece
    Set {
        layout: String,
        /// Its objId or name
        piece: String,
        /// In m/s
        #[arg(value_parser = parse::number)]
        speed: f64,
    },
    /// Take a piece's limit away
    Lift {
        layout: String,
        /// Its objId or name
        piece: String,
    },
}

pub(super) async fn run(action: SpeedLimitAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SpeedLimitAction::List { layout } => list(&client.layout(layout), output).await,
        SpeedLimitAction::Set { layout, piece, speed } => {
            set(&client.layout(layout), &piece, Some(speed), output).await
        }
        SpeedLimitAction::Lift { layout, piece } => set(&client.layout(layout), &piece, None, output).await,
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let state = find::settings(layout).await?;
    let rows = state
        .speed_limits
        .iter()
        .map(|(piece, &speed)| [piece.clone(), words::speed(speed), or_dash(state.piece_names.get(piece))]);
    let if_empty = format!("No speed limits. `highball speed-limit set {} PIECE SPEED` sets one.", layout.id());
    output.result(&state.speed_limits, || table(["PIECE", "LIMIT", "NAME"], rows, &if_empty))
}

async fn set(layout: &Layout, piece: &str, speed: Option<f64>, output: Output) -> Result<()> {
    let piece = Places::of(layout).await?.piece(piece)?;
    let done = format!("{piece} {}.", words::speed_limit(speed));
    carry_out(layout, Command::SetSpeedLimit { piece, speed }, done, output).await
}
