"""Read a paper's title, authors, year, venue and identifiers from its first page."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from stillroom.core.bib_record import BibRecord, family_first
from stillroom.core.papers import ABSTRACT, DOI
from stillroom.extract.lines import Line, by_level

_SAME_SIZE = 0.08
_LARGER = 1.12
"""A title's type, against that of most of the page."""
_ARXIV = re.compile(r"arXiv:((\d\d)[01]\d\.\d{4,5}|[a-z.-]+/(\d\d)\d{5})v\d+ +\[", re.IGNORECASE)
"""Its stamp in the margin. Without the version and the subject, it is another paper's."""
_YEAR = r"((?:19|20)\d\d)\b"
_VENUE = re.compile(
    r"(?:.*et al\.? +|published (?:as a \w+ paper )?(?:in|at) )?(?P<venue>[^.©]*?"
    r"\b(?:journal|proceedings|conference|transactions|letters|annals|symposium|workshop)\b.*?)"
    rf"(?:[,.]? +\(?{_YEAR}|,? +(?:pages|pp\.|vol\b|volume)| \d+ \()",
    re.IGNORECASE,
)
_YEARS = tuple(
    re.compile(each, re.IGNORECASE)
    for each in (rf"\({_YEAR}\) \d|\d \({_YEAR}\)", rf"published\b[^;]{{0,40}}?{_YEAR}", rf"(?:©|copyright) ?{_YEAR}")
)
_NOT_OF_A_NAME = re.compile(r"(?:[,;&·•|*∗†‡§¶#()\d¹²³⁰⁴-⁹\ufffd✉]|\band\b|\bund\b)+")
_INSTITUTION = re.compile(
    r"@|\b(?:universi|institut|department|college|school|laborator|labs?\b|research|cent(?:er|re)|hospital|inc\b|ltd)",
    re.IGNORECASE,
)
_MOST_NAME_WORDS = 5


def record_on(directions: Sequence[Sequence[Line]]) -> BibRecord | None:
    """`directions` has the page's lines, those of the main direction first. None unless it is a paper's."""
    lines = sorted(next(iter(directions), ()), key=lambda line: line.top + line.bottom)
    stamp = _ARXIV.search(" ".join(line.text for each in directions for line in each))
    abstract = next((line for line in lines if ABSTRACT.match(line.text)), None)
    if not lines or not (stamp or abstract or any(DOI.search(line.text) for line in lines)):
        return None
    sizes = sorted(line.size for line in lines for _ in range(len(line.text) // 10 + 1))
    body = sizes[len(sizes) // 2]
    above = [line for line in lines if abstract is None or line.bottom <= abstract.top + 1]
    title, authors, top = _title_and_authors(by_level(above), body)
    if not (authors or stamp):
        return None
    margins = [line.text for line in lines if line.bottom <= top or line.size < body * (1 - _SAME_SIZE)]
    venue = next(filter(None, map(_VENUE.match, margins)), None)
    doi = next((found[0] for each in margins if (found := DOI.search(each))), "")
    arxiv = stamp[1] if stamp else ""
    return BibRecord(title, authors, _year(margins, venue, stamp), venue["venue"].strip() if venue else "", doi, arxiv)


def _title_and_authors(levels: Sequence[Sequence[Line]], body: float) -> tuple[str, tuple[str, ...], float]:
    """The first run of large lines that has names below it, and where it begins."""
    at = 0
    while at < len(levels):
        size = _size(levels[at])
        run = list(takewhile(lambda level: abs(_size(level) - size) <= _SAME_SIZE * size, levels[at:]))  # noqa: B023
        at += len(run)
        if size > _LARGER * body and levels[at:] and _size(levels[at]) < size and (authors := _authors(levels[at:])):
            title = re.sub(r"(?<=\w-) ", "", " ".join(line.text for level in run for line in level))
            return unicodedata.normalize("NFKC", title.rstrip("*∗†‡ ")), authors, run[0][0].top
    return "", (), 0


def _authors(levels: Sequence[Sequence[Line]]) -> tuple[str, ...]:
    names: list[str] = []
    before = ","
    for level in levels:
        text = ", ".join(line.text for line in level)
        own = [each.strip() for each in _NOT_OF_A_NAME.split(text) if len(each.strip()) > 1 or each.strip().isupper()]
        is_broken = bool(names and own) and before[-1].isalpha() and 1 in (len(names[-1].split()), len(own[0].split()))
        is_promised = is_broken or before.endswith((",", " and")) or text.startswith("and ")
        if _INSTITUTION.search(text) or not all(map(_may_be_a_name, own)) or not (is_promised or len(own) > 1):
            break
        names += [f"{names.pop()} {own[0]}", *own[1:]] if is_broken else own
        if " and " in f" {text} " and not (text.endswith(" and") or len(names[-1].split()) == 1):
            break
        before = text.rstrip()
    return tuple(family_first(each.title() if each.isupper() else each) for each in names if " " in each)


def _may_be_a_name(text: str) -> bool:
    words = family_first(text).replace(",", "").split()
    with_capital = [word for word in words if word[0].isupper()]
    has_only_particles = all(
        len(word) <= 3 and word in family_first(text).partition(",")[0] for word in words if word[0].islower()
    )
    return len(words) <= _MOST_NAME_WORDS and bool(with_capital) and has_only_particles and ":" not in text


def _year(margins: Sequence[str], venue: re.Match[str] | None, stamp: re.Match[str] | None) -> int | None:
    """A file's own date is when it was last typeset or saved, which may be years later."""
    found = (each.search(line) for each in _YEARS for line in margins)
    stated = next(filter(None, (*found, venue and re.search(_YEAR, venue.string))), None)
    if stated:
        return int(next(filter(None, stated.groups())))
    if not stamp:
        return None
    year = int(stamp[2] or stamp[3])
    return year + (1900 if year > 90 else 2000)


def _size(level: Sequence[Line]) -> float:
    return max(level, key=lambda line: len(line.text)).size
