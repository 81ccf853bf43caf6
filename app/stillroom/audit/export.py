"""Write entries of the log as CSV or as JSON Lines."""

import csv
import io
import json
import threading
from collections.abc import Iterable
from pathlib import Path

from stillroom.audit.entries import Entry
from stillroom.core.errors import Cancelled
from stillroom.core.text import as_cell
from stillroom.storage.files import exporting

_HEADER = ("number", "time", "user", "action", "status", "seconds", "details")


def export_entries(entries: Iterable[Entry], path: Path, stop: threading.Event, *, replace: bool) -> int:
    """As CSV if the name ends so. Return how many there were."""
    count, as_csv = 0, path.suffix.lower() == ".csv"
    with exporting(path, replace=replace) as binary:
        # Without the mark, Excel garbles accents.
        file = io.TextIOWrapper(binary, "utf-8-sig" if as_csv else "utf-8", newline="")
        table = csv.writer(file, quoting=csv.QUOTE_ALL)
        if as_csv:
            table.writerow(_HEADER)
        for entry in entries:
            if stop.is_set():
                raise Cancelled
            if as_csv:
                table.writerow(as_cell(str(value)) for value in (*entry.as_record().values(), entry.summary))
            else:
                file.write(json.dumps(entry.as_record() | {"details": entry.details}) + "\n")
            count += 1
        file.detach()
    return count
