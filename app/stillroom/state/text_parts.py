"""A text of any length in parts, and a run of those as HTML that keeps its headings and tables."""

import bisect
import html
import itertools
import re
from collections.abc import Iterator, Sequence

from stillroom.core.structure import CELL_SEPARATOR, Section, Span, TableOutline

_PART = 12_000
_LINE = re.compile(r"\S(?:[^\n\u2029]*\S)?")
_INDENT = 22
_LONGEST_FIGURE = 14


class TextParts:
    def __init__(
        self,
        text: str,
        sections: Sequence[Section] = (),
        tables: Sequence[TableOutline] = (),
        folded: Sequence[Span] = (),
    ) -> None:
        """Of each range that is `folded`, only the first line shows, as a link that has the range's start."""
        self.text = text
        self._folds, self._unfolded = folded, set[int]()
        self._sections, self._tables = sections, tables
        self._edges = [0]
        while (end := self._edges[-1] + _PART) < len(text):
            self._edges.append(text.find("\n", end, end + _PART // 4) + 1 or end)
        self._edges += [len(text)] * (self._edges[-1] < len(text) or not text)

    def __len__(self) -> int:
        return len(self._edges) - 1

    def start_of(self, part: int) -> int:
        return self._edges[part - 1]

    def part_at(self, place: int) -> int:
        return max(1, min(len(self), bisect.bisect(self._edges, place)))

    def toggle(self, start: int) -> None:
        self._unfolded ^= {start}

    def unfold_at(self, place: int) -> bool:
        """Return whether that place was hidden."""
        if is_hidden := self._is_hidden(place):
            self._unfolded.update(fold[0] for fold in [self._fold_at(place)] if fold)
        return is_hidden

    def as_html(self, first: int, last: int) -> tuple[str, list[Span]]:
        """With the range of the text that each of its paragraphs and cells shows, in order. None of those is empty."""
        lines = [each.span() for each in _LINE.finditer(self.text, self._edges[first - 1], self._edges[last])]
        lines = [each for each in lines if not self._is_hidden(each[0])]
        pieces, shown = list[str](), list[Span]()
        for table, run in itertools.groupby(lines, lambda line: self._table_at(line[0])):
            if table is None:
                shown += (paragraphs := list(run))
                pieces += map(self._paragraph, paragraphs)
                continue
            rows = [(line, list(self._cells(line))) for line in run]
            shown += (cell for _, cells in rows for cell in cells if cell[0] < cell[1])
            pieces.append(f"<table>{''.join(self._row(table, *each) for each in rows)}</table>")
        return "".join(pieces), shown

    def _table_at(self, place: int) -> TableOutline | None:
        at = bisect.bisect(self._tables, place, key=lambda each: each.start) - 1
        return self._tables[at] if at >= 0 and place < self._tables[at].end else None

    def _fold_at(self, place: int) -> Span | None:
        at = bisect.bisect(self._folds, place, key=lambda each: each[0]) - 1
        return self._folds[at] if at >= 0 and place < self._folds[at][1] else None

    def _is_hidden(self, place: int) -> bool:
        return bool((fold := self._fold_at(place)) and fold[0] < place and fold[0] not in self._unfolded)

    def _paragraph(self, line: Span) -> str:
        if fold := self._fold_at(line[0]):
            words = self._words(line) if fold[0] < line[0] else f'<a href="#{fold[0]}">{self._words(line)}</a>'
            return f'<p style="margin-left: {_INDENT * (1 + (fold[0] < line[0]))}px">{words}</p>'
        at = bisect.bisect(self._sections, line[0], key=lambda each: each.start) - 1
        section = self._sections[at] if at >= 0 and self._sections[at].start == line[0] else None
        if section and (section.is_heading or not section.number):
            return f"<h{min(section.level, 4)}>{self._words(line)}</h{min(section.level, 4)}>"
        indent = _INDENT * section.number.count("(") if section else 0
        return f'<p style="margin-left: {indent}px">{self._words(line)}</p>'

    def _cells(self, line: Span) -> Iterator[Span]:
        start = line[0] - 1
        for cell in f" {self.text[slice(*line)]} ".split(CELL_SEPARATOR):
            own = start + len(cell) - len(cell.lstrip())
            yield own, own + len(cell.strip())
            start += len(cell) + len(CELL_SEPARATOR)

    def _row(self, table: TableOutline, line: Span, cells: Sequence[Span]) -> str:
        is_near_the_top = table.header_rows and line[0] - table.start < _PART
        tag = "th" if is_near_the_top and self.text.count("\n", table.start, line[0]) < table.header_rows else "td"
        return f"<tr>{''.join(self._cell(tag, cell) for cell in cells)}</tr>"

    def _cell(self, tag: str, span: Span) -> str:
        """A figure that is broken over two lines would be misread."""
        is_short = span[1] - span[0] <= _LONGEST_FIGURE
        return f"<{tag}{' class=unbroken' if is_short else ''}>{self._words(span)}</{tag}>"

    def _words(self, span: Span) -> str:
        return f'<span style="white-space: pre-wrap">{html.escape(self.text[slice(*span)])}</span>'
