-- A JSON list of the earlier turns that the model was shown. NULL in a turn of format 1: any earlier one.
ALTER TABLE turns ADD COLUMN history TEXT;

-- A JSON list of the ids of the documents that the user has chosen to ask about.
ALTER TABLE conversations ADD COLUMN chosen_ids TEXT NOT NULL DEFAULT '[]';

CREATE TABLE reviews (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    source_ids TEXT NOT NULL,   -- A JSON list.
    document_ids TEXT NOT NULL, -- A JSON list. Empty for all of those sources, also what is added later.
    state TEXT NOT NULL,        -- See reviews.records.Run.
    created REAL NOT NULL,
    edition INTEGER NOT NULL DEFAULT 0,  -- It grows with each change to the state or the columns.
    revision INTEGER NOT NULL DEFAULT 0  -- It grows with each change to a cell.
) STRICT;

CREATE TABLE review_columns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review_id TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    question TEXT NOT NULL,
    title TEXT NOT NULL,
    wording INTEGER NOT NULL DEFAULT 1,  -- It grows when the kind or the question changes.
    on_trial INTEGER NOT NULL
) STRICT;
CREATE INDEX review_columns_by_review ON review_columns (review_id);

CREATE TABLE review_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review_id TEXT NOT NULL REFERENCES reviews ON DELETE CASCADE,
    document_id TEXT NOT NULL,  -- Of the newest version.
    member TEXT NOT NULL,       -- What tells a message, or a file in an archive, from the others. See reviews.rows.
    name TEXT NOT NULL,
    version TEXT NOT NULL       -- It differs whenever the words may.
) STRICT;
CREATE INDEX review_rows_by_review ON review_rows (review_id);

CREATE TABLE review_cells (
    row_id INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    column_id INTEGER NOT NULL REFERENCES review_columns ON DELETE CASCADE,
    review_id TEXT NOT NULL,
    revision INTEGER NOT NULL,  -- The review's, when this last changed.
    version TEXT NOT NULL DEFAULT '',    -- The row's, when the value was given.
    wording INTEGER NOT NULL DEFAULT 0,  -- The column's, when the value was given. 0 while there is only a note.
    text TEXT,                  -- NULL for "not found".
    verdict TEXT NOT NULL DEFAULT 'uncertain',
    has_quote INTEGER NOT NULL DEFAULT 0,
    is_edited INTEGER NOT NULL DEFAULT 0,  -- A person has given its value or its passage.
    verified_by TEXT,
    verified_at REAL,
    note TEXT NOT NULL DEFAULT '',
    model TEXT,
    PRIMARY KEY (row_id, column_id)
) STRICT;
CREATE INDEX review_cells_by_revision ON review_cells (review_id, revision);
CREATE INDEX review_cells_by_column ON review_cells (column_id);

-- Kept apart from the cells, so that a whole table loads quickly.
CREATE TABLE review_evidence (
    row_id INTEGER NOT NULL,
    column_id INTEGER NOT NULL,
    value TEXT NOT NULL,        -- JSON: see evidence.values.Value.
    UNIQUE (row_id, column_id),
    FOREIGN KEY (row_id, column_id) REFERENCES review_cells ON DELETE CASCADE
) STRICT;

-- What people have done to a cell.
CREATE TABLE review_history (
    row_id INTEGER NOT NULL,
    column_id INTEGER NOT NULL,
    user TEXT NOT NULL,
    time REAL NOT NULL,
    action TEXT NOT NULL,       -- See reviews.records.Action.
    before TEXT,
    after TEXT,
    FOREIGN KEY (row_id, column_id) REFERENCES review_cells ON DELETE CASCADE
) STRICT;
CREATE INDEX review_history_by_cell ON review_history (row_id, column_id);

-- Highlights, notes, and answers that the user has saved.
CREATE TABLE notes (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,         -- See notes.records.NoteKind.
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    citations TEXT NOT NULL,    -- JSON.
    boxes TEXT NOT NULL,        -- JSON: where on its pages a highlight is.
    document_ids TEXT NOT NULL, -- A JSON list of the documents that it cites.
    updated REAL NOT NULL
) STRICT;

CREATE TABLE tags (
    document_id TEXT NOT NULL,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    PRIMARY KEY (document_id, folded_name) ON CONFLICT IGNORE
) STRICT;
