"""Keep secrets out of what another system sends back, since some repeat what they were given."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

from stillroom.core.text import printable

HIDDEN = "[secret]"
_SHORTEST = 6
_DEEPEST = 40

T = TypeVar("T")


def redacted(value: T, secrets: Iterable[str]) -> T:
    """Text, or anything that JSON can hold. It also comes back fit to be stored and shown."""
    forms = {form for secret in secrets if len(secret) >= _SHORTEST for form in (secret, json.dumps(secret)[1:-1])}
    longest_first = sorted(forms, key=len, reverse=True)

    def clean(item: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            return "…"
        if isinstance(item, dict):
            return {clean(name, depth): clean(each, depth + 1) for name, each in item.items()}
        if isinstance(item, list):
            return [clean(each, depth + 1) for each in item]
        if isinstance(item, float) and item - item != 0:  # JSON has no NaN and no infinity.
            return str(item)
        if not isinstance(item, str):
            return item
        for form in longest_first:
            item = item.replace(form, HIDDEN)
        return printable(item)

    cleaned: T = clean(value, 0)
    return cleaned
