CREATE TABLE users (
    name TEXT PRIMARY KEY,
    organisation TEXT NOT NULL,
    role TEXT NOT NULL
) STRICT;

INSERT INTO users VALUES ('owner', 'default', 'admin');

-- A call that runs has two rows: 'started' before it, and its outcome, which names that row in `ends`, after it.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    time REAL NOT NULL,
    organisation TEXT NOT NULL,
    user TEXT NOT NULL,
    action TEXT NOT NULL,
    status TEXT NOT NULL,
    seconds REAL NOT NULL,
    ends INTEGER,
    details TEXT NOT NULL,      -- JSON.
    hash BLOB NOT NULL          -- HMAC-SHA256 of the previous row's hash and this row's other columns.
) STRICT;
CREATE INDEX audit_by_start ON audit (ends) WHERE ends IS NOT NULL;

CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
CREATE TRIGGER audit_is_never_shortened BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
CREATE TRIGGER audit_only_grows_at_its_end BEFORE INSERT ON audit WHEN NEW.id <= (SELECT max(id) FROM audit)
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
