"""Fill in the {{ name }} places of a request, each value encoded so that it cannot leave its place."""

import html
import json
import re
import secrets
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from stillroom.core.errors import InvalidInput

PLACE = re.compile(r"\{\{\s*(\w+)\s*\}\}")
JSON, FORM, XML, TEXT = "application/json", "application/x-www-form-urlencoded", "application/xml", "text/plain"
_STRING_OR_PLACE = re.compile(rf'"(?:[^"\\]|\\.)*"|{PLACE.pattern}', re.DOTALL)
_UNSET = secrets.token_hex(16)

Values = Mapping[str, Any]
"""An optional parameter without a value is missing from it."""


def url_of(template: str, values: Values) -> str:
    path, _, query = template.partition("#")[0].partition("?")
    segments = [_filled(each, values, lambda text: quote(text, safe="")) for each in path.split("/")]
    if any(new in ("", ".", "..") and new != old for new, old in zip(segments, path.split("/"), strict=True)):
        raise InvalidInput("A value in the address's path cannot be empty, . or ..")
    pairs = _pairs(query, values, lambda text: quote(text, safe=""))
    return "/".join(segments) + f"?{pairs}" * bool(pairs)


def headers_of(templates: Mapping[str, str], values: Values) -> dict[str, str]:
    headers = {
        name: _filled(each, values, str).strip() for name, each in templates.items() if not _is_unset(each, values)
    }
    if wrong := [name for name, value in headers.items() if not value.isprintable()]:
        raise InvalidInput(f"A value in the header {wrong[0]} cannot have a line break.")
    return headers


def media_type_of(body: str, headers: Mapping[str, str]) -> str:
    """As stated, or else as the body looks."""
    if stated := next((value for name, value in headers.items() if name.lower() == "content-type"), ""):
        return stated
    start = body.lstrip()[:1]
    return JSON if start in ("{", "[") else XML if start == "<" else FORM if re.match(r"[\w.\[\]-]+=", body) else TEXT


def body_of(template: str, media_type: str, values: Values) -> str:
    kind = media_type.lower()
    if "json" in kind:
        filled = _STRING_OR_PLACE.sub(lambda found: _in_json(found, values), template)
        return json.dumps(_pruned(json.loads(filled)), ensure_ascii=False) if json.dumps(_UNSET) in filled else filled
    if FORM in kind:
        return _pairs(template.strip(), values, quote_plus)
    if "multipart" in kind:
        raise InvalidInput("A body can be JSON, a form, XML or plain text, but not multipart.")
    return _filled(template, values, html.escape if "xml" in kind or "html" in kind else str)


def _in_json(found: re.Match[str], values: Values) -> str:
    """Outside quotation marks a place takes a whole value, and inside them its text."""
    if _is_unset(found[0], values):
        return json.dumps(_UNSET)
    if found[1]:
        return json.dumps(values[found[1]], ensure_ascii=False)
    return _filled(found[0], values, lambda text: json.dumps(text, ensure_ascii=False)[1:-1])


def _pruned(value: Any) -> Any:
    """A null or an empty text in its place would erase what is there."""
    if isinstance(value, dict):
        return {name: _pruned(each) for name, each in value.items() if each != _UNSET}
    return (
        [_pruned(each) for each in value if each != _UNSET]
        if isinstance(value, list)
        else None
        if value == _UNSET
        else value
    )


def _pairs(template: str, values: Values, encode: Callable[[str], str]) -> str:
    """A list repeats its name, and a pair without a value is left out."""
    pairs = []
    for pair in template.split("&"):
        place = PLACE.fullmatch(value := pair.partition("=")[2])
        if place and isinstance(items := values.get(place[1]), list):
            pairs += [_filled(pair, {**values, place[1]: item}, encode) for item in items]
        elif not _is_unset(value, values):
            pairs.append(_filled(pair, values, encode))
    return "&".join(pairs)


def _is_unset(template: str, values: Values) -> bool:
    return any(name not in values for name in PLACE.findall(template))


def _filled(template: str, values: Values, encode: Callable[[str], str]) -> str:
    def text(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    return PLACE.sub(lambda found: encode(text(values.get(found[1], ""))), template)
