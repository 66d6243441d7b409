//! `who`, `chat`, `open` and `close`: the people at a layout.

use anyhow::Result;
use highball_client::Layout;
use highball_protocol::{Access, Command};

use super::carry_out;
use crate::output::Output;

pub(super) async fn who(layout: &Layout, output: Output) -> Result<()> {
    let (present, state) = (layout.present().await?, layout.state_without_axles().await?);
    let trains = state.trains.iter().map(|train| (&train.id, &train.driver));
    let driven: Vec<_> = trains.chain(state.cars.iter().map(|car| (&car.id, &car.driver))).collect();
    output.list(&present, ["NAME", "ROLE", "DRIVES"], "Nobody is here.", |member| {
        let own = driven.iter().filter(|(_, driver)| driver.as_ref() == Some(&member.id));
        let own: Vec<_> = own.map(|(id, _)| id.as_str()).collect();
        [member.name.clone(), member.role.to_string(), own.join(", ")]
    })
}

pub(super) async fn chat(layout: &Layout, text: String, output: Output) -> Result<()> {
    if !text.is_empty() {
        return carry_out(layout, Command::Chat { text }, "Said.", output).await;
    }
    output.list(&layout.chat().await?, ["NAME", "SAID"], "Nothing has been said.", |it| {
        [it.name.clone(), it.text.clone()]
    })
}

pub(super) async fn set_open(layout: &Layout, open: bool, output: Output) -> Result<()> {
    let access = Access::new(open);
    layout.set_access(&access).await?;
    output.say(&access, format_args!("{} may watch {}.", if open { "Anybody" } else { "Only members" }, layout.id()))
}
