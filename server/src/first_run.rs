//! What the first start on an empty database does: it makes the demo layout and the administrator's token, and says how
//! to join.

use std::{
    env::{self, VarError},
    io::Write,
    net::{Ipv4Addr, SocketAddr},
};

use anyhow::{Context, anyhow, bail};
use highball_sim::World;

use crate::{
    auth::{self, TokenHash},
    config::Config,
    layouts::Layouts,
    store::Store,
};

const DEMO_ID: &str = "demo";
const DEMO: &[u8] = include_bytes!("../layouts/demo.json");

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
    address: SocketAddr,
) -> anyhow::Result<TokenHash> {
    let chosen = chosen_token()?;
    if store.setting(STARTED_SETTING).await?.is_none() {
        if !config.no_demo && layouts.find(DEMO_ID).is_err() {
            layouts.create(DEMO_ID, demo()?).await.context("cannot make the demo layout")?;
        }
        store.set_setting(STARTED_SETTING, "true").await?;
    }

    let has_demo = layouts.find(DEMO_ID).is_ok();
    let kept = store.setting(ADMIN_TOKEN_SETTING).await?.map(TokenHash);
    if let Some(hash) = chosen.as_deref().map(TokenHash::of).or(kept) {
        let token = if chosen.is_some() { format!("\"${ADMIN_TOKEN_VARIABLE}\"") } else { "YOUR_TOKEN".to_owned() };
        // Nobody may be reading, and that is no reason not to serve.
        let _ = print_how_to_join(address, &token, has_demo, "");
        return Ok(hash);
    }
    // It is shown before it is kept: the other way round, a crash between the two would lock the administrator out.
    let token = auth::new_token();
    let note = "That is the administrator's token. It is shown only this once, so keep it.\n";
    print_how_to_join(address, &token, has_demo, note).context("cannot print the administrator's token")?;
    let hash = TokenHash::of(&token);
    store.set_setting(ADMIN_TOKEN_SETTING, &hash.0).await?;
    Ok(hash)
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

fn print_how_to_join(mut address: SocketAddr, token: &str, has_demo: bool, note: &str) -> std::io::Result<()> {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let next = if has_demo { "highball drive demo" } else { "highball list" };
    writeln!(
        std::io::stdout(),
        "
Highball is running at http://{address}. To join, in another terminal:

    highball login http://{address} --token {token}
    {next}

{note}In a checkout, `cargo install --locked --path client-cli` installs `highball`.
The REST API is described at http://{address}/docs/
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
