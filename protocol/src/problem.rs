//! Refusals and warnings: a stable code for programs, a sentence for people, and the place.

use std::fmt;

use derive_new::new;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

/// Why something was refused, or what a warning is about. On the wire it is the name in snake_case.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display, EnumString, Serialize, Deserialize)]
#[strum(serialize_all = "snake_case")]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Code {
    /// The token is missing or unknown.
    Unauthorized,
    /// The member's role is too low, or the token is for another layout.
    Forbidden,
    /// The page's origin is not allowed to connect.
    ForbiddenOrigin,
    /// The API has no such route.
    NotFound,
    /// The route does not take this method.
    MethodNotAllowed,
    /// The request's path, query or headers cannot be read.
    BadRequest,
    /// The request took too long to arrive.
    Timeout,
    /// A body or a message has too many bytes.
    TooLarge,
    /// The member, or their address, is sending too fast.
    RateLimited,
    /// The server cannot do this just now. A command may or may not have been stored: repeat it with the same id.
    Unavailable,
    /// A fault in the server.
    Internal,
    /// The socket asked for a protocol or a frame format that this server lacks.
    UnsupportedProtocol,
    /// The layout has too many axles to send at once.
    AreaRequired,

    /// There is no such layout.
    UnknownLayout,
    /// A layout with this id exists.
    LayoutExists,
    /// The stored layout cannot be loaded. It is left untouched.
    LayoutDamaged,
    /// There is no such member.
    UnknownMember,
    /// The invitation is wrong, has expired, or has been revoked.
    UnknownInvitation,
    /// The link for a device is wrong, has been used, or has expired.
    UnknownLink,
    /// There is no such device, or it is another member's.
    UnknownDevice,
    /// There is no such pairing code, or it is another member's.
    UnknownPairing,
    /// Somebody at this address has been banned from the layout.
    Banned,
    /// The administrator's token is set by the server's environment, and can be changed only there.
    TokenFixed,
    /// There is no such save point.
    UnknownSavePoint,

    /// The text is not JSON.
    BadJson,
    /// A field is missing, unknown or of the wrong kind.
    BadField,
    /// An id is empty, too long, or has a character outside `A-Z a-z 0-9 _ -`.
    BadId,
    /// A name or a line of chat is empty, too long, or has a control character.
    BadName,
    /// A number is outside its limits.
    OutOfRange,
    /// There are more of something than the limit allows.
    TooMany,
    /// It would take a club past its quota.
    OverQuota,
    /// There is no such club.
    UnknownClub,
    /// An id is used twice.
    DuplicateId,
    /// The layout has faults, which `problems` lists.
    BadDocument,
    /// The file is in no format that the server reads.
    UnknownFormat,
    /// The file was written for a later version.
    UnsupportedVersion,
    /// A line of a track plan cannot be read, or contradicts another.
    BadPlan,
    /// The file has a kind of track that cannot be imported.
    UnsupportedTrack,

    /// There is no such node.
    UnknownNode,
    /// There is no such edge.
    UnknownEdge,
    /// There is no such piece.
    UnknownPiece,
    /// Joined track ends are too far apart.
    JointGap,
    /// A node is joined to itself, or to two others.
    JointConflict,
    /// A switch state opens two edges at one node, or an edge is open in no state.
    BadState,
    /// Two of an arc's points are the same.
    CoincidentPoints,
    /// An arc's three points are in line, but `vectorI` is not in the middle.
    IntermediateNotBetween,
    /// The track is vertical somewhere.
    VerticalTangent,
    /// A normal is zero or points along the track.
    BadNormal,
    /// `trackElementLength` is not positive, or gives too many elements.
    BadElementLength,
    /// A turnout's radius is not positive.
    BadRadius,
    /// A path's section starts before the one ahead of it.
    SectionsNotInOrder,
    /// A path's section starts at a point that it does not have.
    SectionOutOfRange,
    /// Two consecutive points of a path are the same.
    ZeroLengthRail,

    /// The catalogue has no such shape.
    UnknownShape,
    /// There is no such scenery.
    UnknownScenery,
    /// The node has a neighbour already.
    NodeJoined,
    /// New track or scenery would run through other track.
    TrackCollision,
    /// A train stands on track that would change.
    TrackOccupied,
    /// The track there is of the wrong kind or size for that edit.
    TrackUnsuitable,
    /// The member has no edit to take back, or to make again.
    NothingToUndo,
    /// A later edit by somebody else rests on this one, or has changed its track.
    EditConflict,

    /// There is no such train.
    UnknownTrain,
    /// There is no such switch.
    UnknownSwitch,
    /// There is no such type of vehicle.
    UnknownStock,
    /// The train or car does not fit there.
    NoRoom,
    /// The train has no powered vehicle.
    NoPower,
    /// Another member is driving the train.
    TrainInUse,
    /// A train stands on the switch.
    SwitchOccupied,
    /// A dispatcher has locked the switch.
    SwitchLocked,
    /// The switch is reserved for a route, or for a train that drives itself.
    SwitchReserved,
    /// No track leads there that the train could take.
    NoWay,
    /// A train or another route is in the way of the route.
    RouteConflict,
    /// There is no such route.
    UnknownRoute,
    /// There is no such signal.
    UnknownSignal,
    /// The train has no schedule.
    NoSchedule,
    /// The train has no order, or none with that number.
    NoOrder,
    /// No other train touches that end.
    NothingToCouple,
    /// The train has no such vehicle.
    UnknownVehicle,
    /// There is no vehicle behind that one.
    NothingToUncouple,
    /// A vehicle on the track is of that type.
    StockInUse,
    /// There is no such spot.
    UnknownSpot,
    /// The layout lacks the wagons or the spots for a switch list.
    NoJobs,
    /// No location has that id.
    UnknownLocation,
    /// A spot is in the location, or a service stops there.
    LocationInUse,
    /// No service has that id.
    UnknownService,
    /// The session has no job of that id.
    UnknownJob,
    /// Another member holds the job, or it is done.
    JobTaken,
    /// No session is being held.
    NoSession,
    /// A session is being held, and has to be ended first.
    InSession,
    /// `step` needs a paused layout.
    NotPaused,

    /// There is no such road.
    UnknownRoad,
    /// A road's nodes and edges do not make laps.
    BadGraph,
    /// There is no such car.
    UnknownCar,
    /// Another member is driving the car.
    CarInUse,
    /// The car is too far from the road to drive itself.
    OffRoad,
    /// There is no race on that road, or there are no cars for one.
    NoRace,

    /// Not a fault: what an import brought in, or kept of the layout that it replaced.
    Imported,
    /// Warning: the layout has no track.
    NoTrack,
    /// Warning: track meets at a corner.
    SharpJoint,
    /// Warning: track runs through other track.
    TrackOverlap,
    /// Warning: the importer changed something.
    Adjusted,
    /// Warning: the importer left something out.
    LeftOut,

    /// A code from a later release.
    #[strum(default)]
    Other(String),
}

impl From<String> for Code {
    fn from(name: String) -> Self {
        name.parse().unwrap_or(Self::Other(name))
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.to_string()
    }
}

/// One fault or warning, with its place where it has one.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Problem {
    /// A stable name for programs, in snake_case.
    #[cfg_attr(feature = "schema", schema(value_type = String))]
    pub code: Code,
    /// A sentence that a person can act on.
    pub detail: String,
    /// The place in the JSON, such as `pieces[3].vectorA`.
    pub path: Option<String>,
    /// The line of the file, from 1.
    pub line: Option<usize>,
    /// The piece or train concerned.
    pub obj_id: Option<String>,
    /// For a number that is out of range, the least and the most that it may be.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<f64>>))]
    pub range: Option<Box<[f64; 2]>>,
}

impl Problem {
    /// Details quote input, so control characters are escaped and a very long detail is cut.
    pub fn new(code: Code, detail: impl AsRef<str>) -> Self {
        Self { code, detail: printable(detail.as_ref()), path: None, line: None, obj_id: None, range: None }
    }

    /// Puts `outer` in front of the JSON path, so that each level of a reader adds only its own part.
    #[must_use]
    pub fn within(mut self, outer: impl fmt::Display) -> Self {
        self.path = Some(printable(&match self.path {
            Some(inner) if inner.starts_with('[') => format!("{outer}{inner}"),
            Some(inner) => format!("{outer}.{inner}"),
            None => outer.to_string(),
        }));
        self
    }

    /// Names the line of the file.
    #[must_use]
    pub fn on_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// Names the piece or train.
    #[must_use]
    pub fn about(mut self, obj_id: impl AsRef<str>) -> Self {
        self.obj_id = Some(printable(obj_id.as_ref()));
        self
    }
}

fn printable(text: &str) -> String {
    const LONGEST: usize = 600;
    let mut shown = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == LONGEST {
            shown.push('…');
            break;
        } else if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line}"));
        let obj_id = self
            .obj_id
            .clone()
            .filter(|id| line.is_some() || self.path.is_some() || !self.detail.starts_with(&format!("{id} ")));
        let place: Vec<&str> = [&line, &self.path, &obj_id].into_iter().flatten().map(String::as_str).collect();
        if place.is_empty() { f.write_str(&self.detail) } else { write!(f, "{}: {}", place.join(", "), self.detail) }
    }
}

impl std::error::Error for Problem {}

/// The body of an HTTP error: `application/problem+json`, as in RFC 9457.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct ErrorBody {
    /// The HTTP status.
    pub status: u16,
    /// The status in words.
    pub title: String,
    /// What went wrong.
    #[serde(flatten)]
    pub problem: Problem,
    /// Every fault of a refused layout.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
}
