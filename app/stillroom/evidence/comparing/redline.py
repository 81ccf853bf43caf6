"""A comparison as a Word document with tracked changes. Accepting them all gives the second document's words."""

import io
import itertools
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from stillroom.core.errors import InvalidInput
from stillroom.evidence.comparing.aligning import Pair
from stillroom.evidence.comparing.changes import changes_between, shared_length
from stillroom.evidence.comparing.units import Form

MOST_CELLS = 200_000
_KEPT, _ADDED, _REMOVED = "", "w:ins", "w:del"
_MOST_COLUMNS = 63
"""Word has no wider table."""

_Piece = tuple[str, str]
"""How it is tracked, and its text."""


def as_redline(pairs: Sequence[Pair], title: str, author: str) -> bytes:
    if sum(len(pair.unit.cells) for pair in pairs if pair.unit.form is Form.ROW) > MOST_CELLS:
        raise InvalidInput(f"A redline can have tables of up to {MOST_CELLS:,} cells.")
    writer = _Writer(title, author)
    for is_a_table, run in itertools.groupby(_without_moves(pairs), lambda pair: pair.unit.form is Form.ROW):
        (writer.add_table if is_a_table else writer.add_prose)(list(run))
    writer.document.save(file := io.BytesIO())
    return file.getvalue()


def _without_moves(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """What has moved is removed where it stood, and added where it stands."""
    gone = sorted((each for each in pairs if each.moved or not each.second), key=lambda each: -each.place)
    for pair in (each for each in pairs if each.second):
        is_in_place = pair.first and not pair.moved
        while is_in_place and gone and gone[-1].place < pair.place:
            yield Pair(gone.pop().first, None)
        yield pair if is_in_place else Pair(None, pair.second)
    yield from (Pair(each.first, None) for each in reversed(gone))


def _tracking(pair: Pair) -> str:
    return _ADDED if not pair.first else _KEPT if pair.second else _REMOVED


def pieces_of(before: str, after: str) -> Iterator[_Piece]:
    """Those that are not added make up `before`, and those that are not removed `after`."""
    edges = [((0, 0), (0, 0)), *((each.before, each.after) for each in changes_between(before, after))]
    edges.append(((len(before), len(before)), (len(after), len(after))))
    for ((_, old_end), (_, new_end)), (old, new) in itertools.pairwise(edges):
        yield from _between(before[old_end : old[0]], after[new_end : new[0]])
        yield from ((_REMOVED, before[slice(*old)]), (_ADDED, after[slice(*new)]))


def _between(before: str, after: str) -> list[_Piece]:
    """The words between two changes are the same, and the spaces beside them may not be."""
    if before.strip() != after.strip() or not (same := after.strip()):
        same = before[: shared_length(before, after)]
    (old_head, _, old_tail), (head, _, tail) = (
        text.partition(same) if same else ("", "", text) for text in (before, after)
    )
    ends = [[(_KEPT, b)] if a == b else [(_REMOVED, a), (_ADDED, b)] for a, b in ((old_head, head), (old_tail, tail))]
    return [*ends[0], (_KEPT, same), *ends[1]]


class _Writer:
    def __init__(self, title: str, author: str) -> None:
        self.document = docx.Document()
        properties = self.document.core_properties
        properties.title, properties.author, properties.comments = title[:250], author, ""
        self._signature = {qn("w:author"): author, qn("w:date"): datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
        self._ids = itertools.count(1)
        self._end = self.document.add_paragraph()
        """Word cannot track the last paragraph's mark, so an empty one comes last. All else goes before it."""

    def add_prose(self, pairs: Sequence[Pair]) -> None:
        for pair in pairs:
            before, after = (each.as_written if each else "" for each in (pair.first, pair.second))
            paragraph = self._end.insert_paragraph_before()
            if level := (pair.second or pair.unit).level:
                paragraph._p.style = f"Heading{min(level, 4)}"
            for tracking, text in pieces_of(before, after):
                first, *others = text.split("\n")
                self._write(paragraph._p, tracking, first)
                for line in others:
                    self._track_mark(paragraph._p, tracking)
                    self._write((paragraph := self._end.insert_paragraph_before())._p, tracking, line)
            self._track_mark(paragraph._p, _tracking(pair))

    def add_table(self, pairs: Sequence[Pair]) -> None:
        rows = [[_fitted(each.cells) if each else [] for each in (pair.first, pair.second)] for pair in pairs]
        width = max(len(cells) for row in rows for cells in row)
        table = self.document.add_table(0, width, "Table Grid")._tbl
        self._end._p.addprevious(table)
        for pair, (before, after) in zip(pairs, rows, strict=True):
            row = table.add_tr()
            if tracking := _tracking(pair):
                row.get_or_add_trPr().append(self._revision(tracking))
            for old, new, _ in itertools.zip_longest(before, after, range(width), fillvalue=""):
                paragraph = row.add_tc().p_lst[0]
                for piece in pieces_of(str(old), str(new)):
                    self._write(paragraph, *piece)

    def _write(self, paragraph: Any, tracking: str, text: str) -> None:
        if text:
            words, run = OxmlElement("w:delText" if tracking == _REMOVED else "w:t"), OxmlElement("w:r")
            words.text = text.replace("\ufffe", "").replace("\uffff", "")
            words.set(qn("xml:space"), "preserve")
            run.append(words)
            if tracking:
                (revision := self._revision(tracking)).append(run)
            paragraph.append(revision if tracking else run)

    def _track_mark(self, paragraph: Any, tracking: str) -> None:
        if tracking:
            paragraph.get_or_add_pPr().append(properties := OxmlElement("w:rPr"))
            properties.append(self._revision(tracking))

    def _revision(self, tracking: str) -> Any:
        return OxmlElement(tracking, {qn("w:id"): str(next(self._ids)), **self._signature})


def _fitted(cells: list[str]) -> list[str]:
    return (
        cells if len(cells) <= _MOST_COLUMNS else [*cells[: _MOST_COLUMNS - 1], " | ".join(cells[_MOST_COLUMNS - 1 :])]
    )
