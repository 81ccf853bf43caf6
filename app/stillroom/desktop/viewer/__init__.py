"""A document, open at a passage."""
