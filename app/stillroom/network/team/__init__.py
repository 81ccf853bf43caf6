"""The way to a team's PostgreSQL server."""
