"""An answer as JSON, and back."""

import dataclasses
import json

from stillroom.agent.events import Answer
from stillroom.core.from_json import rebuilt


def encode(answer: Answer) -> str:
    """Without its text, which has a column of its own."""
    details = dataclasses.asdict(answer)
    del details["text"]
    return json.dumps(details)


def decode(text: str, details: str) -> Answer:
    return rebuilt(Answer, json.loads(details) | {"text": text})
