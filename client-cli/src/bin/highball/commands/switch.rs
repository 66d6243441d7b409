//! `switch`: how the turnouts lie, and throwing them.

use anyhow::{Context, Result};
use highball_client::{
    Client, Layout,
    protocol::{Command, state::SwitchStatus},
};

use super::carry_out;
use crate::{
    args::SwitchAction,
    output::{Output, json_line, line, table},
    words::{state_name, switch_id, switch_name},
};

pub(super) async fn run(action: SwitchAction, client: &Client, output: Output) -> Result<()> {
    match action {
        SwitchAction::List { layout } => list(&client.layout(layout), output).await,
        SwitchAction::Toggle(which) => toggle(&client.layout(which.layout), &switch_id(&which.switch), output).await,
        SwitchAction::Set { which, state } => {
            let layout = client.layout(which.layout);
            let status = layout.switch(&switch_id(&which.switch)).await?;
            let state = find_state(&status, &state)?;
            let done = lies(&status, state);
            carry_out(&layout, Command::SetSwitch { switch: status.obj_id, state }, done, output).await
        }
    }
}

pub(super) async fn list(layout: &Layout, output: Output) -> Result<()> {
    let switches = layout.switches().await?;
    let row = |switch: &SwitchStatus| {
        [
            switch_name(&switch.obj_id).to_owned(),
            state_name(&switch.state_names, switch.actual_state),
            switch.held_by.clone().unwrap_or_else(|| "-".into()),
            choices(switch),
        ]
    };
    output
        .result(&switches, || table(["SWITCH", "STATE", "HELD BY", "STATES"], switches.iter().map(row), "No switches."))
}

async fn toggle(layout: &Layout, switch: &str, output: Output) -> Result<()> {
    let reply = layout.command(Command::Toggle { switch: switch.to_owned() }).await?;
    if output.is_json() {
        return json_line(&reply);
    }
    let status = layout.switch(switch).await?;
    line(lies(&status, status.actual_state))
}

/// A number comes first, so that it means the same on every switch, whatever the states are called.
fn find_state(switch: &SwitchStatus, wanted: &str) -> Result<u32> {
    let by_number = wanted.parse().ok().filter(|number: &u32| (*number as usize) < switch.state_names.len());
    let by_name = || (0..).zip(&switch.state_names).find(|(_, name)| name.to_lowercase() == wanted.to_lowercase());
    by_number
        .or_else(|| by_name().map(|(number, _)| number))
        .with_context(|| format!("{} has no state {wanted}; it has {}", switch_name(&switch.obj_id), choices(switch)))
}

fn choices(switch: &SwitchStatus) -> String {
    let numbered: Vec<_> =
        switch.state_names.iter().enumerate().map(|(number, name)| format!("{number} {name}")).collect();
    numbered.join(", ")
}

fn lies(switch: &SwitchStatus, state: u32) -> String {
    format!("{} is set to {}.", switch_name(&switch.obj_id), state_name(&switch.state_names, state))
}
