//! `member`: who has a token for a layout.

use anyhow::Result;
use highball_client::{
    Client, Layout,
    protocol::{Member, MemberChange, NewMember},
};

use super::login;
use crate::{
    args::{MemberAction, WhichMember},
    find,
    output::{Output, line, table},
    words,
};

const SHOWN_ONCE: &str = "This is the one time that the token is shown:";

pub(super) async fn run(action: MemberAction, client: &Client, output: Output) -> Result<()> {
    match action {
        MemberAction::List { layout } => list(&client.layout(layout), output).await,
        MemberAction::Add { layout, name, role } => {
            let added = client.layout(&layout).add_member(&NewMember::new(&name, role)).await?;
            output.result(&added, || {
                line(format_args!("Added {name} to {layout} as {role}. {SHOWN_ONCE}"))?;
                show_token(client, &layout, &name, &added.token)
            })
        }
        MemberAction::Change { which, role, name } => {
            let (layout, member) = open(client, which).await?;
            let mut change = MemberChange::default();
            (change.role, change.name) = (role, name);
            let member = layout.change_member(&member.id, &change).await?;
            output.result(&member, || line(format_args!("{} is now {} on {}.", member.name, member.role, layout.id())))
        }
        MemberAction::RotateToken(which) => {
            let (layout, member) = open(client, which).await?;
            if member.id == client.identity().await?.member.id {
                return login::rotate_token(client, output).await;
            }
            let new = layout.rotate_member_token(&member.id).await?;
            output.result(&new, || {
                line(format_args!("{} has a new token. {SHOWN_ONCE}", member.name))?;
                show_token(client, layout.id(), &member.name, &new.token)
            })
        }
        MemberAction::Remove(which) => {
            let (layout, member) = open(client, which).await?;
            layout.remove_member(&member.id).await?;
            output.result(&member, || line(format_args!("Removed {} from {}.", member.name, layout.id())))
        }
    }
}

async fn open(client: &Client, which: WhichMember) -> Result<(Layout, Member)> {
    let layout = client.layout(which.layout);
    let member = find::one(layout.members().await?, &which.member)?;
    Ok((layout, member))
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let members = layout.members().await?;
    let rows = members.iter().map(|member| [member.id.clone(), member.name.clone(), member.role.to_string()]);
    let if_empty = format!("No members. `highball member add {} NAME` adds one.", layout.id());
    output.result(&members, || table(["MEMBER", "NAME", "ROLE"], rows, &if_empty))
}

fn show_token(client: &Client, layout: &str, name: &str, token: &str) -> Result<()> {
    let server = client.server();
    line("")?;
    line(format_args!("    {token}"))?;
    line("")?;
    line(format_args!("{name} can now run:"))?;
    line("")?;
    line(format_args!("    highball --server {} --token {} drive {layout}", quoted(server), quoted(token)))?;
    if words::is_this_machine(server) {
        line("")?;
        line("On another machine, --server needs an address by which that machine reaches the server.")?;
    }
    Ok(())
}

/// As one word of a shell command.
fn quoted(word: &str) -> String {
    if word.chars().all(|character| character.is_ascii_alphanumeric() || "_-.:/".contains(character)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
