//! `login`, `join`, `logout`, `whoami` and `rotate-token`.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result, anyhow, ensure};
use console::Term;
use highball_client::{Client, Error};
use highball_protocol::{
    Identity,
    device::{DeviceSecret, NewDevice},
    invitation::Guest,
    limits,
};
use serde_json::json;

use crate::{
    credentials::{Credentials, Login},
    output::{Output, line, lines},
};

pub(super) async fn login(given: &Credentials, output: Output) -> Result<()> {
    let server = given.server()?;
    if let Some((server, secret)) = secret_in(&server, "device=") {
        let device = DeviceSecret::new(secret, Some("highball".to_owned()));
        return remember(server, Client::visitor(server)?.accept_device_link(&device).await?.token, output).await;
    }
    let token = given.token.clone().map_or_else(ask_for_token, Ok)?;
    remember(&server, token, output).await
}

pub(super) async fn join(link: &str, name: &str, output: Output) -> Result<()> {
    let (server, secret) =
        secret_in(link, "invite=").context("that link has no `invite=` in it; give the whole link, in quotes")?;
    let member = Client::visitor(server)?.accept_invitation(&Guest::new(secret, name)).await?;
    remember(server, member.token, output).await
}

/// Gives a link's server too.
fn secret_in<'a>(link: &'a str, key: &str) -> Option<(&'a str, &'a str)> {
    let (server, fragment) = link.trim().split_once('#')?;
    Some((server, fragment.split('&').find_map(|part| part.strip_prefix(key))?))
}

/// Lines with a sign-in link, for somebody who has just been given a token and may not read their mail today.
pub(super) async fn link_advice(client: &Client, token: &str, output: Output) -> Vec<String> {
    if output.is_json {
        return Vec::new();
    }
    let mut wanted = NewDevice::default();
    wanted.expires_in = Some(*limits::DEVICE_LINK_SECONDS.end());
    // A failure must not keep the only copy of the token from being shown.
    let made = async { Client::new(client.server(), token)?.device_link(&wanted).await };
    let heading = "This link signs a browser in. It works once, within a week:";
    made.await
        .map_or_else(|_| Vec::new(), |made| ["", heading, "", &format!("    {}", made.link)].map(str::to_owned).into())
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
        own_login = holder.is_ok_and(|holder| (holder.member, holder.club) == (me.member, me.club)).then_some(login);
    }
    let new = client.rotate_token().await.map_err(|error| match &error {
        Error::UnconfirmedToken(new) => anyhow!("{error}. If the old one no longer works, log in with {}", new.token),
        _ => error.into(),
    })?;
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
