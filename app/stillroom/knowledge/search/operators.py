"""Full-text queries with AND, OR, NOT, NEAR, brackets, quotes and `*`."""

import re
from collections import deque

from stillroom.knowledge.search.query import MAX_QUERY_TERMS, phrase

NEAR_WORDS = 10

_TOKEN = re.compile(r'"[^"]*"\*?|[()]|[^\s()"]+')
_NEAR = re.compile(r"NEAR(?:/(\d{1,4}))?")
_OPERATOR = re.compile(rf"AND|OR|NOT|{_NEAR.pattern}")
_DEEPEST = 8


class _Malformed(Exception):
    pass


def with_operators(query: str) -> str | None:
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


def _either(tokens: deque[str], depth: int) -> str:
    choices = [_all(tokens, depth)]
    while _take(tokens, "OR"):
        choices.append(_all(tokens, depth))
    return " OR ".join(choices)


def _all(tokens: deque[str], depth: int) -> str:
    """Terms with nothing between them are all required."""
    wanted, unwanted = list[str](), list[str]()
    while tokens and tokens[0] not in ("OR", ")"):
        if wanted or unwanted:
            _take(tokens, "AND")
        (unwanted if _take(tokens, "NOT") else wanted).append(_operand(tokens, depth))
    if not wanted:
        raise _Malformed
    return f"(({' AND '.join(wanted)}) NOT ({' OR '.join(unwanted)}))" if unwanted else f"({' AND '.join(wanted)})"


def _operand(tokens: deque[str], depth: int) -> str:
    if _take(tokens, "("):
        inner = _either(tokens, depth + 1) if depth < _DEEPEST else None
        if inner is None or not _take(tokens, ")"):
            raise _Malformed
        return f"({inner})"
    terms, distance = [_term(tokens)], 0
    while tokens and (near := _NEAR.fullmatch(tokens[0])):
        tokens.popleft()
        terms.append(_term(tokens))
        distance = max(distance, int(near[1] or NEAR_WORDS))
    return f"NEAR({' '.join(terms)}, {distance})" if len(terms) > 1 else terms[0]


def _term(tokens: deque[str]) -> str:
    token = tokens.popleft() if tokens else ""
    if _OPERATOR.fullmatch(token) or (term := phrase(token, prefix=token.endswith("*"))) is None:
        raise _Malformed
    return term


def _take(tokens: deque[str], token: str) -> bool:
    return bool(tokens and tokens[0] == token and tokens.popleft())
