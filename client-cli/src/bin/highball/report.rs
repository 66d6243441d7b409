//! How a failure is told: on standard error, as one line with a hint, or as one JSON object.

use std::process::ExitCode;

use highball_client::Error;
use highball_protocol::{Code, Problem};
use serde_json::{Value, json};

use crate::{
    building::{IN_RADIANS, quotes_radians},
    findings::FileRefused,
    output::{Output, PipeClosed, note, printable},
    words::count,
};

/// What a dry run has found, or a bare socket was told. It is told like any refusal.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refusal(pub(crate) Problem);

pub(crate) fn failure(error: &anyhow::Error, output: Output) -> ExitCode {
    if error.is::<PipeClosed>() {
        return ExitCode::SUCCESS;
    }
    if let Some(refused) = error.downcast_ref::<FileRefused>() {
        refusal(refused, output);
        return ExitCode::FAILURE;
    }
    let cause = error.downcast_ref::<Error>();
    let problem = match cause {
        Some(Error::Refused { problem, .. }) => Some(&**problem),
        _ => error.downcast_ref().map(|Refusal(problem)| problem),
    };
    if output.is_json {
        note(as_json(error, cause, problem));
    } else {
        let hint = hint(cause, problem).map(|hint| format!(" ({hint})")).unwrap_or_default();
        note(format_args!("error: {error:#}{hint}"));
    }
    ExitCode::FAILURE
}

fn refusal(refused: &FileRefused, output: Output) {
    let detail = format!("{refused}, for {}", count(refused.problems.len(), "problem"));
    if output.is_json {
        note(json!({ "code": refused.code, "detail": printable(&detail), "problems": refused.problems }));
    } else {
        refused.lines().for_each(note);
        note(format_args!("error: {detail}"));
    }
}

fn as_json(error: &anyhow::Error, cause: Option<&Error>, problem: Option<&Problem>) -> Value {
    let uncoded = if let Some(Error::Connection(_)) = cause { "no_connection" } else { "failed" };
    let code = problem.map_or(uncoded.into(), |problem| problem.code.to_string());
    let problems = if let Some(Error::Refused { problems, .. }) = cause { problems.as_slice() } else { &[] };
    json!({ "code": code, "detail": printable(&format!("{error:#}")), "problems": problems })
}

fn hint(cause: Option<&Error>, problem: Option<&Problem>) -> Option<&'static str> {
    if let Some(Error::Connection(reason)) = cause {
        return (!reason.contains("certificate")).then_some("is the server running there? --server names another");
    }
    let problem = problem?;
    Some(match problem.code {
        _ if quotes_radians(problem) => IN_RADIANS,
        _ if problem.path.as_deref() == Some("entry") => return None,
        Code::Unauthorized => "`highball login` takes a new token",
        Code::Forbidden => "`highball whoami` shows your role",
        Code::UnknownLayout => "`highball list` shows the layouts",
        Code::LayoutExists => "`highball import --replace` replaces it",
        Code::UnknownTrain => "`highball train list LAYOUT` shows the trains",
        Code::UnknownSwitch => "`highball switch list LAYOUT` shows the switches",
        Code::UnknownEdge | Code::UnknownPiece => "`highball track LAYOUT` shows the edges",
        Code::UnknownNode | Code::NodeJoined => "`highball build ends LAYOUT` shows the open ends",
        Code::UnknownScenery => "`highball scenery list LAYOUT` shows the scenery",
        Code::TrackCollision => "`build lay`, `path` and `connect` get past track with --cross or --bridge",
        Code::TrackOccupied => "drive the train away, or remove it",
        Code::UnknownStock => "`highball roster list LAYOUT` shows the types",
        Code::UnknownMember => "`highball who LAYOUT` shows who is here",
        Code::UnknownVehicle | Code::NothingToUncouple => "`highball train show LAYOUT TRAIN` shows its vehicles",
        Code::NothingToCouple => "`highball train nudge` closes a gap",
        Code::TrainInUse => "its driver can release it or hand it over, and a dispatcher can take it",
        Code::SwitchLocked => "a dispatcher can run `highball switch unlock`",
        Code::NoPower => "`highball train nudge` moves it by hand",
        Code::UnknownRoad => "`highball road list LAYOUT` shows the roads",
        Code::UnknownCar => "`highball car list LAYOUT` shows the cars",
        Code::CarInUse => "its driver or a dispatcher can run `highball car park`",
        Code::OffRoad => "`highball car steer` brings it nearer",
        Code::AreaRequired => "`watch` and `state` take an --area, and `bench` an --area-size",
        Code::NotPaused => "`highball pause LAYOUT` pauses it",
        _ => return None,
    })
}
