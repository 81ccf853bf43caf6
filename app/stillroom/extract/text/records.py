"""JSON and JSON Lines, as a paragraph of `name: value` lines for each record."""

import json
from collections.abc import Iterator
from typing import Any

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction


class _Object(list[tuple[str, Any]]):
    """Keeps a name that is given twice."""


# Numbers stay as they are written.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False, object_pairs_hook=_Object)


def read(data: bytes, extraction: Extraction) -> None:
    """What is not valid JSON, such as a record that is cut short, is kept as it is written."""
    text = decode(data)
    if (whole := _parsed(text)) is not None:
        _add(whole, "", extraction)
        return
    stray: list[str] = []
    for line in text.split("\n"):
        if line.startswith(("{", "[")) and (record := _parsed(line)) is not None:
            extraction.verbatim("\n".join(stray))
            stray.clear()
            extraction.verbatim("\n".join(_lines(record, "")))
        else:
            stray.append(line)
    extraction.verbatim("\n".join(stray))


def _parsed(text: str) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError:
        return None


def _add(value: Any, path: str, extraction: Extraction) -> None:
    if _is_records(value):
        extraction.heading(path, 1)
        for record in value:
            extraction.verbatim("\n".join(_lines(record, "")))
    elif isinstance(value, _Object):
        extraction.verbatim("\n".join(_lines(_Object(pair for pair in value if not _is_records(pair[1])), path)))
        for name, inner in value:
            if _is_records(inner):
                _add(inner, _join(path, name), extraction)
    else:
        extraction.verbatim("\n".join(_lines(value, path)))


def _is_records(value: Any) -> bool:
    return type(value) is list and any(isinstance(item, list) for item in value)


def _lines(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, _Object) and value:
        for name, inner in value:
            yield from _lines(inner, _join(path, name))
    elif _is_records(value):
        for number, item in enumerate(value, 1):
            yield from _lines(item, _join(path, str(number)))
    else:
        items = value if isinstance(value, list) else [value]
        shown = ", ".join(item if isinstance(item, str) else json.dumps(item) for item in items)
        yield f"{path}: {shown}" if path else shown


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
