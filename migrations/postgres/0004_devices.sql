-- A device's token stands for another: a member's, a club's or the administrator's. So whatever ends that ends the device.
-- Until its link has been used, a row has the hash of the link's secret, and the time at which that expires.
CREATE TABLE devices (
    id          TEXT COLLATE "C" PRIMARY KEY,
    token_hash  TEXT NOT NULL UNIQUE,
    parent_hash TEXT NOT NULL,
    is_admin    BIGINT NOT NULL,
    name        TEXT,
    unix_time   BIGINT NOT NULL,
    expires     BIGINT
);

CREATE INDEX devices_by_parent ON devices (parent_hash);

-- An invitation does not raise the role of a member whom an owner has demoted.
ALTER TABLE members ADD COLUMN is_demoted BIGINT NOT NULL DEFAULT 0;
