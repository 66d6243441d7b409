-- The tables of the SQLite migration with this number, which explains them. Flags are 0 or 1 here too. Ids compare by their
-- bytes, as in SQLite, whatever the database's locale.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE generations (
    id      BIGINT PRIMARY KEY,
    layout  TEXT COLLATE "C" NOT NULL,
    expires BIGINT
);

CREATE INDEX generations_by_layout ON generations (layout);
CREATE INDEX generations_by_expiry ON generations (expires) WHERE expires IS NOT NULL;

CREATE TABLE clubs (
    id          TEXT COLLATE "C" PRIMARY KEY,
    token_hash  TEXT NOT NULL UNIQUE,
    layouts     BIGINT NOT NULL,
    pieces      BIGINT NOT NULL,
    axles       BIGINT NOT NULL,
    connections BIGINT NOT NULL
);

CREATE TABLE nodes (
    id      BIGINT PRIMARY KEY,
    address TEXT NOT NULL,
    secret  TEXT NOT NULL,
    beats   BIGINT NOT NULL
);

CREATE TABLE layouts (
    id         TEXT COLLATE "C" PRIMARY KEY,
    generation BIGINT NOT NULL UNIQUE REFERENCES generations,
    name       TEXT,
    tick_rate  BIGINT NOT NULL,
    tick       BIGINT NOT NULL,
    paused     BIGINT NOT NULL,
    look       TEXT NOT NULL,
    club       TEXT COLLATE "C" REFERENCES clubs,
    node       BIGINT REFERENCES nodes ON DELETE SET NULL,
    is_open    BIGINT NOT NULL DEFAULT 0
) WITH (fillfactor = 40);

CREATE INDEX layouts_by_node ON layouts (node);
CREATE INDEX layouts_by_club ON layouts (club) WHERE club IS NOT NULL;

CREATE TABLE pieces (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    ordinal    BIGINT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE scenery (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE trains (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

-- A checkpoint rewrites every row. With room on its page, that touches no index and needs no vacuum.
CREATE TABLE motions (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) WITH (fillfactor = 40);

CREATE TABLE roads (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE cars (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE car_motions (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) WITH (fillfactor = 40);

CREATE TABLE fields (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE document_parts (
    generation BIGINT NOT NULL,
    id         TEXT COLLATE "C" NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
);

CREATE TABLE members (
    layout     TEXT COLLATE "C" NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT COLLATE "C" NOT NULL,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    token_hash TEXT COLLATE "C" NOT NULL UNIQUE,
    invitation TEXT,
    address    TEXT,
    PRIMARY KEY (layout, id)
);

CREATE TABLE bans (
    layout    TEXT COLLATE "C" NOT NULL REFERENCES layouts ON DELETE CASCADE,
    member    TEXT COLLATE "C" NOT NULL,
    name      TEXT NOT NULL,
    reason    TEXT,
    unix_time BIGINT NOT NULL,
    addresses TEXT NOT NULL,
    PRIMARY KEY (layout, member)
);

CREATE TABLE invitations (
    layout      TEXT COLLATE "C" NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id          TEXT COLLATE "C" NOT NULL,
    role        TEXT NOT NULL,
    author      TEXT NOT NULL,
    expires     BIGINT NOT NULL,
    secret_hash TEXT COLLATE "C" NOT NULL UNIQUE,
    PRIMARY KEY (layout, id)
);

CREATE TABLE pairings (
    layout     TEXT COLLATE "C" NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id         TEXT COLLATE "C" NOT NULL,
    name       TEXT,
    member     TEXT COLLATE "C" NOT NULL,
    unix_time  BIGINT NOT NULL,
    code_hash  TEXT COLLATE "C" NOT NULL UNIQUE,
    token_hash TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (layout, id)
);

CREATE TABLE receipts (
    layout     TEXT COLLATE "C" NOT NULL,
    sequence   BIGINT NOT NULL,
    member     TEXT COLLATE "C" NOT NULL,
    command_id TEXT NOT NULL,
    tick       BIGINT NOT NULL,
    PRIMARY KEY (layout, sequence)
);

CREATE TABLE history (
    layout    TEXT COLLATE "C" NOT NULL,
    sequence  BIGINT NOT NULL,
    unix_time BIGINT NOT NULL,
    tick      BIGINT NOT NULL,
    member    TEXT COLLATE "C" NOT NULL,
    name      TEXT NOT NULL,
    topic     BIGINT NOT NULL,
    words     TEXT NOT NULL,
    action    TEXT NOT NULL,
    PRIMARY KEY (layout, sequence)
);

CREATE INDEX history_by_topic ON history (layout, topic, sequence);
CREATE INDEX history_by_member ON history (layout, member, topic, sequence);

CREATE TABLE save_points (
    layout      TEXT COLLATE "C" NOT NULL REFERENCES layouts ON DELETE CASCADE,
    id          TEXT COLLATE "C" NOT NULL,
    sequence    BIGINT NOT NULL,
    name        TEXT NOT NULL,
    unix_time   BIGINT NOT NULL,
    author_name TEXT NOT NULL,
    automatic   BIGINT NOT NULL,
    generation  BIGINT NOT NULL UNIQUE REFERENCES generations,
    PRIMARY KEY (layout, id)
);
