"""Read an agent's reply: a message, or a task in any state. Both formats and all versions come here as JSON."""

import json
from dataclasses import dataclass
from typing import Any

from stillroom.network.api import at, list_at, text_at
from stillroom.network.gate import NetworkError

POLL_SECONDS = 0.5
UNDER_WAY = ("submitted", "working")
FAILED = ("failed", "rejected", "canceled", "cancelled", "auth-required")
INPUT_REQUIRED = "input-required"


@dataclass(frozen=True)
class Reply:
    text: str
    state: str = "completed"
    task: str = ""
    context: str = ""


def read_reply(data: Any) -> Reply:
    for wrapper in ("result", "task", "message"):
        data = inner if isinstance(inner := at(data, wrapper), dict) else data
    context = text_at(data, "contextId")
    if not (state := text_at(data, "status", "state")):
        if not isinstance(at(data, "parts"), list):
            raise NetworkError("The agent's reply is neither a message nor a task.")
        return Reply(_text_of(data), context=context)
    state = state.lower().removeprefix("task_state_").replace("_", "-")
    results, said = "\n\n".join(map(_text_of, list_at(data, "artifacts"))), _text_of(at(data, "status", "message"))
    earlier = [_text_of(each) for each in list_at(data, "history") if text_at(each, "role").lower().endswith("agent")]
    text = (results.strip() or said) if state == "completed" else (said or results)
    return Reply(text or "".join(earlier[-1:]), state, text_at(data, "id"), context)


def _text_of(message: Any) -> str:
    return "\n".join(filter(None, map(_part, list_at(message, "parts"))))


def _part(part: Any) -> str:
    """A file is named, and never fetched."""
    if (data := at(part, "data")) is not None:
        return json.dumps(data, ensure_ascii=False)
    if any(at(part, kind) for kind in ("file", "raw", "url")):
        return f"(A file: {text_at(part, 'filename') or text_at(part, 'file', 'name') or 'unnamed'})"
    return text_at(part, "text")
