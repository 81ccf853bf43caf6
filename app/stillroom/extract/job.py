"""What the readers of one document share, however deeply its files are nested."""

from dataclasses import dataclass, field
from pathlib import Path

from stillroom.core.text import size_in_words
from stillroom.extract.errors import TooLarge
from stillroom.extract.limits import MAX_EXPANDED_BYTES, MAX_MEMBERS
from stillroom.extract.ocr.scan import Scan

PageKey = tuple[str, int]
"""The member of the document, which is empty for the document itself, and a page of it."""


@dataclass
class Job:
    password: str | None = None
    languages: Path | None = None
    """The folder of further OCR languages."""
    scratch: Path | None = None
    """A private folder, for a file that another program has to open."""
    scans: dict[PageKey, Scan] = field(default_factory=dict)
    """Pages that have been recognised before."""

    new_scans: dict[PageKey, Scan] = field(default_factory=dict)
    used_password: bool = False
    locked: bool = False
    """A member was left unread for want of a password."""
    _expanded: int = 0
    _members: int = 0

    def expand(self, size: int) -> None:
        self._expanded += size
        if self._expanded > MAX_EXPANDED_BYTES:
            raise TooLarge(f"It expands to more than {size_in_words(MAX_EXPANDED_BYTES)}, which is the limit.")

    def count_members(self, count: int) -> None:
        self._members += count
        if self._members > MAX_MEMBERS:
            raise TooLarge(f"It holds more than {MAX_MEMBERS:,} files or messages, which is the limit.")
