-- What was seen during operating sessions. Each `content` is JSON, in gzip, in base64; and `bytes` is what its row counts as.

-- `session` and `seed` are the session's, `summary` is a ClipSummary, and `content` is a Clip. `track` and `schematic` are
-- the ids of parts.
CREATE TABLE clips (
    layout    TEXT NOT NULL,
    number    INTEGER NOT NULL,
    session   INTEGER NOT NULL,
    seed      INTEGER NOT NULL,
    track     TEXT NOT NULL,
    schematic TEXT NOT NULL,
    bytes     INTEGER NOT NULL,
    summary   TEXT NOT NULL,
    content   TEXT NOT NULL,
    PRIMARY KEY (layout, number)
) STRICT;

-- All that is needed to tell which clips have to go, so that no clip's own pages are read for that.
CREATE INDEX clip_sizes ON clips (layout, number, track, schematic, bytes);

-- `content` is a PastTrack or a Schematic, and `id` is its hash. A row stays for as long as a clip names it.
CREATE TABLE clip_parts (
    layout  TEXT NOT NULL,
    id      TEXT NOT NULL,
    bytes   INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (layout, id)
) STRICT;
