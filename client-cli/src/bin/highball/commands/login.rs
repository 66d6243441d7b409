//! `login`, `join`, `logout`, `whoami` and `rotate-token`.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, ensure};
use console::Term;
use highball_client::Client;
use highball_protocol::{Identity, invitation::Guest};
use serde_json::json;

use crate::{
    credentials::{Credentials, Login},
    output::{Output, line, lines},
};

pub(super) async fn login(given: &Credentials, output: Output) -> Result<()> {
    let server = given.server()?;
    let token = given.token.clone().map_or_else(ask_for_token, Ok)?;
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

pub(super) async fn rotate_token(client: &Client, output: Output) -> Result<()> {
    // The token in use may come from a flag, and the remembered one be somebody else's.
    let me = client.identity().await?;
    let mut own_login = None;
    if let Some(login) = Login::load()?.filter(|login| login.server == client.server()) {
        let holder = Client::new(&login.server, &login.token)?.identity().await;
        own_login = holder.is_ok_and(|holder| holder == me).then_some(login);
    }
    let new = client.rotate_token().await?;
    // Neither a failure to save it nor a closed pipe may lose the only copy.
    let saved = own_login.map(|login| Login { token: new.token.clone(), ..login }.save());
    let shown = output.result(&new, || {
        line("The old token no longer works. This is the one time that the new one is shown:")?;
        lines(["", &format!("    {}", new.token), ""])?;
        match &saved {
            Some(Ok(path)) => line(format_args!("It is kept in {}.", path.display())),
            _ => line("It is not remembered here: `highball login` takes it."),
        }
    });
    saved.transpose().and(shown)
}

pub(super) fn logout(output: Output) -> Result<()> {
    let forgotten = Login::forget()?;
    let said = if forgotten { "Logged out." } else { "You were not logged in." };
    output.say(&json!({ "forgotten": forgotten }), said)
}

pub(super) async fn whoami(client: &Client, output: Output) -> Result<()> {
    let identity = client.identity().await?;
    output.say(&identity, describe(&identity, client))
}

fn describe(Identity { member, layout, club, .. }: &Identity, client: &Client) -> String {
    let layout = layout.clone().or(club.as_ref().map(|club| format!("the layouts of {club}")));
    let layout = layout.as_deref().unwrap_or("every layout");
    format!("{}, {} on {layout} at {}", member.name, member.role, client.server())
}
