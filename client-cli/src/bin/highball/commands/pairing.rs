//! `pairing`: codes by which WiThrottle apps and hand-held throttles stand for a member.

use anyhow::Result;
use highball_client::{Client, Layout, protocol::withrottle::NewPairing};
use serde_json::json;

use crate::{
    args::PairingAction,
    output::{Output, line, table},
    words::{ago, or_dash},
};

pub(super) async fn run(action: PairingAction, client: &Client, output: Output) -> Result<()> {
    match action {
        PairingAction::List { layout } => list(&client.layout(layout), output).await,
        PairingAction::Add { layout, name } => add(&client.layout(layout), name, output).await,
        PairingAction::Revoke { layout, pairing } => {
            client.layout(layout).revoke_pairing(&pairing).await?;
            output.result(&json!({ "revoked": pairing }), || line("Revoked. Its throttles are disconnected."))
        }
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let pairings = layout.pairings().await?;
    let rows =
        pairings.iter().map(|it| [it.id.clone(), or_dash(it.name.as_deref()), it.member_name.clone(), ago(it.time)]);
    let if_empty = format!("No pairing codes. `highball pairing add {}` makes one.", layout.id());
    output.result(&pairings, || table(["PAIRING", "NAME", "MEMBER", "MADE"], rows, &if_empty))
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
        ["Put this code in your throttle's name. It is shown only now:", "", &made.code, "", &next]
            .into_iter()
            .try_for_each(line)
    })
}
