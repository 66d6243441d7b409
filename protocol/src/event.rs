//! Events: every change to a layout's state but motion, which frames carry. `State::apply` folds them in.

use serde::{Deserialize, Serialize};

use crate::{
    ChatLine, Look, Member,
    building::TrackChange,
    jobs::{Spot, SwitchList},
    operations::{Location, Robot, Service, ServiceJob, Session},
    railway::train_state::{Blockage, TrainState},
    roads::{CarState, LevelCrossing, Race},
    signalling::{Aspect, AutopilotState, ClockState, Order, QueuedRoute, Route, SignalRule, SignalState},
};

/// Something that happened on a layout. Events arrive in order and are never dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// A member set a switch, or a train trailed through it.
    SwitchChanged {
        /// The switch's objId.
        switch: String,
        /// Its new state.
        #[serde(rename = "actualState")]
        actual_state: u32,
    },
    /// A dispatcher locked or unlocked a switch.
    LockChanged {
        /// The switch's objId.
        switch: String,
        /// Whether it is locked.
        locked: bool,
    },
    /// A train was put on the track. The next frame has its axles.
    TrainPlaced {
        /// The train, without its axles.
        train: Box<TrainState>,
    },
    /// A train was taken off the track.
    TrainRemoved {
        /// The train's id.
        train: String,
    },
    /// Two trains became one, which has a new handle.
    Coupled {
        /// The whole train, without its axles. It replaces the one with its id.
        train: Box<TrainState>,
        /// The id of the train that is no more.
        absorbed: String,
    },
    /// One train became two, each with a new handle.
    Uncoupled {
        /// The part that kept the id, without its axles. It replaces the one with that id.
        train: Box<TrainState>,
        /// The part that was left behind.
        #[serde(rename = "newTrain")]
        new_train: Box<TrainState>,
    },
    /// A train's vehicles look different, and it has a new handle.
    TrainChanged {
        /// The train, without its axles. It replaces the one with its id.
        train: Box<TrainState>,
    },
    /// A train has come into the client's area. The next frame has its axles.
    TrainEntered {
        /// The train, without its axles.
        train: Box<TrainState>,
    },
    /// A train is outside the client's area, and is in no frame until it enters again.
    TrainLeft {
        /// The train's id.
        train: String,
    },
    /// A car has come into the client's area.
    CarEntered {
        /// The car.
        car: Box<CarState>,
    },
    /// A car is outside the client's area, and is in no frame until it enters again.
    CarLeft {
        /// The car's id.
        car: String,
    },
    /// A dispatcher stopped every train.
    AllStopped {
        /// The dispatcher's name.
        by: String,
    },
    /// A train has a new speed to reach.
    ThrottleChanged {
        /// The train's id.
        train: String,
        /// In m/s.
        throttle: f64,
    },
    /// The headlights of all a train's powered vehicles were switched.
    LightsChanged {
        /// The train's id.
        train: String,
        /// Whether they are on.
        on: bool,
    },
    /// A member took a train, or gave it up.
    DriverChanged {
        /// The train's id.
        train: String,
        /// The member's id, or null.
        driver: Option<String>,
        /// The member's name, or null.
        #[serde(rename = "driverName")]
        driver_name: Option<String>,
    },
    /// A train could not go as far as it was told to.
    TrainBlocked {
        /// The train's id.
        train: String,
        /// What is in the way.
        blocked: Blockage,
    },
    /// A blocked train moves freely again, or was given a new order.
    TrainUnblocked {
        /// The train's id.
        train: String,
    },
    /// A train has a new schedule or none, has come to a stop or left one, or waits for something else.
    AutopilotChanged {
        /// The train's id.
        train: String,
        /// As it is now, or null.
        autopilot: Option<Box<AutopilotState>>,
    },
    /// A route was set or cancelled, a train has entered it, or some of it has been freed.
    RouteChanged {
        /// As it is now.
        route: Route,
    },
    /// All of a route is free.
    RouteEnded {
        /// The route's id.
        route: String,
    },
    /// A route has joined or left the queue, or waits for something else.
    RouteQueueChanged {
        /// All that are queued, the oldest first.
        #[serde(rename = "queuedRoutes")]
        queued_routes: Vec<QueuedRoute>,
    },
    /// An order was given or acknowledged, or something about it has changed.
    OrderChanged {
        /// It replaces any with its number.
        order: Box<Order>,
    },
    /// An order holds no longer.
    OrderEnded {
        /// Its number.
        number: u32,
        /// The id of the train that had it.
        train: String,
        /// True if the train that it waited for has come; false if it was cancelled or replaced, or a train is gone.
        fulfilled: bool,
    },
    /// An edit has put signals up, moved them, or taken them down.
    SignalsChanged {
        /// Each replaces any with its id.
        placed: Vec<SignalState>,
        /// Their ids.
        removed: Vec<String>,
    },
    /// A signal shows something else.
    AspectChanged {
        /// The signal's id.
        signal: String,
        /// What it shows.
        aspect: Aspect,
    },
    /// A member's train has passed a red signal.
    SignalPassed {
        /// The train's id.
        train: String,
        /// The signal's id.
        signal: String,
        /// Whether it is being braked for that.
        braked: bool,
    },
    /// A dispatcher chose what happens at a red signal.
    SignalRuleChanged {
        /// The rule.
        rule: SignalRule,
    },
    /// A piece has another speed limit.
    SpeedLimitChanged {
        /// The piece's objId.
        piece: String,
        /// In m/s, or null.
        speed: Option<f64>,
    },
    /// The fast clock was set.
    ClockChanged {
        /// Null if there is none any more.
        clock: Option<ClockState>,
    },
    /// The layout's clock was stopped or started.
    PauseChanged {
        /// Whether it is stopped.
        paused: bool,
    },
    /// A builder changed the track or the scenery. The settings of each new piece follow as events.
    /// A very large edit comes as a new welcome instead.
    TrackChanged {
        /// The builder's member id.
        by: String,
        /// What is different.
        change: Box<TrackChange>,
    },
    /// A builder is working somewhere else.
    CursorMoved {
        /// The builder's member id.
        member: String,
        /// Null if they have stopped.
        position: Option<[f64; 3]>,
    },
    /// The layout has another title.
    LayoutRenamed {
        /// For people.
        name: String,
    },
    /// The layout or one piece is to be drawn differently.
    LookChanged {
        /// Null if the piece has no look of its own any more.
        look: Option<Look>,
        /// The piece's objId; null for the layout.
        piece: Option<String>,
    },
    /// A piece was named.
    PieceNamed {
        /// The piece's objId.
        piece: String,
        /// Null if it has no name any more.
        name: Option<String>,
    },
    /// A type of vehicle was added to the roster, changed or removed.
    StockChanged {
        /// The type's id.
        stock: String,
    },
    /// A spot was made or changed.
    SpotChanged {
        /// The spot as it is now.
        spot: Spot,
    },
    /// A spot is no more.
    SpotRemoved {
        /// The spot's id.
        spot: String,
    },
    /// A switch list was dealt or cleared, a move began or ended, or a job was done or undone.
    JobsChanged {
        /// The list as it is now, or null.
        #[serde(rename = "switchList")]
        switch_list: Option<SwitchList>,
    },
    /// A location was made or renamed.
    LocationChanged {
        /// The location as it is now.
        location: Location,
    },
    /// A location is no more.
    LocationRemoved {
        /// The location's id.
        location: String,
    },
    /// A service was made or changed.
    ServiceChanged {
        /// The service as it is now.
        service: Service,
    },
    /// A service is no more.
    ServiceRemoved {
        /// The service's id.
        service: String,
    },
    /// A session has started or ended, or its robots were turned on or off.
    SessionChanged {
        /// The session as it is now.
        session: Box<Session>,
    },
    /// One of the session's jobs was taken or given up, or has got further.
    JobChanged {
        /// It replaces the one with its id.
        job: Box<ServiceJob>,
    },
    /// A robot is doing something else.
    RobotChanged {
        /// The id of its job, or `(list)` for the switch list.
        job: String,
        /// Null if it has left off.
        robot: Option<Box<Robot>>,
    },
    /// A road was laid or replaced. It may be large, so a client that draws it asks for it.
    RoadChanged {
        /// The road's objId.
        road: String,
    },
    /// A road was lifted.
    RoadRemoved {
        /// The road's objId.
        road: String,
    },
    /// A car was put down, or has another driver, road or way of driving. If it was moved to a grid, it has a new handle.
    CarChanged {
        /// It replaces any with its id.
        car: Box<CarState>,
    },
    /// A car was taken away.
    CarRemoved {
        /// The car's id.
        car: String,
    },
    /// A car finished a lap.
    CarLapped {
        /// The car's id.
        car: String,
        /// How many it has done.
        laps: u32,
    },
    /// A race was started, or its cars have changed places, finished a lap or left it.
    RaceChanged {
        /// The race as it is now.
        race: Race,
    },
    /// A race is no more.
    RaceEnded {
        /// The road's objId.
        road: String,
    },
    /// An edit has made, moved or removed level crossings.
    CrossingsChanged {
        /// All that there are now.
        crossings: Vec<LevelCrossing>,
    },
    /// A level crossing's barriers went down or up.
    BarriersChanged {
        /// The crossing's id.
        crossing: String,
        /// Whether they are down.
        closed: bool,
    },
    /// An owner has taken back a member's edits. The changes themselves have their own events, before this.
    EditsTakenBack {
        /// The owner's member id.
        by: String,
        /// The id of the member who had made them.
        member: String,
        /// How many are taken back.
        taken: u32,
        /// How many stay.
        left: u32,
        /// Why the first few of those stay, in words.
        causes: Vec<String>,
    },
    /// A member who is here has a new role or name. It holds at once, also if the member is the client itself.
    MemberChanged {
        /// The member as they are now.
        member: Member,
    },
    /// A member's first socket has opened.
    MemberArrived {
        /// Who has come.
        member: Member,
    },
    /// A member's last socket has closed.
    MemberLeft {
        /// The member's id.
        member: String,
    },
    /// A member said something.
    Chat(ChatLine),
    /// A train sounded its horn.
    Horn {
        /// The train's id.
        train: String,
    },
    /// A train jumped, for show.
    Jump {
        /// The train's id.
        train: String,
    },
    /// An event from a later release. It is never sent.
    #[serde(other, skip_serializing)]
    Unknown,
}
