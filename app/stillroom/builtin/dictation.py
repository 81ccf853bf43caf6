"""A note is saved in the words that it comes from. A model that copies them may change a day or a figure."""

import difflib
import re
from collections import Counter

from stillroom.core.citation import CitedText
from stillroom.core.text import shorten
from stillroom.evidence.attribution import strip_markers
from stillroom.knowledge.terms import stems

_COPIED = 0.6
"""A note is the user's if this share of its words are in their request, in order."""
_WHOLE = 0.8
_TITLE_CHARACTERS = 50
_WORD = re.compile(r"\w+")


def as_dictated(written: str, request: str) -> str | None:
    """The request, from where the model's note begins in it. None if the note is of something else, such as a result.

    It runs to the request's end, since a word too many does less harm than one that is lost.
    """
    typed, copied = list(_WORD.finditer(request)), [word.casefold() for word in _WORD.findall(written)]
    matcher = difflib.SequenceMatcher(None, [word[0].casefold() for word in typed], copied, autojunk=False)
    blocks = [block for block in matcher.get_matching_blocks() if block.size]
    if not blocks or sum(block.size for block in blocks) < _COPIED * len(copied):
        return None
    start = typed[max(0, blocks[0].a - blocks[0].b)].start()
    while start and not request[start - 1].isspace() and request[start - 1] != ":":  # Such as a currency's sign.
        start -= 1
    lead, colon, rest = request.partition(": ")
    return (rest if colon and len(lead) < start else request[start:]).strip()


def with_references(written: str, answer: CitedText) -> str:
    """A copy of the whole answer becomes that answer. Each marker is followed up with its place and its quote."""
    own, copied = (Counter(_WORD.findall(strip_markers(text).casefold())) for text in (answer.text, written))
    unquoted = Counter(_WORD.findall(strip_markers(re.sub(r"(?m)^>.*", "", answer.text)).casefold()))
    is_a_copy = (own & copied).total() >= _COPIED * copied.total() and (
        unquoted & copied
    ).total() >= _WHOLE * unquoted.total()
    text = answer.text if answer.citations and is_a_copy else written
    cited = (each for each in answer.citations if f"[{each.number}]" in text)
    return "\n\n".join([text, *(f"[{each.number}] {each.reference}" for each in cited)])


def title_for(note: str, suggested: str) -> str:
    """The model's title, if it says nothing that the note does not."""
    said, titled = map(set, stems([note, suggested]))
    return suggested if titled and titled <= said else shorten(note, _TITLE_CHARACTERS).rstrip(".")
