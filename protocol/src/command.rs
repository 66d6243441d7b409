//! Commands: the only way to change a running railway. They are the same JSON over REST and WebSocket.

use derive_new::new;
use serde::Serialize;

use crate::{
    Code, End, Look, Problem,
    building::{Connection, Extension, Insertion},
    document::{Piece, Stock, Train},
    jobs::{JobKind, Spot},
    json::{self, Fields, tagged},
    limits,
    roads::{Car, Road},
    scenery::Scenery,
    signalling::{Clock, Signal, SignalRule, Stop, TrackPoint},
};

tagged! {
    /// Something that a member asks of a layout. It is carried out whole, or refused and changes nothing.
    pub enum Command as "Command" {
        /// Moves a train by exactly this distance, as if by hand, at its top speed.
        DeltaEss {
            /// The train's id.
            train: String,
            /// Metres; negative is backwards.
            #[serde(rename = "deltaEss")]
            delta_ess: f64,
        },
        /// Sets a speed to reach and hold.
        Throttle {
            /// The train's id.
            train: String,
            /// Metres a second; negative is backwards. Beyond the train's top speed it means top speed.
            speed: f64,
        },
        /// Stops any train at once, whoever drives it, and suspends its autopilot.
        Stop {
            /// The train's id.
            train: String,
        },
        /// Gives a train up, still running. A dispatcher may release anybody's.
        Release {
            /// The train's id.
            train: String,
        },
        /// Gives a train to another member, still running. A dispatcher may give anybody's, and so can take one.
        HandOver {
            /// The train's id.
            train: String,
            /// The new driver's member id.
            to: String,
        },
        /// Stops every train at once.
        StopAll {},
        /// Joins the train that touches one end. The result keeps this train's id and facing, and stands.
        Couple {
            /// The train's id.
            train: String,
            /// The end at which the other train stands.
            end: End,
        },
        /// Parts a train in two. The part that is left behind stands.
        Uncouple {
            /// The train's id.
            train: String,
            /// The id of the vehicle in front of the coupling.
            after: String,
            /// An id for the part that is left behind; without it, the server chooses.
            #[serde(rename = "newTrain")]
            new_train: Option<String>,
            /// Which part is left behind; the rear by default. The other keeps the id, the name and the driver.
            leave: Option<End>,
        },
        /// Moves a switch to its next state.
        Toggle {
            /// The switch's objId.
            switch: String,
        },
        /// Moves a switch to one state. Unlike toggles, two of these do not cancel out.
        SetSwitch {
            /// The switch's objId.
            switch: String,
            /// From 0.
            state: u32,
        },
        /// Locks a switch against being set or trailed through, or unlocks it.
        LockSwitch {
            /// The switch's objId.
            switch: String,
            /// False unlocks it.
            locked: bool,
        },
        /// Has a train drive itself to each stop in turn. `throttle`, `deltaEss` and `stop` suspend that. If its present
        /// schedule has had the same stops so far, it goes on from where it is in that.
        Autopilot {
            /// The train's id.
            train: String,
            /// In order.
            stops: Vec<Stop>,
            /// True starts again after the last.
            repeat: Option<bool>,
            /// False keeps it to running forwards.
            reverse: Option<bool>,
            /// The minutes of the fast clock after which its departure times come round again; a day by default.
            every: Option<f64>,
        },
        /// Gives a train up, to go on with its schedule; or to start that again if it has finished.
        ResumeAutopilot {
            /// The train's id.
            train: String,
        },
        /// Takes a train's schedule away. It brakes.
        CancelAutopilot {
            /// The train's id.
            train: String,
        },
        /// Finds a way with no reversing, and sets and locks its switches for the next train that comes.
        SetRoute {
            /// An id for it; without it, the server chooses.
            route: Option<String>,
            /// The id of the train at one of whose ends it starts.
            train: Option<String>,
            /// Where it starts, in place of `train`.
            from: Option<TrackPoint>,
            /// Where it ends.
            to: TrackPoint,
        },
        /// Frees a route, but for what a moving train could not stop short of.
        CancelRoute {
            /// The route's id.
            route: String,
        },
        /// Chooses what happens to a member's train that passes a red signal.
        SetSignalRule {
            /// `tell` or `brake`.
            rule: SignalRule,
        },
        /// Sets the fast clock.
        SetClock {
            /// Null takes the clock away.
            clock: Option<Clock>,
        },
        /// Puts a signal up, or moves the one with its id.
        PlaceSignal {
            /// The signal.
            signal: Signal,
        },
        /// Takes one down.
        RemoveSignal {
            /// The signal's id.
            signal: String,
        },
        /// Puts signals before every junction and along the open line, wherever there are none.
        PlaceSignals {},
        /// Takes them all down.
        RemoveSignals {},
        /// Limits the speed over one piece.
        SetSpeedLimit {
            /// The piece's objId.
            piece: String,
            /// In m/s; null lifts the limit.
            speed: Option<f64>,
        },
        /// Puts a train on the track.
        PlaceTrain {
            /// The train, and where it goes.
            train: Train,
        },
        /// Puts an engine on the largest stretch of connected track, with as many wagons as suit it.
        PlaceSuitableTrain {
            /// An id for it; without it, the server chooses.
            train: Option<String>,
        },
        /// Takes a train off the track.
        RemoveTrain {
            /// The train's id.
            train: String,
        },
        /// Adds a type of vehicle to the roster, or changes one. Vehicles on the track keep their length and axles.
        SetStock {
            /// The type.
            stock: Stock,
        },
        /// Takes a type that no vehicle uses off the roster.
        RemoveStock {
            /// The type's id.
            stock: String,
        },
        /// Names a turnout, or any other piece.
        NamePiece {
            /// The piece's objId.
            piece: String,
            /// Null takes the name away.
            name: Option<String>,
        },
        /// Names some track as a place for wagons, or changes such a place.
        SetSpot {
            /// The place.
            spot: Spot,
            /// True adds the plain track on either side, as far as the next switch, crossing, spot or buffer stop.
            spread: Option<bool>,
        },
        /// Takes a spot's name off the track.
        RemoveSpot {
            /// The spot's id.
            spot: String,
        },
        /// Deals a new switch list. Only a dispatcher may replace one that is being worked.
        DealJobs {
            /// The same seed deals the same list while the wagons stand the same. Without it, the server chooses.
            seed: Option<u32>,
            /// By default that of the last list; or `deliver` if the layout has spots, and `makeUp` if not.
            kind: Option<JobKind>,
            /// How many wagons, at most; five by default.
            count: Option<u32>,
        },
        /// Throws the switch list away.
        ClearJobs {},
        /// Lays a piece from the catalogue, and joins any open end that it meets.
        Extend(Extension),
        /// Lays any piece where its own coordinates say, and joins any open end that it meets.
        AddPiece {
            /// As in a layout document.
            piece: Piece,
        },
        /// Joins two open ends with fitted track.
        Connect(Connection),
        /// Puts a turnout into plain track.
        InsertTurnout(Insertion),
        /// Raises or lowers a joint. Plain track bends to it; turnouts and crossings move whole.
        SetHeight {
            /// The objId of either of its nodes.
            node: String,
            /// Its new y.
            height: f64,
        },
        /// Wherever tracks cross with no crossing and no headroom, lifts one over the other, if there is room for ramps.
        BridgeCrossings {},
        /// Lifts one piece.
        RemovePiece {
            /// The piece's objId.
            piece: String,
        },
        /// Lifts a piece that this member has laid, and nobody else's.
        Back {
            /// Its objId; by default their newest.
            piece: Option<String>,
        },
        /// Lifts all track, roads and scenery.
        Clear {
            /// True lifts the trains too; otherwise there must be none.
            trains: Option<bool>,
        },
        /// Puts down a tree, a house or a platform.
        PlaceScenery {
            /// What, and where.
            scenery: Scenery,
        },
        /// Takes one away.
        RemoveScenery {
            /// Its id.
            scenery: String,
        },
        /// Lays a road, or replaces the one with its objId.
        SetRoad {
            /// The road.
            road: Road,
        },
        /// Lifts a road, with its cars.
        RemoveRoad {
            /// The road's objId.
            road: String,
        },
        /// Puts a car down.
        PlaceCar {
            /// The car, and where it goes.
            car: Car,
        },
        /// Takes a car away.
        RemoveCar {
            /// The car's id.
            car: String,
        },
        /// Sets a steering angle and a speed to reach and hold. It takes a car out of the traffic.
        Steer {
            /// The car's id.
            car: String,
            /// Of the inner front wheel; positive steers right. Beyond π/6 it means full lock.
            theta: f64,
            /// Of the inner rear wheel, in m/s; negative is backwards. Beyond the car's top speed it means top speed.
            speed: f64,
        },
        /// Brakes a car to a stop, and gives it up. A dispatcher may park anybody's.
        ParkCar {
            /// The car's id.
            car: String,
        },
        /// Gives a car up, to drive itself. A dispatcher may send anybody's.
        SelfDrive {
            /// The car's id.
            car: String,
            /// A road's objId; by default the car's own, or else the nearest.
            road: Option<String>,
        },
        /// Lines cars up behind a road's start, and lets them go after three seconds.
        StartRace {
            /// The road's objId.
            road: String,
            /// Three by default.
            laps: Option<u32>,
            /// Their ids, from the front of the grid; by default all that road's cars.
            cars: Option<Vec<String>>,
        },
        /// Throws a race and its result away.
        EndRace {
            /// The road's objId.
            road: String,
        },
        /// Takes back this member's last edit, and leaves those of others.
        Undo {},
        /// Makes the edit that this member last took back.
        Redo {},
        /// Takes back what one member has changed since some time, but for what others' work now rests on.
        TakeBack {
            /// The member's id. They may have been removed or banned since.
            member: String,
            /// In seconds since 1970, as in the history.
            since: u64,
        },
        /// Shows others where this builder is working. It is not stored.
        Point {
            /// Null takes the cursor away.
            position: Option<[f64; 3]>,
        },
        /// Chooses how the track is drawn.
        SetLook {
            /// Null takes a piece's own look away, or gives the layout the default one.
            look: Option<Look>,
            /// One piece's objId; without it, the layout.
            piece: Option<String>,
        },
        /// Says something to everybody on the layout. It is not stored.
        Chat {
            /// One line, of up to 500 characters.
            text: String,
        },
        /// Switches the headlights of a train's powered vehicles on or off.
        SetLights {
            /// The train's id.
            train: String,
            /// False switches them off.
            on: bool,
        },
        /// Sounds a train's horn. It is not stored.
        Horn {
            /// The train's id.
            train: String,
        },
        /// Makes a train jump on every screen, and moves no axle. It is not stored.
        Jump {
            /// The train's id.
            train: String,
        },
        /// Does nothing but get a reply. A page cannot see the socket's own pings, so this is how it tries the line.
        Ping {},
        /// Changes the area of the socket over which it is sent. It is not stored.
        SetArea {
            /// Least x, least z, greatest x and greatest z; null for the whole layout.
            area: Option<[f64; 4]>,
        },
        /// Stops the layout's clock.
        Pause {},
        /// Starts the layout's clock.
        Resume {},
        /// Runs a paused layout for some ticks, and replies when they are done.
        Step {
            /// Up to 100,000.
            ticks: u32,
        },
    }
}

/// A command as it is sent.
#[derive(Clone, Debug, PartialEq, Serialize, new)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Request {
    /// Up to 64 printable ASCII characters. A repeat with the same id gets the first reply and does nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What to do.
    #[serde(flatten)]
    pub command: Command,
}

impl Request {
    /// Reads a request strictly: an unknown field is an error.
    pub fn from_json(text: &str) -> Result<Self, Problem> {
        let mut fields: Fields = json::read(text)?;
        let id: Option<String> = fields.take("id")?;
        if id.as_deref().is_some_and(|id| !is_command_id(id)) {
            let detail = format!("a command's id is 1 to {} printable ASCII characters", limits::COMMAND_ID_LENGTH);
            return Err(Problem::new(Code::BadId, detail).within("id"));
        }
        fields.check_strictly::<Spot>("spot")?;
        fields.check_strictly::<Scenery>("scenery")?;
        Ok(Self { id, command: fields.into_tagged()? })
    }

    /// The id in a text that may be no valid request, so that even its refusal can be matched to it.
    pub fn id_in(text: &str) -> Option<String> {
        json::read::<Fields>(text).ok()?.peek("id").ok()?
    }
}

fn is_command_id(id: &str) -> bool {
    (1..=limits::COMMAND_ID_LENGTH).contains(&id.len()) && id.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}
