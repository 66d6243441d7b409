//! What the first start on an empty database does: it makes the example layouts and the administrator's token, and says how
//! to join. Every start says where the database is, and sets its daily backups going.

use std::{
    env::{self, VarError},
    io::Write,
    net::SocketAddr,
};

use anyhow::{Context, bail};
use highball_protocol::{Role, invitation::NewInvitation, limits};
use qrcode::{EcLevel, QrCode, render::unicode::Dense1x2};

use super::{
    config::Config,
    examples::{self, DEMO_ID},
};
use crate::{
    access::{AdminToken, Origins, from_this_machine, links},
    cluster::Layouts,
    identity::{self, Author, TokenHash},
    store::{Database, Store},
};

const SHARE_SECONDS: u32 = 24 * 3600;

const SHORTEST_ADMIN_TOKEN: usize = 16;

/// Keeps a demo that somebody deleted from coming back.
const STARTED_SETTING: &str = "started";

/// Gives the administrator's token.
pub(crate) async fn prepare(
    config: &Config,
    store: &Store,
    layouts: &Layouts,
    origins: &Origins,
    address: SocketAddr,
) -> anyhow::Result<AdminToken> {
    let chosen = chosen_token()?;
    let is_new = store.setting(STARTED_SETTING).await?.is_none();
    if is_new {
        if !config.no_demo {
            examples::make(layouts).await.context("cannot make the example layouts")?;
        }
        store.set_setting(STARTED_SETTING, "true").await?;
    }

    tokio::spawn(store.clone().keep_backing_up(is_new));

    let guests = match config.share.as_deref().zip(origins.public.as_deref()) {
        Some((layout, server)) => share(layouts, layout, server).await.context("cannot --share")?,
        None => String::new(),
    };
    let server = config.public_url.clone().unwrap_or_else(|| format!("http://{}", from_this_machine(address)));
    let demo = store.owner(DEMO_ID).await?.is_some().then_some(DEMO_ID);
    let database = where_it_is(&store.database, is_new);
    let print = |link: &str, token: Option<&str>| {
        write!(std::io::stdout(), "\n{database}\n{}{guests}", how_to_join(address, &server, demo, link, token))
    };

    let kept = store.setting(AdminToken::SETTING).await?.and_then(|hash| hash.parse().ok());
    if let Some(hash) = chosen.as_deref().map(TokenHash::of).or(kept) {
        // Nobody may be reading, and that is no reason not to serve.
        let _ = print(&links::page(&server, demo), None);
        return Ok(AdminToken::new(hash, chosen.is_some()));
    }
    // It is shown before it is kept: the other way round, a crash between the two would lock the administrator out.
    let token = identity::new_token();
    let hash = TokenHash::of(&token);
    let link = links::device(store, &server, demo, hash, true, *limits::DEVICE_LINK_SECONDS.end()).await?.link;
    print(&link, Some(&token)).context("cannot print the administrator's token")?;
    store.set_setting(AdminToken::SETTING, &hash.to_string()).await?;
    Ok(AdminToken::new(hash, false))
}

/// Invites drivers to a layout, and gives the text that tells them how to come.
async fn share(layouts: &Layouts, layout: &str, server: &str) -> anyhow::Result<String> {
    let mut wanted = NewInvitation::new(Role::Driver);
    wanted.expires_in = Some(SHARE_SECONDS);
    let (order, invitation) = links::invitation(server, layout, identity::ADMIN_ID, &wanted)?;
    layouts.find(layout).await?.order(&Author::server(), order).await?;
    // Light on dark, as most terminals are. Phones read it either way.
    let code = QrCode::with_error_correction_level(&invitation.link, EcLevel::L)?;
    let code = code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    let link = invitation.link;
    Ok(format!("For the next day, guests can drive {layout} by this link or its code:\n\n    {link}\n\n{code}\n\n"))
}

fn chosen_token() -> anyhow::Result<Option<String>> {
    let is_usable =
        |token: &str| token.len() >= SHORTEST_ADMIN_TOKEN && token.bytes().all(|byte| byte.is_ascii_graphic());
    match env::var(AdminToken::VARIABLE).as_deref().map(str::trim) {
        Err(VarError::NotPresent) | Ok("") => Ok(None),
        Ok(token) if is_usable(token) => Ok(Some(token.to_owned())),
        _ => bail!("{} needs {SHORTEST_ADMIN_TOKEN} or more ASCII characters, and no spaces", AdminToken::VARIABLE),
    }
}

/// A server that is started in the wrong folder seems to have lost everything, so this is spelt out.
fn where_it_is(database: &Database, is_new: bool) -> String {
    let file = database.file().and_then(|file| std::path::absolute(file).ok());
    let place = file.map_or_else(|| database.to_string(), |file| file.display().to_string());
    match is_new {
        true => format!("Made a new database: {place}\nIf you meant to open an older one, name it with --database."),
        false => format!("Database: {place}"),
    }
}

/// `new_token` is the administrator's, if it has just been made.
fn how_to_join(address: SocketAddr, server: &str, demo: Option<&str>, link: &str, new_token: Option<&str>) -> String {
    let address = from_this_machine(address);
    let next = demo.map_or("list".to_owned(), |demo| format!("drive {demo}"));
    let (flag, note) = match new_token {
        Some(token) => (
            format!(" --token {token}"),
            "The link signs one browser in. The command has the administrator's token, which is shown only this once, so keep it.",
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
