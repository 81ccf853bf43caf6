"""Find the terms that a document defines, and the words that define each."""

import re
from collections.abc import Sequence

from stillroom.core.sentences import sentence_spans
from stillroom.core.structure import Definition
from stillroom.extract.block import Block, Kind

_TERM = r"[\"“„‘'](?P<{}>[^\W_][^\"“”„‘’\n]{{0,60}}?)[,.]?[\"”“’']"
_DEFINES = r"(?:shall )?(?:means?|ha(?:s|ve) the (?:same )?meaning|refers? to|includes?|bedeutet|bezeichnet|désigne)\b"
_DEFINITION = re.compile(
    rf"{_TERM.format('before')}[^\"“.;]{{0,60}}?\b{_DEFINES}"
    rf"|\((?:[\w ,]{{0,60}} )?{_TERM.format('after')}(?: (?:or|and) [^()]{{1,60}})?\)"
    rf"|^(?:[0-9.]+ |\(\w+\) )?(?P<plain>[A-Z][\w-]*(?: [A-Z][\w-]*){{0,4}}):? (?:shall mean|means)\b"
)
_SIGN = re.compile(r"[\"“„‘]|\bmeans?\b|\('")
_LONGEST = 1500


def find_definitions(blocks: Sequence[Block]) -> list[Definition]:
    found = []
    for block in blocks:
        if block.kind not in (Kind.PARAGRAPH, Kind.TABLE) or len(block.rows) > _LONGEST or not _SIGN.search(block.text):
            continue
        sentences: list[tuple[int, int]] = []
        for match in _DEFINITION.finditer(block.text):
            sentences = sentences or sentence_spans(block.text)
            start = max(start for start, _ in sentences if start <= match.start())
            end = next((end for _, end in sentences if end >= match.end()), len(block.text))
            if not match["after"] and start < 20 and len(block.text) <= _LONGEST and not block.rows:
                end = len(block.text)  # The paragraph is the definition.
            term = match["before"] or match["after"] or match["plain"]
            found.append(Definition(block.start + start, block.start + end, term.strip()))
    return found
