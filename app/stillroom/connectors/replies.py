"""Make another system's reply into a tool's result."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from stillroom.connectors.records import Connection, Offer
from stillroom.core.errors import StillroomError
from stillroom.core.redaction import redacted
from stillroom.tools.tool import Output


def as_output(connection: Connection, offer: Offer, text: str, **more: Any) -> Output:
    result = {"text": text, **{name: value for name, value in more.items() if value not in (None, [])}}
    summary = f"Got a reply from {connection.name}{'' if text.strip() else ', without text'}."
    return Output(summary, redacted(result, connection.hidden), acted_outside=not offer.only_reads)


@contextmanager
def keeping_secrets(connection: Connection) -> Iterator[None]:
    """An error may quote what was sent."""
    try:
        yield
    except StillroomError as error:
        raise type(error)(redacted(str(error), connection.hidden)) from None
