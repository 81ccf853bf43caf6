CREATE TABLE users (
    name TEXT PRIMARY KEY,
    organisation TEXT NOT NULL,
    role TEXT NOT NULL
) STRICT;

INSERT INTO users VALUES ('owner', 'default', 'admin');
