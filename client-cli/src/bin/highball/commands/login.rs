//! `login`, `join`, `logout` and `whoami`.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use console::Term;
use highball_client::{
    Client,
    protocol::{Identity, invitation::Guest},
};
use serde_json::json;

use crate::{
    credentials::{Given, Login},
    output::{Output, line},
};

pub(super) async fn login(given: &Given, output: Output) -> Result<()> {
    let server = given.server()?;
    let token = given.token().map_or_else(ask_for_token, |token| Ok(token.to_owned()))?;
    remember(&server, token, output).await
}

pub(super) async fn join(link: &str, name: &str, output: Output) -> Result<()> {
    let parts = link.trim().split_once('#').and_then(|(server, fragment)| {
        Some((server, fragment.split('&').find_map(|part| part.strip_prefix("invite="))?))
    });
    let (server, secret) = parts.context("that link has no `invite=` in it; give the whole link, in quotes")?;
    let member = Client::visitor(server)?.accept_invitation(&Guest::new(secret, name)).await?;
    remember(server, member.token, output).await
}

async fn remember(server: &str, token: String, output: Output) -> Result<()> {
    let client = Client::new(server, &token)?;
    let identity = client.identity().await?;
    let path = Login { server: client.server().to_owned(), token }.save()?;
    output.result(&identity, || {
        line(format_args!("Logged in as {}.", describe(&identity, &client)))?;
        line(format_args!("The token is kept in {}.", path.display()))?;
        match &identity.layout {
            Some(layout) => line(format_args!("Next: highball drive {layout}")),
            None => line("Next: highball list"),
        }
    })
}

fn ask_for_token() -> Result<String> {
    let mut token = String::new();
    if io::stdin().is_terminal() {
        let terminal = Term::stderr();
        terminal.write_str("Token (not shown): ")?;
        token = terminal.read_secure_line().context("cannot read the token")?;
    } else {
        io::stdin().read_line(&mut token).context("cannot read the token")?;
    }
    ensure!(!token.trim().is_empty(), "no token was given: the layout's owner makes one with `highball member add`");
    Ok(token.trim().to_owned())
}

pub(super) fn logout(output: Output) -> Result<()> {
    let forgotten = Login::forget()?;
    let said = if forgotten { "Logged out." } else { "You were not logged in." };
    output.result(&json!({ "forgotten": forgotten }), || line(said))
}

pub(super) async fn whoami(client: &Client, output: Output) -> Result<()> {
    let identity = client.identity().await?;
    output.result(&identity, || line(describe(&identity, client)))
}

fn describe(Identity { member, layout, .. }: &Identity, client: &Client) -> String {
    let layout = layout.as_deref().unwrap_or("every layout");
    format!("{}, {} on {layout} at {}", member.name, member.role, client.server())
}
