"""What a store remembers of the folders that its sources follow."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from stillroom.core.text import counted
from stillroom.knowledge.watching.survey import Stamp
from stillroom.storage.database import Database


class State(StrEnum):
    FOLLOWING = "following"
    MISSING = "missing"
    EMPTY = "empty"
    ASKING = "asking"
    """Many files have gone at once. New and changed ones are still taken in."""


@dataclass(frozen=True)
class Watch:
    source_id: str
    folder: Path
    state: State
    gone: int
    """How many files have gone whose documents are kept until the user says otherwise."""

    @property
    def description(self) -> str:
        return {
            State.FOLLOWING: f"Following {self.folder}",
            State.MISSING: f"Paused, because {self.folder} cannot be found. Nothing has been deleted.",
            State.EMPTY: f"Paused, because {self.folder} is suddenly empty. Nothing has been deleted.",
            State.ASKING: f"{counted(self.gone, 'file')} went from {self.folder} at once. Nothing has been deleted.",
        }[self.state]


class WatchTable:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> dict[str, Watch]:
        rows = self._database.run("SELECT source_id, folder, state, gone FROM watches")
        return {id: Watch(id, Path(folder), State(state), gone) for id, folder, state, gone in rows}

    def start(self, source_id: str, folder: Path) -> None:
        with self._database.transaction():
            self._database.run("DELETE FROM watched_files WHERE source_id = ?", source_id)
            self._database.run(
                "INSERT INTO watches VALUES (?1, ?2, ?3, 0) ON CONFLICT DO UPDATE"
                " SET folder = ?2, state = ?3, gone = 0",
                *(source_id, str(folder), State.FOLLOWING),
            )

    def end(self, source_id: str) -> None:
        self._database.run("DELETE FROM watches WHERE source_id = ?", source_id)

    def set_state(self, source_id: str, state: State, gone: int) -> None:
        self._database.run("UPDATE watches SET state = ?, gone = ? WHERE source_id = ?", state, gone, source_id)

    def stamps(self, source_id: str) -> dict[str, Stamp]:
        rows = self._database.run("SELECT path, size, modified FROM watched_files WHERE source_id = ?", source_id)
        return {path: (size, modified) for path, size, modified in rows}

    def problems(self, source_id: str) -> dict[str, str]:
        sql = "SELECT path, problem FROM watched_files WHERE source_id = ? AND problem IS NOT NULL"
        return dict(self._database.run(sql, source_id))

    def is_declined(self, source_id: str, sha256: str) -> bool:
        """Whether the user has deleted the document of a file with this content."""
        return bool(
            self._database.value("SELECT 1 FROM declined WHERE source_id = ? AND sha256 = ?", source_id, sha256)
        )

    def remember(self, source_id: str, path: str, stamp: Stamp, problem: str | None = None) -> None:
        sql = "REPLACE INTO watched_files SELECT source_id, ?, ?, ?, ? FROM watches WHERE source_id = ?"
        self._database.run(sql, path, *stamp, problem, source_id)

    def forget(self, source_id: str, paths: Iterable[str]) -> None:
        sql = "DELETE FROM watched_files WHERE source_id = ? AND path = ?"
        self._database.run_many(sql, [(source_id, path) for path in paths])
