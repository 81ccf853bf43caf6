"""What a review costs.

python -m tests.benchmarks.reviews cell MODEL COUNT FILE...   a cell, beside the same question in a chat
python -m tests.benchmarks.reviews scale                      30 documents, beside 300, with a scripted model
python -m tests.benchmarks.reviews table                      the window at 2,000 rows by 30 columns, beside 20 rows
"""

import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from stillroom.core.column import Column, ValueKind
from stillroom.core.paths import Folders
from stillroom.evidence.values import Value
from stillroom.reviews.records import Cell, Run, State
from stillroom.workspace import Workspace
from tests.support.library import Library
from tests.support.reviews import ENDS, PETS, RENT, fill, lease


@contextmanager
def new_library():
    with tempfile.TemporaryDirectory() as name:
        folders = replace(Folders.from_environment(), home=Path(name, "home"), keys=Path(name, "keys"))
        with Workspace(folders) as workspace:
            yield Library(workspace, Path(name, "files"))


def seconds(work, *arguments, **options):
    started = time.monotonic()
    work(*arguments, **options)
    return time.monotonic() - started


def cell(model, count, *files):
    """The template's first `count` columns, for all files. The chat is asked of the last file alone."""
    with new_library() as library:
        workspace, user, stop = library.workspace, library.owner, threading.Event()
        library.add(*map(Path, files))
        columns = workspace.review_templates.find(user, "contracts").columns[: int(count)]
        workspace.chat.warm(user, stop, model)
        workspace.reviews.create(user, "All", ["Documents"], columns)
        ends = [time.monotonic() for _ in workspace.filling.fill(user, "All", stop, model)] + [time.monotonic()]
        in_a_review = (ends[-1] - ends[-1 - len(columns)]) / len(columns)
        last = library.documents()[-1].id
        in_a_chat = sum(seconds(library.ask, each.asked, documents=[last], model=model) for each in columns)
        in_a_chat /= len(columns)
        print(f"a cell: {in_a_review:.1f} s; in a chat: {in_a_chat:.1f} s; ratio {in_a_review / in_a_chat:.2f}")


def add_leases(library, count):
    library.add(*(library.write(f"{number:04}.txt", lease(f"EUR {number + 100}")) for number in range(count)))


def scale():
    for count in (30, 300):
        with new_library() as library:
            add_leases(library, count)
            library.workspace.checker.reader = lambda: None
            library.workspace.reviews.create(library.owner, "Leases", ["Documents"], [RENT, ENDS, PETS])
            print(f"{count} documents: {seconds(fill, library.workspace):.1f} s")


def table():
    from PySide6.QtWidgets import QApplication

    from stillroom.desktop.reviews.grid import Grid
    from stillroom.reviews.typed import summary

    app = QApplication([])
    for count in (20, 2000):
        with new_library() as library:
            reviews, user = library.workspace.reviews, library.owner
            add_leases(library, count)
            columns = [Column(ValueKind.AMOUNT, f"What is fee {number}?") for number in range(30)]
            reviews.set_run(user, (id := reviews.create(user, "Fees", ["Documents"], columns).id), Run.PAUSED)
            with (store := reviews.store(user)).database.transaction():
                for row, column in reviews.table(user, id).places():
                    value = Value(f"EUR {row.id * column.id % 9973:,}")
                    store.put_cell(id, (row.id, column.id), Cell(version=row.version, wording=1), value)
            times, loaded, grid = {"load": seconds(reviews.table, user, id)}, reviews.table(user, id), Grid()
            grid.resize(900, 600)
            grid.show()
            times["show"] = seconds(lambda grid=grid, loaded=loaded: (grid.show_table(loaded), app.processEvents()))
            times["draw"] = seconds(grid.viewport().repaint)
            times["sort"] = seconds(grid.sort_by, 3)
            times["total"] = seconds(summary, loaded, loaded.columns[3], loaded.rows)
            times["filter"] = seconds(grid.filter, "eur 77", State.UNVERIFIED)
            times["a new cell"] = seconds(reviews.updated, user, loaded)
            print(f"{count} rows:", ", ".join(f"{name} {1000 * each:.0f} ms" for name, each in times.items()))


if __name__ == "__main__":
    {"cell": cell, "scale": scale, "table": table}[sys.argv[1]](*sys.argv[2:])
