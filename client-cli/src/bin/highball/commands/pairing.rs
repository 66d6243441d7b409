//! `pairing`: codes by which WiThrottle apps and hand-held throttles stand for a member.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::withrottle::NewPairing;
use serde_json::json;

use crate::{
    output::{Output, lines},
    words::{ago, or_dash},
};

#[derive(Subcommand)]
pub(super) enum PairingAction {
    /// List your codes, or everybody's if you are an owner
    List { layout: String },
    /// Make a code by which a throttle drives as you, and show it once
    Add {
        layout: String,
        /// To tell it from your others, such as "Old phone"
        name: Option<String>,
    },
    /// Stop a code from working, and disconnect its throttles
    Revoke {
        layout: String,
        /// Its id, as the list shows it
        pairing: String,
    },
}

pub(super) async fn run(action: PairingAction, client: &Client, output: Output) -> Result<()> {
    match action {
        PairingAction::List { layout } => list(&client.layout(layout), output).await,
        PairingAction::Add { layout, name } => add(&client.layout(layout), name, output).await,
        PairingAction::Revoke { layout, pairing } => {
            client.layout(layout).revoke_pairing(&pairing).await?;
            output.say(&json!({ "revoked": pairing }), "Revoked. Its throttles are disconnected.")
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let if_empty = format!("No pairing codes. `highball pairing add {}` makes one.", layout.id());
    output.list(&layout.pairings().await?, ["PAIRING", "NAME", "MEMBER", "MADE"], &if_empty, |it| {
        [it.id.clone(), or_dash(it.name.as_ref()), it.member_name.clone(), ago(it.time)]
    })
}

async fn add(layout: &Layout, name: Option<String>, output: Output) -> Result<()> {
    let (service, mut wanted) = (layout.throttle_service().await?, NewPairing::default());
    wanted.name = name;
    let made = layout.pair(&wanted).await?;
    output.result(&made, || {
        let next = match service.port {
            Some(port) => format!("Then connect it to this server's port {port}."),
            None => "The server takes no throttles until its host starts it with --withrottle.".to_owned(),
        };
        lines(["Put this code in your throttle's name. It is shown only now:", "", &made.code, "", &next])
    })
}
