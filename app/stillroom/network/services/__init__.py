"""A client for each outside service."""
