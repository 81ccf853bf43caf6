"""The store on this computer: encrypted SQLite, with FTS5 and sqlite-vec."""
