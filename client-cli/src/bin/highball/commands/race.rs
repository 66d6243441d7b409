//! `race`: cars against each other on one road.

use anyhow::Result;
use clap::Subcommand;
use highball_client::{Client, Layout};
use highball_protocol::{
    Command,
    roads::{RoadGraph, Standing},
};

use super::{carry_out, carry_out_and, road::WhichRoad};
use crate::{
    find,
    output::{Output, line, table},
    words::{count, metres, or_dash, race_time},
};

#[derive(Subcommand)]
pub(super) enum RaceAction {
    /// Line cars up behind a road's start, and let them go after three seconds
    Start {
        #[command(flatten)]
        which: WhichRoad,
        /// [default: 3]
        #[arg(long)]
        laps: Option<u32>,
        /// Their ids or names, from the front of the grid, as in a,b,c [default: all that road's cars]
        #[arg(long, value_delimiter = ',')]
        cars: Vec<String>,
    },
    /// Show the order of a race, or with no race that of all the road's cars
    Standings(WhichRoad),
    /// Throw a race and its result away
    End(WhichRoad),
}

pub(super) async fn run(action: RaceAction, client: &Client, output: Output) -> Result<()> {
    match action {
        RaceAction::Start { which, laps, cars } => {
            let (layout, RoadGraph { obj_id: road, .. }) = which.find(client).await?;
            let all = layout.cars().await?;
            let cars = cars.iter().map(|car| Ok(find::one(all.clone(), car)?.id)).collect::<Result<Vec<_>>>()?;
            let command = Command::StartRace { road: road.clone(), laps, cars: (!cars.is_empty()).then_some(cars) };
            let tell = async || {
                let grid = count(layout.standings(&road).await?.len(), "car");
                line(format_args!("The race on {road} starts in three seconds, with {grid}."))?;
                line(format_args!("Next: highball race standings {} {road}", layout.id()))
            };
            carry_out_and(&layout, command, tell, output).await
        }
        RaceAction::Standings(which) => {
            let (layout, RoadGraph { obj_id: road, .. }) = which.find(client).await?;
            standings(&layout, &road, output).await
        }
        RaceAction::End(which) => {
            let (layout, RoadGraph { obj_id: road, .. }) = which.find(client).await?;
            let done = format!("Ended the race on {road}.");
            carry_out(&layout, Command::EndRace { road }, done, output).await
        }
    }
}

async fn standings(layout: &Layout, road: &str, output: Output) -> Result<()> {
    let standings = layout.standings(road).await?;
    let race = layout.state_without_axles().await?.races.into_iter().find(|race| race.road == road);
    let of_all = race.map(|race| format!(" of {}", race.laps)).unwrap_or_default();
    let row = |(place, it): (u32, &Standing)| {
        let (laps, time) = (format!("{}{of_all}", it.laps), or_dash(it.seconds.map(race_time)));
        [place.to_string(), it.car.clone(), laps, metres(it.progress), time]
    };
    let if_empty = format!("No cars are on {road}. `highball car place {} --road {road}` places one.", layout.id());
    output.result(&standings, || {
        table(["PLACE", "CAR", "LAPS", "PROGRESS", "TIME"], (1..).zip(&standings).map(row), &if_empty)
    })
}
