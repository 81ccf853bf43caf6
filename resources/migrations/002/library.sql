-- Raised by a password reset. A session or an API key from before that is refused.
ALTER TABLE users ADD COLUMN resets INTEGER NOT NULL DEFAULT 0;
