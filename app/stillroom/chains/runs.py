"""The record of each run of a chain, in its caller's personal store."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from stillroom.chains.running import StepRecord
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.knowledge.documents import Documents
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import IN_LIST
from stillroom.tools.capping import capped

KEPT_CHARACTERS = 20_000
"""Of the inputs, the output, and each step's output and log."""
REMOVED = "It drew on a document that has been deleted, so what it held was removed."
WITHHELD = "It drew on a document that is no longer shared with you."


@dataclass(frozen=True)
class Run:
    chain: str
    version: int | None
    started: float
    seconds: float
    status: str
    inputs: Any = None
    output: Any = None
    error: str = ""
    steps: list[StepRecord] = field(default_factory=list)
    id: int = 0


class Runs:
    def __init__(self, data: DataFolder, documents: Documents, changes: Changes) -> None:
        self._data = data
        self._documents = documents
        self._changes = changes

    def record(self, principal: Principal, run: Run, document_ids: Collection[str]) -> None:
        steps = [asdict(replace(each, output=_cut(each.output), log=_cut(each.log))) for each in run.steps]
        details = {"inputs": _cut(run.inputs), "output": _cut(run.output), "error": run.error, "steps": steps}
        values = (run.chain, run.version, run.started, run.seconds, run.status, json.dumps(sorted(document_ids)))
        sql = "INSERT INTO chain_runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
        self._data.personal(principal).run(sql, *values, json.dumps(details))
        self._changes.publish(Topic.CHAINS)

    def all(self, principal: Principal, chain: str | None = None, most: int = 1000) -> list[Run]:
        """The latest first, without their details."""
        sql = "SELECT chain, version, started, seconds, status, id FROM chain_runs WHERE chain = coalesce(?, chain)"
        rows = self._data.personal(principal).run(f"{sql} ORDER BY id DESC LIMIT ?", chain, most)
        return [replace(Run(*row[:-1]), id=row[-1]) for row in rows]

    def get(self, principal: Principal, id: int) -> Run:
        self.forget_deleted(principal)
        sql = "SELECT chain, version, started, seconds, status, document_ids, details FROM chain_runs WHERE id = ?"
        for *head, document_ids, stored in self._data.personal(principal).run(sql, min(abs(id), 2**62)):
            details = json.loads(stored)
            if self._documents.standing(principal, json.loads(document_ids))[1]:
                details = {"error": WITHHELD}
            return Run(
                *head, **details | {"steps": [StepRecord(**each) for each in details.get("steps", ())], "id": id}
            )
        raise NotFound(f"There is no run {id}.")

    def clear(self, principal: Principal, chain: str) -> None:
        (database := self._data.personal(principal)).run("DELETE FROM chain_runs WHERE chain = ?", chain)
        database.scrub()
        self._changes.publish(Topic.CHAINS)

    def forget_deleted(self, principal: Principal) -> None:
        database = self._data.personal(principal)
        used = [id for (id,) in database.run("SELECT DISTINCT value FROM chain_runs, json_each(document_ids)")]
        if used and (gone := self._documents.standing(principal, used)[0]):
            quoting = f"EXISTS (SELECT 1 FROM json_each(document_ids) WHERE value {IN_LIST})"
            sql = f"UPDATE chain_runs SET document_ids = '[]', details = ? WHERE {quoting}"
            database.run(sql, json.dumps({"error": REMOVED}), json.dumps(sorted(gone)))
            database.scrub()


def _cut(value: Any) -> Any:
    return capped({"value": value}, KEPT_CHARACTERS)["value"]
