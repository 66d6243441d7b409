//! The commands. Each has a module with its arguments and what it does.

mod args;
mod autopilot;
mod backup;
mod ban;
mod build;
mod car;
mod check;
mod clock;
mod club;
mod editor;
mod files;
mod history;
mod invitation;
mod jobs;
mod lay;
mod layout;
mod login;
mod member;
mod pairing;
mod presence;
mod race;
mod record;
mod road;
mod roster;
mod route;
mod save_point;
mod scenery;
mod signal;
mod speed_limit;
mod spot;
mod switch;
mod track;
mod train;
mod watch;

use std::{fmt::Display, path::Path};

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use highball_client::{Client, Layout};
use highball_protocol::{Command, Request};

pub(crate) use self::args::Args;
use self::args::{Action, Remote};
use crate::{
    bench, cab,
    credentials::Credentials,
    input,
    output::{self, Output, json_line},
};

pub(crate) async fn run(args: Args, output: Output) -> Result<()> {
    match args.action {
        Action::Login { url } => login::login(&Credentials::new(url.or(args.server), args.token), output).await,
        Action::Join { link, name } => login::join(&link, &name, output).await,
        Action::Logout => login::logout(output),
        Action::Check(options) => check::check(&options, output),
        Action::Convert(options) => files::convert(&options, output),
        Action::Completions { shell } => completions(shell),
        Action::Bench(options) => {
            let given = Credentials::new(args.server, args.token);
            let token = if args.visitor { None } else { Some(given.token_to_use()?) };
            bench::run(&given.server()?, token, &options, output).await
        }
        Action::Remote(action) if args.visitor => {
            remote(action, &Client::visitor(&Credentials::new(args.server, None).server()?)?, output).await
        }
        Action::Remote(action) => remote(action, &Credentials::new(args.server, args.token).client()?, output).await,
    }
}

async fn remote(action: Remote, client: &Client, output: Output) -> Result<()> {
    match action {
        Remote::Whoami => login::whoami(client, output).await,
        Remote::RotateToken => login::rotate_token(client, output).await,
        Remote::Backup { file } => backup::download(client, &file, output).await,
        Remote::Drive { layout, train } => cab::drive(client, layout, train).await,
        Remote::Watch(options) => watch::watch(client, &options, output).await,
        Remote::List => layout::list(client, output).await,
        Remote::Show { layout } => layout::show(&client.layout(layout), output).await,
        Remote::Import(options) => layout::import(client, &options, output).await,
        Remote::Export { layout, destination } => {
            files::export(&destination, async || Ok(client.layout(layout).document().await?), output).await
        }
        Remote::Warnings { layout } => track::warnings(&client.layout(layout), output).await,
        Remote::Delete { layout, yes } => layout::delete(&client.layout(layout), yes, output).await,
        Remote::Build(action) => build::run(action, client, output).await,
        Remote::Scenery(action) => scenery::run(action, client, output).await,
        Remote::Train(action) => train::run(action, client, output).await,
        Remote::Switch(action) => switch::run(action, client, output).await,
        Remote::StopAll { layout } => {
            carry_out(&client.layout(layout), Command::StopAll {}, "Stopped every train.", output).await
        }
        Remote::Roster(action) => roster::run(action, client, output).await,
        Remote::Autopilot(action) => autopilot::run(action, client, output).await,
        Remote::Route(action) => route::run(action, client, output).await,
        Remote::Signal(action) => signal::run(action, client, output).await,
        Remote::SpeedLimit(action) => speed_limit::run(action, client, output).await,
        Remote::Clock(options) => clock::run(options, client, output).await,
        Remote::Spot(action) => spot::run(action, client, output).await,
        Remote::Jobs(action) => jobs::run(action, client, output).await,
        Remote::Road(action) => road::run(action, client, output).await,
        Remote::Car(action) => car::run(action, client, output).await,
        Remote::Race(action) => race::run(action, client, output).await,
        Remote::History(options) => history::show(client, &options, output).await,
        Remote::Record(action) => record::run(action, client, output).await,
        Remote::Savepoint(action) => save_point::run(action, client, output).await,
        Remote::Club(action) => club::run(action, client, output).await,
        Remote::Ban(action) => ban::run(action, client, output).await,
        Remote::Member(action) => member::run(action, client, output).await,
        Remote::Pairing(action) => pairing::run(action, client, output).await,
        Remote::Invitation(action) => invitation::run(action, client, output).await,
        Remote::Open { layout } => presence::set_open(&client.layout(layout), true, output).await,
        Remote::Close { layout } => presence::set_open(&client.layout(layout), false, output).await,
        Remote::Who { layout } => presence::who(&client.layout(layout), output).await,
        Remote::Chat { layout, text } => presence::chat(&client.layout(layout), text.join(" "), output).await,
        Remote::Look { layout, look, piece } => {
            carry_out(&client.layout(layout), Command::SetLook { look, piece }, "Set the look.", output).await
        }
        Remote::Stock => roster::print(&client.stock().await?, output),
        Remote::Track { layout, geometry } => track::list(&client.layout(layout), geometry, output).await,
        Remote::Edge(options) => track::edge(client, &options, output).await,
        Remote::State { layout, no_axles, area } => layout::state(&client.layout(layout), no_axles, area, output).await,
        Remote::Pause { layout } => carry_out(&client.layout(layout), Command::Pause {}, "Paused.", output).await,
        Remote::Resume { layout } => carry_out(&client.layout(layout), Command::Resume {}, "Running.", output).await,
        Remote::Step { layout, ticks } => {
            // Somebody may have stopped it early, so only the reply knows how far it got.
            let reply = client.layout(layout).command(Command::Step { ticks }).await?;
            output.say(&reply, format!("Stepped to tick {}.", reply.tick.unwrap_or_default()))
        }
        Remote::Send { layout, command } => send(&client.layout(layout), command, output).await,
    }
}

/// Sends a command, and prints its reply or says `done`.
async fn carry_out(layout: &Layout, command: Command, done: impl Display, output: Output) -> Result<()> {
    output.say(&layout.command(command).await?, done)
}

/// Sends a command, and prints its reply or has `tell` find out what came of it.
async fn carry_out_and(
    layout: &Layout,
    command: Command,
    tell: impl AsyncFnOnce() -> Result<()>,
    output: Output,
) -> Result<()> {
    let reply = layout.command(command).await?;
    if output.is_json { json_line(&reply) } else { tell().await }
}

async fn send(layout: &Layout, text: String, output: Output) -> Result<()> {
    let text = if text == "-" { input::text(Path::new("-")).context("cannot read standard input")? } else { text };
    let request = Request::from_json(&text).context("that is not a command")?;
    let reply = match &request.id {
        Some(id) => layout.command_with_id(id, request.command).await?,
        None => layout.command(request.command).await?,
    };
    output.say(&reply, "Done.")
}

fn completions(shell: Shell) -> Result<()> {
    // The generator panics if it cannot write, so it is kept away from a pipe that may close.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "highball", &mut script);
    output::write(&String::from_utf8_lossy(&script))
}
