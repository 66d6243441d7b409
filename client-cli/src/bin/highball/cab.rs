//! `highball drive`: a cab in the terminal.
//!
//! `keys` turns input into actions and `controls` carries them out on the `model`; `news` keeps that up with the session.
//! `screen` draws the model. Only this module and `terminal` do any I/O.

mod camera;
mod controls;
mod coupling;
mod jobs;
mod keys;
mod labels;
mod lever;
mod map;
mod model;
mod news;
mod panels;
mod plan;
mod route;
mod screen;
mod strip;
mod terminal;

use std::{
    io::{self, IsTerminal},
    pin::pin,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use crossterm::event::EventStream;
use futures_util::{
    FutureExt, StreamExt,
    future::{Fuse, FusedFuture},
    stream::FuturesUnordered,
};
use highball_client::{Layout, Session, Update, protocol::FrameFormat};
use tokio::{
    select,
    time::{Instant, sleep, sleep_until},
};

use self::{keys::Action, model::Cab, plan::Plan, terminal::Terminal};

const REDRAW_INTERVAL: Duration = Duration::from_millis(40);
const REFETCH_WAIT: Duration = Duration::from_secs(1);

pub(crate) async fn drive(layout: Layout, train: Option<String>) -> Result<()> {
    let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(has_terminal, "the cab needs a terminal (scripts can use `highball train` and `highball watch`)");
    if let Some(train) = &train {
        // A misspelt train is better reported before the screen is taken.
        layout.train(train).await?;
    }
    let mut session = layout.join(FrameFormat::Bincode).await?;
    let outcome = run(&layout, &mut session, Cab::new(layout.id(), train)).await;
    session.close().await;
    outcome
}

async fn run(layout: &Layout, session: &mut Session, mut cab: Cab) -> Result<()> {
    let mut ended = pin!(terminal::ending_signal().context("cannot listen for signals")?);
    let mut terminal = Terminal::take().context("cannot set up the terminal")?;
    let mut input = EventStream::new();
    let mut outcomes = FuturesUnordered::new();
    let mut fetching = pin!(Fuse::terminated());
    let (mut changed, mut next_redraw) = (true, Instant::now());
    loop {
        let until_next_second = cab.job_clock.until_next_second();
        // Updates come before outcomes, so that a command's effect is known by the time that it is answered.
        select! {
            biased;
            () = &mut ended => return Ok(()),
            () = sleep_until(next_redraw), if changed => {
                cab.survey();
                terminal.draw(|frame| screen::draw(frame, &mut cab)).context("cannot draw")?;
                (changed, next_redraw) = (false, Instant::now() + REDRAW_INTERVAL);
                continue;
            }
            () = sleep(until_next_second.unwrap_or_default()), if until_next_second.is_some() => {}
            event = input.next() => match keys::action(&event.context("the terminal is gone")??, cab.overlay.as_ref()) {
                Some(Action::Quit) => return Ok(()),
                Some(action) => cab.act(action),
                None => continue,
            },
            plan = &mut fetching, if !fetching.is_terminated() => cab.set_plan(plan),
            update = session.next() => {
                let update = update?;
                if let Update::Welcome(_) = update {
                    fetching.set(fetch_plan(layout).fuse());
                }
                cab.update(&update);
            }
            Some((command, outcome)) = outcomes.next() => cab.answered(&command, outcome),
        }
        changed = true;
        for command in cab.outgoing.drain(..) {
            outcomes.push(session.send(command.clone()).map(|outcome| (command, outcome)));
        }
    }
}

/// It never gives up: if the layout is gone for good, the session says so.
async fn fetch_plan(layout: &Layout) -> Plan {
    loop {
        match layout.track_with_geometry().await {
            Ok(track) => return Plan::new(&track),
            Err(_) => sleep(REFETCH_WAIT).await,
        }
    }
}
