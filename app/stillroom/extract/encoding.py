"""The text of a file that should be one."""

from stillroom.core.encoding import text_of
from stillroom.extract.errors import Unreadable


def decode(data: bytes, declared: str | None = None) -> str:
    if (text := text_of(data, declared)) is None:
        raise Unreadable("It is not text in any known encoding.")
    return text
