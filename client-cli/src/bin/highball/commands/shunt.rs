//! `train couple` and `train uncouple`.

use anyhow::{Result, bail};
use highball_client::{
    Layout,
    protocol::{
        Command, End,
        state::{Ahead, TrainState},
    },
};

use super::carry_out_and;
use crate::{
    args::Uncouple,
    find,
    output::{Output, line},
    shunting::part_to_leave,
    words::consist,
};

/// The ends that touch another train, and that train's id.
pub(super) fn touching(ahead: &Ahead) -> impl Iterator<Item = (End, &str)> {
    let ends = [(End::Front, &ahead.touching_front), (End::Rear, &ahead.touching_rear)];
    ends.into_iter().filter_map(|(end, other)| Some((end, other.as_deref()?)))
}

pub(super) async fn couple(layout: &Layout, train: &str, end: Option<End>, output: Output) -> Result<()> {
    let end = match end {
        Some(end) => end,
        None => match touching(&layout.ahead(train).await?).collect::<Vec<_>>()[..] {
            [(_, front), (_, rear)] if front != rear => {
                bail!("{train} touches {front} at its front and {rear} at its rear: give --end front or --end rear")
            }
            [(end, _), ..] => end,
            // The server's refusal has the code that scripts expect.
            [] => End::Front,
        },
    };
    let tell = async || line(format_args!("Coupled. {train} is now {}.", consist(&layout.train(train).await?)));
    carry_out_and(layout, Command::Couple { train: train.to_owned(), end }, tell, output).await
}

pub(super) async fn uncouple(layout: &Layout, train: &TrainState, options: Uncouple, output: Output) -> Result<()> {
    let after = find::one(train.vehicles.clone(), &options.after)?.id;
    let leave = Some(options.leave.unwrap_or_else(|| part_to_leave(train, &after)));
    let command = Command::Uncouple { train: train.id.clone(), after, new_train: options.new_train, leave };
    let tell = async || {
        let ends = [train.vehicles.first(), train.vehicles.last()].map(|end| end.map(|vehicle| &vehicle.id));
        let is_part = |part: &&TrainState| part.vehicles.iter().any(|vehicle| ends.contains(&Some(&vehicle.id)));
        line("Uncoupled.")?;
        let trains = layout.trains().await?;
        trains.iter().filter(is_part).try_for_each(|part| line(format_args!("{} is {}.", part.id, consist(part))))
    };
    carry_out_and(layout, command, tell, output).await
}
