"""How often a chunk's highlight covers its words on its page, beside PyMuPDF's own search for the chunk's text.

Usage: python -m tests.benchmarks.highlights FOLDER-OF-PDFS [CHUNKS [SEED]]

The words under a highlight are read from the page anew. It counts if they hold 95% of the chunk's letters and digits,
word for word, and hardly more.
"""

import random
import re
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pymupdf

from stillroom.core.paths import Folders
from stillroom.workspace import Workspace


def pieces(text):
    """Runs of three characters within words, so that a word that a hyphen has split still counts."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    return Counter(word[at : at + 3] for word in words for at in range(max(1, len(word) - 2)))


def covers(page, areas, text):
    middles = ((word[4], ((word[0] + word[2]) / 2, (word[1] + word[3]) / 2)) for word in page.get_text("words"))
    under, wanted = pieces(" ".join(w for w, middle in middles if any(middle in area for area in areas))), pieces(text)
    shared = (under & wanted).total()
    return shared >= 0.95 * wanted.total() and shared >= 0.9 * under.total()


def main(folder, count, seed):
    with tempfile.TemporaryDirectory() as name:
        folders = replace(Folders.from_environment(), home=Path(name, "home"), keys=Path(name, "keys"))
        with Workspace(folders) as workspace:
            user, documents = workspace.user, workspace.documents
            list(workspace.intake.add(user, [folder]))
            while workspace.indexing.backlog(user).unread:  # No vectors are needed.
                time.sleep(0.5)
            workspace.indexing.set_paused(user, True)
            passages = [
                each for id in documents.names(user) for each in documents.passages_between(user, id, 0, 1 << 62)
            ]
            ours = theirs = 0
            for passage in sorted(random.Random(seed).sample(passages, count), key=lambda each: each.document):
                with pymupdf.open(folder / passage.document) as file:
                    page, text = file[passage.page - 1], passage.text[passage.lead :]
                    back = pymupdf.Matrix(page.rect.width, page.rect.height) * page.derotation_matrix
                    areas = [pymupdf.Rect(box) * back for box in workspace.pages.locate(user, passage).passage]
                    ours += (covered := covers(page, areas, text))
                    theirs += covers(page, page.search_for(text) or [], text)
                if not covered:
                    print(f"missed: {passage.place}: {text[:80]!r}")
            print(f"covered: {ours} of {count}; by searching for the text: {theirs}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *(int(each) for each in [*sys.argv[2:], *["200", "0"][len(sys.argv[2:]) :]]))
