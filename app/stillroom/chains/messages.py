"""Tell whether a chain's output is a message, and read its parts."""

import base64
import binascii
import json
import re
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.parts import Part, PartType
from stillroom.core.table import Table
from stillroom.core.text import shorten
from stillroom.network.addresses import host_of
from stillroom.storage.files import safe_name

MAX_PARTS = 50
_INLINE_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,(.*)", re.DOTALL)


def parts_of(output: Any) -> tuple[Part, ...]:
    """Text is a message too. Any other JSON has no parts."""
    if isinstance(output, str):
        return (Part(PartType.TEXT, output),) * bool(output.strip())
    if not (isinstance(output, dict) and "role" in output and output.keys() <= {"role", "content", "parts"}):
        return ()
    content, listed = output.get("content") or "", output.get("parts") or []
    if not isinstance(content, str) or not isinstance(listed, list) or len(listed) > MAX_PARTS:
        raise InvalidInput(f"A message's content is text, and its parts are a list of at most {MAX_PARTS}.")
    parts = []
    for number, each in enumerate(listed, 1):
        try:
            parts.append(_part(each))
        except InvalidInput as error:
            raise InvalidInput(f"Part {number} of the message: {error}") from None
    return (*(() if any(part.text == content for part in parts) else parts_of(content)), *parts)


def _part(given: Any) -> Part:
    """Its fields may also be in an object of its type's name, as OpenAI has them."""
    if not isinstance(given, dict) or given.get("type") not in list(PartType):
        raise InvalidInput(f"Its type must be one of: {', '.join(PartType)}.")
    kind = PartType(given["type"])
    given = given | inner if isinstance(inner := given.get(kind), dict) else given
    name, url = shorten(_cell(given.get("name") or given.get("text")), 200), _cell(given.get("url") or given.get(kind))
    if kind is PartType.TEXT:
        return Part(kind, _cell(given.get("text")))
    if kind is PartType.TABLE:
        return Part(kind, table=_table(given.get("columns"), given.get("rows")))
    if kind is PartType.FILE:
        data = given.get("base64") or base64.b64encode(_cell(given.get("content")).encode()).decode()
        return Part(kind, safe_name(name or "file.txt"), base64=_encoded(data))
    if kind is PartType.IMAGE_URL and (inline := _INLINE_IMAGE.fullmatch(url)):
        return Part(kind, name, base64=_encoded(inline[1]))
    host_of(url)
    return Part(kind, name, url)


def _table(columns: Any, rows: Any) -> Table:
    """Its rows are lists, or objects."""
    if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows):
        columns = columns or list(dict.fromkeys(key for row in rows for key in row))
        rows = [[row.get(_cell(key)) for key in columns] for row in rows] if isinstance(columns, list) else None
    if not (isinstance(columns, list) and columns and isinstance(rows, list)):
        raise InvalidInput("A table needs a list of columns, and one of rows.")
    if not all(isinstance(row, list) and len(row) == len(columns) for row in rows):
        raise InvalidInput("Each row needs one cell for each column.")
    return Table(tuple(map(_cell, columns)), tuple(tuple(map(_cell, row)) for row in rows))


def _encoded(data: Any) -> str:
    try:
        return base64.b64encode(base64.b64decode("".join(str(data).split()), validate=True)).decode()
    except (binascii.Error, ValueError):
        raise InvalidInput("Its data is not valid base64.") from None


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
