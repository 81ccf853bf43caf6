"""The years that a question, a column or a row names."""

import itertools
import re
from collections.abc import Sequence

from stillroom.core.calculation import Figure

_YEAR = re.compile(r"(?<![\d,.$])((?:19|20)\d\d)(?!\d|[,.]\d)|\b(?i:FY|fiscal) ?['’]?(\d\d)(?!\d)")
_CENTURY_TURNS = 70


def years_in(text: str) -> list[int]:
    return [
        int(whole) if whole else int(short) + (2000 if int(short) < _CENTURY_TURNS else 1900)
        for whole, short in _YEAR.findall(text)
    ]


def without_years(text: str) -> str:
    return _YEAR.sub("", text).strip()


def year_of(figure: Figure) -> int | None:
    """Its column's, or else its row's. None if that names several."""
    found = set(years_in(figure.column) or years_in(figure.label))
    return found.pop() if len(found) == 1 else None


def shared_opening(titles: Sequence[str]) -> str:
    """The words before the periods of several columns, such as "Year ended December 31,"."""
    in_step = zip(*(title.split()[:-1] for title in titles), strict=False)
    shared = itertools.takewhile(lambda words: len(set(words)) == 1 and not years_in(words[0]), in_step)
    return " ".join(words[0] for words in shared) if len(titles) > 1 else ""
