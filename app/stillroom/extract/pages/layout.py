"""Turn a page's lines into paragraphs, tables and headings, told apart by their place and type."""

import itertools
import re
from collections import Counter

from stillroom.extract.blocks import Extraction
from stillroom.extract.lines import Box, Line, enclose
from stillroom.extract.pages.columns import flows
from stillroom.extract.pages.grouping import aligned, groups
from stillroom.extract.pages.rows import Row, rows_of

_LONGEST_HEADING = 160
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-‐]$")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


class Layout:
    """For one document. It learns the size of its body text, and its words, as it goes."""

    def __init__(self, extraction: Extraction) -> None:
        self._extraction = extraction
        self._sizes: Counter[float] = Counter()
        self._words: set[str] = set()

    def add(self, lines: list[Line]) -> None:
        """Lines of one page that run in one direction."""
        if not lines:
            return
        recognised = lines[0].paragraph is None
        sizes = Counter[float]() if recognised else self._sizes
        after_a_break = False
        for line in lines:
            sizes[round(line.size, 0 if recognised else 1)] += len(line.text)
            words, broken = _WORD.findall(line.text.lower()), line.text.endswith(("-", "‐", "\xad"))
            self._words.update(words[after_a_break : len(words) - broken])
            after_a_break = broken
        body_size = sizes.most_common(1)[0][0]
        for flow in flows(lines):
            for group, is_table in groups(list(rows_of(flow, self._join))):
                box = enclose(line.box for row in group for line in row.lines)
                if is_table:
                    self._extraction.table(([cell.replace("\xad", "") for cell in row] for row in aligned(group)), box)
                else:
                    self._add_text(group, box, body_size)

    def _add_text(self, group: list[Row], box: Box, body_size: float) -> None:
        first, left, right = group[0], min(row.left for row in group), max(row.right for row in group)
        text = " ".join(first.cells)
        for above, row in itertools.pairwise(group):
            text = self._join(text, " ".join(row.cells), short=above.right - left < 0.6 * (right - left))
        text, size = text.replace("\xad", ""), first.main.size
        larger = size > (1.15 if first.main.paragraph is not None else 1.4) * body_size
        stands_out = larger or (first.bold and size > 0.95 * body_size)
        if stands_out and len(text) <= _LONGEST_HEADING and re.search(r"[^\W\d]{2}", text) and text[0] != "(":
            self._extraction.heading(text, -round(size) - 0.5 * text.isupper(), box)
        else:
            self._extraction.paragraph(text, box)

    def _join(self, text: str, line: str, *, short: bool = False) -> str:
        if text.endswith("\xad"):
            return text[:-1] + line
        if (head := _BROKEN.search(text[-40:])) and (tail := _WORD.match(line)):
            return text[: None if self._is_compound(head[1], tail[0]) else -1] + line
        if short:
            return f"{text}\n{line}"
        return text + line if _UNSPACED.match(text[-1] + line[0]) or re.match(r"\w-", text[-2:]) else f"{text} {line}"

    def _is_compound(self, head: str, tail: str) -> bool:
        """Whether a hyphen at the end of a line belongs to the word, going by the rest of the document."""
        if (head + tail).lower() in self._words:
            return False
        if head.isupper() != tail[0].isupper() or f"{head}-{tail}".lower() in self._words:
            return True
        return all(len(word) > 3 and word.lower() in self._words for word in (head, tail))
