"""Read the number that a clause or a list item begins with."""

import re
from dataclasses import dataclass
from enum import IntEnum

from stillroom.extract.numerals import numeral


class Rank(IntEnum):
    """A number of a lower rank is never within one of a higher rank."""

    ATTACHMENT = 0
    PART = 1
    ARTICLE = 2
    CLAUSE = 3
    SUBCLAUSE = 4
    ITEM = 5


_WORDS = dict.fromkeys(
    "schedule exhibit annex annexure appendix attachment anlage anhang annexe".split(), Rank.ATTACHMENT
)
_WORDS |= dict.fromkeys("part title book teil partie".split(), Rank.PART)
_WORDS |= dict.fromkeys("article art. chapter artikel kapitel chapitre artículo articolo".split(), Rank.ARTICLE)
_WORDS |= dict.fromkeys("section sec. clause item note rule § ziffer cláusula".split(), Rank.CLAUSE)
_ROMAN = {numeral(number, "lowerRoman"): number for number in range(1, 60)}
_SPELLED = {numeral(number, "cardinalText").lower(): number for number in range(1, 13)}
_DOTTED = r"[0-9]{1,3}(?:\.[0-9]{1,3}){1,5}"
_MARK = r"[0-9]{1,3}|[a-z]|[A-Z]|(?P<twice>[a-z])(?P=twice)|[ivxl]{2,7}|[IVXL]{2,7}"
NUMBER = re.compile(
    rf"(?:(?P<word>(?=[A-Z§])(?i:{'|'.join(map(re.escape, _WORDS))}))\s*[\"“]?"
    rf"(?P<named>{_DOTTED}|[0-9]{{1,3}}[A-Za-z]?|[IVXL]{{1,7}}|[A-Z](?:-[0-9]{{1,2}})?|(?i:{'|'.join(_SPELLED)}))[\"”]?[.:]?"
    rf"|(?P<dotted>{_DOTTED})\.?"
    rf"|(?P<opening>\()?(?P<mark>{_MARK})(?P<closing>(?(opening)\)|[.)]))"
    r"|(?P<bare>[0-9]{1,2})(?= +[A-Z]))"
    r"(?:\s+(?:[-–—:]\s+)?|$|(?<=[.)])(?=[A-Z][a-zA-Z]|\())"
)
_STARTS_A_CLAUSE = re.compile(r"[^\W\d_]|[\"“„‘'(\[]|$")


@dataclass(frozen=True)
class Count:
    """One way to read a number. "(i)" is the first of the Roman numerals, and the ninth of the letters."""

    series: str
    value: tuple[int, ...]

    def follows(self, other: "Count") -> bool:
        return self.series == other.series and self.value == (*other.value[:-1], other.value[-1] + 1)

    @property
    def is_first(self) -> bool:
        return self.value[-1] <= 1


@dataclass(frozen=True)
class Number:
    cited: str
    """As it is cited by itself: "12.3", "Article V" or "(b)"."""
    length: int
    """Of all that it takes up in the text, with the space after it."""
    rank: Rank
    counts: tuple[Count, ...]
    is_bare: bool = False
    """Whether it is digits without any sign, as in "3 Method". Only a title after it shows it to be a number."""


def number_at(text: str, start: int = 0) -> Number | None:
    if not (match := NUMBER.match(text, start)):
        return None
    length, following = match.end() - start, text[match.end() : match.end() + 1]
    if mark := match["mark"]:
        signs = f"{match['opening'] or ''}{match['closing']}"
        if mark.isdecimal() and signs == ".":
            return Number(mark, length, Rank.CLAUSE, (Count("1.", (int(mark),)),))
        return Number(f"({mark})", length, Rank.ITEM, counts) if (counts := _counts(mark, signs)) else None
    # "Section 5 of this lease" and "2.5 million" only begin a sentence.
    if following.islower() or not _STARTS_A_CLAUSE.match(following):
        return None
    if bare := match["bare"]:
        return Number(bare, length, Rank.CLAUSE, (Count("1.", (int(bare),)),), is_bare=True)
    word, written = (match["word"] or "").lower(), match["dotted"] or match["named"]
    if re.fullmatch(_DOTTED, written) and _WORDS.get(word) is not Rank.ATTACHMENT:
        value = tuple(map(int, written.split(".")))
        if value[1:] == (0,):
            return Number(written, length, Rank.CLAUSE, (Count("1.", value[:1]),))
        return Number(written, length, Rank.SUBCLAUSE, (Count("1." * len(value), value),))
    digits = re.match("[0-9]+", written)
    place = int(digits[0]) if digits else (_ROMAN | _SPELLED).get(written.lower(), ord(written[0].lower()) - 96)
    cited = f"{match['word'].capitalize()} {written}"
    return Number(cited, length, _WORDS[word], (Count(word, (place,)),))


def _counts(mark: str, signs: str) -> tuple[Count, ...]:
    if mark.isdecimal():
        return (Count(f"1{signs}", (int(mark),)),)
    lower, counts = mark.lower(), []
    if len(set(lower)) == 1 and len(lower) < 3:
        counts.append(Count(f"{'a' if mark.islower() else 'A'}{signs}", (26 * (len(lower) - 1) + ord(lower[0]) - 96,)))
    if lower in _ROMAN:
        counts.append(Count(f"{'i' if mark.islower() else 'I'}{signs}", (_ROMAN[lower],)))
    return tuple(counts)
