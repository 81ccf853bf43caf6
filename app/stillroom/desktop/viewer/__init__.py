"""The reader: a document's pages, text or sheets, open at a passage."""
