"""The exact things in a statement: amounts, dates, codes and names. A model cannot be trusted to compare these."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from stillroom.core.amounts import IN_PROSE, number_in_prose, power_of
from stillroom.knowledge.terms import stems, stop_words

_MONTHS = "January February March April May June July August September October November December".split()
_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_SPELLED = {word: number for number, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], 1)}
_TENS = {word: 10 * n for n, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_SCALES = {"hundred", "thousand", "k", "lakh", "million", "m", "mn", "crore", "billion", "bn", "trillion"}
_CURRENCIES = {
    "€": "eur",
    "euro": "eur",
    "$": "usd",
    "dollar": "usd",
    "£": "gbp",
    "pound": "gbp",
    "¥": "jpy",
    "yen": "jpy",
}
_MONEY = ("eur", "usd", "gbp", "jpy", "chf")
_MEASURES = {
    **dict.fromkeys(("%", "percent", "per cent"), ("%", 1)),
    **{"second": ("time", 1), "minute": ("time", 60), "hour": ("time", 3600)},
    **{"day": ("time", 86_400), "week": ("time", 604_800), "month": ("time", 2_629_800), "year": ("time", 31_557_600)},
    **{"mg": ("mass", 1), "g": ("mass", 10**3), "gram": ("mass", 10**3), "kg": ("mass", 10**6)},
    **{"kilogram": ("mass", 10**6), "tonne": ("mass", 10**9), "mile": ("length", 1_609_344), "km": ("length", 10**6)},
    **{"kilometre": ("length", 10**6), "kilometer": ("length", 10**6), "metre": ("length", 1000)},
    **{"meter": ("length", 1000), "cm": ("length", 10), "mm": ("length", 1), "ml": ("volume", 1)},
    **{"litre": ("volume", 1000), "liter": ("volume", 1000), "kb": ("data", 1), "mb": ("data", 10**3)},
    **{"gb": ("data", 10**6), "tb": ("data", 10**9)},
    **{word: (code, 1) for word, code in _CURRENCIES.items()},
    **{code: (code, 1) for code in _MONEY},
}
_BOUNDS = {
    **dict.fromkeys(("more than", "over", "above"), ">"),
    **dict.fromkeys(("less than", "fewer than", "under", "below"), "<"),
    **dict.fromkeys(("about", "around", "approximately", "roughly", "nearly", "almost"), "~"),
}
_ROUGHLY = Decimal("0.1")


def _any(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_MONTH = rf"(?:{_any(_MONTHS)}|(?:{_any([month[:3] for month in _MONTHS])}|Sept)\b\.?(?= ?\d))"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?"
_NUMBER = rf"{IN_PROSE}|(?:{_any(_TENS)})(?:[- ](?:{_any(_SPELLED)}))?\b|(?:{_any(_SPELLED)})\b"
_FACT = re.compile(
    rf"(?P<iso>\b\d{{4}}-[01]\d-[0-3]\d\b)|\b(?P<clock>[0-2]?\d:[0-5]\d)\b"
    rf"|\b(?P<date>(?:(?P<day>{_DAY}) (?:(?:[Dd]ay )?of )?)?(?P<month>{_MONTH})"
    rf"(?: (?P<later_day>{_DAY}))?(?:,? (?P<year>\d{{4}}))?)\b"
    rf"|\b(?P<ordinal>(?ai:{_any(_ORDINALS)})|\d+(?:st|nd|rd|th)|Q[1-4])\b"
    rf"|(?ai:(?:\b(?<!no )(?<!not )(?P<bound>{_any(_BOUNDS)}) )?"
    rf"(?P<amount>(?:(?P<currency>[€$£¥]|\b(?:{_any(_MONEY)})) ?|(?<![\w.]))"
    rf"(?P<minus>(?<![\w)%])[-−])?(?P<number>{_NUMBER})"
    rf"(?:(?<=[a-z]) ?\((?P<in_digits>\d{{1,4}})\)(?= ?(?:(?:working|business|calendar) )?(?:{_any(_MEASURES)})))?"
    rf"(?: ?(?P<scale>(?(currency)(?:{_any(_SCALES)})|(?:{_any(_SCALES - set('km'))})))\b)?"
    rf"(?:[- ]?(?:(?:working|business|calendar) )?(?P<unit>{_any(_MEASURES)})s?)?)(?!\w|\.\d))"
    rf"|\b(?P<code>(?:[A-Z]+-)?(?=[A-Za-z.]*\d)[A-Za-z\d]+(?:[-./][A-Za-z]*\d[A-Za-z\d]*)*)"
    rf"|\b(?P<name>[A-Z][^\W\d_]+)(?![\w])"
)
_NEGATION = re.compile(r"\b(?:not|no(?!\.? ?\d)|never|cannot|nothing|none|nobody|neither)\b|n['’]t\b", re.IGNORECASE)


class Kind(Enum):
    AMOUNT = auto()
    DATE = auto()
    YEAR = auto()
    ORDINAL = auto()
    CODE = auto()
    NAME = auto()


@dataclass(frozen=True)
class Fact:
    kind: Kind
    start: int
    end: int
    text: str
    parts: frozenset[str] = frozenset()
    """Of anything but an amount. Another has to hold them all."""
    unit: str = ""
    value: Decimal = Decimal(0)
    """Of an amount, in its kind's smallest unit."""
    written: frozenset[Decimal] = frozenset()
    """Its number, with and without its "million": a table states the scale and the unit elsewhere."""
    bound: str = ""

    @property
    def is_money(self) -> bool:
        return self.unit in _MONEY

    @property
    def has_a_scale(self) -> bool:
        return len(set(map(abs, self.written))) > 1

    def equals(self, other: "Fact") -> bool:
        if Kind.AMOUNT in (self.kind, other.kind):
            if self.unit and other.unit:
                unscaled = len(other.written) == 1 and self.unit == other.unit != "time" and other.value in self.written
                return self.unit == other.unit and (self.value == other.value or (unscaled and len(self.written) > 1))
            signed = {each for each in other.written if abs(each) == max(map(abs, other.written))}
            return bool(signed & self.written)
        return self.parts <= other.parts

    def fits(self, other: "Fact") -> bool:
        """Also if it is such as "more than 20 days", and the other is an exact amount that bears that out."""
        if not (self.bound and other.kind is Kind.AMOUNT and self.unit == other.unit and not other.bound):
            return self.equals(other)
        close = abs(other.value - self.value) <= _ROUGHLY * abs(self.value)
        return {">": other.value >= self.value, "<": other.value <= self.value, "~": close}[self.bound]

    def rivals(self, other: "Fact") -> bool:
        """Whether the other could stand in its place."""
        if self.kind is Kind.AMOUNT and other.kind is Kind.AMOUNT:
            return self.unit == other.unit or not other.unit or bool(self.written & other.written)
        return self.kind is other.kind or (self.kind, other.kind) == (Kind.YEAR, Kind.DATE)


def facts_of(text: str) -> list[Fact]:
    return [fact for match in _FACT.finditer(text) for fact in _read(match)]


def is_negated(text: str) -> bool:
    return len(_NEGATION.findall(text)) % 2 == 1


def without_negation(text: str) -> str:
    return _NEGATION.sub(
        " ", text.replace("cannot", "can not").replace("can't", "can not").replace("won't", "will not")
    )


def _read(match: re.Match[str]) -> Iterator[Fact]:
    def fact(kind: Kind, *parts: object, written: frozenset[Decimal] = frozenset()) -> Fact:
        return Fact(kind, *match.span(), match[0], frozenset(map(str, filter(None, parts))), written=written)

    opens = not re.search(r"[^\s\W]\W*$", re.split(r"[.!?:\n|]\s", match.string[: match.start()])[-1])
    if match["iso"]:
        year, month, day = map(int, match["iso"].split("-"))
        yield fact(Kind.DATE, f"y{year}", f"m{month}", f"d{day}")
    elif match["clock"]:
        yield fact(Kind.DATE, match[0].lstrip("0"))
    elif match["date"] and not (opens and match[0] == "May"):
        month = next(number for number, name in enumerate(_MONTHS, 1) if name[:3] == match["month"][:3])
        day = int(re.sub(r"\D", "", match["day"] or match["later_day"] or "0"))
        yield fact(Kind.DATE, f"m{month}", day and f"d{day}", match["year"] and f"y{match['year']}")
    elif word := (match["ordinal"] or "").lower():
        yield fact(Kind.ORDINAL, f"#{_ORDINALS.index(word) + 1 if word in _ORDINALS else re.sub(r'[a-z]', '', word)}")
    elif re.fullmatch(r"1[0-9]\d\d|20\d\d", match["amount"] or "") and not match["bound"]:
        yield fact(Kind.YEAR, f"y{match[0]}", written=frozenset({Decimal(match[0])}))
    elif match["amount"] and match["amount"].lower() != "one":  # Alone, that is as often a pronoun.
        yield _amount(match)
    elif match["code"]:
        yield fact(Kind.CODE, re.sub(r"[-/]", "", match[0]).lower())
    elif match["name"] and (match[0].isupper() or not opens) and match[0].lower() not in stop_words():
        yield fact(Kind.NAME, *stems([match[0]])[0])


def _amount(match: re.Match[str]) -> Fact:
    words = re.split(r"[- ]", (match["in_digits"] or match["number"]).lower())  # As in "thirty (30) days".
    number = number_in_prose(words[0]) if words[0][0].isdigit() else Decimal(sum((_SPELLED | _TENS)[w] for w in words))
    number *= -1 if match["minus"] else 1
    scaled = number.scaleb(power_of(match["scale"] or ""))
    unit, size = _MEASURES.get((match["currency"] or match["unit"] or "").lower(), ("", 1))
    bound = _BOUNDS.get((match["bound"] or "").lower(), "")
    span = match.span("amount")
    written = {number, scaled}
    # Accounts put a loss in brackets, and so does a contract with "thirty (30)". A sentence may word it either way.
    if match.string[: span[0]].endswith("(") and match.string.startswith(")", span[1]):
        written |= {-number, -scaled}
    return Fact(Kind.AMOUNT, *span, match["amount"], frozenset(), unit, scaled * size, frozenset(written), bound)
