"""Find the words of a text among the words of a page."""

import bisect
import re
import unicodedata
from collections.abc import Sequence

from stillroom.core.structure import Box

Word = tuple[str, Box]
_TOKEN = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")
_LEAST_INSIDE_A_WORD = 4


def bare(text: str) -> str:
    """Letters and digits alone, so that ligatures, accents, hyphens and spaces make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


class PageWords:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = [(letters, box) for text, box in words if (letters := bare(text))]
        self._letters = "".join(letters for letters, _ in self._words)
        self._starts = [0]
        for letters, _ in self._words:
            self._starts.append(self._starts[-1] + len(letters))

    def locate(self, text: str) -> list[tuple[int, list[Box]]]:
        """For each word of the text that is found: where it starts in the text, and its boxes.

        A table or a column may be in another order on the page, so the text is matched run by run, the longest first.
        """
        tokens = [(match.start(), letters) for match in _TOKEN.finditer(text) if (letters := bare(match[0]))]
        free, edges, found, at, after = self._letters, set(self._starts), [], 0, 0
        while at < len(tokens):
            run, places, count = "", list[int](), 0
            for _, letters in tokens[at:]:
                longer = (
                    [p for p in places if free.startswith(letters, p + len(run))] if run else _places(free, letters)
                )
                if not longer:
                    break
                run, places, count = run + letters, longer, count + 1
            whole = [place for place in places if {place, place + len(run)} <= edges]
            if places := whole or (places if len(run) >= _LEAST_INSIDE_A_WORD else []):
                place = start = min(places, key=lambda place: (place < after, abs(place - after)))
                for offset, letters in tokens[at : at + count]:
                    found.append((offset, self._boxes(place, place := place + len(letters))))
                free, after = free[:start] + " " * len(run) + free[place:], place
            at += count if places else 1
        return found

    def find(self, text: str) -> list[Box]:
        """Of every occurrence."""
        letters = bare(text)
        return [box for at in _places(self._letters, letters) for box in self._boxes(at, at + len(letters))]

    def _boxes(self, start: int, end: int) -> list[Box]:
        first, last = bisect.bisect(self._starts, start) - 1, bisect.bisect_left(self._starts, end)
        return [box for _, box in self._words[first:last]]


def joined(boxes: Sequence[Box]) -> list[Box]:
    """Neighbours on a line become one."""
    lines: list[Box] = []
    for left, top, right, bottom in dict.fromkeys(boxes):
        last, height = lines[-1] if lines else None, bottom - top
        if last and abs(last[1] - top) < height / 2 and -height < left - last[2] < height:
            lines[-1] = last[0], min(last[1], top), max(last[2], right), max(last[3], bottom)
        else:
            lines.append((left, top, right, bottom))
    return lines


def _places(letters: str, wanted: str) -> list[int]:
    return [match.start() for match in re.finditer(f"(?={re.escape(wanted)})", letters)] if wanted else []
