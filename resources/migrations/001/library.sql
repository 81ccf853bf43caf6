-- Their keys are in keys.json. A name is unique in the whole library, since it is all that a sign-in gives.
CREATE TABLE users (
    name TEXT PRIMARY KEY,
    organisation TEXT NOT NULL,
    role TEXT NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    vault_mode INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT INTO users (name, organisation, role) VALUES ('owner', 'default', 'admin');

CREATE TABLE grants (
    source_id TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    user TEXT NOT NULL,         -- Or '' for the whole of the source's organisation.
    level TEXT NOT NULL,        -- 'read' or 'write'.
    PRIMARY KEY (user, source_id)
) STRICT, WITHOUT ROWID;

-- Every request that has left this computer.
CREATE TABLE contacts (
    time REAL NOT NULL,
    organisation TEXT NOT NULL,
    user TEXT NOT NULL,
    host TEXT NOT NULL,
    purpose TEXT NOT NULL,      -- A tool's name, or what else it was for.
    sent_bytes INTEGER NOT NULL
) STRICT;

-- Each organisation has a chain of its own, so that not even a gap in the numbers tells of another.
-- A call that runs has two rows: 'started' before it, and its outcome, which names that row in `ends`, after it.
CREATE TABLE audit (
    organisation TEXT NOT NULL,
    number INTEGER NOT NULL,
    time REAL NOT NULL,
    user TEXT NOT NULL,
    action TEXT NOT NULL,
    is_call INTEGER NOT NULL,   -- Whether the action is a tool's name.
    status TEXT NOT NULL,
    seconds REAL NOT NULL,
    ends INTEGER,
    details TEXT NOT NULL,      -- JSON.
    hash BLOB NOT NULL,         -- HMAC-SHA256 of the previous row's hash and this row's other columns.
    PRIMARY KEY (organisation, number)
) STRICT, WITHOUT ROWID;
CREATE INDEX audit_by_kind ON audit (organisation, user, action, status, time) WHERE status != 'started';

-- These two follow from the log, and let the viewer answer without reading it all.
CREATE TABLE audit_unfinished (
    organisation TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (organisation, number) ON CONFLICT IGNORE
) STRICT, WITHOUT ROWID;
CREATE TABLE audit_days (
    organisation TEXT NOT NULL,
    day TEXT NOT NULL,          -- By the local time when it was written.
    action TEXT NOT NULL,
    user TEXT NOT NULL,
    status TEXT NOT NULL,
    calls INTEGER NOT NULL,
    PRIMARY KEY (organisation, day, action, user, status)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER audit_is_summed AFTER INSERT ON audit BEGIN
    INSERT INTO audit_unfinished SELECT NEW.organisation, NEW.number WHERE NEW.status = 'started';
    DELETE FROM audit_unfinished WHERE organisation = NEW.organisation AND number = NEW.ends;
    INSERT INTO audit_days
    SELECT NEW.organisation, date(NEW.time, 'unixepoch', 'localtime'), NEW.action, NEW.user, NEW.status, 1
    WHERE NEW.is_call AND NEW.status != 'started' ON CONFLICT DO UPDATE SET calls = calls + 1;
END;

CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
CREATE TRIGGER audit_is_never_shortened BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
CREATE TRIGGER audit_only_grows_at_its_end BEFORE INSERT ON audit
WHEN NEW.number <= (SELECT max(number) FROM audit WHERE organisation = NEW.organisation)
BEGIN SELECT RAISE(ABORT, 'The audit log is append-only'); END;
