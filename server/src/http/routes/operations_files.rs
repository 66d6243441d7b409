//! A railway's business as files: JMRI's, and the table of vehicles.

use axum::{Json, body::Body, response::Response};
use highball_formats::{Existing, OperationsFile, text, vehicles_csv};
use highball_protocol::{
    Code, Command, LayoutSaved, Problem, Request, Role, json, limits,
    operations::{Proposal, Setup},
};

use crate::http::{
    ApiResult, LayoutPath, LayoutRequest, after_draining, attachment, check_announced_size, read_body, to_json,
};

/// Propose a set-up from a file
///
/// The body is a zip of JMRI's operations folder, its CSV of cars or engines, its engine roster, or a table of vehicles.
/// Nothing is changed. Needs a dispatcher.
#[utoipa::path(post, path = "/layouts/{id}/proposal", tag = "jobs", params(LayoutPath),
    request_body(content((String = "application/octet-stream"))),
    responses((status = 200, description = "What the file would add and change", body = Proposal)))]
pub(super) async fn propose_from_file(request: ApiResult<LayoutRequest>, body: Body) -> ApiResult<Response> {
    let (request, bytes) = receive(request, body).await?;
    let file = request.job_owner().run(move || OperationsFile::read(&bytes)).await??;
    request.large_reply(existing(&request), move |layout| to_json(&file.propose(&layout))).await
}

/// Set the railway's business up
///
/// The body is a set-up, or any file that a proposal can be made from. It gives the command `setUp`, and may be larger
/// than a command. Needs a dispatcher.
#[utoipa::path(post, path = "/layouts/{id}/setup", tag = "jobs", params(LayoutPath),
    request_body(content((Setup = "application/json"), (String = "application/octet-stream"))),
    responses((status = 200, description = "Set up and stored", body = LayoutSaved)))]
pub(super) async fn set_up(request: ApiResult<LayoutRequest>, body: Body) -> ApiResult<Json<LayoutSaved>> {
    let (request, bytes) = receive(request, body).await?;
    let (setup, warnings) = match request.job_owner().run(move || Upload::read(&bytes)).await?? {
        Upload::Setup(setup) => (setup, Vec::new()),
        Upload::File(file) => {
            let layout = existing(&request).await?;
            let proposal = request.job_owner().run(move || file.propose(&layout)).await?;
            let unmatched = proposal.unmatched.iter().map(|track| {
                Problem::new(Code::LeftOut, format!("no spot is called {}, so that track is left out", track.spot_name))
            });
            (proposal.setup, unmatched.chain(proposal.warnings).collect())
        }
    };
    request.command(Request::new(None, Command::SetUp { setup: Box::new(setup) })).await?;
    Ok(Json(LayoutSaved::new(warnings)))
}

/// Get the table of vehicles as CSV
///
/// `POST …/setup` takes it back.
#[utoipa::path(get, path = "/layouts/{id}/vehicles.csv", tag = "jobs", params(LayoutPath),
    responses((status = 200, description = "The file, as an attachment", content((String = "text/csv")))))]
pub(super) async fn get_vehicles_csv(request: LayoutRequest) -> ApiResult<Response> {
    let seen = request.read(|view| {
        let world = view.state.world()?;
        Ok((world.vehicle_records(), world.spots(), world.locations()))
    });
    let reply = request.large_reply(seen, |(vehicles, spots, locations)| vehicles_csv(&vehicles, &spots, &locations));
    Ok(attachment(&format!("{}-vehicles.csv", request.id), "text/csv; charset=utf-8", reply.await?))
}

enum Upload {
    Setup(Setup),
    File(OperationsFile),
}

impl Upload {
    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        match text::decode(bytes) {
            text if text.trim_start().starts_with('{') => {
                // As a command, it is held to the same rules as one that comes by itself.
                let setup = json::read(&text)?;
                Request::from_json(&format!(r#"{{"type": "setUp", "setup": {text}}}"#))?;
                Ok(Self::Setup(setup))
            }
            _ => OperationsFile::read(bytes).map(Self::File),
        }
    }
}

async fn existing(request: &LayoutRequest) -> Result<Existing, Problem> {
    request.read(|view| Ok(Existing::of(view.state.world()?))).await
}

async fn receive(request: ApiResult<LayoutRequest>, body: Body) -> ApiResult<(LayoutRequest, Vec<u8>)> {
    let announced = check_announced_size(&body, limits::SETUP_BYTES);
    match request.and_then(|request| Ok(request.require(Role::Dispatcher).and(announced).map(|()| request)?)) {
        Ok(request) => {
            // It is held while the body arrives, so that one member cannot have many in memory.
            let _permit = request.caller.large_reply_permit().await?;
            let bytes = read_body(body, limits::SETUP_BYTES, limits::UPLOAD_TIMEOUT).await?;
            Ok((request, bytes))
        }
        Err(refusal) => Err(after_draining(body, refusal)),
    }
}
