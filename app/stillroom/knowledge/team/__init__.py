"""The store that a team shares: PostgreSQL, with its full-text index and pgvector."""
