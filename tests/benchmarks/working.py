"""What comparing, reading and searching cost.

python -m tests.benchmarks.working compare              two sheets of 20,000 rows, beside two of 2,000
python -m tests.benchmarks.working window DATA FOLDER   stalls in a PDF of 3,000 pages, and among 10,000 documents

FOLDER keeps the library, as it does for `stress`.
"""

import os
import random
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from stillroom.desktop.app import prepare
from stillroom.evidence.comparing.wording import count_in_words
from tests.benchmarks.reviews import new_library
from tests.benchmarks.stress import Stress
from tests.support.documents import pdf

DOCUMENTS, PAGES = 10_000, 3000


def compare():
    for count in (2000, 20_000):
        draw = random.Random(0)
        rows = [f"R{n},Depot {draw.randrange(9)},{draw.randrange(9999)}" for n in range(count)]
        changed = [f"{row}0" if n % 100 == 0 else row for n, row in enumerate(rows)]
        changed.insert(count // 2, "X1,Depot 2,9")
        with new_library() as library:
            files = {"old.csv": rows, "new.csv": changed}
            ids = [library.put(name, "\n".join(["Ref,Depot,Crates", *lines])).id for name, lines in files.items()]
            started = time.monotonic()
            found = library.workspace.comparisons.between(library.owner, *ids)
            print(f"{time.monotonic() - started:.2f} s: {count_in_words(found.pairs)}")


def read(stress):
    if "long.pdf" not in stress.workspace.documents.names(stress.user, None).values():
        pages = [[(f"{n}. Part {n}", stress.sentences[n])] for n in range(1, PAGES + 1)]
        (path := stress.folder / "long.pdf").write_bytes(pdf(pages))
        stress.add(path, stress.ready() + 1)
    id, started = stress.workspace.documents.find(stress.user, "long.pdf").id, time.monotonic()
    stress.gaps.clear()
    stress.rest(0.05, "opening", lambda: stress.view.backend.reading_wanted.emit(id))
    pages = stress.view.show_page("Reader").viewer.pages
    stress.do("opening", bool, lambda: pages.drawn)
    print(f"The first page shows after {time.monotonic() - started:.2f} s.")
    for page in stress.draw.sample(range(1, PAGES), 30):
        stress.do("turning", partial(pages.turn_to, page), lambda page=page: page in pages.drawn)
    stress.do("finding", lambda: pages.look_for(f"Part {PAGES}", again=False), lambda: pages.found)
    stress.report("The reader")


def search(stress):
    stress.rest(1, "opening", lambda: stress.view.show_page("Search"))
    page, waits = stress.view.show_page("Search"), []
    for word in ("the", "year", "city", "university", "first", "war", "population", "water", "music", "known"):
        before, started = page.list.item(1) and page.list.item(1).text(), time.monotonic()
        stress.do(
            "searching",
            partial(page.query.setText, word),
            lambda before=before: page.list.item(1) and page.list.item(1).text() != before,
        )
        waits.append(time.monotonic() - started)
        stress.rest(0.4, "a hit", lambda: page.list.setCurrentRow(1))
    print(f"From the last key to the hits: median {statistics.median(waits):.2f} s, slowest {max(waits):.2f} s.")
    stress.report("The search page")


def window(data, folder):
    os.environ.update(STILLROOM_KEYS=f"{folder}/keys", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
    prepare(app := QApplication(quitOnLastWindowClosed=False))
    (stress := Stress(Path(data), Path(folder))).large_library(DOCUMENTS)
    stress.rest(5)
    stress.report("Idle")
    read(stress)
    search(stress)
    stress.window.close()
    app.quit()


if __name__ == "__main__":
    {"compare": compare, "window": window}[sys.argv[1]](*sys.argv[2:])
