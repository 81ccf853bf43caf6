"""Make a new personal store from what is intact of a damaged one."""

import hashlib
from contextlib import closing, suppress
from pathlib import Path

import apsw

from stillroom.core.principal import Principal
from stillroom.storage.database import Database
from stillroom.storage.migrations import open_database
from stillroom.storage.salvage import Row, Salvage

_TABLES = (
    *("settings", "sources", "documents", "originals", "scans", "watches", "declined"),
    *("deleted", "versions", "trash", "trashed_originals"),
    *("conversations", "turns", "images", "permissions", "jobs", "job_steps", "chains", "chain_versions", "chain_runs"),
    *("reviews", "review_columns", "review_rows", "review_cells", "review_evidence", "review_history"),
    *("notes", "tags"),
)
"""Each after those that it refers to. The search indexes are not among them: they are made again."""
_BEYOND_ANY_REVISION = 1 << 40
_PROVED_BY_A_HASH = ("documents", "originals", "trashed_originals")
"""Their rows go in even from a damaged page, since a document stays only if its file is whole."""


def mend(damaged: Path, target: Path, key: bytes, user: Principal) -> bool:
    """Return whether anything may have been lost."""
    with closing(Salvage(damaged, key)) as salvage, closing(open_database(target, key, "personal")) as mended:
        with mended.transaction():
            for table in (each for each in _TABLES if not salvage.lacks(each)):
                for row in salvage.rows(table):
                    if row.is_sure or table in _PROVED_BY_A_HASH:
                        _insert(mended, table, row, user)
            for row in (row for row in salvage.rows_at_once("watched_files") if row.is_sure):
                _insert(mended, "watched_files", row, user)
            for table, parts in (("documents", "originals"), ("trash", "trashed_originals")):
                _drop_broken_files(mended, table, parts)
            mended.run("UPDATE documents SET status = 'queued', rebuild = NULL, error = NULL, chunks = 0")
        return bool(salvage.incomplete)


def _insert(database: Database, table: str, row: Row, user: Principal) -> None:
    values = dict(row.values)
    with suppress(apsw.ConstraintError):  # What it belongs to is lost.
        if table == "documents":  # The vault's own row may be lost, and is made with the usual settings.
            database.run(
                "INSERT INTO sources SELECT ?, ?, ?, 'My vault', '', unixepoch(), 'structural', 1024, 100, ?"
                " WHERE NOT EXISTS (SELECT 1 FROM sources)",
                *(row["source_id"], user.organisation, user.user, '{"distance": null}'),
            )
            values["source_id"] = database.value("SELECT id FROM sources")
        elif table == "turns":  # So may its chat's, which then asks before each outgoing call.
            sql = "INSERT OR IGNORE INTO conversations (id, title, updated, used_vault) VALUES (?, ?, ?, 1)"
            database.run(sql, row["conversation_id"], row["question"][:60], row["asked"])
        elif table in ("review_columns", "review_rows"):  # Or its review's, which then finds no documents.
            sql = "INSERT OR IGNORE INTO reviews VALUES (?1, ?1, ?1, '[]', '[]', 'paused', unixepoch(), 0, ?2)"
            database.run(sql, row["review_id"], _BEYOND_ANY_REVISION)
        sql = f"REPLACE INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        database.run(sql, *values.values())


def _drop_broken_files(database: Database, table: str, parts: str) -> None:
    for id, sha256 in database.run(f"SELECT id, sha256 FROM {table}"):
        rows = database.run(f"SELECT data FROM {parts} WHERE document_id = ? ORDER BY part", id)
        if hashlib.sha256(b"".join(data for (data,) in rows)).hexdigest() != sha256:
            database.run(f"DELETE FROM {table} WHERE id = ?", id)
