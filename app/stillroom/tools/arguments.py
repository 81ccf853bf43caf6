"""Describe a tool's arguments, and check those of a call."""

import contextlib
import json
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.text import printable, shorten

MAX_CHARACTERS = 5_000_000
TYPES = ("string", "integer", "number", "boolean", "array", "object")


def parameters(required: dict[str, Any] | None = None, optional: dict[str, Any] | None = None) -> dict[str, Any]:
    properties = (required or {}) | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required or {}), "additionalProperties": False}


def text(description: str) -> dict[str, Any]:
    return {"type": "string", "minLength": 1, "description": description}


def whole(description: str, least: int, most: int) -> dict[str, Any]:
    return {"type": "integer", "minimum": least, "maximum": most, "description": description}


def checked(schema: dict[str, Any], arguments: Any, *, exact: bool = False) -> dict[str, Any]:
    """Repair the slips that models make, and explain what is still wrong in words that a model can act on.

    Unless it is to be `exact`, text loses its control characters.
    """
    import jsonschema

    try:
        if len(arguments if isinstance(arguments, str) else json.dumps(arguments)) > MAX_CHARACTERS:
            raise InvalidInput(f"The arguments are longer than {MAX_CHARACTERS:,} characters.")
        repaired = _repair(schema, arguments, exact)
    except RecursionError:
        raise InvalidInput("The arguments are nested too deeply.") from None
    if error := jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(repaired)):
        where = "".join(f"{part}: " for part in error.absolute_path)
        expected = ", ".join(schema.get("properties", {})) or "none"
        raise InvalidInput(f"{where}{shorten(error.message, 160)}. The arguments, as a JSON object, are: {expected}.")
    return dict(repaired)


def _repair(schema: dict[str, Any], value: Any, exact: bool) -> Any:
    kind = schema.get("type")
    if isinstance(value, str) and kind in ("object", "array", "integer", "number", "boolean"):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    if kind == "object" and isinstance(value, dict):
        known, required = schema.get("properties", {}), schema.get("required", ())
        given = {name: item for name, item in value.items() if item is not None or name in required}
        return {name: _repair(known.get(name, {}), item, exact) for name, item in given.items()}
    if kind == "array":
        return [
            _repair(schema.get("items", {}), item, exact) for item in (value if isinstance(value, list) else [value])
        ]
    if kind == "string" and type(value) in (int, float):
        return str(value)
    if kind == "integer" and isinstance(value, float) and value.is_integer():
        return int(value)
    if not isinstance(value, str):
        return value
    return value.encode(errors="replace").decode() if exact else printable(value.replace("\r\n", "\n"))
