CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- The rows of one world, or of one save point. `expires` is NULL while a layout or a save point refers to it. While it is
-- being written, it is the end of its writer's lease, in seconds since 1970. At 0 it is waiting to be swept away.
CREATE TABLE generations (
    id      INTEGER PRIMARY KEY,
    layout  TEXT NOT NULL,
    expires INTEGER
) STRICT;

CREATE INDEX generations_by_layout ON generations (layout);
CREATE INDEX generations_by_expiry ON generations (expires) WHERE expires IS NOT NULL;

-- The numbers are its quota.
CREATE TABLE clubs (
    id          TEXT PRIMARY KEY,
    token_hash  TEXT NOT NULL UNIQUE,
    layouts     INTEGER NOT NULL,
    pieces      INTEGER NOT NULL,
    axles       INTEGER NOT NULL,
    connections INTEGER NOT NULL
) STRICT;

-- The servers that share the database. A SQLite file has one, under its lock, so there this is empty. A row is a node's
-- lease on all its layouts: it counts `beats`, and another node deletes the row when the count has stood still for too long.
-- The others pass requests to `address`, and show by `secret` that they can read this table.
CREATE TABLE nodes (
    id      INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    secret  TEXT NOT NULL,
    beats   INTEGER NOT NULL
) STRICT;

-- `node` is the owner. Every commit updates its layout's row on the condition that this is its own node.
CREATE TABLE layouts (
    id         TEXT PRIMARY KEY,
    generation INTEGER NOT NULL UNIQUE REFERENCES generations,
    name       TEXT,
    tick_rate  INTEGER NOT NULL,
    tick       INTEGER NOT NULL,
    paused     INTEGER NOT NULL,
    look       TEXT NOT NULL,
    club       TEXT REFERENCES clubs,
    node       INTEGER REFERENCES nodes ON DELETE SET NULL,
    is_open    INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX layouts_by_club ON layouts (club) WHERE club IS NOT NULL;

-- The tables of a generation have one shape, and each definition is JSON. They have no foreign keys: nothing may delete
-- them all at once.

-- The piece as a layout document writes it, with its nodes, edges and present state.
CREATE TABLE pieces (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

CREATE TABLE scenery (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- The train as a layout document writes it, without a place.
CREATE TABLE trains (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- Apart from trains, so that a checkpoint rewrites only these short rows. In micrometres, and micrometres a second:
-- [edge, ess, isAtoB, throttle, rolling, outstanding, byHand, driver]. A driver is null or [member, name, socket].
CREATE TABLE motions (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT, WITHOUT ROWID;

-- The road as a layout document writes it, by its quads.
CREATE TABLE roads (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- The car as a layout document writes it, without a place.
CREATE TABLE cars (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- [road, motion, driver]. The motion has its place, its controls, its laps, and what it has in mind if it drives itself.
CREATE TABLE car_motions (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- The fields `stock`, `spots`, `backdrop` and `switchList` of a layout document, and the `races`.
CREATE TABLE fields (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- A save point's layout document, which is these joined in the order of their ids.
CREATE TABLE document_parts (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;

-- A guest's `invitation`, and the `address` from which they accepted it, are kept in case they are banned.
CREATE TABLE members (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    token_hash TEXT NOT NULL UNIQUE,
    invitation TEXT,
    address    TEXT,
    PRIMARY KEY (layout, id)
) STRICT;

-- `addresses` are separated by spaces.
CREATE TABLE bans (
    layout    TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    member    TEXT NOT NULL,
    name      TEXT NOT NULL,
    reason    TEXT,
    unix_time INTEGER NOT NULL,
    addresses TEXT NOT NULL,
    PRIMARY KEY (layout, member)
) STRICT;

-- `expires` is in seconds since 1970.
CREATE TABLE invitations (
    layout      TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id          TEXT NOT NULL,
    role        TEXT NOT NULL,
    author      TEXT NOT NULL,
    expires     INTEGER NOT NULL,
    secret_hash TEXT NOT NULL UNIQUE,
    PRIMARY KEY (layout, id)
) STRICT;

-- Codes for throttles. Each stands for the token with which it was made.
CREATE TABLE pairings (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    name       TEXT,
    member     TEXT NOT NULL,
    unix_time  INTEGER NOT NULL,
    code_hash  TEXT NOT NULL UNIQUE,
    token_hash TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;

-- The command ids that each member has used lately, which make a repeat harmless. Like the history, they can be too many
-- to go at once, so they are swept away after their layout.
CREATE TABLE receipts (
    layout     TEXT NOT NULL,
    sequence   INTEGER NOT NULL,
    member     TEXT NOT NULL,
    command_id TEXT NOT NULL,
    tick       INTEGER NOT NULL,
    PRIMARY KEY (layout, sequence)
) STRICT, WITHOUT ROWID;

-- Who did what, for people. Loading a layout never replays it. `topic` is 0 for driving, 1 for the rest of the railway,
-- and 2 for members.
CREATE TABLE history (
    layout    TEXT NOT NULL,
    sequence  INTEGER NOT NULL,
    unix_time INTEGER NOT NULL,
    tick      INTEGER NOT NULL,
    member    TEXT NOT NULL,
    name      TEXT NOT NULL,
    topic     INTEGER NOT NULL,
    words     TEXT NOT NULL,
    action    TEXT NOT NULL,
    PRIMARY KEY (layout, sequence)
) STRICT;

CREATE INDEX history_by_topic ON history (layout, topic, sequence);
CREATE INDEX history_by_member ON history (layout, member, topic, sequence);

-- `sequence` is that of the history entry with which it was made.
CREATE TABLE save_points (
    layout      TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id          TEXT NOT NULL,
    sequence    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    unix_time   INTEGER NOT NULL,
    author_name TEXT NOT NULL,
    automatic   INTEGER NOT NULL,
    generation  INTEGER NOT NULL UNIQUE REFERENCES generations,
    PRIMARY KEY (layout, id)
) STRICT;
