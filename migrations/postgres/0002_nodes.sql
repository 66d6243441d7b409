CREATE TABLE nodes (
    id      BIGINT PRIMARY KEY,
    address TEXT NOT NULL,
    secret  TEXT NOT NULL,
    beats   BIGINT NOT NULL
);

ALTER TABLE layouts ADD COLUMN node BIGINT REFERENCES nodes ON DELETE SET NULL;
ALTER TABLE layouts SET (fillfactor = 40);

CREATE INDEX layouts_by_node ON layouts (node);
