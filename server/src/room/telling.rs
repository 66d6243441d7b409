//! What the history says of each action, in words that follow its member's name.

use highball_protocol::{Command, Member};

use super::{Action, Members};

impl Action {
    pub(super) fn in_words(&self, author: &Member, members: &Members) -> String {
        match self {
            Self::Command(request) => command(&request.command, author, members),
            Self::AddMember { member, invitation: Some(_), .. } => format!("joined by invitation, as {}", member.role),
            Self::AddMember { member, .. } if member.id == author.id => {
                "joined by throttle, in the club room".to_owned()
            }
            Self::AddMember { member, .. } => format!("added {} as {}", member.name, member.role),
            Self::ChangeMember { member, before } if member.name == before.name => {
                format!("made {} {}", member.name, member.role)
            }
            Self::ChangeMember { member, before } => {
                format!("renamed {} to {}, as {}", before.name, member.name, member.role)
            }
            Self::ReplaceToken { member, .. } if member.id == author.id => "took a new token".to_owned(),
            Self::ReplaceToken { member, .. } => format!("made a new token for {}", member.name),
            Self::RemoveMember { member } => format!("removed {}", member.name),
            Self::Ban { ban, .. } => format!("banned {}", ban.name),
            Self::LiftBan { ban } => format!("lifted the ban on {}", ban.name),
            Self::Invite { invitation, .. } => format!("made an invitation for {}s", invitation.role),
            Self::Revoke { .. } => "revoked an invitation".to_owned(),
            Self::Pair { .. } => "made a pairing code".to_owned(),
            Self::Unpair { pairing } => format!("revoked a pairing code of {}", pairing.member_name),
            Self::SetOpen { open } => format!("{} the layout to visitors", if *open { "opened" } else { "closed" }),
            Self::Save { name, .. } => format!("made the save point \"{name}\""),
            Self::DeleteSavePoint { point } => format!("deleted the save point \"{}\"", point.name),
            Self::Restore { point } => format!("restored the save point \"{}\"", point.name),
            Self::ReplaceLayout => "uploaded the layout".to_owned(),
            Self::StartRecording => "started a recording".to_owned(),
            Self::StopRecording => "stopped the recording".to_owned(),
            Self::DeleteRecording => "deleted the recording".to_owned(),
            Self::FoundLayout { club } => format!("made the layout for the club {club}"),
            Self::DeleteLayout => "deleted the layout".to_owned(),
        }
    }
}

fn command(command: &Command, author: &Member, members: &Members) -> String {
    use Command::*;
    match command {
        DeltaEss { train, delta_ess } => format!("pushed {train} by {delta_ess:.2} m"),
        Throttle { train, speed } => format!("set the throttle of {train} to {speed:.1} m/s"),
        Stop { train } => format!("stopped {train}"),
        Release { train } => format!("released {train}"),
        HandOver { train, to } if *to == author.id => format!("took {train}"),
        HandOver { train, to } => {
            format!("handed {train} to {}", members.find(to).map_or(to.clone(), |member| member.name))
        }
        SetLights { train, on } => format!("switched the lights of {train} {}", if *on { "on" } else { "off" }),
        StopAll {} => "stopped every train".to_owned(),
        Couple { train, end } => format!("coupled up at the {end} of {train}"),
        Uncouple { train, after, .. } => format!("uncoupled {train} behind {after}"),
        Toggle { switch } => format!("threw {switch}"),
        SetSwitch { switch, state } => format!("set {switch} to {state}"),
        LockSwitch { switch, locked } => format!("{} {switch}", if *locked { "locked" } else { "unlocked" }),
        PlaceTrain { train } => format!("placed the train {}", train.id),
        PlaceSuitableTrain { .. } => "placed a train".to_owned(),
        RemoveTrain { train } => format!("removed the train {train}"),
        SetStock { stock } => format!("put {} on the roster", stock.id),
        RemoveStock { stock } => format!("took {stock} off the roster"),
        NamePiece { piece, name: Some(name) } => format!("named {piece} \"{name}\""),
        NamePiece { piece, name: None } => format!("took the name off {piece}"),
        SetSpot { spot, .. } => format!("marked the spot \"{}\"", spot.name),
        RemoveSpot { spot } => format!("removed the spot {spot}"),
        DealJobs { .. } => "dealt a switch list".to_owned(),
        ClearJobs {} => "cleared the switch list".to_owned(),
        SetLook { piece, .. } => format!("changed the look of {}", piece.as_deref().unwrap_or("the track")),
        Extend(wanted) => {
            let place = wanted.node.as_ref().map(|node| format!(" at {node}")).unwrap_or_default();
            format!("laid {} ({}){place}", wanted.obj_id.as_deref().unwrap_or("a piece"), wanted.shape)
        }
        AddPiece { piece } => format!("laid {}", piece.obj_id()),
        Connect(wanted) => format!("joined {} to {}", wanted.node, wanted.to.as_deref().unwrap_or("another end")),
        InsertTurnout(wanted) => format!("put a turnout into {}", wanted.edge),
        SetHeight { node, height } => format!("set the height of {node} to {height:.2} m"),
        BridgeCrossings {} => "lifted the crossings into bridges".to_owned(),
        RemovePiece { piece } => format!("lifted {piece}"),
        Clear { .. } => "cleared the layout".to_owned(),
        PlaceScenery { scenery } => format!("put down the {} {}", scenery.kind, scenery.id),
        RemoveScenery { scenery } => format!("took away {scenery}"),
        Autopilot { train, .. } => format!("gave {train} a schedule"),
        ResumeAutopilot { train } => format!("sent {train} on with its schedule"),
        CancelAutopilot { train } => format!("took away the schedule of {train}"),
        SetRoute { to, .. } => format!("set a route to {}", to.edge),
        CancelRoute { route } => format!("cancelled the route {route}"),
        SetSignalRule { rule } => format!("made the rule at a red signal \"{rule}\""),
        SetClock { clock } => format!("{} the fast clock", if clock.is_some() { "set" } else { "took away" }),
        PlaceSignal { signal } => format!("put a signal up on {}", signal.edge),
        RemoveSignal { signal } => format!("took down the signal {signal}"),
        PlaceSignals {} => "put up signals everywhere".to_owned(),
        RemoveSignals {} => "took down every signal".to_owned(),
        SetSpeedLimit { piece, speed: Some(speed) } => format!("limited {piece} to {speed:.1} m/s"),
        SetSpeedLimit { piece, speed: None } => format!("lifted the speed limit on {piece}"),
        SetRoad { road } => format!("laid the road {}", road.obj_id),
        RemoveRoad { road } => format!("lifted the road {road}"),
        PlaceCar { car } => format!("placed the car {}", car.id),
        RemoveCar { car } => format!("removed the car {car}"),
        Steer { car, speed, .. } => format!("steered {car} at {speed:.1} m/s"),
        ParkCar { car } => format!("parked {car}"),
        SelfDrive { car, .. } => format!("let {car} drive itself"),
        StartRace { road, .. } => format!("started a race on {road}"),
        EndRace { road } => format!("ended the race on {road}"),
        Undo {} => "took back their last edit".to_owned(),
        Redo {} => "made an edit again".to_owned(),
        Pause {} => "paused the layout".to_owned(),
        Resume {} => "resumed the layout".to_owned(),
        Step { ticks } => format!("stepped the layout by {ticks} ticks"),
        _ => "gave a command".to_owned(),
    }
}
