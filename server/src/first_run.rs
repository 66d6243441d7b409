//! What the first start on an empty database does: it makes the demo layout and the administrator's token, and says how
//! to join.

use std::{
    env::{self, VarError},
    io::Write,
    net::{Ipv4Addr, SocketAddr},
};

use anyhow::{Context, anyhow, bail};
use highball_protocol::{Role, invitation::NewInvitation};
use highball_sim::World;
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};

use crate::{
    auth::{self, TokenHash},
    config::Config,
    layouts::Layouts,
    links,
    origins::Origins,
    store::Store,
};

pub(crate) const DEMO_ID: &str = "demo";
const DEMO: &[u8] = include_bytes!("../layouts/demo.json");

const SHARE_SECONDS: u32 = 24 * 3600;

const ADMIN_TOKEN_VARIABLE: &str = "HIGHBALL_ADMIN_TOKEN";
const SHORTEST_ADMIN_TOKEN: usize = 16;

const ADMIN_TOKEN_SETTING: &str = "admin_token_hash";
/// Keeps a demo that somebody deleted from coming back.
const STARTED_SETTING: &str = "started";

/// Gives the hash of the administrator's token.
pub(crate) async fn prepare(
    config: &Config,
    store: &Store,
    layouts: &Layouts,
    origins: &Origins,
    address: SocketAddr,
) -> anyhow::Result<TokenHash> {
    let chosen = chosen_token()?;
    if store.setting(STARTED_SETTING).await?.is_none() {
        if !config.no_demo && layouts.find(DEMO_ID).is_err() {
            layouts.create(DEMO_ID, demo()?).await.context("cannot make the demo layout")?;
        }
        store.set_setting(STARTED_SETTING, "true").await?;
    }

    let guests = match config.share.as_deref().zip(origins.public.as_deref()) {
        Some((layout, server)) => share(layouts, layout, server).await.context("cannot --share")?,
        None => String::new(),
    };
    let server = config.public_url.clone().unwrap_or_else(|| format!("http://{}", from_this_machine(address)));
    let demo = layouts.find(DEMO_ID).is_ok().then_some(DEMO_ID);
    let print = |token| write!(std::io::stdout(), "{}{guests}", how_to_join(address, &server, demo, token));

    let kept = store.setting(ADMIN_TOKEN_SETTING).await?.map(TokenHash);
    if let Some(hash) = chosen.as_deref().map(TokenHash::of).or(kept) {
        // Nobody may be reading, and that is no reason not to serve.
        let _ = print(None);
        return Ok(hash);
    }
    // It is shown before it is kept: the other way round, a crash between the two would lock the administrator out.
    let token = auth::new_token();
    print(Some(&token)).context("cannot print the administrator's token")?;
    let hash = TokenHash::of(&token);
    store.set_setting(ADMIN_TOKEN_SETTING, &hash.0).await?;
    Ok(hash)
}

/// Invites drivers to a layout, and gives the text that tells them how to come.
async fn share(layouts: &Layouts, layout: &str, server: &str) -> anyhow::Result<String> {
    let mut wanted = NewInvitation::new(Role::Driver);
    wanted.expires_in = Some(SHARE_SECONDS);
    let (order, invitation) = links::invitation(server, layout, auth::ADMIN_ID, &wanted)?;
    layouts.find(layout)?.order(auth::ADMIN_ID, order).await?;
    // Light on dark, as most terminals are. Phones read it either way.
    let code = QrCode::with_error_correction_level(&invitation.link, EcLevel::L)?;
    let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    Ok(format!(
        "For the next day, guests can drive {layout} by this link or its code:\n\n    {}\n\n{code}\n\n",
        invitation.link
    ))
}

fn chosen_token() -> anyhow::Result<Option<String>> {
    let is_usable =
        |token: &str| token.len() >= SHORTEST_ADMIN_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic());
    match env::var(ADMIN_TOKEN_VARIABLE).as_deref().map(str::trim) {
        Err(VarError::NotPresent) | Ok("") => Ok(None),
        Ok(token) if is_usable(token) => Ok(Some(token.to_owned())),
        _ => bail!("{ADMIN_TOKEN_VARIABLE} needs {SHORTEST_ADMIN_TOKEN} or more ASCII characters, and no spaces"),
    }
}

fn demo() -> anyhow::Result<World> {
    let world = highball_formats::read(DEMO).and_then(|import| World::new(import.document, false));
    world.map_err(|problems| anyhow!("the demo layout is faulty: {problems:?}"))
}

fn from_this_machine(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    address
}

/// `new_token` is the administrator's, if it has just been made.
fn how_to_join(address: SocketAddr, server: &str, demo: Option<&str>, new_token: Option<&str>) -> String {
    let (address, link) = (from_this_machine(address), links::page(server, demo, new_token));
    let next = demo.map_or("list".to_owned(), |demo| format!("drive {demo}"));
    let (flag, note) = match new_token {
        Some(token) => (
            format!(" --token {token}"),
            "Both hold the administrator's token. It is shown only this once, so keep it.",
        ),
        None => (String::new(), "Each asks for a token, unless it remembers one."),
    };
    format!(
        "
Highball is running at http://{address}. To join, open this in a browser:

    {link}

Or in a terminal, after `cargo install --locked --path client-cli`:

    highball login {server}{flag}
    highball {next}

{note}
The REST API is described at {server}/docs/

"
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_demo_has_no_warnings_and_its_running_train_laps_for_an_hour() {
        let mut world = super::demo().unwrap();
        assert_eq!(world.track().warnings(), []);
        world.advance(30 * 3600);
        assert_eq!(world.drain_events().collect::<Vec<_>>(), []);
        assert!(world.is_moving());
        assert_eq!(world.summary().trains, 2);
    }
}
