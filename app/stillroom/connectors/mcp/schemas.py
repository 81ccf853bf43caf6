"""Reduce a server's JSON Schema to one that is safe for the model's grammar, the validator and a form.

What is dropped only makes it looser, and the server checks the rest. Patterns go because they can run for ever, and
references because they can loop or point to the web.
"""

import math
from typing import Any

from stillroom.core.text import printable, shorten

MAX_DEPTH, MAX_NODES, MAX_VALUES = 6, 300, 200
_LONGEST_WORD, _DESCRIPTION = 200, 300
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_MOST_BRANCHES = 8


def tamed(schema: Any) -> dict[str, Any]:
    top = _Tamer(schema).tame(schema | {"type": "object"} if isinstance(schema, dict) else {}, 0)
    if not top.get("properties"):
        return {"type": "object", "properties": {}}
    return {name: top[name] for name in ("type", "properties", "required", "additionalProperties") if name in top}


class _Tamer:
    def __init__(self, root: Any) -> None:
        self._root = root
        self._left = MAX_NODES

    def tame(self, schema: Any, depth: int) -> dict[str, Any]:
        self._left -= 1
        if self._left < 0 or depth > MAX_DEPTH or not (schema := self._flattened(schema)):
            return {}
        notes = {"default": schema["default"]} if _is_plain(schema.get("default", ...)) else {}
        if isinstance(about := schema.get("description") or schema.get("title"), str):
            notes["description"] = shorten(about, _DESCRIPTION)
        return notes | self._rules(schema, depth)

    def _rules(self, schema: dict[str, Any], depth: int) -> dict[str, Any]:
        values = [schema["const"]] if "const" in schema else schema.get("enum")
        if isinstance(values, list) and 0 < len(values) <= MAX_VALUES and all(map(_is_plain, values)):
            return {"enum": values} | ({"type": "string"} if all(isinstance(each, str) for each in values) else {})
        kind = schema.get("type", "object" if "properties" in schema else None)
        branches = [schema | {"type": each} for each in kind] if isinstance(kind, list) else None
        if kind is None:
            branches = schema.get("anyOf") or schema.get("oneOf")
        if isinstance(branches, list) and 0 < len(branches) <= _MOST_BRANCHES:
            options = [self.tame(each, depth + 1) for each in branches]
            return {"anyOf": options} if len(options) > 1 else options[0]
        if kind == "object":
            return self._object(self._with_its_branches(schema), depth)
        if kind == "array":
            return {"type": kind, "items": {} if "prefixItems" in schema else self.tame(schema.get("items"), depth + 1)}
        if kind in ("integer", "number"):
            bounds = {name: schema[name] for name in ("minimum", "maximum") if _is_small_whole(schema.get(name))}
            return {"type": kind} | (
                bounds if bounds.get("minimum", -math.inf) <= bounds.get("maximum", math.inf) else {}
            )
        return {"type": kind} if kind in _TYPES else {}

    def _object(self, schema: dict[str, Any], depth: int) -> dict[str, Any]:
        given, listed = schema["properties"], schema["required"]
        required = list(dict.fromkeys(name for name in listed if isinstance(name, str) and _is_plain(name)))
        wanted = [*required, *(name for name in given if name not in required[:MAX_NODES] and _is_plain(name))]
        kept = dict.fromkeys(wanted[: max(0, self._left) // 2])
        in_order = [name for name in {**given, **kept} if name in kept]
        properties = {name: self.tame(given.get(name), depth + 1) for name in in_order}
        rules = {"type": "object", "properties": properties, "required": [name for name in required if name in kept]}
        is_whole = len(kept) == len(wanted) and given.keys() <= kept.keys() and "patternProperties" not in schema
        return rules | (
            {"additionalProperties": False} if is_whole and schema.get("additionalProperties") is False else {}
        )

    def _with_its_branches(self, schema: dict[str, Any]) -> dict[str, Any]:
        """An object gets the properties of all its branches. Of alternatives, it requires what all of them require."""
        properties, required = dict(_part(schema, "properties", dict)), list(_part(schema, "required", list))
        for keyword in ("allOf", "oneOf", "anyOf"):
            branches = [self._flattened(each) for each in _part(schema, keyword, list)[:_MOST_BRANCHES]]
            forms: dict[str, list[Any]] = {}
            for branch in branches:
                for name, form in _part(branch, "properties", dict).items():
                    forms[name] = known if form in (known := forms.get(name, [])) else [*known, form]
            properties = {name: {"anyOf": each} for name, each in forms.items()} | properties
            needs = [_part(each, "required", list) for each in branches]
            is_needed = any if keyword == "allOf" else all
            required += [name for own in needs for name in own if is_needed(name in each for each in needs)]
        return schema | {"properties": properties, "required": required}

    def _flattened(self, schema: Any) -> dict[str, Any]:
        """With its references to the same schema followed."""
        for _ in range(MAX_DEPTH):
            if not isinstance(schema, dict):
                break
            rest = {name: value for name, value in schema.items() if name not in ("$ref", "allOf")}
            if isinstance(parts := schema.get("allOf"), list) and len(parts) == 1:
                target = parts[0]
            elif isinstance(pointer := schema.get("$ref"), str) and pointer.startswith("#"):
                target = self._root
                for step in pointer.split("/")[1:]:
                    target = (
                        target.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
                    )
            else:
                return rest | {"allOf": parts}
            schema = (target if isinstance(target, dict) else {}) | rest
        return {}


def _part(schema: dict[str, Any], name: str, kind: type) -> Any:
    """An empty one, if it is of another kind."""
    return found if isinstance(found := schema.get(name), kind) else kind()


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) <= _LONGEST_WORD and printable(value) == value
    return value is None or (isinstance(value, int | float) and abs(value) < 1e15)


def _is_small_whole(value: Any) -> bool:
    return type(value) is int and abs(value) < 10**9
