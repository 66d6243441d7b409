//! How a failure is told: on standard error, as one line with a hint, or as one JSON object.

use std::process::ExitCode;

use highball_client::{Error, protocol::Code};
use serde_json::{Value, json};

use crate::{
    output::{Output, PipeClosed, note, printable},
    words::count,
};

pub(crate) fn failure(error: &anyhow::Error, output: Output) -> ExitCode {
    if error.is::<PipeClosed>() {
        return ExitCode::SUCCESS;
    }
    let cause = error.downcast_ref::<Error>();
    if output.is_json() {
        note(as_json(error, cause));
        return ExitCode::FAILURE;
    }
    match cause {
        Some(Error::Refused { problems, .. }) if !problems.is_empty() => {
            note(format_args!("error: the file was refused, for {}:", count(problems.len(), "problem")));
            problems.iter().for_each(|problem| note(format_args!("  {problem} [{}]", problem.code)));
        }
        _ => {
            let hint = cause.and_then(hint).map(|hint| format!(" ({hint})")).unwrap_or_default();
            note(format_args!("error: {error:#}{hint}"));
        }
    }
    ExitCode::FAILURE
}

fn as_json(error: &anyhow::Error, cause: Option<&Error>) -> Value {
    let (code, problems) = match cause {
        Some(Error::Refused { problem, problems, .. }) => (problem.code.to_string(), problems.as_slice()),
        Some(Error::Connection(_)) => ("no_connection".into(), [].as_slice()),
        _ => ("failed".into(), [].as_slice()),
    };
    json!({ "code": code, "detail": printable(&format!("{error:#}")), "problems": problems })
}

fn hint(error: &Error) -> Option<&'static str> {
    if let Error::Connection(reason) = error {
        return (!reason.contains("certificate")).then_some("is the server running there? --server names another");
    }
    Some(match error.code()? {
        Code::Unauthorized => "`highball login` takes a new token",
        Code::Forbidden => "`highball whoami` shows your role",
        Code::UnknownLayout => "`highball list` shows the layouts",
        Code::LayoutExists => "--replace replaces it",
        Code::UnknownTrain => "`highball train list LAYOUT` shows the trains",
        Code::UnknownSwitch => "`highball switch list LAYOUT` shows the switches",
        Code::UnknownEdge => "`highball track LAYOUT` shows the edges",
        Code::UnknownStock => "`highball roster list LAYOUT` shows the types",
        Code::UnknownMember => "`highball who LAYOUT` shows who is here",
        Code::UnknownVehicle | Code::NothingToUncouple => "`highball train show LAYOUT TRAIN` shows its vehicles",
        Code::NothingToCouple => "`highball train nudge` closes a gap",
        Code::TrainInUse => "its driver can release it or hand it over, and a dispatcher can take it",
        Code::SwitchLocked => "a dispatcher can run `highball switch unlock`",
        Code::NoPower => "`highball train nudge` moves it by hand",
        Code::NotPaused => "`highball pause LAYOUT` pauses it",
        _ => return None,
    })
}
