//! Every bound on input, queues and waiting, in one place. `docs/reference/limits.md` lists them for users.
//!
//! Internal: the names and values here are not part of the compatibility promise.

use std::{ops::RangeInclusive, time::Duration};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

// Names

pub const ID_LENGTH: usize = 64;
pub const NAME_LENGTH: usize = 200;
pub const NUMBER_LENGTH: usize = 16;
pub const COMMAND_ID_LENGTH: usize = 64;
pub const CHAT_LENGTH: usize = 500;

// Documents

pub const DOCUMENT_BYTES: usize = 64 * MIB;
/// Enough for the most pieces, arcs, vehicles and axles that a layout may have, all at once.
pub const LONG_DOCUMENT_BYTES: usize = 1 << 30;
pub const LONG_DOCUMENT_OBJECTS: usize = 12_000_000;
pub const LONG_DOCUMENT_VALUES: usize = 64_000_000;
pub const OBJECT_FIELDS: usize = 64;
pub const PROBLEMS: usize = 1_000;
pub const TICK_RATE: RangeInclusive<u32> = 1..=240;

// Track, in metres where it is a length

pub const COORDINATE: f64 = 1e7;
pub const JOINT_GAP: f64 = 0.05;
pub const EDGE_LENGTH: RangeInclusive<f64> = 0.001..=3e7;
pub const PIECES: usize = 200_000;
pub const NODES_PER_PIECE: usize = 256;
pub const EDGES_PER_PIECE: usize = 256;
pub const STATES_PER_PIECE: usize = 256;
/// Comparisons that the search for fouling zones may make, over a whole layout.
pub const FOULING_WORK: usize = 20_000_000;
/// Pairs of stretches over which two legs are followed: about a kilometre side by side.
pub const FOULING_REACH: usize = 4_096;
/// The comparisons that each edge has to itself, and for each of its spans. They are enough for ordinary track, however
/// much is spent elsewhere.
pub const OVERLAP_WORK_PER_EDGE: usize = 256;
pub const OVERLAP_WORK_PER_SPAN: usize = 16;
/// Comparisons to share among the edges that need more.
pub const OVERLAP_WORK: usize = 10_000_000;
pub const ARCS_PER_EDGE: usize = 1_024;
pub const ELEMENTS_PER_EDGE: usize = 100_000;
/// Track elements in one reply; more are made longer until they fit.
pub const ELEMENTS_PER_REPLY: usize = 250_000;
/// Arcs and straights on a layout. A helix or a path of a few bytes has hundreds.
pub const SPANS: usize = 2_000_000;
/// Through tracks side by side in the schematic. Any more are cut, and joined by connectors.
pub const TRACKS_ABREAST: usize = 64;
pub const POINTS_PER_PATH: usize = 10_000;
/// Any of a path's angles, twists or waves, either way.
pub const PATH_OPTION: f64 = 10_000.0;
/// Radians, either way: a little over 30 turns.
pub const HELIX_ANGLE: f64 = 200.0;
pub const SCENERY: usize = 100_000;
pub const LAYERS: usize = 1_000;
pub const LABELS: usize = 20_000;
pub const LABEL_SIZE: RangeInclusive<f64> = 0.01..=1_000.0;
/// Of all outlines together.
pub const OUTLINE_POINTS: usize = 500_000;

// Building

pub const PIECE_LENGTH: RangeInclusive<f64> = 0.1..=10_000.0;
pub const RADIUS: RangeInclusive<f64> = 5.0..=100_000.0;
/// Rise over run, either way.
pub const GRADIENT: f64 = 0.3;
/// Radians, either way.
pub const BANK: f64 = 0.8;
/// Comparisons that one edit may make in looking for collisions, and as many again for fouling zones.
pub const EDIT_WORK: usize = 200_000;
/// Pieces that move with one joint, or that make one ramp.
pub const PIECES_RAISED: usize = 64;
/// Crossings or bridges that one edit may make.
pub const MEETINGS: usize = 8;
/// For `bridgeCrossings`, which looks at the whole layout.
pub const BRIDGED_PIECES: usize = 20_000;
pub const BRIDGED_CROSSINGS: usize = 500;
/// The ways back from a layout's edits. Past this the oldest go; or a member's own, if they have more than their share.
pub const JOURNAL_BYTES: usize = 64 * MIB;
pub const JOURNAL_BYTES_PER_MEMBER: usize = 16 * MIB;
/// Each way back counts for at least this much, which bounds their number.
pub const LEAST_JOURNAL_ENTRY_BYTES: usize = 8 * KIB;
/// An edit with more track elements, pieces, scenery and vehicles than this reaches clients as a new welcome.
pub const EDIT_EVENT_SIZE: usize = 2_000;

// Trains

pub const TRAINS: usize = 50_000;
pub const VEHICLES: usize = 1_000_000;
pub const AXLES: usize = 4_000_000;
pub const VEHICLES_PER_TRAIN: usize = 1_000;
pub const AXLES_PER_VEHICLE: usize = 64;
pub const VEHICLE_LENGTH: RangeInclusive<f64> = 0.1..=500.0;
pub const SPEED: RangeInclusive<f64> = 0.01..=100.0;
pub const ACCELERATION: RangeInclusive<f64> = 0.01..=1_000.0;
pub const OUTSTANDING_DELTA_ESS: f64 = 10_000.0;
pub const STEP_TICKS: u32 = 100_000;

// Signalling

/// A layout with more pieces, or more trains and cuts of wagons, has no train graph.
pub const GRAPH_PIECES: usize = 50_000;
pub const GRAPH_TRAINS: usize = 2_000;
/// The trains with an engine that it shows, the first by their ids.
pub const GRAPH_ENGINES: usize = 100;
pub const GRAPH_LINES: usize = 12;
/// Besides the junctions.
pub const GRAPH_PLACES: usize = 500;
/// The positions that are kept, of all trains together.
pub const GRAPH_MARKS: usize = 16_384;
/// How far back and ahead it looks, in real seconds and in the fast clock's. The less of the two holds.
pub const GRAPH_PAST: [f64; 2] = [4.0 * 3_600.0, 24.0 * 3_600.0];
pub const GRAPH_FORECAST: [f64; 2] = [1_800.0, 6.0 * 3_600.0];
/// The time that running ahead may take. The forecast ends where that has got to.
pub const GRAPH_FORECAST_TIME: Duration = Duration::from_secs(1);
/// For so many of the layout's seconds all who ask share one graph, unless something but driving has been changed.
pub const GRAPH_SHARED_SECONDS: u64 = 5;
/// The stops that are drawn of one timetable, before the present and after it.
pub const GRAPH_PLANNED_STOPS: usize = 200;
/// The points of track that finding the ways of all timetables may visit.
pub const GRAPH_WAY_WORK: usize = 2_000_000;
/// The earliest are given.
pub const GRAPH_EVENTS: usize = 200;
/// The calls that are given of one train, before the present and after it.
pub const GRAPH_CALLS: usize = 50;

pub const SIGNALS: usize = 20_000;
pub const ROUTES: usize = 1_000;
pub const QUEUED_ROUTES: usize = 100;
pub const ORDERS: usize = 500;
pub const PILOTED_TRAINS: usize = 5_000;
pub const STOPS: usize = 100;
/// Edges, in either direction, that one path search may visit; and that all those may which try out one schedule.
pub const SEARCH_WORK: usize = 50_000;
pub const SCHEDULE_WORK: usize = 500_000;
/// A longer circle of trains that wait for each other is not recognised.
pub const DEADLOCK_TRAINS: usize = 64;
/// The trains that one way out of a jam may involve, the edges that the search for it may visit, and those that each
/// search for a remedy may.
pub const WAY_OUT_TRAINS: usize = 16;
pub const WAY_OUT_WORK: usize = 800_000;
pub const REMEDY_WORK: usize = 100_000;
pub const CLOCK_RATE: RangeInclusive<f64> = 0.0..=1_440.0;

// Roads and cars

pub const ROADS: usize = 200;
/// The body of a PUT.
pub const ROAD_BYTES: usize = 16 * MIB;
/// Room for files of that size, which base64 makes a third longer.
pub const BASE64_ROAD_BYTES: usize = 22 * MIB;
/// For one road's quads, and again for its nodes.
pub const QUADS_PER_ROAD: usize = 20_000;
/// For all roads' quads together, and again for their nodes.
pub const QUADS: usize = 100_000;
pub const SUCCESSORS: usize = 8;
pub const SECTIONS_PER_ROAD: usize = 200;
pub const ROAD_WIDTH: RangeInclusive<f64> = 2.0..=50.0;
pub const LEAST_LAP: f64 = 10.0;
/// Of all lanes together.
pub const LANE_LENGTH: f64 = 500_000.0;
/// Comparisons that the search for junctions may make, over all roads.
pub const JUNCTION_WORK: usize = 10_000_000;
pub const CARS: usize = 10_000;
pub const WHEELBASE: RangeInclusive<f64> = 0.5..=10.0;
pub const TRACK_WIDTH: RangeInclusive<f64> = 0.3..=5.0;
pub const WHEEL_RADIUS: RangeInclusive<f64> = 0.05..=2.5;
/// How far from its road a car may be told to drive itself.
pub const WAY_TO_ROAD: f64 = 50.0;
pub const RACERS: usize = 100;
pub const RACE_LAPS: RangeInclusive<u32> = 1..=1_000;

// Rosters and jobs

pub const STOCK: usize = 2_000;
pub const SPOTS: usize = 1_000;
pub const EDGES_PER_SPOT: usize = 1_000;
pub const LOCATIONS: usize = 500;
pub const SERVICES: usize = 200;
/// Of a car type or a load.
pub const WORD_LENGTH: usize = 60;
/// The car types or loads in one list of a spot or a service.
pub const WORDS: usize = 200;
/// The cars that an industry orders in a session.
pub const SPOT_RATE: RangeInclusive<f64> = 0.0..=100.0;
pub const MOVES_PER_JOB: usize = 60;
/// A session lists so many of the things that it could not deal.
pub const NOT_DEALT: usize = 200;
/// The largest layout on which shunting is planned.
pub const PLANNED_PIECES: usize = 50_000;
pub const PLANNED_VEHICLES: usize = 10_000;
/// The body of a set-up.
pub const SETUP_BYTES: usize = 4 * MIB;
/// One of JMRI's files, unpacked.
pub const JMRI_FILE_BYTES: usize = 16 * MIB;
pub const JMRI_FILE_ELEMENTS: usize = 500_000;
/// An operations folder also holds years of backups and manifests, none of which is unpacked.
pub const JMRI_ZIP_ENTRIES: usize = 50_000;
pub const JOBS: u32 = 50;
/// Wagons for which one deal looks for a spot.
pub const WAGONS_PER_DEAL: usize = 500;

// Members

pub const CLUBS: usize = 10_000;
pub const LAYOUTS: usize = 10_000;
pub const MEMBERS: usize = 10_000;
pub const INVITATIONS: usize = 1_000;
pub const INVITATION_SECONDS: RangeInclusive<u32> = 1..=366 * 24 * 3600;
/// Of one member: those that are signed in, and links that have yet to be used.
pub const DEVICES: usize = 20;
pub const DEVICE_LINKS: usize = 10;
pub const USUAL_DEVICE_LINK_SECONDS: u32 = 600;
pub const DEVICE_LINK_SECONDS: RangeInclusive<u32> = 1..=7 * 24 * 3600;
/// In one browser's cookies.
pub const SIGN_INS: usize = 50;
pub const SIGN_IN_BYTES: usize = 512;
pub const PAIRINGS_PER_MEMBER: usize = 10;
pub const CHAT_LINES: usize = 50;
pub const REMEMBERED_COMMAND_IDS: usize = 1_000;
/// Ids of commands that are not stored, such as chat, for a whole layout.
pub const REMEMBERED_UNSTORED_IDS: usize = 256;
pub const BANS: usize = 10_000;
/// The one from which they joined, and the latest others.
pub const ADDRESSES_PER_MEMBER: usize = 4;
/// States, documents and track that are being worked out for one member, or sent to them.
pub const LARGE_REPLIES_PER_MEMBER: usize = 8;

// The past

/// Each of these is for driving, again for the rest of the railway, and again for members. A member has only a share, so
/// that nobody can push out what others did.
pub const HISTORY_ENTRIES: u32 = 100_000;
pub const HISTORY_ENTRIES_PER_MEMBER: u32 = 20_000;
pub const HISTORY_PAGE: RangeInclusive<u32> = 1..=1_000;
/// Of a longer command, the history keeps only the type and the words.
pub const HISTORY_ACTION_BYTES: usize = 2 * KIB;
/// Named ones.
pub const SAVE_POINTS: usize = 100;
/// Once a layout's named save points take this much, it gets no more. What they share counts once.
pub const SAVE_POINT_BYTES: u64 = 100 * MIB as u64;
/// For each of the five bands of age into which a layout's automatic save points fall.
pub const AUTOMATIC_SAVE_POINT_BYTES: u64 = 40 * MIB as u64;
/// The longest that one automatic save point serves for a member's destructive edits.
pub const RUN_OF_EDITS: Duration = Duration::from_secs(60);
/// For every so many pieces, scenery and vehicles, a member can do one piece of work without ending their own run.
pub const SIZE_PER_EDIT_IN_RUN: usize = 5_000;
/// How many a server keeps of its own SQLite file.
pub const DAILY_BACKUPS: usize = 14;
pub const MIGRATION_BACKUPS: usize = 3;
/// Of a layout's one recording, which is kept in memory. Its snapshot may take half.
pub const RECORDING_BYTES: usize = 16 * MIB;
/// Pieces, scenery and vehicles together. The layout stands still while it is rebuilt from its snapshot.
pub const RECORDED_SIZE: usize = 20_000;

// Looking back

/// Of one layout's clips and the parts that they share, as they are stored. Beyond it the oldest clips go.
pub const LOOK_BACK_BYTES: u64 = 64 * MIB as u64;
/// Pieces, vehicles and cars together. Nothing is kept of a larger layout.
pub const LOOK_BACK_SIZE: usize = 20_000;
/// A clip counts as at least this, so a layout has at most 4,096.
pub const LEAST_CLIP_BYTES: u64 = 16 * KIB as u64;
/// A clip that is larger than this with its parts is not stored.
pub const CLIP_BYTES: usize = 16 * MIB;
/// A clip is stored when it ends, so a crash loses about this much.
pub const CLIP_SECONDS: u32 = 30;
pub const CLIP_FRAMES_PER_SECOND: u32 = 2;
/// A clip ends early when its events and frames take about this much memory.
pub const CLIP_STEP_BYTES: usize = MIB;
/// Edits are repeated in each clip until they take about this much memory. Then the track is stored afresh.
pub const CLIP_EDIT_BYTES: usize = 128 * KIB;
pub const MOMENTS_PER_CLIP: usize = 16;
/// The memory, roughly, of a layout's clips that are waiting to be stored. More are dropped.
pub const WAITING_CLIP_BYTES: usize = 64 * MIB;

// Allowances

/// How many a minute in the long run, and how many at once.
#[derive(Clone, Copy)]
pub struct Rate {
    pub per_minute: u32,
    pub burst: u32,
}

const fn rate(per_minute: u32, burst: u32) -> Rate {
    Rate { per_minute, burst }
}

/// What one member, or one group of callers, may use.
pub struct Allowance {
    pub requests: Rate,
    /// Stored commands other than driving. Their events are large, and their lines of history are worth keeping.
    pub changes: Rate,
    pub chat: Rate,
    /// Horns, lights and jumps.
    pub shows: Rate,
    pub cursors: Rate,
    pub areas: Rate,
    pub connections: usize,
}

pub const MEMBER: Allowance = Allowance {
    requests: rate(6_000, 1_000),
    changes: rate(1_200, 300),
    chat: rate(30, 10),
    shows: rate(120, 20),
    cursors: rate(600, 30),
    areas: rate(240, 30),
    connections: 64,
};
/// One layout's members at one address; a whole club room may be behind it.
pub const ADDRESS: Allowance = Allowance {
    requests: rate(60_000, 5_000),
    changes: rate(12_000, 1_500),
    chat: rate(180, 60),
    shows: rate(600, 100),
    cursors: rate(12_000, 600),
    areas: rate(12_000, 600),
    connections: 256,
};
/// All the visitors of one layout together.
pub const VISITORS: Allowance = Allowance { connections: 5_000, ..ADDRESS };
/// Those at one address, who must not be able to use all of that.
pub const VISITORS_ADDRESS: Allowance = Allowance { connections: 256, ..MEMBER };
/// One address, before it is known who is calling. Its requests are attempts to use an invitation.
pub const STRANGER: Allowance = Allowance { requests: rate(30, 200), connections: 1_024, ..MEMBER };
/// The throttles at one address, paired or not. Their requests are attempts to pair.
pub const THROTTLES_ADDRESS: Allowance = Allowance { requests: rate(20, 100), connections: 64, ..MEMBER };

// WiThrottle

pub const THROTTLES: usize = 512;
pub const THROTTLE_LINE_BYTES: usize = 512;
/// Of one connection, which is closed if it sends more.
pub const THROTTLE_LINES: Rate = rate(6_000, 1_000);
/// Names with a wrong code, after which a connection is closed.
pub const WRONG_CODES: usize = 5;
/// How long a connection may stay unpaired.
pub const PAIRING_TIMEOUT: Duration = Duration::from_secs(120);
/// Engines that one connection may hold.
pub const HELD_ENGINES: usize = 32;
/// For the roster, again for turnouts, and again for routes.
pub const THROTTLE_LIST: usize = 1_000;
/// Commands of one connection that have no reply yet. No more lines are read meanwhile.
pub const THROTTLE_COMMANDS: usize = 256;
/// Lines that wait for one slow throttle.
pub const THROTTLE_BACKLOG_BYTES: usize = MIB;

// Connections

pub const CONNECTIONS: usize = 20_000;
/// A WebSocket message, or the body of any request but an upload.
pub const MESSAGE_BYTES: usize = 256 * KIB;
/// Events and replies that wait for one slow socket.
pub const BACKLOG_BYTES: usize = 4 * MIB;
/// More events than this at one time go out as a new welcome, which cannot overflow anybody's backlog.
pub const EVENT_BYTES: usize = MIB;
/// A socket that is this many messages over its member's rate is closed.
pub const FLOOD_MESSAGES: u32 = 1_000;
pub const AXLES_PER_STATE: usize = 50_000;
/// What a decoder of packed frames keeps, and gives for one frame.
pub const AXLES_UNPACKED: usize = 1_000_000;
/// For the small form, which has no axles.
pub const VEHICLES_PER_STATE: usize = 100_000;
pub const PINGS_BEFORE_HELLO: usize = 8;
pub const LAYOUT_QUEUE: usize = 1_024;
/// Reads, exports and imports that are being worked out in the background.
pub const JOBS_PER_MEMBER: usize = 1;
pub const JOBS_PER_LAYOUT: usize = 2;
pub const JOBS_PER_CLUB: usize = 4;
/// Well above the cores, so that a short job seldom has to wait for a long one to end.
pub const JOBS_PER_NODE: usize = 16;
/// For each layout, with those that are running.
pub const JOBS_WAITING: usize = 1_024;
/// What a layout may hold besides one copy of its largest reply, so that no reply is too large to be sent at all.
pub const REPLY_BYTES_PER_LAYOUT: usize = 128 << 20;
/// While the node holds more than this, a layout may hold only its assured bytes.
pub const REPLY_BYTES_PER_NODE: usize = 256 << 20;
pub const ASSURED_REPLY_BYTES: usize = 8 << 20;
/// So many layouts can each be in a slow turn before another has to wait. A thread is started only when it is needed.
pub const LAYOUT_THREADS: usize = 256;
/// For the administrator, and as many again for all owners together, at one for each layout.
pub const CONCURRENT_UPLOADS: usize = 4;
/// Downloads from one node, each of which has a whole copy in the temporary folder.
pub const CONCURRENT_BACKUPS: usize = 1;

// Time

pub const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
pub const BODY_TIMEOUT: Duration = Duration::from_secs(10);
pub const UPLOAD_TIMEOUT: Duration = Duration::from_secs(300);
/// How long a request waits for its turn in a full queue.
pub const QUEUE_TIMEOUT: Duration = Duration::from_secs(5);
/// For how long a client sends a request again; and a command that sets something moving, or is for show.
pub const RESEND: Duration = Duration::from_secs(30);
pub const BRIEF_RESEND: Duration = Duration::from_secs(5);
pub const HELLO_TIMEOUT: Duration = Duration::from_secs(5);
pub const PING_INTERVAL: Duration = Duration::from_secs(4);
/// After this much silence a socket's trains brake.
pub const DRIVER_SILENCE: Duration = Duration::from_secs(9);
/// After this much silence, or this long without taking a byte, a connection is closed.
pub const CONNECTION_SILENCE: Duration = Duration::from_secs(30);
/// How long a train is kept for a driver whose connection was lost.
pub const DRIVER_ABSENCE: Duration = Duration::from_secs(120);
pub const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(400);
/// How often a layout on which only time passes is stored.
pub const CLOCK_CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);
/// A layout stands still while anything this old is unsaved, so a crash rewinds no further.
pub const UNSAVED_AGE: Duration = Duration::from_secs(1);
/// Ticks that a late layout makes up for; the rest of the time is lost.
pub const CATCH_UP_TICKS: u64 = 5;
pub const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(8);
/// A statement to which PostgreSQL says nothing for this long has failed.
pub const DATABASE_SILENCE: Duration = Duration::from_secs(10);
/// A node that has not been heard from for this long loses its layouts.
pub const LEASE: Duration = Duration::from_secs(3);
pub const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);
/// A node with more than its share of layouts gives up those that nobody has watched or asked anything for this long.
pub const QUIET_BEFORE_MOVE: Duration = Duration::from_secs(10);
/// How often a node looks whether another has replaced the administrator's token, and how long it waits for the answer.
pub const ADMIN_TOKEN_INTERVAL: Duration = Duration::from_secs(1);
