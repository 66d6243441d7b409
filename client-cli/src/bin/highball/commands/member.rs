//! `member`: who has a token for a layout.

use anyhow::{Result, bail};
use highball_client::{
    Client, Layout,
    protocol::{Member, NewMember},
};

use crate::{
    args::MemberAction,
    output::{Output, line, table},
};

pub(super) async fn run(action: MemberAction, client: &Client, output: Output) -> Result<()> {
    match action {
        MemberAction::List { layout } => list(&client.layout(layout), output).await,
        MemberAction::Add { layout, name, role } => add(client, &layout, &NewMember::new(name, role), output).await,
        MemberAction::Remove { layout, member } => remove(&client.layout(layout), &member, output).await,
    }
}

async fn list(layout: &Layout, output: Output) -> Result<()> {
    let members = layout.members().await?;
    let rows = members.iter().map(|member| [member.id.clone(), member.name.clone(), member.role.to_string()]);
    let if_empty = format!("No members. `highball member add {} NAME` adds one.", layout.id());
    output.result(&members, || table(["MEMBER", "NAME", "ROLE"], rows, &if_empty))
}

async fn add(client: &Client, layout: &str, member: &NewMember, output: Output) -> Result<()> {
    let added = client.layout(layout).add_member(member).await?;
    let (name, token, server) = (&member.name, &added.token, client.server());
    output.result(&added, || {
        line(format_args!(
            "Added {name} to {layout} as {}. This is the one time that the token is shown:",
            member.role
        ))?;
        line("")?;
        line(format_args!("    {token}"))?;
        line("")?;
        line(format_args!("{name} can now run:"))?;
        line("")?;
        line(format_args!("    highball --server {} --token {} drive {layout}", quoted(server), quoted(token)))?;
        if ["//127.", "//localhost", "//[::1]"].iter().any(|host| server.contains(host)) {
            line("")?;
            line("On another machine, --server needs an address by which that machine reaches the server.")?;
        }
        Ok(())
    })
}

/// As one word of a shell command.
fn quoted(word: &str) -> String {
    if word.chars().all(|character| character.is_ascii_alphanumeric() || "_-.:/".contains(character)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

async fn remove(layout: &Layout, id_or_name: &str, output: Output) -> Result<()> {
    let members = layout.members().await?;
    let member = find(&members, id_or_name)?;
    layout.remove_member(&member.id).await?;
    output.result(member, || line(format_args!("Removed {} from {}.", member.name, layout.id())))
}

fn find<'a>(members: &'a [Member], id_or_name: &str) -> Result<&'a Member> {
    if let Some(member) = members.iter().find(|member| member.id == id_or_name) {
        return Ok(member);
    }
    let named: Vec<_> = members.iter().filter(|member| member.name == id_or_name).collect();
    match named.as_slice() {
        [member] => Ok(member),
        [] => bail!("there is no member {id_or_name} (`highball member list LAYOUT` shows the members)"),
        _ => {
            let ids: Vec<_> = named.iter().map(|member| member.id.as_str()).collect();
            bail!("several members are called {id_or_name}: give one of the ids {}", ids.join(", "))
        }
    }
}
