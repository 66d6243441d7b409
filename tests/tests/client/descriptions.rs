//! The page's copy of the command table.

use std::{env, fs};

use highball_protocol::Command;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../server/web/src/protocol/commands.ts");

const HEAD: &str = r#"// Generated from protocol/src/command.rs by `UPDATE_DESCRIPTIONS=1 tests/run descriptions`. Do not edit.

import type { Command, Role } from "./generated";

export interface CommandTraits {
  leastRole: Role;
  isStored: boolean;
  /** Whether the server undoes it when its socket is lost. */
  isHeldBySocket: boolean;
  /** For how long after it was given it may be sent, or sent again. */
  resendMs: number;
}

export const COMMANDS: Record<Command["type"], CommandTraits> = {
"#;

#[test]
fn the_pages_command_table_is_current() {
    let rows = Command::TABLE.iter().map(|(variant, traits)| {
        let (initial, rest) = variant.split_at(1);
        format!(
            "  {}{rest}: {{ leastRole: \"{}\", isStored: {}, isHeldBySocket: {}, resendMs: {} }},\n",
            initial.to_lowercase(),
            traits.least_role,
            traits.is_stored(),
            traits.is_held_by_socket,
            traits.resend_for.as_millis(),
        )
    });
    let table = format!("{HEAD}{}}};\n", String::from_iter(rows));
    if env::var_os("UPDATE_DESCRIPTIONS").is_some() {
        fs::write(FILE, &table).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == table, "the table has changed; UPDATE_DESCRIPTIONS=1 rewrites it");
}
