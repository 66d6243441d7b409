//! Commands: the only way to change a running railway. They are the same JSON over REST and WebSocket.
//!
//! This is the one table of them, by feature. After each command's fields and `=>` comes its row:
//!
//! - its [`traits`], which begin with whether it is stored and the least role that may give it;
//! - `about(id)`, if it concerns only one train, car or switch;
//! - `ends_if(condition)`, if it can also end what an earlier one began, as a throttle of 0 does;
//! - `says(format)`, if it is stored: its words in the history, which follow the member's name.

mod table;
pub mod traits;

use self::{
    table::commands,
    traits::{Effect::*, RateClass::*, change, driving, unstored},
};
use crate::{
    End, Look,
    Role::*,
    building::{Connection, Extension, Insertion},
    document::{Piece, Stock, Train},
    jobs::{JobKind, Spot},
    operations::{Location, Service, Setup, VehicleChange},
    roads::{Car, Road},
    scenery::Scenery,
    signalling::{Clock, Signal, SignalRule, Stop, TrackPoint},
};

commands! {
    // The railway: trains, switches and stock

    /// Moves a train by exactly this distance, as if by hand, at its top speed.
    DeltaEss {
        /// The train's id.
        train: String,
        /// Metres; negative is backwards.
        #[serde(rename = "deltaEss")]
        delta_ess: f64,
    } => driving(Driver).brief(), about(train), says("pushed {train} by {delta_ess:.2} m");
    /// Sets a speed to reach and hold.
    Throttle {
        /// The train's id.
        train: String,
        /// Metres a second; negative is backwards. Beyond the train's top speed it means top speed.
        speed: f64,
    } => driving(Driver).brief().held_by_socket(), about(train), ends_if(*speed == 0.0),
        says("set the throttle of {train} to {speed:.1} m/s");
    /// Stops any train at once, whoever drives it, and suspends its autopilot.
    Stop {
        /// The train's id.
        train: String,
    } => driving(Driver), about(train), says("stopped {train}");
    /// Gives a train up, still running. A dispatcher may release anybody's.
    Release {
        /// The train's id.
        train: String,
    } => driving(Driver), about(train), says("released {train}");
    /// Gives a train to another member, still running. A dispatcher may give anybody's, and so can take one.
    HandOver {
        /// The train's id.
        train: String,
        /// The new driver's member id.
        to: String,
    } => change(Driver, Drives), about(train), says("handed over {train}");
    /// Stops every train at once.
    StopAll {} => change(Dispatcher, Drives), says("stopped every train");
    /// Joins the train that touches one end. The result keeps this train's id and facing, and stands.
    Couple {
        /// The train's id.
        train: String,
        /// The end at which the other train stands.
        end: End,
    } => change(Driver, Drives), says("coupled up at the {end} of {train}");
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
    } => change(Driver, Drives), says("uncoupled {train} behind {after}");
    /// Moves a switch to its next state.
    Toggle {
        /// The switch's objId.
        switch: String,
    } => driving(Driver), about(switch), says("threw {switch}");
    /// Moves a switch to one state. Unlike toggles, two of these do not cancel out.
    SetSwitch {
        /// The switch's objId.
        switch: String,
        /// From 0.
        state: u32,
    } => driving(Driver), about(switch), says("set {switch} to {state}");
    /// Locks a switch against being set or trailed through, or unlocks it.
    LockSwitch {
        /// The switch's objId.
        switch: String,
        /// False unlocks it.
        locked: bool,
    } => change(Dispatcher, Drives), about(switch),
        says("{} {switch}", if *locked { "locked" } else { "unlocked" });
    /// Puts a train on the track.
    PlaceTrain {
        /// The train, and where it goes.
        train: Train,
    } => change(Dispatcher, Adds), about(train.id), says("placed the train {}", train.id);
    /// Puts an engine on the largest stretch of connected track, with as many wagons as suit it.
    PlaceSuitableTrain {
        /// An id for it; without it, the server chooses.
        train: Option<String>,
    } => change(Dispatcher, Adds), says("placed a train");
    /// Takes a train off the track.
    RemoveTrain {
        /// The train's id.
        train: String,
    } => change(Dispatcher, Removes), about(train), says("removed the train {train}");
    /// Adds a type of vehicle to the roster, or changes one. Vehicles on the track keep their length and axles.
    SetStock {
        /// The type.
        stock: Stock,
    } => change(Dispatcher, AddsOrAlters), says("put {} on the roster", stock.id);
    /// Takes a type that no vehicle uses off the roster.
    RemoveStock {
        /// The type's id.
        stock: String,
    } => change(Dispatcher, Removes), says("took {stock} off the roster");
    /// Switches the headlights of a train's powered vehicles on or off.
    SetLights {
        /// The train's id.
        train: String,
        /// False switches them off.
        on: bool,
    } => driving(Driver).rate(Show), about(train),
        says("switched the lights of {train} {}", if *on { "on" } else { "off" });
    /// Sounds a train's horn. It is not stored.
    Horn {
        /// The train's id.
        train: String,
    } => unstored(Driver).rate(Show).brief();
    /// Makes a train jump on every screen, and moves no axle. It is not stored.
    Jump {
        /// The train's id.
        train: String,
    } => unstored(Driver).rate(Show).brief();

    // What is set on a piece of track

    /// Names a turnout, or any other piece.
    NamePiece {
        /// The piece's objId.
        piece: String,
        /// Null takes the name away.
        name: Option<String>,
    } => change(Dispatcher, Alters), says("{}", match name {
        Some(name) => format!("named {piece} \"{name}\""),
        None => format!("took the name off {piece}"),
    });
    /// Chooses how the track is drawn.
    SetLook {
        /// Null takes a piece's own look away, or gives the layout the default one.
        look: Option<Look>,
        /// One piece's objId; without it, the layout.
        piece: Option<String>,
    } => change(Builder, Alters), says("changed the look of {}", piece.as_deref().unwrap_or("the track"));
    /// Gives the layout another title. Its id and its links stay.
    RenameLayout {
        /// For people.
        name: String,
    } => change(Owner, Drives), says("called the layout \"{name}\"");
    /// Limits the speed over one piece.
    SetSpeedLimit {
        /// The piece's objId.
        piece: String,
        /// In m/s; null lifts the limit.
        speed: Option<f64>,
    } => change(Builder, Alters), says("{}", match speed {
        Some(speed) => format!("limited {piece} to {speed:.1} m/s"),
        None => format!("lifted the speed limit on {piece}"),
    });

    // Editing: what is laid or lifted, and can be undone

    /// Lays a piece from the catalogue, and joins any open end that it meets.
    Extend(wanted: Extension) => change(Builder, AddsOrAlters), says(
        "laid {} ({}){}",
        wanted.obj_id.as_deref().unwrap_or("a piece"),
        wanted.shape,
        wanted.node.as_ref().map(|node| format!(" at {node}")).unwrap_or_default()
    );
    /// Lays any piece where its own coordinates say, and joins any open end that it meets.
    AddPiece {
        /// As in a layout document.
        piece: Piece,
    } => change(Builder, AddsOrAlters), says("laid {}", piece.obj_id());
    /// Joins two open ends with fitted track.
    Connect(wanted: Connection) => change(Builder, AddsOrAlters),
        says("joined {} to {}", wanted.node, wanted.to.as_deref().unwrap_or("another end"));
    /// Puts a turnout into plain track.
    InsertTurnout(wanted: Insertion) => change(Builder, Alters), says("put a turnout into {}", wanted.edge);
    /// Raises or lowers a joint. Plain track bends to it; turnouts and crossings move whole.
    SetHeight {
        /// The objId of either of its nodes.
        node: String,
        /// Its new y.
        height: f64,
    } => change(Builder, Alters), says("set the height of {node} to {height:.2} m");
    /// Wherever tracks cross with no crossing and no headroom, lifts one over the other, if there is room for ramps.
    BridgeCrossings {} => change(Builder, Alters), says("lifted the crossings into bridges");
    /// Lifts one piece.
    RemovePiece {
        /// The piece's objId.
        piece: String,
    } => change(Builder, Removes), says("lifted {piece}");
    /// Lifts a piece that this member has laid, and nobody else's.
    Back {
        /// Its objId; by default their newest.
        piece: Option<String>,
    } => change(Builder, Removes), says("lifted {}", piece.as_deref().unwrap_or("their last piece"));
    /// Lifts all track, roads and scenery.
    Clear {
        /// True lifts the trains too; otherwise there must be none.
        trains: Option<bool>,
    } => change(Builder, Wipes), says("cleared the layout");
    /// Puts down a tree, a house or a platform.
    PlaceScenery {
        /// What, and where.
        scenery: Scenery,
    } => change(Builder, Adds), says("put down the {} {}", scenery.kind, scenery.id);
    /// Takes one away.
    RemoveScenery {
        /// Its id.
        scenery: String,
    } => change(Builder, Removes), says("took away {scenery}");
    /// Puts a signal up, or moves the one with its id.
    PlaceSignal {
        /// The signal.
        signal: Signal,
    } => change(Builder, AddsOrAlters), says("put a signal up on {}", signal.edge);
    /// Takes one down.
    RemoveSignal {
        /// The signal's id.
        signal: String,
    } => change(Builder, Removes), says("took down the signal {signal}");
    /// Puts signals before every junction and along the open line, wherever there are none.
    PlaceSignals {} => change(Builder, Adds), says("put up signals everywhere");
    /// Takes them all down.
    RemoveSignals {} => change(Builder, Removes), says("took down every signal");
    // It stops steps because, while it waits, it may hold one of the few turns at large work that all layouts share.
    /// Lays a road, or replaces the one with its objId.
    SetRoad {
        /// The road.
        road: Road,
    } => change(Builder, AddsOrAlters).stops_steps(), says("laid the road {}", road.obj_id);
    /// Lifts a road, with its cars.
    RemoveRoad {
        /// The road's objId.
        road: String,
    } => change(Builder, Removes), says("lifted the road {road}");
    /// Takes back this member's last edit, and leaves those of others.
    Undo {} => change(Builder, Alters), says("took back their last edit");
    /// Makes the edit that this member last took back.
    Redo {} => change(Builder, Alters), says("made an edit again");
    /// Takes back what one member has changed since some time, but for what others' work now rests on.
    TakeBack {
        /// The member's id. They may have been removed or banned since.
        member: String,
        /// In seconds since 1970, as in the history.
        since: u64,
    } => change(Owner, Wipes), says("took back a member's changes");

    // Signalling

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
    } => change(Dispatcher, AddsOrAlters).brief(), about(train), says("gave {train} a schedule");
    /// Changes the schedule that a train has. One that runs goes on from where it is, and one that is suspended stays so.
    ChangeSchedule {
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
    } => change(Dispatcher, Alters).brief(), about(train), says("changed the schedule of {train}");
    /// Gives a train up, to go on with its schedule; or to start that again if it has finished.
    ResumeAutopilot {
        /// The train's id.
        train: String,
    } => driving(Driver).brief(), about(train), says("sent {train} on with its schedule");
    /// Takes a train's schedule away. It brakes.
    CancelAutopilot {
        /// The train's id.
        train: String,
    } => change(Dispatcher, Removes), about(train), says("took away the schedule of {train}");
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
    } => driving(Dispatcher), says("set a route to {}", to.spot.as_ref().unwrap_or(&to.edge));
    /// Sets a route as soon as its track is free, which may be at once.
    QueueRoute {
        /// An id for it; without it, the server chooses.
        route: Option<String>,
        /// The id of the train at one of whose ends it starts.
        train: Option<String>,
        /// Where it starts, in place of `train`.
        from: Option<TrackPoint>,
        /// Where it ends.
        to: TrackPoint,
    } => driving(Dispatcher), says("queued a route to {}", to.spot.as_ref().unwrap_or(&to.edge));
    /// Takes a route out of the queue, or frees it but for what a moving train could not stop short of.
    CancelRoute {
        /// The route's id.
        route: String,
    } => driving(Dispatcher), says("cancelled the route {route}");
    /// Gives a train an order, in place of any that it has. With neither `to` nor `waitFor`, it is to hold where it is.
    GiveOrder {
        /// The train's id.
        train: String,
        /// The place to which it has authority.
        to: Option<TrackPoint>,
        /// The id of a train that it is to wait for. The order ends when that has come.
        #[serde(rename = "waitFor")]
        wait_for: Option<String>,
        /// A remark for the crew.
        note: Option<String>,
    } => driving(Dispatcher), about(train), says("gave {train} an order");
    /// Says that a train's crew has read its order.
    AcknowledgeOrder {
        /// The train's id.
        train: String,
        /// The order's number, so that a newer one is not acknowledged unread.
        number: u32,
    } => driving(Driver), about(train), says("acknowledged order {number} for {train}");
    /// Ends a train's order.
    CancelOrder {
        /// The train's id.
        train: String,
    } => driving(Dispatcher), about(train), says("cancelled the order of {train}");
    /// Chooses what happens to a member's train that passes a red signal.
    SetSignalRule {
        /// `tell` or `brake`.
        rule: SignalRule,
    } => change(Dispatcher, Alters), says("made the rule at a red signal \"{rule}\"");
    /// Sets the fast clock.
    SetClock {
        /// Null takes the clock away.
        clock: Option<Clock>,
    } => change(Dispatcher, AddsOrAlters),
        says("{} the fast clock", if clock.is_some() { "set" } else { "took away" });

    // Cars and races

    /// Puts a car down.
    PlaceCar {
        /// The car, and where it goes.
        car: Car,
    } => change(Dispatcher, Adds), about(car.id), says("placed the car {}", car.id);
    /// Takes a car away.
    RemoveCar {
        /// The car's id.
        car: String,
    } => change(Dispatcher, Removes), about(car), says("removed the car {car}");
    /// Sets a steering angle and a speed to reach and hold. It takes a car out of the traffic.
    Steer {
        /// The car's id.
        car: String,
        /// Of the inner front wheel; positive steers right. Beyond π/6 it means full lock.
        theta: f64,
        /// Of the inner rear wheel, in m/s; negative is backwards. Beyond the car's top speed it means top speed.
        speed: f64,
    } => driving(Driver).brief().held_by_socket(), about(car), ends_if(*speed == 0.0),
        says("steered {car} at {speed:.1} m/s");
    /// Brakes a car to a stop, and gives it up. A dispatcher may park anybody's.
    ParkCar {
        /// The car's id.
        car: String,
    } => driving(Driver), about(car), says("parked {car}");
    /// Gives a car up, to drive itself. A dispatcher may send anybody's.
    SelfDrive {
        /// The car's id.
        car: String,
        /// A road's objId; by default the car's own, or else the nearest.
        road: Option<String>,
    } => driving(Driver).brief(), about(car), says("let {car} drive itself");
    /// Lines cars up behind a road's start, and lets them go after three seconds.
    StartRace {
        /// The road's objId.
        road: String,
        /// Three by default.
        laps: Option<u32>,
        /// Their ids, from the front of the grid; by default all that road's cars.
        cars: Option<Vec<String>>,
    } => change(Dispatcher, Drives).brief(), says("started a race on {road}");
    /// Throws a race and its result away.
    EndRace {
        /// The road's objId.
        road: String,
    } => change(Dispatcher, Removes), says("ended the race on {road}");

    // Operations

    /// Names some track as a place for wagons, or changes such a place.
    SetSpot {
        /// The place.
        spot: Spot,
        /// True adds the plain track on either side, as far as the next switch, crossing, spot or buffer stop.
        spread: Option<bool>,
    } => change(Dispatcher, AddsOrAlters), says("marked the spot \"{}\"", spot.name);
    /// Takes a spot's name off the track.
    RemoveSpot {
        /// The spot's id.
        spot: String,
    } => change(Dispatcher, Removes), says("removed the spot {spot}");
    /// Deals a new switch list that an engine can work. A driver may replace only one that is finished or `casual`.
    DealJobs {
        /// The same seed deals the same list while the wagons stand the same. Without it, the server chooses.
        seed: Option<u32>,
        /// By default that of the last list; or `deliver` if the layout has spots, and `makeUp` if not.
        kind: Option<JobKind>,
        /// How many wagons, at most; five by default.
        count: Option<u32>,
    } => change(Driver, Drives), says("dealt a switch list");
    /// Throws the switch list away.
    ClearJobs {} => change(Dispatcher, Drives), says("cleared the switch list");
    /// Has a robot work the switch list, until that is finished or a member takes the engine.
    WorkJobs {} => change(Dispatcher, Drives).brief(), says("had a robot work the switch list");
    /// Adds a location, or renames one.
    SetLocation {
        /// The location.
        location: Location,
    } => change(Dispatcher, AddsOrAlters), says("named the location \"{}\"", location.name);
    /// Removes a location that has no spot, and at which no service stops.
    RemoveLocation {
        /// The location's id.
        location: String,
    } => change(Dispatcher, Removes), says("removed the location {location}");
    /// Adds a service, or changes one. A session that is being held stays as it is.
    SetService {
        /// The service.
        service: Service,
    } => change(Dispatcher, AddsOrAlters), says("set up the service \"{}\"", service.name);
    /// Removes a service.
    RemoveService {
        /// The service's id.
        service: String,
    } => change(Dispatcher, Removes), says("removed the service {service}");
    /// Changes the marks, numbers, car types, loads or waybills of some vehicles.
    SetVehicles {
        /// One for each.
        vehicles: Vec<VehicleChange>,
    } => change(Dispatcher, Alters), says("changed the papers of vehicles: {}", vehicles.len());
    /// Adds locations, spots, cars and services in one go.
    SetUp {
        /// Such as that of a proposal.
        setup: Box<Setup>,
    } => change(Dispatcher, Wipes), says("set up the railway's business");
    /// Makes a job for each service. Ticks go on while it plans them, and the reply waits.
    StartSession {
        /// The same seed deals the same work while the cars stand the same. Without it, the server chooses.
        seed: Option<u32>,
        /// True has robots work every job that no member holds.
        robots: Option<bool>,
    } => change(Dispatcher, Wipes), says("started a session");
    /// Turns the session's robots on or off.
    SetRobots {
        /// False stops them where they are.
        on: bool,
    } => change(Dispatcher, Drives).brief(), says("turned the robots {}", if *on { "on" } else { "off" });
    /// Takes a job that no other member holds. A robot that was working it stops.
    TakeJob {
        /// The job's id.
        job: String,
    } => change(Driver, Drives), says("took the job {job}");
    /// Gives a job up as it stands, for another member or a robot. A dispatcher may release anybody's.
    ReleaseJob {
        /// The job's id.
        job: String,
    } => change(Driver, Drives), says("gave up the job {job}");
    /// Ends the session. Cars stay where they are, and those that have arrived are loaded or emptied.
    EndSession {} => change(Dispatcher, Wipes), says("ended the session");

    // Members and their sockets

    /// Says something to everybody on the layout. It is not stored.
    Chat {
        /// One line, of up to 500 characters.
        text: String,
    } => unstored(Viewer).rate(Chat);
    /// Shows others where this builder is working. It is not stored.
    Point {
        /// Null takes the cursor away.
        position: Option<[f64; 3]>,
    } => unstored(Builder).rate(Cursor).brief().superseded(), ends_if(position.is_none());
    /// Does nothing but get a reply. A page cannot see the socket's own pings, so this is how it tries the line.
    Ping {} => unstored(Viewer).for_visitors();
    /// Changes the area of the socket over which it is sent. It is not stored.
    SetArea {
        /// Least x, least z, greatest x and greatest z; null for the whole layout.
        area: Option<[f64; 4]>,
    } => unstored(Viewer).for_visitors().rate(Area).superseded();

    // The layout's ticks

    /// Stops the layout's clock.
    Pause {} => change(Dispatcher, Drives).stops_steps(), says("paused the layout");
    /// Starts the layout's clock.
    Resume {} => change(Dispatcher, Drives).brief(), says("resumed the layout");
    /// Runs a paused layout for some ticks, and replies when they are done.
    Step {
        /// Up to 100,000.
        ticks: u32,
    } => driving(Dispatcher), says("stepped the layout by {ticks} ticks");
}
