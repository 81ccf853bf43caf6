"""Cut a result down to a size, saying what was left out."""

import itertools
import json
from typing import Any

_ALWAYS_KEPT = 20
"""Keys of an object."""


def capped(result: dict[str, Any], characters: int) -> dict[str, Any]:
    """Long lists lose their last items, and long texts their ends, until the JSON fits."""
    allowance, fitted = characters, result
    while len(json.dumps(fitted, ensure_ascii=False)) > characters and allowance > 40:
        allowance = allowance * 3 // 4
        fitted = {name: _cut(value, allowance) for name, value in result.items()}
    return fitted


def _cut(value: Any, allowance: int) -> Any:
    if isinstance(value, str):
        return value if len(value) <= allowance else value[:allowance] + "… (cut)"
    if isinstance(value, dict):
        most = max(_ALWAYS_KEPT, allowance // 20)
        rest = {"…": f"and {len(value) - most:,} more"} if len(value) > most else {}
        return {name: _cut(item, allowance) for name, item in itertools.islice(value.items(), most)} | rest
    if not isinstance(value, list):
        return value
    kept: list[Any] = []
    used = 0
    for item in value:
        item = _cut(item, allowance)
        used += len(json.dumps(item, ensure_ascii=False))
        if kept and used > allowance:
            return [*kept, f"… and {len(value) - len(kept):,} more"]
        kept.append(item)
    return kept
