"""Conditions that are typed into a query, such as `from:ann` and `date:"May 2024"`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from stillroom.core.periods import Period, period_of
from stillroom.knowledge.filters import Filters

OF_PEOPLE = {"from": "senders", "to": "recipients", "cc": "copied"}
OF_TIME = ("date", "since", "until", "after", "before")
_CONDITION = re.compile(rf'(?<!\S)({"|".join([*OF_PEOPLE, *OF_TIME])}|subject):(?:["“]([^"”]+)["”]|([^\s"“]+))')

Condition = tuple[str, str]


def split_conditions(query: str) -> tuple[str, list[Condition]]:
    """The query without them, and each as its key and value. A date that cannot be read stays in the query."""
    found = []

    def take(match: re.Match[str]) -> str:
        key, value = match[1], match[2] or match[3]
        if key in OF_TIME and period_of(value) is None:
            return match[0]
        found.append((key, value))
        return ""

    return _CONDITION.sub(take, query).strip(), found


def as_query(conditions: Iterable[Condition]) -> str:
    plain = ((key, re.sub('["“”]', " ", value).strip()) for key, value in conditions)
    return " ".join(f'{key}:"{value}"' for key, value in plain if value)


def with_conditions(filters: Filters, conditions: Iterable[Condition]) -> Filters:
    for key, value in conditions:
        if key in OF_PEOPLE:
            filters = replace(filters, **{OF_PEOPLE[key]: (*getattr(filters, OF_PEOPLE[key]), value)})  # type: ignore[arg-type]
        elif key == "subject":
            filters = replace(filters, subject=value)
        elif period := period_of(value):
            filters = _within(filters, key, period)
    return filters


def _within(filters: Filters, key: str, period: Period) -> Filters:
    first = {"date": period.first, "since": period.first, "after": period.last + timedelta(1)}.get(key)
    last = {"date": period.last, "until": period.last, "before": period.first - timedelta(1)}.get(key)
    if period.has_year:
        since, until = (list(filter(None, each)) for each in ((filters.since, first), (filters.until, last)))
        return replace(filters, since=max(since, default=None), until=min(until, default=None))
    begins, ends = filters.season or ("01-01", "12-31")
    return replace(filters, season=(f"{first:%m-%d}" if first else begins, f"{last:%m-%d}" if last else ends))
