"""Work out an expression in decimals. Python parses it, and nothing of it is ever run as code."""

import ast
import decimal
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten

MAX_CHARACTERS = 1000
DIGITS, DIGITS_IF_ROUNDED, MAX_EXPONENT = 200, 30, 9999

_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "$": "", "€": "", "£": "", "\n": " "})
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)")
_PI = "3.14159265358979323846264338327950288419716939937510"


def _remainder(a: Decimal, b: Decimal) -> Decimal:
    """With the divisor's sign, as in a spreadsheet."""
    return left + b if (left := a % b) and (left < 0) != (b < 0) else left


def _round(value: Decimal, places: Decimal = Decimal(0), rounding: str = decimal.ROUND_HALF_UP) -> Decimal:
    with decimal.localcontext():  # This rounding is asked for, so it makes the result no less exact.
        return value.quantize(Decimal(1).scaleb(-places), rounding)


_OPERATORS: dict[type, Callable[..., Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.Mod: _remainder,
    ast.FloorDiv: lambda a, b: (a - _remainder(a, b)) / b,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_OF_SEVERAL: dict[str, Callable[..., Decimal]] = {
    "round": _round,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values, Decimal(0)),
}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = _OF_SEVERAL | {
    "sqrt": Decimal.sqrt,
    "abs": abs,
    "ln": Decimal.ln,
    "log10": Decimal.log10,
    "exp": Decimal.exp,
    "floor": lambda value: value.to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda value: value.to_integral_value(decimal.ROUND_CEILING),
}
_ALLOWED = f"Use numbers, + - * / ^ % and brackets, pi, e, and the functions {', '.join(_FUNCTIONS)}."


@dataclass(frozen=True)
class Value:
    digits: str
    is_exact: bool


def calculate(expression: str) -> Value:
    if len(expression) > MAX_CHARACTERS:
        raise InvalidInput(f"An expression can have at most {MAX_CHARACTERS:,} characters.")
    context = decimal.Context(DIGITS, Emin=-MAX_EXPONENT, Emax=MAX_EXPONENT, flags=[])
    context.traps[decimal.Underflow] = True
    try:
        with decimal.localcontext(context) as used:
            value = _value(ast.parse(_as_python(expression), mode="eval").body)
            is_exact = not used.flags[decimal.Inexact]
            used.prec = DIGITS if is_exact else DIGITS_IF_ROUNDED
            if not (value := (value + 0).normalize()).is_finite():
                raise decimal.InvalidOperation
    except (SyntaxError, TypeError, ValueError, LookupError, RecursionError, MemoryError):
        raise InvalidInput(f"“{shorten(expression, 80)}” is not arithmetic. {_ALLOWED}") from None
    except ZeroDivisionError:
        raise InvalidInput("That divides by zero.") from None
    except (decimal.Overflow, decimal.Underflow):
        raise InvalidInput(f"A number can be between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT} in size.") from None
    except ArithmeticError:
        raise InvalidInput("That has no value, like 0/0 or the root of a negative number.") from None
    return Value(f"{value:f}" if abs(value.adjusted()) < used.prec else str(value), is_exact)


def _as_python(expression: str) -> str:
    """Each number becomes a string, so that it is never a float."""
    text = expression.lower().translate(_SIGNS).strip().rstrip("=?")
    if not re.fullmatch(r"[\w\s.,+*/%()-]*", text):
        raise SyntaxError
    if any(name in text for name in _OF_SEVERAL) and ", " not in text and _THOUSANDS.search(text):
        raise InvalidInput(
            "A comma there could mark thousands, or part two numbers. Put a space after those that part."
        )
    text = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)
    text = re.sub(r"(?<=[\d)\s])(?:x|of)(?=[\d(\s])", "*", text)
    text = re.sub(rf"({_NUMBER})\s*%(?!\s*[\w(.])", r"(\1/100)", text)
    if re.search(r"[\d.]\s+[\d.]|\.\d*\.", text):  # Python would join the two strings.
        raise SyntaxError
    return re.sub(rf"(?<!\w){_NUMBER}", r"'\g<0>'", text).strip()


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.Constant(value=str(digits)):
            return +Decimal(digits)
        case ast.Name(id="pi"):
            decimal.getcontext().flags[decimal.Inexact] = True
            return Decimal(_PI)
        case ast.Name(id="e"):
            return Decimal(1).exp()
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_value(node.operand))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_value(node.left), _value(node.right))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            return _FUNCTIONS[name](*map(_value, node.args))
    raise SyntaxError
