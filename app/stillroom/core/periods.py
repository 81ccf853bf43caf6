"""A day, a month or a year as people write it, as the days that it covers."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from stillroom.core.dates import date_readings, month_number

ANY_YEAR = 2000
"""A leap year, which stands in where none is given."""
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>[12][0-9]{3})(?:-(?P<month>[0-9]{1,2}))?",
        r"(?P<month>[a-z]{3,9})\.?,?(?: of)? (?P<year>[12][0-9]{3})",
        r"(?:(?:the )?(?P<day>[0-9]{1,2})(?:st|nd|rd|th)? (?:of )?)?(?P<month>[a-z]{3,9})",
        r"(?P<month>[a-z]{3,9})\.? (?P<day>[0-9]{1,2})(?:st|nd|rd|th)?",
    )
]


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    has_year: bool = True


def period_of(text: str) -> Period | None:
    """None for anything else, and for a date such as 3/4/2024, which can be read in two ways."""
    if len(days := {each[:10] for each in date_readings(text).values()}) == 1:
        return Period(day := date.fromisoformat(days.pop()), day)
    if not (found := next(filter(None, (form.fullmatch(text.strip()) for form in _FORMS)), None)):
        return None
    given = {name: value for name, value in found.groupdict().items() if value}
    year = int(given.get("year", ANY_YEAR))
    with suppress(ValueError):
        if "month" not in given:
            return Period(date(year, 1, 1), date(year, 12, 31))
        month = month_number(given["month"])
        first, last = (int(given.get("day", each)) for each in (1, calendar.monthrange(year, month)[1]))
        return Period(date(year, month, first), date(year, month, last), "year" in given)
    return None
