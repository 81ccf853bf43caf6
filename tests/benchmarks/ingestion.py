"""How fast files become searchable, how that scales, and the memory that it takes.

python -m tests.benchmarks.ingestion pages PDF...     by keyword and by vector, beside PyMuPDF's plain text
python -m tests.benchmarks.ingestion scale            200 small files, beside 2,000
python -m tests.benchmarks.ingestion memory           a made-up manual of 3,000 pages and 120 MB, beside one of 30
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pymupdf

from stillroom.core.paths import Folders
from stillroom.workspace import Workspace
from tests.benchmarks.memory import Peak
from tests.support.documents import AGREEMENT

WORDS = " ".join(text for page in AGREEMENT for _, text in page).split()


@dataclass
class Run:
    by_keyword: float = 0
    ready: float = 0
    pages: int = 0
    peak_bytes: int = 0
    """Of this process and its children together."""


def ingest(paths):
    run = Run()
    with tempfile.TemporaryDirectory() as folder:
        folders = replace(Folders.from_environment(), home=Path(folder, "home"), keys=Path(folder, "keys"))
        with Workspace(folders) as workspace, closing(Peak()) as peak:
            owner, started = workspace.user, time.monotonic()
            list(workspace.intake.add(owner, paths))
            while (backlog := workspace.indexing.backlog(owner)).documents:
                if not (backlog.unread or run.by_keyword):
                    run.by_keyword = time.monotonic() - started
                time.sleep(0.1)
            run.ready = time.monotonic() - started
            run.peak_bytes = peak.bytes
            documents = workspace.documents.in_source(owner, "Documents")
    assert all(document.status == "ready" for document in documents)
    run.pages = sum(document.pages or 0 for document in documents)
    return run


def prose(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def pages(*paths):
    started = time.monotonic()
    count = sum(page.get_text() is not None for path in paths for page in pymupdf.open(path))
    print(f"PyMuPDF's plain text alone: {count / (time.monotonic() - started):.0f} pages a second, of {count:,}")
    run = ingest(list(map(Path, paths)))
    print(f"searchable by keyword: {run.pages / run.by_keyword:.0f} pages a second")
    print(f"with vectors: {run.pages / run.ready:.1f} pages a second")


def scale():
    chance, seconds = random.Random(0), []
    for count in (200, 2000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                Path(folder, f"{number}.txt").write_text(prose(chance, 120))
            seconds.append(ingest([Path(folder)]).ready)
        print(f"{count:,} files: {seconds[-1]:.1f} s")
    print(f"ten times the files take {seconds[1] / seconds[0]:.1f} times as long")


def write_manual(path, count):
    chance = random.Random(0)
    with pymupdf.open() as manual:
        for number in range(int(count)):
            page = manual.new_page()
            page.insert_text((72, 60), f"Section {number}", fontname="hebo", fontsize=14)
            page.insert_text((72, 80), [prose(chance, 12) for _ in range(25)], fontsize=10)
            noise = pymupdf.Pixmap(pymupdf.csGRAY, 200, 195, chance.randbytes(200 * 195), False)
            page.insert_image((72, 520, 272, 715), pixmap=noise)
        manual.save(path, deflate=True)


def memory():
    for count in (30, 3000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "manual.pdf")
            # Written by another process, so that its memory is not counted.
            subprocess.run([sys.executable, "-m", __spec__.name, "write_manual", path, str(count)], check=True)
            run = ingest([path])
            print(
                f"{count:,} pages, {path.stat().st_size / 1e6:.0f} MB: at most {run.peak_bytes / 1e6:.0f} MB in memory"
            )


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    {job.__name__: job for job in (pages, scale, memory, write_manual)}[sys.argv[1]](*sys.argv[2:])
