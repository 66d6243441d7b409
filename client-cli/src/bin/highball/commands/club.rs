//! `club`: groups that make layouts of their own.

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::Subcommand;
use highball_client::Client;
use highball_protocol::club::{Club, Quota, QuotaChange};
use serde_json::json;

use super::login;
use crate::{
    input,
    output::{Output, line, lines, table},
    words::count,
};

#[derive(Subcommand)]
pub(super) enum ClubAction {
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

pub(super) async fn run(action: ClubAction, client: &Client, output: Output) -> Result<()> {
    match action {
        ClubAction::List => {
            let clubs = match client.identity().await?.club {
                Some(own) => vec![client.club(&own).await?],
                None => client.clubs().await?,
            };
            output.result(&clubs, || print(&clubs))
        }
        ClubAction::Set { club, layouts, pieces, axles, connections } => {
            let mut change = QuotaChange::default();
            (change.layouts, change.pieces, change.axles, change.connections) = (layouts, pieces, axles, connections);
            let saved = client.set_club(&club, &change).await?;
            let mut advice = Vec::new();
            if let Some(token) = &saved.token {
                advice = how_to_sign_in(client, token, output).await;
            }
            output.result(&saved, || print(std::slice::from_ref(&saved.club)).and_then(|()| lines(advice)))
        }
        ClubAction::RotateToken { club } => {
            let new = client.rotate_club_token(&club).await?;
            let advice = how_to_sign_in(client, &new.token, output).await;
            output.result(&new, || line("The old token no longer works.").and_then(|()| lines(advice)))
        }
        ClubAction::Export { club, file } => {
            let archive = client.export_club(&club).await?;
            fs::write(&file, archive).with_context(|| format!("cannot write {}", file.display()))?;
            output.say(&json!({ "file": file.to_string_lossy() }), format_args!("Wrote {}.", file.display()))
        }
        ClubAction::Erase { club, yes } => {
            if !yes {
                input::confirm_deletion(&club, &count(client.club(&club).await?.layouts.len(), "layout"))?;
            }
            client.erase_club(&club).await?;
            output.say(&json!({ "erased": club }), format_args!("Erased {club}."))
        }
    }
}

fn print(clubs: &[Club]) -> Result<()> {
    let row = |Club { id, quota: Quota { layouts: most, pieces, axles, connections, .. }, layouts, .. }: &Club| {
        let used = format!("{} of {most}", layouts.len());
        [id.clone(), used, pieces.to_string(), axles.to_string(), connections.to_string()]
    };
    let header = ["CLUB", "LAYOUTS", "PIECES EACH", "AXLES EACH", "CONNECTIONS EACH"];
    table(header, clubs.iter().map(row), "No clubs. `highball club set CLUB` makes one.")
}

async fn how_to_sign_in(client: &Client, token: &str, output: Output) -> Vec<String> {
    let command = format!("    highball login {} --token {token}", client.server());
    let mut advice = login::link_advice(client, token, output).await;
    advice.extend(
        ["", "In a terminal, the club runs this. It is the one time that its token is shown:", "", &command]
            .map(str::to_owned),
    );
    advice
}
