CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE layouts (
    id        TEXT PRIMARY KEY,
    name      TEXT,
    tick_rate INTEGER NOT NULL,
    tick      INTEGER NOT NULL,
    paused    INTEGER NOT NULL,
    look      TEXT NOT NULL,
    is_open   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A definition is the piece as a layout document writes it, with its nodes, edges and present state.
CREATE TABLE pieces (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    obj_id     TEXT NOT NULL,
    ordinal    INTEGER NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (layout, obj_id)
) STRICT;

CREATE TABLE scenery (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;

-- A definition is the train as a layout document writes it, without a place.
CREATE TABLE trains (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;

-- Apart from trains, so that a checkpoint rewrites only these short rows. Micrometres, and micrometres a second.
CREATE TABLE motions (
    layout        TEXT NOT NULL,
    train         TEXT NOT NULL,
    edge          TEXT NOT NULL,
    ess           INTEGER NOT NULL,
    is_a_to_b     INTEGER NOT NULL,
    throttle      INTEGER NOT NULL,
    rolling       INTEGER NOT NULL,
    outstanding   INTEGER NOT NULL,
    by_hand       INTEGER NOT NULL,
    driver        TEXT,
    driver_name   TEXT,
    driver_socket INTEGER,
    PRIMARY KEY (layout, train),
    FOREIGN KEY (layout, train) REFERENCES trains ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- A definition is the road as a layout document writes it, by its quads.
CREATE TABLE roads (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    obj_id     TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (layout, obj_id)
) STRICT;

-- A definition is the car as a layout document writes it, without a place.
CREATE TABLE cars (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;

-- `motion` is JSON: its place, its controls, its laps, and what it has in mind if it drives itself.
CREATE TABLE car_motions (
    layout        TEXT NOT NULL,
    car           TEXT NOT NULL,
    road          TEXT,
    motion        TEXT NOT NULL,
    driver        TEXT,
    driver_name   TEXT,
    driver_socket INTEGER,
    PRIMARY KEY (layout, car),
    FOREIGN KEY (layout, car) REFERENCES cars ON DELETE CASCADE
) STRICT;

-- The fields `stock`, `spots`, `backdrop` and `switchList` of a layout document, and the `races`, each as JSON.
CREATE TABLE fields (
    layout TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    name   TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (layout, name)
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

-- The command ids that each member has used lately, which make a repeat harmless.
CREATE TABLE receipts (
    layout     TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
    sequence   INTEGER NOT NULL,
    member     TEXT NOT NULL,
    command_id TEXT NOT NULL,
    tick       INTEGER NOT NULL,
    PRIMARY KEY (layout, sequence)
) STRICT, WITHOUT ROWID;

-- Who did what, for people. Loading a layout never replays it. `topic` is 0 for driving, 1 for the rest of the railway,
-- and 2 for members.
CREATE TABLE history (
    layout    TEXT NOT NULL REFERENCES layouts ON DELETE CASCADE,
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
    document    TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;
