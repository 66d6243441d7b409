//! What the history says of each action, in words that follow its member's name.

use highball_protocol::{Command, Member, Request};

use super::{Action, CommandRow, Members};

impl Action {
    pub(super) fn in_words(&self, author: &Member, members: &Members) -> String {
        match self {
            Self::Command(Request { command: Command::HandOver { train, to }, .. }) if *to == author.id => {
                format!("took {train}")
            }
            Self::Command(Request { command: Command::HandOver { train, to }, .. }) => {
                format!("handed {train} to {}", members.find(to).map_or(to.clone(), |member| member.name))
            }
            Self::Command(request) => CommandRow::of(&request.command).words,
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
