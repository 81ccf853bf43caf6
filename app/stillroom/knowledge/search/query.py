"""Turn any text into a keyword query."""

import re

from stillroom.knowledge.index.expression import AnyOf, Phrase
from stillroom.knowledge.terms import is_lone_character, telling_words, words

MAX_QUERY_TERMS = 64

_COMPOUND = re.compile(r"§+\s?[^\W_]+(?:\.[^\W_]+)*|[^\W_]+(?:[-_./,:][^\W_]+)+")
_QUOTED = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_TOKEN = re.compile(r"[A-Za-z0-9]+(?:[-_/][A-Za-z0-9]+)*")
_NUMBERING = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?!\d))\d{3}")
"""Three digits or more, and not a year."""
_SHORTEST_CODE = 5


def phrase(text: str, *, prefix: bool = False) -> Phrase | None:
    """These words, in this order."""
    if not (found := words(text)[:MAX_QUERY_TERMS]):
        return None
    # The index has a last Chinese character together with whichever one follows it.
    return Phrase(tuple(found), prefix or is_lone_character(found[-1]))


def any_word(query: str) -> AnyOf | None:
    """A quoted phrase, or a code such as INV-4471, also counts as a whole."""
    single = (Phrase((word,), is_lone_character(word)) for word in telling_words(query) or words(query))
    whole = map(phrase, wholes(query))
    parts = tuple(dict.fromkeys(filter(None, [*single, *whole])))[:MAX_QUERY_TERMS]
    return AnyOf(parts) if parts else None


def wholes(query: str) -> list[str]:
    return list(dict.fromkeys([*_QUOTED.findall(query), *_COMPOUND.findall(query)]))[:MAX_QUERY_TERMS]


def exact_parts(query: str) -> tuple[list[Phrase], list[Phrase]]:
    """The quoted phrases, and what look like invoice numbers or error codes."""
    codes = [token for token in _TOKEN.findall(query) if len(token) >= _SHORTEST_CODE and _NUMBERING.search(token)]
    quoted, coded = (list(dict.fromkeys(filter(None, map(phrase, texts)))) for texts in (_QUOTED.findall(query), codes))
    return quoted[:MAX_QUERY_TERMS], coded[:MAX_QUERY_TERMS]
