-- A device's token stands for another: a member's, a club's or the administrator's. So whatever ends that ends the device.
-- Until its link has been used, a row has the hash of the link's secret, and the time at which that expires.
CREATE TABLE devices (
    id          TEXT PRIMARY KEY,
    token_hash  TEXT NOT NULL UNIQUE,
    parent_hash TEXT NOT NULL,
    is_admin    INTEGER NOT NULL,
    name        TEXT,
    unix_time   INTEGER NOT NULL,
    expires     INTEGER
) STRICT;

CREATE INDEX devices_by_parent ON devices (parent_hash);

-- An invitation does not raise the role of a member whom an owner has demoted.
ALTER TABLE members ADD COLUMN is_demoted INTEGER NOT NULL DEFAULT 0;
