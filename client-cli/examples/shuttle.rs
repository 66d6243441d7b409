//! Drives a train until something stops it, and then back again. Ctrl-C brakes it.

use std::{env, process::ExitCode};

use highball_client::{
    Client, Error, Session, Update,
    protocol::{Command, Event, FrameFormat, invitation::Guest},
};

const USAGE: &str = "usage: shuttle LINK TRAIN, with an invitation's link, or a layout's link and HIGHBALL_TOKEN";
/// In metres a second.
const SPEED: f64 = 8.0;

/// Makes the bot a member, and gives its token.
async fn accept_invitation(server: &str, secret: &str) -> Result<String, Error> {
    let token = Client::visitor(server)?.accept_invitation(&Guest::new(secret, "Shuttle")).await?.token;
    println!("Joined. To be the same member next time, set HIGHBALL_TOKEN={token}");
    Ok(token)
}

/// Gives the server's words for what stopped the train.
async fn drive_until_blocked(session: &mut Session, train: &str, speed: f64) -> Result<String, Error> {
    session.send(Command::Throttle { train: train.into(), speed }).await?;
    loop {
        match session.next().await? {
            Update::Event(Event::TrainBlocked { train: id, blocked }) if id == train => {
                session.send(Command::Stop { train: id }).await?;
                return Ok(blocked.detail);
            }
            // The session would reconnect, but the train has been braked.
            Update::Disconnected(error) => return Err(error),
            _ => {}
        }
    }
}

async fn out_and_back(session: &mut Session, train: &str) -> Result<(), Error> {
    println!("Out: {}", drive_until_blocked(session, train, SPEED).await?);
    println!("Back: {}", drive_until_blocked(session, train, -SPEED).await?);
    Ok(())
}

async fn run() -> Result<(), Box<dyn std::error::Error>> {
    let [_, link, train] = &env::args().collect::<Vec<_>>()[..] else { return Err(USAGE.into()) };
    let (server, fragment) = link.split_once("/#").ok_or(USAGE)?;
    let field = |name| fragment.split('&').find_map(|part| part.strip_prefix(name)).ok_or(USAGE);
    let layout = field("layout=")?;
    let token = match env::var("HIGHBALL_TOKEN") {
        Ok(token) => token,
        Err(_) => accept_invitation(server, field("invite=")?).await?,
    };

    let mut session = Client::new(server, &token)?.layout(layout).join(FrameFormat::None).await?;
    let outcome = tokio::select! {
        outcome = out_and_back(&mut session, train) => outcome,
        _ = tokio::signal::ctrl_c() => Ok(()),
    };
    // This brakes the train and frees it.
    session.close().await;
    Ok(outcome?)
}

#[tokio::main]
async fn main() -> ExitCode {
    run().await.inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
