"""Read a date as people type it into a table."""

import re
import unicodedata
from contextlib import suppress
from datetime import date
from enum import Enum, auto

MONTHS = "january february march april may june july august september october november december".split()
_TIME = r"(?:[ T,]+(?P<time>[0-9]{1,2}:[0-9]{2}.*))?"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        r"(?P<year>[0-9]{4})[-/.年] ?(?P<month>[0-9]{1,2})[-/.月] ?(?P<day>[0-9]{1,2})日?",
        r"(?P<day>[0-9]{1,2})\. ?(?P<month>[0-9]{1,2})\. ?(?P<year>[0-9]{4})",
        r"(?:the )?(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?[- ](?:(?:day )?of )?(?P<month>[a-z]{3,9})[.,]?[- ]"
        r"(?P<year>[0-9]{4}|[0-9]{2})",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>[0-9]{1,2})(?:st|nd|rd|th)?,? (?P<year>[0-9]{4})",
        r"(?P<first>[0-9]{1,2})[-/](?P<second>[0-9]{1,2})[-/](?P<year>[0-9]{4}|[0-9]{2})",
    )
]
_CENTURY_TURNS_AT = 30
"""As in Excel, 29 is 2029 and 30 is 1930."""


class Order(Enum):
    DAY_FIRST = auto()
    MONTH_FIRST = auto()


def date_readings(text: str) -> dict[Order, str]:
    """It in ISO form, with any time as it is written, under each order that it fits. "3/4/2024" fits both."""
    if not (
        match := next(filter(None, (form.fullmatch(unicodedata.normalize("NFKC", text)) for form in _FORMS)), None)
    ):
        return {}
    parts, found = match.groupdict(), {}
    year = int(parts["year"])
    year += 0 if len(parts["year"]) == 4 else 2000 if year < _CENTURY_TURNS_AT else 1900
    for order, (day, month) in {Order.DAY_FIRST: ("first", "second"), Order.MONTH_FIRST: ("second", "first")}.items():
        with suppress(ValueError):
            when = date(year, month_number(parts.get("month") or parts[month]), int(parts.get("day") or parts[day]))
            found[order] = " ".join(filter(None, (when.isoformat(), parts["time"])))
    return found


def month_number(text: str) -> int:
    """0 if it is none."""
    named = (number for number, name in enumerate(MONTHS, 1) if name.startswith(text.lower()))
    return int(text) if text.isdigit() else next(named, 0)
