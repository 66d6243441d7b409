-- A layout's save points share their `document_parts`. A part lies in the generation of the save point that first had it, under
-- its hash, and stays there for as long as any list names it.

-- A save point's document is these parts, joined. Each is a line: its generation, its id and its bytes, with spaces between.
CREATE TABLE part_lists (
    generation INTEGER PRIMARY KEY,
    parts      TEXT NOT NULL
) STRICT;

-- The author's id, and the `type` of the action with which it was made.
ALTER TABLE save_points ADD COLUMN member TEXT NOT NULL DEFAULT '';
ALTER TABLE save_points ADD COLUMN cause TEXT NOT NULL DEFAULT '';
-- The ids of the members whose work it is the first to have, with spaces between.
ALTER TABLE save_points ADD COLUMN builders TEXT NOT NULL DEFAULT '';
-- Of its document. Save points with one digest have one document. `contents` is JSON, and counts what is in that.
ALTER TABLE save_points ADD COLUMN bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE save_points ADD COLUMN digest TEXT NOT NULL DEFAULT '';
ALTER TABLE save_points ADD COLUMN contents TEXT;

-- The parts that there are stay where they are, under their numbers.
INSERT INTO part_lists
SELECT generation, group_concat(generation || ' ' || id || ' ' || octet_length(definition), char(10) ORDER BY id)
FROM document_parts WHERE generation IN (SELECT generation FROM save_points) GROUP BY generation;

UPDATE save_points SET
    digest = id,
    member = COALESCE(
        (SELECT member FROM history WHERE layout = save_points.layout AND sequence = save_points.sequence), ''),
    bytes = COALESCE(
        (SELECT SUM(octet_length(definition)) FROM document_parts WHERE generation = save_points.generation), 0);
