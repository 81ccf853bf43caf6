"""Read an amount as people write it: with a sign or brackets, grouped digits, a currency, a scale or a unit."""

import functools
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2015\u2212\uff0d"
"""Any of them may stand in a cell that has no amount."""
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₩": "KRW", "₪": "ILS", "₺": "TRY", "US$": "USD", "R$": "BRL"}
_SIGNS |= {"A$": "AUD", "C$": "CAD", "HK$": "HKD", "S$": "SGD", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "SFr": "CHF"}
_SHARED_SIGNS = ("$", "¥", "kr", "Fr", "Rs", "元", "円")
"""Several currencies are written so, and each stands for itself."""
_CODES = (
    "AED ARS AUD BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MAD MXN MYR NGN "
    "NOK NZD PEN PHP PKR PLN QAR RMB RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_CURRENCIES = _SIGNS | {each: each for each in (*_SHARED_SIGNS, *_CODES.split())}
_SCALES = {"k": 3, "thousand": 3, "lakh": 5, "mn": 6, "mio": 6, "million": 6, "crore": 7, "bn": 9, "billion": 9}
_SCALES |= {"hundred": 2, "trillion": 12}
_SCALES_OF_MONEY = _SCALES | {"m": 6, "b": 9}
"""Without a currency, these two are metres and bytes."""
_MINUS = "-−–"
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("￥"): ord("¥")}
"""As East Asian keyboards type digits and signs."""
_MOST_DIGITS = 30

IN_PROSE = (
    r"[1-9][0-9]?(?:,[0-9]{2}){1,5},[0-9]{3}(?![0-9])(?:\.[0-9]{1,9})?"
    r"|[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,6},[0-9]{1,2}(?![0-9])|[1-9][0-9]{0,2}(?:\.[0-9]{3}){2,6}(?![0-9])"
    r"|[1-9][0-9]{0,2}(?:[,'’\u00a0\u202f][0-9]{3}(?![0-9])){1,5}(?:\.[0-9]{1,9})?|[0-9]{1,20}(?:\.[0-9]{1,9})?"
)
"""The digits of a number in running text, where a space or a stray comma may part two numbers."""

_DIGIT, _WHOLE = re.compile(r"\d"), re.compile(r"[1-9][0-9]{0,17}")
_WITH_CENTS, _CENT = re.compile(r"[1-9][0-9]{0,17}\.[0-9]{2}"), Decimal("0.01")
_CURRENCY = f"(?:{'|'.join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))})"
_AMOUNT = re.compile(
    rf"(?P<opening>[(+{re.escape(_MINUS)}\s]*)(?:(?P<before>{_CURRENCY})\.?(?<=\S))?(?P<inner>[(+{re.escape(_MINUS)}\s]*)"
    r"(?P<digits>[0-9](?:[0-9.,'’\s]*[0-9])?|[.,][0-9]+)(?:[eE](?P<exponent>[+-]?[0-9]{1,2}))?"
    rf"(?P<no_cents>[.,][{re.escape(_MINUS)}])?(?P<rest>[^0-9]*)"
)
_FRACTION = re.compile(r"(?<=[0-9]) ?[¼-¾⅐-⅞]|^[¼-¾⅐-⅞]")
_FOOTNOTE_MARK = re.compile(r"(?<!\b10)(?<=[0-9%)])(?: ?[⁰¹²³⁴-⁹]{1,2}|\^[0-9]{1,2}| ?[*†‡]+)$")
_UNIT = re.compile(r"[^\W\d_][^\s\d]{0,11}|[%‰°][CF]?|")


class Mark(StrEnum):
    """What stands before the decimals."""

    POINT = "."
    COMMA = ","


_DIGITS = {
    mark: re.compile(
        # In threes, or as in India in twos above the first three. With a leading zero it is a code.
        rf"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})?"
        rf"(?:[{mark}][0-9]+)?"
        if mark is Mark.POINT
        else rf"(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’\s][0-9]{{3}})+)?(?:[{mark}][0-9]+)?"
    )
    for mark, other in ((Mark.POINT, Mark.COMMA), (Mark.COMMA, Mark.POINT))
}


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    """With its scale multiplied in. Of "12%" it is 12."""
    unit: str = ""
    """A currency's code, or else the unit as it is written."""
    step: Decimal = Decimal(1)
    """What its last written digit is worth."""


def power_of(scale: str) -> int:
    """Of ten, for a word such as "million" after a sum of money. It is 0 for any other."""
    return _SCALES_OF_MONEY.get(scale.lower(), 0)


def currency_of(text: str) -> str | None:
    return _CURRENCIES.get(text.removesuffix("."))


def is_figure(text: str) -> bool:
    """Whether it is a bare number, a percentage or a sum of money. "30 days" may well be a label."""
    return bool(_DIGIT.search(text)) and _is_figure(text)


@functools.lru_cache(maxsize=1 << 12)
def _is_figure(text: str) -> bool:
    return any(each.unit in ("", "%") or each.unit in _CURRENCIES for each in readings(text).values())


def number_in_prose(digits: str) -> Decimal:
    """The value of what `IN_PROSE` has matched."""
    amount = amount_of(re.sub("^0+(?=[0-9])", "", digits))
    assert amount
    return amount.value


def amount_of(text: str) -> Amount | None:
    """For a text with no column around it. In doubt, a comma groups and a point has decimals after it."""
    found = readings(text)
    return found.get(Mark.POINT) or found.get(Mark.COMMA)


def readings(text: str) -> dict[Mark, Amount]:
    """What all of the text means under each decimal mark that it fits. "1,200" fits both, and a word neither."""
    if _WHOLE.fullmatch(text):  # These two are most cells of a large sheet.
        return dict.fromkeys(Mark, Amount(Decimal(text)))
    if _WITH_CENTS.fullmatch(text):
        return {Mark.POINT: Amount(Decimal(text), "", _CENT)}
    text = _FOOTNOTE_MARK.sub("", text.strip().translate(_FULL_WIDTH))
    if fraction := _FRACTION.search(text):
        return _with_fraction(text, fraction)
    if not (parts := _AMOUNT.fullmatch(text)) or len(parts["digits"]) > _MOST_DIGITS:
        return {}
    opening, rest = parts["opening"] + parts["inner"], parts["rest"]
    if opening.count("(") != rest.count(")") or opening.count("(") > 1:
        return {}
    is_negative = any(sign in opening for sign in f"({_MINUS}") or rest.strip() != rest.strip().strip(_MINUS)
    if (scaled := _scale_and_unit(rest.replace(")", " ").strip().strip(_MINUS), parts["before"])) is None:
        return {}
    power, unit = scaled[0] + int(parts["exponent"] or 0), scaled[1]
    found = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(parts["digits"]):
            whole, _, decimals = parts["digits"].partition(mark)
            digits, place = re.sub("[^0-9]", "", whole) + decimals, power - len(decimals)
            found[mark] = Amount(Decimal(f"{'-' if is_negative else ''}{digits}e{place}"), unit, Decimal(f"1e{place}"))
    return found


def _with_fraction(text: str, fraction: re.Match[str]) -> dict[Mark, Amount]:
    decimals = f"{unicodedata.numeric(fraction[0][-1]):.6f}".strip("0")
    amount = readings(text[: fraction.start()] + decimals + text[fraction.end() :]).get(Mark.POINT)
    return dict.fromkeys(Mark, amount) if amount else {}


def _scale_and_unit(words: str, currency_before: str | None) -> tuple[int, str] | None:
    """From what follows the digits. None if that is more than a scale and a unit."""
    first, _, rest = " ".join(words.split()).partition(" ")
    currency = currency_of(currency_before or "")
    scales = _SCALES_OF_MONEY if currency or currency_of(rest) else _SCALES
    power, unit = (
        (scales[name], rest) if (name := first.lower().rstrip(".")) in scales else (0, f"{first} {rest}".strip())
    )
    if currency:
        return (power, currency_of(unit) or currency) if not unit or currency_of(unit) else None
    if currency := currency_of(unit):
        return power, currency
    return (power, unit) if _UNIT.fullmatch(unit) else None
