-- The SQLite migration with this number explains these.

CREATE TABLE part_lists (
    generation BIGINT PRIMARY KEY,
    parts      TEXT NOT NULL
);

ALTER TABLE save_points
    ADD COLUMN member   TEXT COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN cause    TEXT NOT NULL DEFAULT '',
    ADD COLUMN builders TEXT NOT NULL DEFAULT '',
    ADD COLUMN bytes    BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN digest   TEXT NOT NULL DEFAULT '',
    ADD COLUMN contents TEXT;

INSERT INTO part_lists
SELECT generation, string_agg(concat_ws(' ', generation, id, octet_length(definition)), chr(10) ORDER BY id)
FROM document_parts WHERE generation IN (SELECT generation FROM save_points) GROUP BY generation;

UPDATE save_points SET
    digest = id,
    member = COALESCE(
        (SELECT member FROM history WHERE layout = save_points.layout AND sequence = save_points.sequence), ''),
    bytes = COALESCE(
        (SELECT SUM(octet_length(definition)) FROM document_parts WHERE generation = save_points.generation), 0);
