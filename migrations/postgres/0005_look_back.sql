-- The SQLite migration with this number explains these.

CREATE TABLE clips (
    layout    TEXT COLLATE "C" NOT NULL,
    number    BIGINT NOT NULL,
    session   BIGINT NOT NULL,
    seed      BIGINT NOT NULL,
    track     TEXT COLLATE "C" NOT NULL,
    schematic TEXT COLLATE "C" NOT NULL,
    bytes     BIGINT NOT NULL,
    summary   TEXT NOT NULL,
    content   TEXT NOT NULL,
    PRIMARY KEY (layout, number)
);

CREATE TABLE clip_parts (
    layout  TEXT COLLATE "C" NOT NULL,
    id      TEXT COLLATE "C" NOT NULL,
    bytes   BIGINT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (layout, id)
);
