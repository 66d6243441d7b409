//! The subcommands that copy a database, in place of serving it.

use std::{io::Write, path::PathBuf};

use clap::Subcommand;

use crate::store::Database;

#[derive(Subcommand)]
pub(crate) enum BackupCommand {
    /// Copy the database, as of one moment, to a new SQLite file; servers may be running
    Backup { file: PathBuf },
    /// Copy a backup into the database, which must be new or empty
    Restore { file: PathBuf },
    /// Copy the SQLite database, whose server must be stopped, into an empty PostgreSQL one
    Move {
        /// Such as postgres://user:password@host/name
        #[arg(long, env = "HIGHBALL_MOVE_TO", hide_env_values = true, value_name = "URL")]
        to: String,
    },
}

impl BackupCommand {
    pub(crate) async fn run(&self, database: &Database) -> anyhow::Result<()> {
        let (layouts, destination) = match self {
            Self::Backup { file } => (database.back_up(file).await?, format!("to {}", file.display())),
            Self::Restore { file } => (database.restore(&Database::in_file(file)).await?, format!("to {database}")),
            Self::Move { to } => {
                let target = Database::parse(to, "--to")?;
                let destination =
                    format!("to {target}. Start the server with that as its --database; {database} is unchanged");
                (database.move_to(&target).await?, destination)
            }
        };
        let plural = if layouts == 1 { "" } else { "s" };
        // The work is done, whether or not anybody reads this.
        let _ = writeln!(std::io::stdout(), "Copied {layouts} layout{plural} {destination}.");
        Ok(())
    }
}
