//! What the history says of each action, in words that follow its member's name.

use std::time::{Duration, UNIX_EPOCH};

use highball_protocol::{Command, Member, Request, history::SavePoint};

use super::action::Action;

/// In characters. The copy before a restore quotes another's name, which may quote a third.
const QUOTED_LENGTH: usize = 60;

impl Action {
    /// `words` are what the history says.
    pub(super) fn name_of_copy_before(&self, author: &Member, words: &str) -> String {
        let Self::Restore { point } = self else { return format!("Before {} {words}", author.name) };
        let quoted = match point.name.char_indices().nth(QUOTED_LENGTH) {
            Some((end, _)) => format!("{}…", &point.name[..end]),
            None => point.name.clone(),
        };
        format!("Before {} restored \"{quoted}\"", author.name)
    }

    /// `name_of` finds a member's name by their id.
    pub(super) fn in_words(&self, author: &Member, name_of: impl Fn(&str) -> Option<String>) -> String {
        match self {
            Self::Command(Request { command: Command::HandOver { train, to }, .. }) if *to == author.id => {
                format!("took {train}")
            }
            Self::Command(Request { command: Command::HandOver { train, to }, .. }) => {
                format!("handed {train} to {}", name_of(to).unwrap_or(to.clone()))
            }
            Self::Command(Request { command: Command::TakeBack { member, .. }, .. }) => {
                format!("took back changes by {}", name_of(member).unwrap_or("a former member".to_owned()))
            }
            Self::Command(request) => request.command.history_text().unwrap_or_default(),
            Self::AddMember { member, invitation: Some(_), .. } => format!("joined by invitation, as {}", member.role),
            Self::AddMember { member, .. } if member.id == author.id => {
                "joined by throttle, in the club room".to_owned()
            }
            Self::AddMember { member, .. } => format!("added {} as {}", member.name, member.role),
            Self::ChangeMember { member, before, .. } if member.name == before.name => {
                format!("made {} {}", member.name, member.role)
            }
            Self::ChangeMember { member, before, .. } => {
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
            Self::DeleteSavePoint { point } => format!("deleted {}", save_point(point)),
            Self::Restore { point } => format!("restored {}", save_point(point)),
            Self::ReplaceLayout => "uploaded the layout".to_owned(),
            Self::StartRecording => "started a recording".to_owned(),
            Self::StopRecording => "stopped the recording".to_owned(),
            Self::DeleteRecording => "deleted the recording".to_owned(),
            Self::CreateForClub { club } => format!("made the layout for the club {club}"),
            Self::DeleteLayout => "deleted the layout".to_owned(),
        }
    }
}

/// Automatic ones often share a name, so their time is given too.
fn save_point(SavePoint { name, time, automatic, .. }: &SavePoint) -> String {
    let time = humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(*time)).to_string();
    let time = if *automatic { format!(" of {}", time.replace('T', " ").replace('Z', " UTC")) } else { String::new() };
    format!("the save point \"{name}\"{time}")
}
