"""Long readings that go on in the background, and after a restart."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stillroom.core.errors import Cancelled
from stillroom.core.principal import Principal
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import Database
from stillroom.tools.notebook import Notebook
from stillroom.workers.cpu import Foreground


@dataclass(frozen=True)
class Job:
    turn: int
    chat: str
    question: str
    tool: str
    arguments: Any


class Jobs:
    """Kept in the user's personal store."""

    def __init__(self, data: DataFolder, foreground: Foreground) -> None:
        self._data = data
        self._foreground = foreground
        self._on_hold: set[int] = set()

    def waiting(self, principal: Principal) -> list[Job]:
        """The oldest first."""
        sql = "SELECT id, conversation_id, question, tool, arguments FROM jobs JOIN turns ON id = turn_id ORDER BY id"
        rows = self._data.personal(principal).run(sql)
        return [Job(turn, chat, asked, tool, json.loads(arguments)) for turn, chat, asked, tool, arguments in rows]

    def next(self, principal: Principal, chat: str | None = None) -> Job | None:
        """The one to take up now, of any chat or of that one. One that is on hold waits for the next start."""
        due = (each for each in self.waiting(principal) if each.turn not in self._on_hold)
        return next((each for each in due if chat in (None, each.chat)), None)

    def hold(self, job: Job) -> None:
        """It has failed for a cause that trying again at once would not mend."""
        self._on_hold.add(job.turn)

    def add(self, principal: Principal, turn: int, tool: str, arguments: Any) -> None:
        sql = "INSERT OR IGNORE INTO jobs SELECT id, ?, ? FROM turns WHERE id = ?"
        self._data.personal(principal).run(sql, tool, json.dumps(arguments), turn)

    def remove(self, principal: Principal, turn: int) -> bool:
        return bool(self._data.personal(principal).run("DELETE FROM jobs WHERE turn_id = ? RETURNING 1", turn))

    def notebook(self, principal: Principal, turn: int) -> Notebook:
        return _StoredNotebook(self._data.personal(principal), turn, self._foreground)


class _StoredNotebook(Notebook):
    def __init__(self, database: Database, turn: int, foreground: Foreground) -> None:
        self._database = database
        self._turn = turn
        self._foreground = foreground

    def recall(self, step: str) -> str | None:
        if not self._database.value("SELECT 1 FROM jobs WHERE turn_id = ?", self._turn):
            raise Cancelled  # Or its chat has been deleted.
        sql = "SELECT result FROM job_steps WHERE turn_id = ? AND step = ?"
        result: str | None = self._database.value(sql, self._turn, step)
        return result

    def keep(self, step: str, result: str) -> None:
        self._database.run(
            "REPLACE INTO job_steps SELECT turn_id, ?, ? FROM jobs WHERE turn_id = ?", step, result, self._turn
        )

    def patiently(self, work: Callable[[threading.Event], str], stop: threading.Event) -> str:
        return self._foreground.patiently(work, stop)
