"""Have the model word a request about many documents as columns, each with a question for one single document."""

import json
from functools import partial
from typing import Any

from stillroom.core.column import Column, ValueKind
from stillroom.core.text import one_line
from stillroom.evidence.whole.work import Work
from stillroom.llm.model import Message
from stillroom.llm.prompts import instructions

_MOST_COLUMNS = 15


def columns_for(request: str, work: Work, *, is_one_question: bool) -> list[Column]:
    """If the request `is_one_question` already, the model only says of what kind its answer is."""
    question: dict[str, Any] = {"type": "string", "minLength": 5, "maxLength": 200}
    properties = {
        "title": {"type": "string", "maxLength": 60},
        "question": {"type": "string", "const": request} if is_one_question else question,
        "kind": {"type": "string", "enum": [kind for kind in ValueKind if kind is not ValueKind.CHOICE]},
    }
    column = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    columns = {"type": "array", "items": column, "minItems": 1, "maxItems": 1 if is_one_question else _MOST_COLUMNS}
    schema = {"type": "object", "properties": {"columns": columns}, "required": ["columns"]}
    messages = [Message("system", instructions("columns")), Message("user", f"Request: {request}", fixed=0)]
    written = json.loads(work.once(repr(messages), partial(work.model.fill, messages, schema)))["columns"]
    found = (Column(ValueKind(each["kind"]), one_line(each["question"]), one_line(each["title"])) for each in written)
    return list({each.question: each for each in found}.values())
