"""Show a cell's value as Excel would under its format code, such as `"$"#,##0.00` or `d mmm yyyy`."""

import functools
import operator
import re
from datetime import date, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from stillroom.extract.office.date_format import show_moment

Token = tuple[bool, str]
"""Whether it is a code, as opposed to literal text, and its characters."""

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|[_*].'
    r"|(?P<code>\[[^\]]*\]|General|AM/PM|A/P|E[+-]|y+|m+|d+|h+|s+|[0#?.,%/@;])|(?P<plain>.)",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_DIGITS = ("0", "#", "?")
# Excel shows these two in the reader's own order of day and month, so they get the one that nobody misreads.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm", "General": "yyyy-mm-dd hh:mm:ss"}
_NO_CODES = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|AM/PM|A/P|General', re.IGNORECASE)
_OTHER_CALENDAR = re.compile("[geba]", re.IGNORECASE)
"""The codes for an emperor's era, the Buddhist year and East Asian weekdays."""
_SHOWS_A_MINUS = re.compile(r"[-−–(<▲△]|\b(?:CR|DR|Cr|Dr)\b")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def display(value: object, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date | time | timedelta):
        code = _LOCAL_DATES["mm-dd-yy"] if _OTHER_CALENDAR.search(_NO_CODES.sub("", code)) else code
        return show_moment(value, _sections(_LOCAL_DATES.get(code, code))[0])
    if not isinstance(value, int | float):
        return str(value)
    number = Decimal(f"{value:.15g}")
    if code == "General" or not number.is_finite():
        return _general(number)
    section, signed = _choose(_sections(code), number)
    text = _show_number(abs(number), [token for token in section if not (token[0] and token[1][0] == "[")]).strip()
    signed = signed or not _SHOWS_A_MINUS.search(text)  # Red type does not show in text.
    return f"-{text}" if signed and number < 0 and re.search("[1-9]", text) else text


@functools.lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[Token]]:
    sections: list[list[Token]] = [[]]
    for match in _TOKEN.finditer(code):
        if match["code"] == ";":
            sections.append([])
        elif match.lastgroup:  # Otherwise it is padding.
            sections[-1].append((match.lastgroup == "code", match[match.lastgroup]))
    return sections


def _choose(sections: list[list[Token]], number: Decimal) -> tuple[list[Token], bool]:
    """The section for this number, and whether a minus sign is still to be put before it."""
    sections = [section for section in sections[:3] if (True, "@") not in section] or [[(True, "General")]]
    conditions = [next(filter(None, (_CONDITION.match(text) for _, text in section)), None) for section in sections]
    if any(conditions):
        for section, test in zip(sections, conditions, strict=True):
            if test is None or _COMPARISONS.get(test[1], operator.ne)(number, Decimal(test[2])):
                return section, True
    if number < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _general(number: Decimal) -> str:
    return f"{number:f}" if number.is_finite() and -10 < number.adjusted() < 15 else f"{number:E}"


def _show_number(number: Decimal, tokens: list[Token]) -> str:
    codes = [text.upper() if is_code else None for is_code, text in tokens]
    if not any(code in _DIGITS for code in codes):
        texts = (_general(number) if code == "GENERAL" else text for code, (_, text) in zip(codes, tokens, strict=True))
        return "".join(texts)
    number *= 100 ** codes.count("%")
    if "/" in codes:
        return _fraction(number, "".join(text for _, text in tokens))
    if mark := next((code for code in codes if code in ("E+", "E-")), None):
        at = codes.index(mark)
        width = max(1, sum(code in _DIGITS for code in codes[: codes.index(".") if "." in codes else at]))
        exponent = number.adjusted() // width * width if number else 0
        sign = "-" if exponent < 0 else mark[1:].strip("-")
        mantissa = _fixed(number.scaleb(-exponent), tokens[:at])
        return f"{mantissa}E{sign}{_fixed(Decimal(abs(exponent)), tokens[at + 1 :])}"
    return _fixed(number, tokens)


def _fixed(number: Decimal, tokens: list[Token]) -> str:
    pattern = "".join(text if is_code and len(text) == 1 else "x" for is_code, text in tokens)
    if scaling := re.search(r"[0#?](,+)[^0#?]*$", pattern):
        number = number.scaleb(-3 * len(scaling[1]))
    point = pattern.find(".") if "." in pattern else len(pattern)
    before, after = ([n for n, c in enumerate(pattern) if c in _DIGITS and (n > point) == late] for late in (0, 1))
    rounded = number.quantize(Decimal(1).scaleb(-len(after)), context=_ROUNDING)
    whole, _, decimals = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(pattern[:point].count("0"))
    decimals = decimals.rstrip("0").ljust(pattern[point:].count("0"), "0")
    if re.search(r"[0#?],+[0#?]", pattern):
        whole = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole)
    shown = ["" if sign in (*_DIGITS, ",") else text for sign, (_, text) in zip(pattern, tokens, strict=True)]
    for place in reversed(before[1:]):  # Digits fill their places from the right, as in 000-0000.
        shown[place], whole = whole[-1:], whole[:-1]
    first = before[0] if before else point
    shown[first] = whole + shown[first]
    for place, digit in zip(after, decimals, strict=False):
        shown[place] = digit
    return "".join(shown)


def _fraction(number: Decimal, pattern: str) -> str:
    top, _, bottom = pattern.partition("/")
    whole = int(number) if re.search(r"[0#?] +[0#?]", top) else 0
    rest = Fraction(number - whole)
    if fixed := re.match(r"[1-9]\d*", bottom):
        numerator, denominator = round(rest * int(fixed[0])), int(fixed[0])
    else:
        numerator, denominator = rest.limit_denominator(max(9, 10 ** len(bottom.strip()) - 1)).as_integer_ratio()
    if numerator in (0, denominator):
        return str(whole + numerator // denominator)
    return f"{whole or ''} {numerator}/{denominator}"
