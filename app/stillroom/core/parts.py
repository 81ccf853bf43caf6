"""The parts of a message that a tool has made, which the chat shows as what they are."""

from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote

from stillroom.core.table import ROWS_SHOWN, Table
from stillroom.core.text import as_markdown


class PartType(StrEnum):
    TEXT = "text"
    FILE = "file"
    IMAGE_URL = "image_url"
    LINK = "link"
    TABLE = "table"


@dataclass(frozen=True)
class Part:
    type: PartType
    text: str = ""
    """Markdown, or the name of a file, a link or an image."""
    url: str = ""
    base64: str = ""
    """A file, or an image that came with the message."""
    table: Table | None = None

    def as_markdown(self) -> str:
        """Files and images have none: they need a control."""
        if self.table:
            rest = f"\n\nThese are {ROWS_SHOWN} of {len(self.table.rows):,} rows." * (len(self.table.rows) > ROWS_SHOWN)
            return self.table.as_markdown() + rest
        if self.type is PartType.LINK:
            return f"[{as_markdown(self.text or self.url)}]({quote(self.url, safe=':/?#@!$&*+,;=%')})"
        return self.text if self.type is PartType.TEXT else ""
