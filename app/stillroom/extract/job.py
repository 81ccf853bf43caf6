"""What the readers of one document share, however deeply its files are nested."""

from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.core.text import size_in_words
from stillroom.extract.errors import TooLarge
from stillroom.extract.limits import MAX_EXPANDED_BYTES, MAX_MEMBERS
from stillroom.extract.ocr.scan import Scan
from stillroom.extract.pages.region import Region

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
    """Pages and pictures that have been recognised before."""
    regions: dict[PageKey, list[Region]] = field(default_factory=dict)
    """The tables that the layout model has found before, on each page that it has seen."""
    thorough: bool = True
    """If not, the slow steps that a search can do without are put off: the layout model, and OCR of pictures."""
    known_words: Container[str] = frozenset()
    """Of the language, in small letters. They tell a hyphen that belongs to a word from one that ends a line."""

    new_scans: dict[PageKey, Scan] = field(default_factory=dict)
    new_regions: dict[PageKey, list[Region]] = field(default_factory=dict)
    pictures_seen: set[PageKey] = field(default_factory=set)
    has_put_off: bool = False
    lacks_a_program: bool = False
    """Something was left unread for want of LibreOffice."""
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
