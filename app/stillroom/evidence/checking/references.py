"""What stands in a sentence without being part of its claim."""

import re

from stillroom.evidence.checking.facts import Kind, facts_of

_AUTHOR_AND_YEAR = (
    r"(?:(?:see|cf\.|e\.g\.,?) )?[A-Z][^()\d;]{1,60},? (?:1[5-9]|20)\d\d[a-z]?(?:[,:] ?(?:pp?\. ?)?[\d–-]+)?"
)
_REFERENCE = re.compile(
    r"[ ~]?(?:\\?[A-Za-z]*cite[A-Za-z]*\*?(?:\[[^\]]*\]){0,2}\{[^}]*\}"
    r"|\[-?@[^\]]+\]|\[\^?\d{1,3}(?: ?[,–-] ?\d{1,3})*\]"
    rf"|\((?P<authors>{_AUTHOR_AND_YEAR}(?:; {_AUTHOR_AND_YEAR})*)\)(?=[.,;]|$))"
)
_VERDICT = re.compile(r"^(?:Yes|No)[,:;] +(?=\S)")


def bare_claim(sentence: str) -> str:
    """Without its references to literature, and without the "Yes," or "No," that answers a question."""
    claim = _VERDICT.sub("", _REFERENCE.sub(_kept, sentence)).strip()
    return claim[:1].upper() + claim[1:] if claim and opens_with_a_verdict(sentence) else claim or sentence


def opens_with_a_verdict(sentence: str) -> bool:
    return bool(_VERDICT.match(sentence))


def _kept(found: re.Match[str]) -> str:
    """A date in brackets looks like an author and a year, and is a fact."""
    is_a_date = found["authors"] and any(each.kind is Kind.DATE for each in facts_of(found[0]))
    return found[0] if is_a_date else ""
