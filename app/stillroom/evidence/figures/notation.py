"""Write a value, and a formula for people or for a spreadsheet."""

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

from stillroom.core.amounts import currency_of
from stillroom.core.calculation import Figure, Operation, Term
from stillroom.evidence.figures.arithmetic import SELECTING, Value, alike, value_of, years_between

_SCALES = {3: "thousand", 5: "lakh", 6: "million", 7: "crore", 9: "billion", 12: "trillion"}
_SIGNS = {"USD": "US$", "EUR": "€", "GBP": "£", "INR": "₹"}
_FORMULAS = {
    Operation.CHANGE: "{1} − {0}",
    Operation.DIFFERENCE: "{0} − {1}",
    Operation.PERCENT_CHANGE: "({1} − {0}) ÷ {size} × 100",
    Operation.PERCENT_OF: "{0} ÷ {1} × 100",
    Operation.RATIO: "{0} ÷ {1}",
    Operation.PRODUCT: "{0} × {1}",
    Operation.YEARLY_GROWTH: "(({1} ÷ {0}) ^ (1 ÷ {years}) − 1) × 100",
    Operation.SUM: "{sum}",
    Operation.AVERAGE: "({sum}) ÷ {count}",
}
_IN_A_SPREADSHEET = str.maketrans({"−": "-", "÷": "/", "×": "*", " ": None})
_DECIMALS, _DIGITS = 2, 4


def in_words(value: Value) -> str:
    """Such as "$4,210 million"."""
    power = value.power or 0
    amount, scale = (value.amount, _SCALES[power]) if power in _SCALES else (value.amount.scaleb(power), "")
    sign, digits, unit = "−" * (amount < 0), number(abs(amount)), _SIGNS.get(value.unit, value.unit)
    if unit == "%":
        return f"{sign}{digits}%"
    if currency_of(unit):
        return f"{sign}{unit}{' ' * unit.isalpha()}{digits} {scale}".strip()
    return " ".join(filter(None, (f"{sign}{digits}", scale, unit)))


def unit_in_words(value: Value) -> str:
    """Such as "$ million"."""
    return f"{_SIGNS.get(value.unit, value.unit)} {_SCALES.get(value.power or 0, '')}".strip()


def rounded(value: Value) -> Value:
    """A quotient keeps two decimals, or four digits if that is more."""
    places = max(_DECIMALS, _DIGITS - 1 - value.amount.adjusted()) if value.amount else 0
    is_longer = -int(value.amount.as_tuple().exponent) > places
    amount = value.amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) if is_longer else value.amount
    return Value(amount, value.power, value.unit)


def number(amount: Decimal) -> str:
    return f"{amount:,f}".replace("-", "−")


def worked_out(formula: Term) -> list[Term]:
    """Those of its terms that have a result of their own to show."""
    return [each for each in formula.terms if not each.figure] if formula.operation in SELECTING else [formula]


def for_people(term: Term) -> str:
    def write(figure: Figure) -> str:
        return f"({text})" if (text := number(Decimal(figure.amount))).startswith("−") else text

    return _formula(term, write, lambda text, amount: text if amount >= 0 else f"|{text}|")


def for_a_spreadsheet(term: Term, cell_of: Callable[[Figure], str]) -> str:
    return _formula(term, cell_of, lambda text, _: f"ABS({text})").translate(_IN_A_SPREADSHEET)


def _operands(term: Term, write: Callable[[Term], str]) -> list[str]:
    """Each with the factor that brings it to the scale of the others."""
    found, own = [], list(map(value_of, term.terms))
    together = own if term.operation is Operation.PRODUCT else alike(term.terms)
    for each, value, wanted in zip(term.terms, own, together, strict=True):
        text = write(each) if each.figure else f"({write(each)})"
        shift = 0 if value.power is None else value.power - (wanted.power or 0)
        shift -= 2 * (term.operation is Operation.PRODUCT and value.unit == "%")
        found.append(f"({text} {'×' if shift > 0 else '÷'} {10 ** abs(shift)})" if shift else text)
    return found


def _formula(term: Term, write: Callable[[Figure], str], size: Callable[[str, Decimal], str]) -> str:
    if term.figure:
        return write(term.figure)
    parts = _operands(term, lambda each: _formula(each, write, size))
    years = years_between(term) if term.operation is Operation.YEARLY_GROWTH else 0
    first = size(parts[0], value_of(term.terms[0]).amount)
    return _FORMULAS[term.operation].format(*parts, sum=" + ".join(parts), count=len(parts), size=first, years=years)
