-- The ways back from members' changes, for undo and for taking back. An entry is these joined in the order of their ids, which
-- are its number and theirs: a line of JSON that says whose it is, and a line that says what to do.
CREATE TABLE journal (
    generation INTEGER NOT NULL,
    id         TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (generation, id)
) STRICT;
