//! Arguments about switches, spots and the jobs that lead to them.

use clap::Subcommand;
use highball_client::protocol::jobs::{JobKind, SpotKind};

use super::one_of;

#[derive(Subcommand)]
pub(crate) enum SwitchAction {
    /// List the switches and how they lie
    List { layout: String },
    /// Move a switch to its next state
    Toggle(WhichSwitch),
    /// Move a switch to one state
    Set {
        #[command(flatten)]
        which: WhichSwitch,
        /// The state's name, or its number from 0
        state: String,
    },
    /// Give a switch a name for people
    Name {
        #[command(flatten)]
        which: WhichSwitch,
        /// Without it, the name is taken away
        name: Option<String>,
    },
    /// Keep a switch from being thrown or trailed through
    Lock(WhichSwitch),
    /// Let a switch move again
    Unlock(WhichSwitch),
}

#[derive(clap::Args)]
pub(crate) struct WhichSwitch {
    pub(crate) layout: String,
    /// Its name, or its id: t1, or t1.Switch in full
    pub(crate) switch: String,
}

#[derive(Subcommand)]
pub(crate) enum SpotAction {
    /// List the spots
    List { layout: String },
    /// Name some track as a place for wagons, or change such a place; what is left out stays
    Set(SetSpot),
    /// Take a spot's name off the track
    Remove {
        layout: String,
        /// Its id or name
        spot: String,
    },
}

#[derive(clap::Args)]
pub(crate) struct SetSpot {
    pub(crate) layout: String,
    /// Its id or name; a new spot's id is letters, digits, _ and -
    pub(crate) spot: String,
    /// Its edges; `highball track` lists them
    pub(crate) edges: Vec<String>,
    /// What people call it [default: its id]
    #[arg(long)]
    pub(crate) name: Option<String>,
    /// What is sent there: goods wagons, any wagon, or coaches [default: industry]
    #[arg(long, value_parser = one_of::<SpotKind>(&["industry", "yard", "platform"]))]
    pub(crate) kind: Option<SpotKind>,
    /// Add the plain track on either side, as far as the next switch, crossing, spot or buffer stop
    #[arg(long)]
    pub(crate) spread: bool,
}

#[derive(Subcommand)]
pub(crate) enum JobsAction {
    /// Show the switch list, with its moves and time
    Show { layout: String },
    /// Deal a new switch list
    Deal {
        layout: String,
        /// The same seed deals the same list while the wagons stand the same [default: a random one]
        #[arg(long)]
        seed: Option<u32>,
        /// Wagons to leave at spots, or a train to make up [default: as last time]
        #[arg(long, value_parser = one_of::<JobKind>(&["deliver", "makeUp"]))]
        kind: Option<JobKind>,
        /// How many wagons, at most [default: as last time, or 5]
        #[arg(long)]
        count: Option<u32>,
    },
    /// Throw the switch list away
    Clear { layout: String },
}
