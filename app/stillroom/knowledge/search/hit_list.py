"""Write a search's hits as a CSV file."""

import csv
from collections.abc import Iterable
from pathlib import Path

from stillroom.core.citation import Passage
from stillroom.core.errors import InvalidInput


def export_hits(passages: Iterable[Passage], path: Path) -> int:
    """Return how many there were."""
    count = 0
    try:
        with path.open("w", encoding="utf-8-sig", newline="") as file:  # Without the mark, Excel garbles accents.
            table = csv.writer(file, quoting=csv.QUOTE_ALL)
            table.writerow(["source", "document", "part", "page", "heading", "score", "text"])
            for hit in passages:
                source, document, part, heading, text = map(
                    _inert, (hit.source, hit.document, hit.part, hit.heading, hit.text)
                )
                table.writerow([source, document, part, hit.page, heading, round(hit.score, 4), text])
                count += 1
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written: {error.strerror}.") from error
    return count


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
