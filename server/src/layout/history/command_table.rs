//! One row for each command: who may give it, and what the history says of it. Then, what it does to members' work.

use highball_protocol::{Command, Role};
use highball_sim::World;

/// What a line of the history is about. The numbers are stored.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Plentiful, and of little interest afterwards.
    Driving = 0,
    Railway = 1,
    /// For owners' eyes only.
    Members = 2,
}

pub(crate) struct CommandRow {
    pub(crate) least_role: Role,
    /// A command that is not stored has none.
    pub(crate) topic: Option<Topic>,
    /// They follow the member's name.
    pub(super) words: String,
}

impl CommandRow {
    pub(crate) fn of(command: &Command) -> Self {
        use Command::*;
        use Role::{Builder, Dispatcher, Driver, Owner, Viewer};
        match command {
            Chat { .. } | Ping {} | SetArea { .. } => unstored(Viewer),

            Horn { .. } | Jump { .. } => unstored(Driver),
            DeltaEss { train, delta_ess } => driving(Driver, format!("pushed {train} by {delta_ess:.2} m")),
            Throttle { train, speed } => driving(Driver, format!("set the throttle of {train} to {speed:.1} m/s")),
            Stop { train } => driving(Driver, format!("stopped {train}")),
            Release { train } => driving(Driver, format!("released {train}")),
            HandOver { train, .. } => railway(Driver, format!("handed over {train}")),
            SetLights { train, on } => {
                driving(Driver, format!("switched the lights of {train} {}", if *on { "on" } else { "off" }))
            }
            Couple { train, end } => railway(Driver, format!("coupled up at the {end} of {train}")),
            Uncouple { train, after, .. } => railway(Driver, format!("uncoupled {train} behind {after}")),
            Toggle { switch } => driving(Driver, format!("threw {switch}")),
            SetSwitch { switch, state } => driving(Driver, format!("set {switch} to {state}")),
            DealJobs { .. } => railway(Driver, "dealt a switch list"),
            ResumeAutopilot { train } => driving(Driver, format!("sent {train} on with its schedule")),
            Steer { car, speed, .. } => driving(Driver, format!("steered {car} at {speed:.1} m/s")),
            ParkCar { car } => driving(Driver, format!("parked {car}")),
            SelfDrive { car, .. } => driving(Driver, format!("let {car} drive itself")),

            StopAll {} => railway(Dispatcher, "stopped every train"),
            LockSwitch { switch, locked } => {
                railway(Dispatcher, format!("{} {switch}", if *locked { "locked" } else { "unlocked" }))
            }
            PlaceTrain { train } => railway(Dispatcher, format!("placed the train {}", train.id)),
            PlaceSuitableTrain { .. } => railway(Dispatcher, "placed a train"),
            RemoveTrain { train } => railway(Dispatcher, format!("removed the train {train}")),
            SetStock { stock } => railway(Dispatcher, format!("put {} on the roster", stock.id)),
            RemoveStock { stock } => railway(Dispatcher, format!("took {stock} off the roster")),
            NamePiece { piece, name: Some(name) } => railway(Dispatcher, format!("named {piece} \"{name}\"")),
            NamePiece { piece, name: None } => railway(Dispatcher, format!("took the name off {piece}")),
            SetSpot { spot, .. } => railway(Dispatcher, format!("marked the spot \"{}\"", spot.name)),
            RemoveSpot { spot } => railway(Dispatcher, format!("removed the spot {spot}")),
            ClearJobs {} => railway(Dispatcher, "cleared the switch list"),
            Autopilot { train, .. } => railway(Dispatcher, format!("gave {train} a schedule")),
            CancelAutopilot { train } => railway(Dispatcher, format!("took away the schedule of {train}")),
            SetRoute { to, .. } => {
                driving(Dispatcher, format!("set a route to {}", to.spot.as_ref().unwrap_or(&to.edge)))
            }
            CancelRoute { route } => driving(Dispatcher, format!("cancelled the route {route}")),
            SetSignalRule { rule } => railway(Dispatcher, format!("made the rule at a red signal \"{rule}\"")),
            SetClock { clock } => {
                railway(Dispatcher, format!("{} the fast clock", if clock.is_some() { "set" } else { "took away" }))
            }
            PlaceCar { car } => railway(Dispatcher, format!("placed the car {}", car.id)),
            RemoveCar { car } => railway(Dispatcher, format!("removed the car {car}")),
            StartRace { road, .. } => railway(Dispatcher, format!("started a race on {road}")),
            EndRace { road } => railway(Dispatcher, format!("ended the race on {road}")),
            Pause {} => railway(Dispatcher, "paused the layout"),
            Resume {} => railway(Dispatcher, "resumed the layout"),
            Step { ticks } => driving(Dispatcher, format!("stepped the layout by {ticks} ticks")),

            Point { .. } => unstored(Builder),
            SetLook { piece, .. } => {
                railway(Builder, format!("changed the look of {}", piece.as_deref().unwrap_or("the track")))
            }
            Extend(wanted) => {
                let place = wanted.node.as_ref().map(|node| format!(" at {node}")).unwrap_or_default();
                railway(
                    Builder,
                    format!("laid {} ({}){place}", wanted.obj_id.as_deref().unwrap_or("a piece"), wanted.shape),
                )
            }
            AddPiece { piece } => railway(Builder, format!("laid {}", piece.obj_id())),
            Connect(wanted) => {
                railway(Builder, format!("joined {} to {}", wanted.node, wanted.to.as_deref().unwrap_or("another end")))
            }
            InsertTurnout(wanted) => railway(Builder, format!("put a turnout into {}", wanted.edge)),
            SetHeight { node, height } => railway(Builder, format!("set the height of {node} to {height:.2} m")),
            BridgeCrossings {} => railway(Builder, "lifted the crossings into bridges"),
            RemovePiece { piece } => railway(Builder, format!("lifted {piece}")),
            Back { piece } => railway(Builder, format!("lifted {}", piece.as_deref().unwrap_or("their last piece"))),
            Clear { .. } => railway(Builder, "cleared the layout"),
            PlaceScenery { scenery } => railway(Builder, format!("put down the {} {}", scenery.kind, scenery.id)),
            RemoveScenery { scenery } => railway(Builder, format!("took away {scenery}")),
            PlaceSignal { signal } => railway(Builder, format!("put a signal up on {}", signal.edge)),
            RemoveSignal { signal } => railway(Builder, format!("took down the signal {signal}")),
            PlaceSignals {} => railway(Builder, "put up signals everywhere"),
            RemoveSignals {} => railway(Builder, "took down every signal"),
            SetSpeedLimit { piece, speed: Some(speed) } => {
                railway(Builder, format!("limited {piece} to {speed:.1} m/s"))
            }
            SetSpeedLimit { piece, speed: None } => railway(Builder, format!("lifted the speed limit on {piece}")),
            SetRoad { road } => railway(Builder, format!("laid the road {}", road.obj_id)),
            RemoveRoad { road } => railway(Builder, format!("lifted the road {road}")),
            Undo {} => railway(Builder, "took back their last edit"),
            Redo {} => railway(Builder, "made an edit again"),

            TakeBack { .. } => railway(Owner, "took back a member's changes"),
            _ => railway(Owner, "gave a command"),
        }
    }
}

/// What an order does to the work that has gone into a layout. It decides when a save point is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Nothing. Running the railway is no work that could be lost.
    Drives,
    Adds,
    /// It is work, and may take the place of other work.
    Alters,
    Removes,
    /// It takes the place of everything.
    Wipes,
}

impl Effect {
    /// In the world that it is about to be given to.
    pub(crate) fn of(command: &Command, world: &World) -> Self {
        use Command::*;
        let put = |is_taken: bool| if is_taken { Self::Alters } else { Self::Adds };
        match command {
            _ if CommandRow::of(command).topic != Some(Topic::Railway) => Self::Drives,
            HandOver { .. } | Couple { .. } | Uncouple { .. } | StopAll {} | LockSwitch { .. } => Self::Drives,
            DealJobs { .. } | ClearJobs {} | StartRace { .. } | Pause {} | Resume {} => Self::Drives,

            PlaceScenery { .. } | PlaceSignals {} => Self::Adds,
            PlaceTrain { .. } | PlaceSuitableTrain { .. } | PlaceCar { .. } => Self::Adds,

            Extend(_) | AddPiece { .. } | Connect(_) => put(world.would_displace(command)),
            PlaceSignal { signal } => put(!signal.id.is_empty() && world.signals().iter().any(|it| it.id == signal.id)),
            SetSpot { spot, .. } => put(world.spots().iter().any(|it| it.id == spot.id)),
            SetStock { stock } => put(world.stock().iter().any(|it| it.id == stock.id)),
            SetRoad { road } => put(world.road(&road.obj_id).is_ok()),
            SetClock { .. } => put(world.clock().is_some()),
            Autopilot { train, .. } => put(world.train_state(train).is_ok_and(|it| it.autopilot.is_some())),

            RemovePiece { .. } | RemoveScenery { .. } | RemoveSignal { .. } | RemoveSignals {} => Self::Removes,
            RemoveTrain { .. } | RemoveStock { .. } | RemoveSpot { .. } | CancelAutopilot { .. } => Self::Removes,
            Back { .. } | RemoveRoad { .. } | RemoveCar { .. } | EndRace { .. } => Self::Removes,

            Clear { .. } | TakeBack { .. } => Self::Wipes,

            // Heights, turnouts, bridges, names, looks, limits, undo and redo. It is the safe guess for a new command too.
            _ => Self::Alters,
        }
    }
}

/// Whether a command leaves nothing to store.
pub(crate) fn is_unstored(command: &Command) -> bool {
    CommandRow::of(command).topic.is_none()
}

fn unstored(least_role: Role) -> CommandRow {
    CommandRow { least_role, topic: None, words: String::new() }
}

fn driving(least_role: Role, words: impl Into<String>) -> CommandRow {
    CommandRow { least_role, topic: Some(Topic::Driving), words: words.into() }
}

fn railway(least_role: Role, words: impl Into<String>) -> CommandRow {
    CommandRow { least_role, topic: Some(Topic::Railway), words: words.into() }
}
