"""Full-text queries with AND, OR, NOT, NEAR, brackets, quotes and `*`."""

import re
from collections import deque

from stillroom.knowledge.index.expression import AllOf, AnyOf, Expression, Near, Phrase
from stillroom.knowledge.search.query import MAX_QUERY_TERMS, phrase

NEAR_WORDS = 10

_TOKEN = re.compile(r'"[^"]*"\*?|[()]|[^\s()"]+')
_NEAR = re.compile(r"NEAR(?:/(\d{1,4}))?")
_OPERATOR = re.compile(rf"AND|OR|NOT|{_NEAR.pattern}")
_DEEPEST = 8


class _Malformed(Exception):
    pass


def with_operators(query: str) -> Expression | None:
    """None if the query uses none of them, or uses them in a way that makes no sense. It is then ordinary text."""
    found = _TOKEN.findall(re.sub("[“”„]", '"', query))
    tokens = deque(token for token in found if token in "()" or phrase(token))
    if not any(_OPERATOR.fullmatch(token) or token[0] == '"' or token[-1] == "*" for token in tokens):
        return None
    try:
        expression = _either(tokens, 0) if len(tokens) <= 3 * MAX_QUERY_TERMS else None
    except _Malformed:
        return None
    return None if tokens else expression


def _either(tokens: deque[str], depth: int) -> Expression:
    choices = [_all(tokens, depth)]
    while _take(tokens, "OR"):
        choices.append(_all(tokens, depth))
    return AnyOf(tuple(choices))


def _all(tokens: deque[str], depth: int) -> Expression:
    """Terms with nothing between them are all required."""
    wanted, unwanted = list[Expression](), list[Expression]()
    while tokens and tokens[0] not in ("OR", ")"):
        if wanted or unwanted:
            _take(tokens, "AND")
        (unwanted if _take(tokens, "NOT") else wanted).append(_operand(tokens, depth))
    if not wanted:
        raise _Malformed
    return AllOf(tuple(wanted), tuple(unwanted))


def _operand(tokens: deque[str], depth: int) -> Expression:
    if _take(tokens, "("):
        inner = _either(tokens, depth + 1) if depth < _DEEPEST else None
        if inner is None or not _take(tokens, ")"):
            raise _Malformed
        return inner
    terms, distance = [_term(tokens)], 0
    while tokens and (near := _NEAR.fullmatch(tokens[0])):
        tokens.popleft()
        terms.append(_term(tokens))
        distance = max(distance, int(near[1] or NEAR_WORDS))
    return Near(tuple(terms), distance) if len(terms) > 1 else terms[0]


def _term(tokens: deque[str]) -> Phrase:
    token = tokens.popleft() if tokens else ""
    if _OPERATOR.fullmatch(token) or (term := phrase(token, prefix=token.endswith("*"))) is None:
        raise _Malformed
    return term


def _take(tokens: deque[str], token: str) -> bool:
    return bool(tokens and tokens[0] == token and tokens.popleft())
