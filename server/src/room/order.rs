//! The changes that can be asked of a layout, who may ask for each, and the record that an accepted one leaves.

use highball_protocol::{
    Ban, Command, Member, MemberChange, NewBan, Problem, Request, Role, history::SavePoint, invitation::Invitation,
    withrottle::Pairing,
};
use highball_sim::World;
use serde::Serialize;

use super::SavedCopy;
use crate::{address::Address, auth::TokenHash};

/// Every change to a layout is one of these, so all are put in order, checked and stored in the same way.
pub(crate) enum Order {
    Command(Request),
    /// What should have been a command. It takes its turn, so that replies keep their order.
    Unreadable(Problem),
    AddMember(Member, TokenHash),
    ChangeMember(String, MemberChange),
    ReplaceToken(String, TokenHash),
    RemoveMember(String),
    Ban {
        wanted: NewBan,
        now: u64,
    },
    LiftBan(String),
    /// `now` is in seconds since 1970: invitations that have expired by then are forgotten.
    Invite {
        invitation: Invitation,
        secret: TokenHash,
        now: u64,
    },
    Revoke(String),
    /// Given by the guest, whose authority is the invitation.
    Accept {
        invitation: String,
        member: Member,
        token: TokenHash,
    },
    /// Given by a throttle in the club room. It is refused as a duplicate if that is a member already.
    WalkIn(Member, TokenHash),
    /// With the hash of the code.
    Pair(Pairing, TokenHash),
    Unpair(String),
    SetOpen(bool),
    Save {
        id: String,
        name: String,
    },
    DeleteSavePoint(SavePoint),
    Restore {
        point: SavePoint,
        world: Box<World>,
    },
    /// Only the world is replaced: members, bans, invitations, openness, history and save points stay.
    Replace(Box<World>),
    StartRecording,
    StopRecording,
    DeleteRecording,
    /// Gives a club's new layout its first world.
    Found {
        world: Box<World>,
        club: String,
    },
    Delete,
}

/// The tick at which an order was carried out, or why it was not.
pub(crate) type Outcome = Result<u64, Problem>;

impl Order {
    pub(super) fn least_role(&self, asker: &Member) -> Role {
        use Command::*;
        let request = match self {
            Self::Command(request) => request,
            Self::Unreadable(_) => return Role::Viewer,
            Self::ReplaceToken(member, _) if *member == asker.id => return Role::Viewer,
            Self::Pair(..) | Self::Unpair(_) => return Role::Driver,
            Self::Save { .. } => return Role::Dispatcher,
            _ => return Role::Owner,
        };
        match request.command {
            Chat { .. } | Ping {} | SetArea { .. } => Role::Viewer,
            DeltaEss { .. } | Throttle { .. } | Stop { .. } | Release { .. } => Role::Driver,
            Toggle { .. } | SetSwitch { .. } | Horn { .. } | Jump { .. } | SetLights { .. } => Role::Driver,
            Couple { .. } | Uncouple { .. } | HandOver { .. } | DealJobs { .. } => Role::Driver,
            PlaceTrain { .. } | RemoveTrain { .. } | SetStock { .. } | RemoveStock { .. } => Role::Dispatcher,
            Steer { .. } | ParkCar { .. } | SelfDrive { .. } => Role::Driver,
            PlaceSuitableTrain { .. } | PlaceCar { .. } | RemoveCar { .. } => Role::Dispatcher,
            ResumeAutopilot { .. } => Role::Driver,
            Autopilot { .. } | CancelAutopilot { .. } | SetRoute { .. } | CancelRoute { .. } => Role::Dispatcher,
            SetSignalRule { .. } | SetClock { .. } => Role::Dispatcher,
            StartRace { .. } | EndRace { .. } => Role::Dispatcher,
            NamePiece { .. } | SetSpot { .. } | RemoveSpot { .. } | ClearJobs {} => Role::Dispatcher,
            LockSwitch { .. } | StopAll {} => Role::Dispatcher,
            Pause {} | Resume {} | Step { .. } => Role::Dispatcher,
            Extend(_) | AddPiece { .. } | Connect(_) | InsertTurnout(_) | SetHeight { .. } => Role::Builder,
            RemovePiece { .. } | Clear { .. } | PlaceScenery { .. } | RemoveScenery { .. } => Role::Builder,
            SetLook { .. } | Undo {} | Redo {} | Point { .. } | BridgeCrossings {} => Role::Builder,
            PlaceSignal { .. } | RemoveSignal { .. } | PlaceSignals {} | RemoveSignals {} => Role::Builder,
            SetRoad { .. } | RemoveRoad { .. } | SetSpeedLimit { .. } => Role::Builder,
            _ => Role::Owner,
        }
    }

    pub(super) fn is_for_watching(&self) -> bool {
        match self {
            Self::Command(request) => matches!(request.command, Command::Ping {} | Command::SetArea { .. }),
            other => matches!(other, Self::Unreadable(_)),
        }
    }

    pub(super) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}

/// Whether a command leaves nothing to store.
pub(super) fn is_fleeting(command: &Command) -> bool {
    Topic::of(command).is_none()
}

/// An order that was carried out. Its JSON is what the history shows.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Action {
    AddMember {
        member: Member,
        #[serde(skip)]
        token: TokenHash,
        #[serde(skip_serializing_if = "Option::is_none")]
        invitation: Option<String>,
        #[serde(skip)]
        address: Option<Address>,
    },
    ChangeMember {
        member: Member,
        before: Member,
    },
    ReplaceToken {
        member: Member,
        #[serde(skip)]
        token: TokenHash,
    },
    Ban {
        ban: Ban,
        #[serde(skip)]
        addresses: Vec<Address>,
        /// The invitation that went with it.
        revoked: Option<String>,
    },
    LiftBan {
        ban: Ban,
    },
    Invite {
        invitation: Invitation,
        #[serde(skip)]
        secret: TokenHash,
        #[serde(skip)]
        now: u64,
    },
    Revoke {
        invitation: String,
    },
    Pair {
        pairing: Pairing,
        #[serde(skip)]
        code: TokenHash,
        #[serde(skip)]
        token: TokenHash,
    },
    Unpair {
        pairing: Pairing,
    },
    SetOpen {
        open: bool,
    },
    RemoveMember {
        member: Member,
    },
    Save {
        id: String,
        name: String,
    },
    DeleteSavePoint {
        point: SavePoint,
    },
    Restore {
        point: SavePoint,
    },
    ReplaceLayout,
    StartRecording,
    StopRecording,
    DeleteRecording,
    FoundLayout {
        club: String,
    },
    DeleteLayout,
    #[serde(untagged)]
    Command(Request),
}

impl Action {
    pub(crate) fn topic(&self) -> Topic {
        match self {
            Self::Command(request) => Topic::of(&request.command).unwrap_or(Topic::Driving),
            Self::Save { .. } | Self::DeleteSavePoint { .. } | Self::Restore { .. } | Self::ReplaceLayout => {
                Topic::Railway
            }
            Self::StartRecording | Self::StopRecording | Self::DeleteRecording => Topic::Railway,
            Self::FoundLayout { .. } => Topic::Railway,
            _ => Topic::Members,
        }
    }

    pub(crate) fn command_id(&self) -> Option<&str> {
        if let Self::Command(request) = self { request.id.as_deref() } else { None }
    }
}

/// What a line of the history is about. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Plentiful, and of little interest afterwards.
    Driving = 0,
    Railway = 1,
    /// For owners' eyes only.
    Members = 2,
}

impl Topic {
    /// A command that is not stored has none.
    pub(crate) fn of(command: &Command) -> Option<Self> {
        use Command::*;
        match command {
            Chat { .. } | Horn { .. } | Jump { .. } | Point { .. } | Ping {} | SetArea { .. } => None,
            DeltaEss { .. } | Throttle { .. } | Stop { .. } | Release { .. } => Some(Self::Driving),
            Toggle { .. } | SetSwitch { .. } | SetLights { .. } | Step { .. } => Some(Self::Driving),
            Steer { .. } | ParkCar { .. } | SelfDrive { .. } => Some(Self::Driving),
            SetRoute { .. } | CancelRoute { .. } | ResumeAutopilot { .. } => Some(Self::Driving),
            _ => Some(Self::Railway),
        }
    }
}

/// One line of the history.
pub(crate) struct Entry {
    pub(crate) sequence: u64,
    pub(crate) tick: u64,
    pub(crate) member: Member,
    pub(crate) action: Action,
    pub(crate) text: String,
    /// The number of the receipt that this one's has pushed out.
    pub(crate) forgets: Option<u64>,
    /// Whether it is time to trim this member's lines on this topic.
    pub(crate) trims: bool,
    /// The layout as it was just before.
    pub(crate) copy: Option<SavedCopy>,
}
