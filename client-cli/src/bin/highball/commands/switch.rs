//! `switch`: how the turnouts lie, and throwing, naming and locking them.

use anyhow::{Context, Result};
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{Command, state::SwitchStatus};

use super::{carry_out, carry_out_and};
use crate::{
    find,
    output::{Output, line},
    words::{or_dash, state_name, switch_name, yes_or_no},
};

#[derive(Subcommand)]
pub(super) enum SwitchAction {
    /// List the switches and how they lie
    List { layout: String },
    /// Move a switch to its next state
    Toggle(WhichSwitch),
    /// Move a switch to one state
    Set {
        #[command(flatten)]
        which: WhichSwitch,
        /// The state's name, or its number from 0
        state: String,
    },
    /// Give a switch a name for people
    Name {
        #[command(flatten)]
        which: WhichSwitch,
        /// Without it, the name is taken away
        name: Option<String>,
    },
    /// Keep a switch from being thrown or trailed through
    Lock(WhichSwitch),
    /// Let a switch move again
    Unlock(WhichSwitch),
}

#[derive(clap::Args)]
pub(super) struct WhichSwitch {
    layout: String,
    /// Its name, or its id: t1, or t1.Switch in full
    switch: String,
}

pub(super) async fn run(action: SwitchAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SwitchAction::List { layout } => list(&client.layout(layout), output).await,
        SwitchAction::Toggle(which) => {
            let (layout, status) = open(client, which).await?;
            let tell = async || line(is_set_to(&status, layout.switch(&status.obj_id).await?.actual_state));
            carry_out_and(&layout, Command::Toggle { switch: status.obj_id.clone() }, tell, output).await
        }
        SwitchAction::Set { which, state } => {
            let (layout, status) = open(client, which).await?;
            let state = find_state(&status, &state)?;
            let done = is_set_to(&status, state);
            carry_out(&layout, Command::SetSwitch { switch: status.obj_id, state }, done, output).await
        }
        SwitchAction::Name { which, name } => {
            let (layout, status) = open(client, which).await?;
            let piece = switch_name(&status.obj_id).to_owned();
            let done =
                name.as_ref().map_or(format!("{piece} has no name."), |name| format!("{piece} is called {name}."));
            carry_out(&layout, Command::NamePiece { piece, name }, done, output).await
        }
        SwitchAction::Lock(which) => lock(client, which, true, output).await,
        SwitchAction::Unlock(which) => lock(client, which, false, output).await,
    }
}

async fn open(client: &Client, which: WhichSwitch) -> Result<(Layout, SwitchStatus)> {
    let layout = client.layout(which.layout);
    let status = find::switch(&layout, &which.switch).await?;
    Ok((layout, status))
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let header = ["SWITCH", "STATE", "HELD BY", "STATES", "LOCKED", "NAME"];
    output.list(&layout.switches().await?, header, "No switches.", |switch| {
        [
            switch_name(&switch.obj_id).to_owned(),
            state_name(&switch.state_names, switch.actual_state),
            or_dash(switch.held_by.as_deref().or(switch.reserved_for.as_deref())),
            choices(switch),
            yes_or_no(switch.locked),
            or_dash(switch.name.as_deref()),
        ]
    })
}

async fn lock(client: &Client, which: WhichSwitch, locked: bool, output: Output) -> Result<()> {
    let (layout, status) = open(client, which).await?;
    let done = format!("{} is {}.", name(&status), if locked { "locked" } else { "unlocked" });
    carry_out(&layout, Command::LockSwitch { switch: status.obj_id, locked }, done, output).await
}

fn name(switch: &SwitchStatus) -> &str {
    switch.name.as_deref().unwrap_or(switch_name(&switch.obj_id))
}

/// A number comes first, so that it means the same on every switch, whatever the states are called.
fn find_state(switch: &SwitchStatus, wanted: &str) -> Result<u32> {
    let by_number = wanted.parse().ok().filter(|number: &u32| (*number as usize) < switch.state_names.len());
    // A turntable's states are named in degrees, whose sign is on few keyboards.
    let plain = |name: &str| name.trim_end_matches('°').to_lowercase();
    let by_name = || (0..).zip(&switch.state_names).find(|(_, name)| plain(name) == plain(wanted));
    by_number
        .or_else(|| by_name().map(|(number, _)| number))
        .with_context(|| format!("{} has no state {wanted}; it has {}", name(switch), choices(switch)))
}

fn choices(switch: &SwitchStatus) -> String {
    let numbered = switch.state_names.iter().enumerate().map(|(number, name)| format!("{number} {name}"));
    Vec::from_iter(numbered).join(", ")
}

fn is_set_to(switch: &SwitchStatus, state: u32) -> String {
    format!("{} is set to {}.", name(switch), state_name(&switch.state_names, state))
}
