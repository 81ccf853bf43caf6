"""Spell chunks and keyword queries for PostgreSQL's full-text index, in the tokens of the library's own."""

import itertools
from collections.abc import Iterator, Sequence

from stillroom.knowledge.index.expression import AllOf, AnyOf, Expression, Near, Phrase
from stillroom.knowledge.terms import indexed, tokens

_LONGEST_TOKEN = 200
_LAST_POSITION = 16383
_NO_TOKEN = "'-'"
"""It matches nothing."""


def as_tsvectors(name: str, headed_texts: Sequence[tuple[str, str]]) -> Iterator[str]:
    """For each chunk. A place is left free between its parts, so that no phrase runs from one into the next."""
    of_name, *spelt = tokens(map(indexed, [name, *itertools.chain.from_iterable(headed_texts)]))
    for heading, text in zip(spelt[::2], spelt[1::2], strict=True):
        places, entries = itertools.count(1), list[str]()
        for weight, part in (("A", text), ("B", of_name), ("C", heading)):
            entries += (f"{lexeme(token)}:{min(next(places), _LAST_POSITION)}{weight}" for token in part)
            next(places)
        yield " ".join(entries)


def lexeme(token: str, *, prefix: bool = False, in_text: bool = False) -> str:
    quoted = token[:_LONGEST_TOKEN].replace("\\", "\\\\").replace("'", "''")
    return f"'{quoted}'" + ":" * (prefix or in_text) + "*" * prefix + "A" * in_text


def as_tsquery(expression: Expression) -> str:
    """A tsquery has no NEAR. An expression with one becomes a wider query, whose matches have to be checked."""
    match expression:
        case Phrase(words, prefix, in_text):
            (spelt,) = tokens([" ".join(words)])
            marked = (
                lexeme(each, prefix=prefix and at == len(spelt), in_text=in_text) for at, each in enumerate(spelt, 1)
            )
            return f"({' <-> '.join(marked) or _NO_TOKEN})"
        case Near(phrases):
            return as_tsquery(AllOf(phrases))
        case AnyOf(parts):
            return f"({' | '.join(map(as_tsquery, parts))})"
        case AllOf(parts, without):
            unwanted = (f"!{as_tsquery(each)}" for each in without if not has_near(each))
            return f"({' & '.join([*map(as_tsquery, parts), *unwanted])})"


def has_near(expression: Expression) -> bool:
    match expression:
        case AnyOf(parts):
            return any(map(has_near, parts))
        case AllOf(parts, without):
            return any(map(has_near, (*parts, *without)))
    return isinstance(expression, Near)


def wanted_phrases(expression: Expression) -> list[Phrase]:
    if isinstance(expression, Phrase):
        return [expression]
    parts = expression.phrases if isinstance(expression, Near) else expression.parts
    return list(dict.fromkeys(phrase for part in parts for phrase in wanted_phrases(part)))
