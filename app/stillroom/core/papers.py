"""The marks by which the parts of a paper are known."""

import re

ABSTRACT = re.compile(r"^(?:abstract|a b s t r a c t|zusammenfassung|résumé|resumen)(?: *[.:—–-] *|\s*$)", re.I | re.M)
AFTER_THE_ABSTRACT = re.compile(r"^(?:key ?words|index terms|(?:[1I]\.? +)?(?:introduction|background)$)", re.I | re.M)
REFERENCES = re.compile(
    r"(?:\d+\.? )?(?:references(?: and notes)?|bibliography|literature cited|works cited|literatur|références)", re.I
)
DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]*[^\s\"<>.,;)]")
AUTHOR_AND_YEAR = re.compile(
    r"(?P<name>(?:(?:[Dd]e|[Vv]an|[Vv]on|[Dd]er|[Dd]i|[Dd]a|[Ll]e) )*[^\W\da-z_][\w'’-]+)"
    r"(?: et al\b\.?(?:,? \(?(?P<year>(?:19|20)\d\d)[a-z]?\)?)?"
    r"|(?: (?:and|&) [^\W\da-z_][\w'’-]+)? \((?P<year_alone>(?:19|20)\d\d)[a-z]?\))"
)
"""As in "Lee et al. (2019)", "Lee et al." and "Lee and Kim (2019)"."""
CITED_WORK = re.compile(r" \([^()]{1,40} et al\.,? (?:19|20)\d\d[a-z]?\)")

_ANY_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_CHARACTERS_OF_AN_ENTRY = 500
_CITING = re.compile(r"\[\d+(?:[,–-] ?\d+)*\]|\bet al\b|[(;] ?[A-Z][^();]{1,40}, (?:19|20)\d\d[a-z]?[);]")
_OF_THEMSELVES = re.compile(r"\b(?:[Ww]e|[Oo]urs?|[Tt]his (?:paper|study|work|article))\b")


def lists_references(headings: list[str], text: str) -> bool:
    """An appendix may follow the list without a heading that could be told."""
    is_dense = len(_ANY_YEAR.findall(text)) * _CHARACTERS_OF_AN_ENTRY >= len(text)
    return is_dense and any(map(REFERENCES.fullmatch, headings))


def reports_on_others(sentence: str) -> bool:
    """It cites other work, and its authors do not speak of themselves in it."""
    return bool(_CITING.search(sentence)) and not speaks_of_its_authors(sentence)


def speaks_of_its_authors(sentence: str) -> bool:
    return bool(_OF_THEMSELVES.search(sentence))
