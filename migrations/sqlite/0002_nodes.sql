-- The servers that share the database. A SQLite file has one, under its lock, so there this is empty. A row is a node's
-- lease on all its layouts: it counts `beats`, and another node deletes the row when the count has stood still for too long.
-- The others pass requests to `address`, and show by `secret` that they can read this table.
CREATE TABLE nodes (
    id      INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    secret  TEXT NOT NULL,
    beats   INTEGER NOT NULL
) STRICT;

-- The owner. Every commit updates its layout's row on the condition that this is its own node.
ALTER TABLE layouts ADD COLUMN node INTEGER REFERENCES nodes ON DELETE SET NULL;
