"""Only plain JSON, of a bounded size and depth, leaves the sandbox."""

import json
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.redaction import redacted
from stillroom.sandbox.limits import MAX_DEPTH, MAX_OUTPUT


def too_large() -> InvalidInput:
    return InvalidInput(f"Its output is longer than {MAX_OUTPUT:,} characters, which is the limit.")


def from_json(text: str) -> Any:
    if len(text) > MAX_OUTPUT:
        raise too_large()
    level = [value := json.loads(text)]
    for _ in range(MAX_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [part for parts in nested for part in parts]
    if level:
        raise InvalidInput(f"Its output is nested more than {MAX_DEPTH} deep.")
    return redacted(value, ())
