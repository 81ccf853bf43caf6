"""Check that an organisation's log is what was written."""

import threading
from dataclasses import dataclass

from stillroom.audit.log import HEAD_LOST, AuditLog
from stillroom.core.errors import Cancelled
from stillroom.core.text import counted

_BATCH = 5000


@dataclass(frozen=True)
class Verification:
    first_bad: int | None
    """The number of the first entry that is not as it was written, or is missing."""
    description: str

    @property
    def ok(self) -> bool:
        return self.first_bad is None


def verify(log: AuditLog, organisation: str, stop: threading.Event) -> Verification:
    heads = log.head.read()  # Before the rows, or it could be ahead of them.
    known, known_hash = (heads or {}).get(organisation, (0, ""))
    count, previous, lost = 0, b"", None
    sql = f"SELECT * FROM audit WHERE organisation = ? AND number > ? ORDER BY number LIMIT {_BATCH}"
    while rows := log.database.run(sql, organisation, count or float("-inf")):
        if stop.is_set():
            raise Cancelled
        for *row, stored in rows:
            count += 1
            if count < row[1] and count <= known:
                return Verification(count, _missing(count, min(row[1] - 1, known)))
            if stored != log.link(previous, row) or (count == known and stored.hex() != known_hash):
                return Verification(row[1], f"Entry {row[1]} has been changed or inserted.")
            previous, lost = stored, lost or (count if (row[3], row[4]) == ("", HEAD_LOST) else None)
    if count < known:
        return Verification(count + 1, f"{_missing(count + 1, known)} The end of the log has been cut off.")
    if lost or heads is None:
        first = lost or count + 1
        cause = f"{log.head.path.name}, which says where the log ends, was removed or altered"
        return Verification(first, f"Entries may have been cut off before entry {first}: {cause}.")
    fingerprint = f", ending in {previous.hex()[:16]}" if count else ""
    return Verification(None, f"The log is whole: {counted(count, 'row')}{fingerprint}.")


def _missing(first: int, last: int) -> str:
    return f"Entry {first} is missing." if first == last else f"Entries {first} to {last} are missing."
