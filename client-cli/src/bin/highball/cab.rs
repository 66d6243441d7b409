//! `highball drive`: a cab in the terminal.
//!
//! `keys` turns input into an `action`, and `controls` carries that out on the `model`; `updates` keeps the model up with
//! the session. In building mode, `building` carries actions out on the `builder`. `screen` draws the model. `area` chooses
//! what to watch of a layout that is too large to watch whole. Only this module and `terminal` do any I/O.

mod action;
mod area;
mod area_requests;
mod backdrop;
mod builder;
mod building;
mod camera;
mod clocks;
mod controls;
mod coupling;
mod keys;
mod lever;
mod model;
mod next_signal;
mod plan;
mod roads;
mod route;
mod screen;
mod terminal;
mod track;
mod turntable;
mod updates;

use std::{
    io::{self, IsTerminal},
    pin::pin,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use crossterm::event::EventStream;
use futures_util::{
    FutureExt, StreamExt,
    future::{self, Fuse, FusedFuture},
    stream::FuturesUnordered,
};
use highball_client::{Client, Error, Layout, Session, Update};
use highball_protocol::{Code, Command, Event, FrameFormat};
use tokio::{
    select,
    time::{Instant, sleep, sleep_until},
};

use self::{action::Action, builder::Ghost, model::Cab, terminal::Terminal};
use crate::termination::ending_signal;

const REDRAW_INTERVAL: Duration = Duration::from_millis(40);
/// Half of the rate that a member may use, which leaves room for a browser beside the cab.
const AREA_INTERVAL: Duration = Duration::from_millis(500);
const REFETCH_WAIT: Duration = Duration::from_secs(1);

pub(crate) async fn drive(client: &Client, layout: String, train: Option<String>) -> Result<()> {
    let layout = client.layout(layout);
    let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    ensure!(has_terminal, "the cab needs a terminal (scripts can use `highball train` and `highball watch`)");
    if let Some(train) = &train {
        // A misspelt train is better reported before the screen is taken.
        layout.train(train).await?;
    }
    let mut cab = Cab { layout: layout.id().to_owned(), picked_train: train, ..Cab::default() };
    let mut session = match layout.join(FrameFormat::Packed).await {
        Err(error) if needs_area(&error) => join_part(client, &layout, &mut cab).await?,
        joined => joined?,
    };
    let outcome = run(client, &layout, &mut session, &mut cab).await;
    if cab.cursor.is_some() {
        // It would stay for as long as the member has another socket open.
        drop(session.send(Command::Point { position: None }));
    }
    session.close().await;
    outcome
}

fn needs_area(error: &Error) -> bool {
    error.code() == Some(&Code::AreaRequired)
}

/// Joins a layout that is too large to watch whole, where the train to drive is.
async fn join_part(client: &Client, layout: &Layout, cab: &mut Cab) -> Result<Session> {
    // On a vast layout even the list is refused. Then the map chooses the area, and the area the train.
    let train = match &cab.picked_train {
        Some(train) => layout.train(train).await.ok(),
        None => {
            let (me, trains) = (client.identity().await.ok(), layout.trains().await.unwrap_or_default());
            model::best_train(trains.iter(), me.as_ref().map(|me| &me.member)).cloned()
        }
    };
    Ok(layout.join_area(FrameFormat::Packed, cab.watch_part(train.as_ref())).await?)
}

async fn run(client: &Client, layout: &Layout, session: &mut Session, cab: &mut Cab) -> Result<()> {
    let mut ended = pin!(ending_signal().context("cannot listen for signals")?);
    let mut terminal = Terminal::take().context("cannot set up the terminal")?;
    let mut input = EventStream::new();
    let mut outcomes = FuturesUnordered::new();
    // A visitor is refused the shapes, and has no use for them.
    let fetch_shapes = async || client.shapes().await.unwrap_or_default();
    let fetch_track =
        async || Ok((layout.track_with_geometry().await?, layout.backdrop().await?, fetch_shapes().await));
    let fetch_roads = async |has_none| {
        if has_none { Vec::new() } else { roads::sides(&until_fetched(async || layout.roads().await).await) }
    };
    // While one of these is terminated, it never becomes ready.
    let mut fetching = pin!(Fuse::terminated());
    let mut fetching_roads = pin!(Fuse::terminated());
    let (mut previewing, mut previewed) = (pin!(Fuse::terminated()), None);
    let mut moving_area = pin!(Fuse::terminated());
    let (mut changed, mut next_redraw) = (true, Instant::now());
    loop {
        let until_a_clock_moves =
            cab.job_clock.until_next_second().into_iter().chain(cab.fast_clock.until_next_minute()).min();
        // Updates come before outcomes, so that a command's effect is known by the time that it is answered.
        select! {
            biased;
            () = &mut ended => return Ok(()),
            () = sleep_until(next_redraw), if changed => {
                cab.refresh();
                terminal.draw(|frame| screen::draw(frame, cab)).context("cannot draw")?;
                (changed, next_redraw) = (false, Instant::now() + REDRAW_INTERVAL);
                if moving_area.is_terminated() && let Some(area) = cab.next_area() {
                    let answer = session.send(Command::SetArea { area: Some(area) });
                    moving_area.set(future::join(answer, sleep(AREA_INTERVAL)).fuse());
                }
                continue;
            }
            () = sleep(until_a_clock_moves.unwrap_or_default()), if until_a_clock_moves.is_some() => {}
            event = input.next() => match keys::action(&event.context("the terminal is gone")??, cab) {
                Some(Action::Quit) => return Ok(()),
                Some(action) => cab.act(action),
                None => continue,
            },
            (track, backdrop, shapes) = &mut fetching => cab.fetched(track, backdrop, shapes),
            sides = &mut fetching_roads => cab.road_sides = sides,
            ghost = &mut previewing => {
                if let Some(builder) = &mut cab.builder {
                    builder.ghost = ghost;
                }
            }
            (outcome, ()) = &mut moving_area => cab.area_answered(outcome),
            update = session.next() => {
                let update = match update {
                    // The layout has grown, or trains have crowded into the area.
                    Err(error) if needs_area(&error) => {
                        moving_area.set(Fuse::terminated());
                        *session = join_part(client, layout, cab).await?;
                        Update::Disconnected(error)
                    }
                    update => update?,
                };
                if let Update::Welcome(_) = update {
                    fetching.set(until_fetched(&fetch_track).fuse());
                }
                cab.update(&update);
                if let Update::Welcome(_) | Update::Event(Event::RoadChanged { .. } | Event::RoadRemoved { .. }) = update {
                    fetching_roads.set(fetch_roads(cab.mirror.state().roads.is_empty()).fuse());
                }
            }
            Some((command, key, outcome)) = outcomes.next() => cab.answered(&command, key, outcome),
        }
        changed = true;
        cab.build_on();
        let key = cab.keys_pressed;
        for command in cab.outgoing.drain(..) {
            outcomes.push(session.send(command.clone()).map(move |outcome| (command, key, outcome)));
        }
        // The same edit may fare differently on other track.
        let planned = cab.planned_edit().map(|edit| (edit, cab.plans_made));
        if planned != previewed {
            previewing.set(planned.clone().map_or(Fuse::terminated(), |(edit, _)| fetch_ghost(layout, edit).fuse()));
            previewed = planned;
        }
    }
}

/// It never gives up: if the layout is gone for good, the session says so.
async fn until_fetched<T>(fetch: impl AsyncFn() -> Result<T, Error>) -> T {
    loop {
        match fetch().await {
            Ok(fetched) => return fetched,
            Err(_) => sleep(REFETCH_WAIT).await,
        }
    }
}

async fn fetch_ghost(layout: &Layout, edit: Command) -> Option<Ghost> {
    let preview = layout.preview(&edit).await.ok()?;
    Some(Ghost::new(edit, preview))
}
