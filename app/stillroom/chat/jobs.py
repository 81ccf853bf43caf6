"""Long readings that go on in the background, and after a restart."""

import json
import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stillroom.core.errors import Cancelled
from stillroom.core.principal import Principal
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import Database
from stillroom.tools.notebook import Notebook
from stillroom.workers.cpu import Foreground

_POLL_SECONDS = 0.1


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

    def waiting(self, principal: Principal) -> list[Job]:
        """The oldest first."""
        sql = "SELECT id, conversation_id, question, tool, arguments FROM jobs JOIN turns ON id = turn_id ORDER BY id"
        rows = self._data.personal(principal).run(sql)
        return [Job(turn, chat, asked, tool, json.loads(arguments)) for turn, chat, asked, tool, arguments in rows]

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
        """A question takes the model away at once. The step is then done again."""
        while not stop.is_set():
            if self._foreground.wait_until_free(_POLL_SECONDS):
                giving_way = _GivingWay(stop, self._foreground)
                try:
                    return work(giving_way)
                except Cancelled:
                    if not threading.Event.is_set(giving_way):
                        raise
        raise Cancelled


class _GivingWay(threading.Event):
    def __init__(self, stop: threading.Event, foreground: Foreground) -> None:
        super().__init__()
        self._stop = stop
        self._foreground = foreground

    def is_set(self) -> bool:
        if self._stop.is_set() or not self._foreground.wait_until_free(0):
            self.set()
        return super().is_set()

    def wait(self, timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self.is_set() and time.monotonic() < deadline:
            super().wait(_POLL_SECONDS)
        return self.is_set()
