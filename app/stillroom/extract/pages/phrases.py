"""Gather a table's words into phrases, each of which is in one cell or reaches over several."""

import bisect
import re
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.extract.lines import Line
from stillroom.extract.tables.headers import is_amount

CURRENCY_SIGNS = {"$", "€", "£", "¥", "("}
CLOSERS = {"%", ")", ")%", "%)"}
_FIGURE_END = re.compile(r"[0-9)—–-]$")
_LEADERS = re.compile(r"\s*(?:[.·…_]\s?){4,}")


@dataclass(eq=False)
class Phrase:
    words: list[Line]
    before: str = ""
    after: str = ""
    """Signs that are set apart from their figure."""

    @property
    def text(self) -> str:
        return self.before + without_leaders(" ".join(word.text for word in self.words)) + self.after

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def middle(self) -> float:
        """Of its height."""
        return (self.words[0].top + self.words[0].bottom) / 2

    @property
    def size(self) -> float:
        return self.words[0].size


def without_leaders(text: str) -> str:
    """Without the dots that lead the eye from a label to its figure."""
    return _LEADERS.sub(" ", text).strip() if len(text) > 3 else text


def phrases_of(words: Sequence[Line], column_cuts: Sequence[float]) -> list[Phrase]:
    """From the top down, and from left to right."""
    found = []
    for level in _on_one_line([word for word in words if without_leaders(word.text)]):
        phrases, waiting = list[Phrase](), ""
        for word in level:
            if word.text in CURRENCY_SIGNS and word is not level[-1]:
                waiting += word.text
            elif word.text in CLOSERS and phrases and _FIGURE_END.search(phrases[-1].text):
                phrases[-1].after += word.text
            elif phrases and not waiting and _go_together(phrases[-1], word, column_cuts):
                phrases[-1].words.append(word)
            else:
                phrases.append(Phrase([word], waiting))
                waiting = ""
        found += phrases
    return found


def _on_one_line(words: Sequence[Line]) -> list[list[Line]]:
    """A label that is centred between two lines is on neither."""
    levels: list[list[Line]] = []
    for word in sorted(words, key=lambda word: word.bottom):
        if levels and word.bottom - levels[-1][0].bottom < 0.3 * word.size:
            levels[-1].append(word)
        else:
            levels.append([word])
    return [sorted(level, key=lambda word: word.left) for level in levels]


def _go_together(phrase: Phrase, word: Line, column_cuts: Sequence[float]) -> bool:
    last = phrase.words[-1]
    letter = (last.width + word.width) / (len(last.text) + len(word.text))
    if phrase.after or word.left - last.right > max(1.15 * letter, 0.4 * word.size):
        return False
    is_parted = bisect.bisect(column_cuts, (last.left + last.right) / 2) != bisect.bisect(
        column_cuts, word.left + letter
    )
    return not (is_parted and is_amount(last.text) and is_amount(word.text))
