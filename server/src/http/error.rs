//! The one error type at the HTTP edge, and the status that each code gets.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use highball_protocol::{Code, ErrorBody, Problem, limits};

use crate::store;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

pub(crate) type ApiResult<T> = Result<T, ApiError>;

pub(crate) struct ApiError(Box<ErrorBody>);

impl ApiError {
    fn new(problem: Problem, problems: Vec<Problem>) -> Self {
        let status = status(&problem.code);
        let title = status.canonical_reason().unwrap_or_default().to_owned();
        Self(Box::new(ErrorBody::new(status.as_u16(), title, problem, problems)))
    }
}

impl From<Problem> for ApiError {
    fn from(problem: Problem) -> Self {
        Self::new(problem, Vec::new())
    }
}

impl From<store::Error> for ApiError {
    fn from(error: store::Error) -> Self {
        Problem::from(error).into()
    }
}

/// The faults of an uploaded layout.
impl From<Vec<Problem>> for ApiError {
    fn from(problems: Vec<Problem>) -> Self {
        let first = problems.first().map(Problem::to_string).unwrap_or_default();
        let detail = match problems.len() {
            ..=1 => first,
            limits::PROBLEMS.. => format!("the layout has {} problems or more; the first: {first}", problems.len()),
            count => format!("the layout has {count} problems; the first: {first}"),
        };
        Self::new(Problem::new(Code::BadDocument, detail), problems)
    }
}

fn status(code: &Code) -> StatusCode {
    use Code::*;
    match code {
        BadRequest | BadJson => StatusCode::BAD_REQUEST,
        Unauthorized => StatusCode::UNAUTHORIZED,
        Forbidden | ForbiddenOrigin | Banned => StatusCode::FORBIDDEN,
        NotFound | UnknownLayout | UnknownMember | UnknownEdge | UnknownTrain | UnknownSwitch => StatusCode::NOT_FOUND,
        UnknownPiece | UnknownInvitation | UnknownVehicle | UnknownSpot | UnknownSavePoint => StatusCode::NOT_FOUND,
        UnknownScenery | UnknownRoad | UnknownCar | UnknownRoute | UnknownSignal => StatusCode::NOT_FOUND,
        UnknownClub | UnknownPairing | UnknownDevice | UnknownLink => StatusCode::NOT_FOUND,
        MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
        Timeout => StatusCode::REQUEST_TIMEOUT,
        LayoutExists | LayoutDamaged | NoRoom | NoPower | TrainInUse | SwitchOccupied | NotPaused => {
            StatusCode::CONFLICT
        }
        SwitchLocked | NothingToCouple | NothingToUncouple | StockInUse | NoJobs | TokenFixed => StatusCode::CONFLICT,
        NodeJoined | TrackCollision | TrackOccupied | NothingToUndo | EditConflict => StatusCode::CONFLICT,
        CarInUse | OffRoad | NoRace | OverQuota => StatusCode::CONFLICT,
        SwitchReserved | NoWay | RouteConflict | NoSchedule | NoOrder => StatusCode::CONFLICT,
        TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Internal => StatusCode::INTERNAL_SERVER_ERROR,
        Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::UNPROCESSABLE_ENTITY,
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let code = &self.0.problem.code;
        let mut response = (status(code), [(header::CONTENT_TYPE, PROBLEM_JSON)], Json(&self.0)).into_response();
        let extra = match code {
            Code::Unauthorized => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            Code::RateLimited | Code::Unavailable => Some((header::RETRY_AFTER, HeaderValue::from_static("1"))),
            _ => None,
        };
        response.headers_mut().extend(extra);
        response
    }
}
