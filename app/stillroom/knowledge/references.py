"""Follow what a clause depends on: the clauses that it refers to, and the defined terms that it uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stillroom.core.citation import clause_in_words
from stillroom.core.structure import Definition, Section
from stillroom.core.text import fold

_NUMBER = r"(?:[0-9]{1,3}[A-Z]?(?:\.[0-9]{1,3})*|[IVXL]{1,7}\b|[A-Z]\b)(?: ?\([0-9a-zA-Z]{1,4}\))*"
_WORD = (
    r"(?:sub-?)?(?:section|clause|paragraph|article|chapter|part|item|note|schedule|exhibit|annex|appendix|attachment)"
)
_REFERENCE = re.compile(
    rf"(?:\b(?P<word>(?i:{_WORD}))(?i:s)?|§§?)\s?[\"“]?"
    rf"(?P<numbers>{_NUMBER}(?:(?:,? and |,? or |, | to | through ){_NUMBER})*)"
    r"(?P<elsewhere>,? (?:of|under) (?!this\b|the (?i:agreement|contract|lease)\b))?"
)
_NAMED = re.compile(r"(?i)(?:(?:sub-?)?(?:section|clause|paragraph|article|sec\.|art\.)|§)\s*")


@dataclass(frozen=True)
class Reference:
    name: str
    """Such as "section 12.3", or a term in quotation marks."""
    start: int
    end: int
    """Of what it leads to, in the document's text."""


def find_section(sections: Sequence[Section], number: str, near: int = 0) -> Section | None:
    """Of several with that number, such as its line in the contents, the one that says most in the member at `near`."""
    wanted = _bare(number)
    found = [each for each in sections if each.number and _bare(each.number) == wanted]
    outermost = [each for each in sections if each.level == 1 and each.start <= near < each.end]
    beside = [each for each in found if any(outer.start <= each.start < outer.end for outer in outermost)]
    return max(beside or found, key=lambda each: each.end - each.start, default=None)


def find_definition(definitions: Sequence[Definition], term: str) -> Definition | None:
    found = (each for each in definitions if fold(each.term) == fold(term.strip('"“” ')))
    return max(found, key=lambda each: each.end - each.start, default=None)


def references_in(
    text: str, start: int, sections: Sequence[Section], definitions: Sequence[Definition]
) -> list[Reference]:
    """For the text that stands at `start` in its document: clauses first, and then terms, each in order of mention."""
    found = {each.name: each for each in (*_to_clauses(text, start, sections), *_to_terms(text, definitions))}
    return [each for each in found.values() if not (each.start < start + len(text) and start < each.end)]


def _to_clauses(text: str, start: int, sections: Sequence[Section]) -> Iterator[Reference]:
    for match in _REFERENCE.finditer(text):
        for number in () if match["elsewhere"] else re.findall(_NUMBER, match["numbers"]):
            wordings = [f"{match['word'] or ''} {number}"]
            while "(" in wordings[-1]:  # An item in running text has no section of its own.
                wordings.append(wordings[-1].rpartition("(")[0])
            if section := next(filter(None, (find_section(sections, each, start) for each in wordings)), None):
                yield Reference(clause_in_words(section.number), section.start, section.end)


def _to_terms(text: str, definitions: Sequence[Definition]) -> Iterator[Reference]:
    terms = sorted({each.term for each in definitions if each.term in text}, key=len, reverse=True)
    for match in re.finditer(rf"\b({'|'.join(map(re.escape, terms))})s?\b", text) if terms else ():
        if definition := find_definition(definitions, match[1]):
            yield Reference(f"“{definition.term}”", definition.start, definition.end)


def _bare(number: str) -> str:
    return re.sub(r"\s", "", _NAMED.sub("", number.strip(), count=1)).rstrip(".").lower()
