"""Which reader takes which file."""

import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from stillroom.extract.blocks import Extraction, Unreadable

Reader = Callable[[bytes, Extraction], Iterator[None] | None]
"""Fills the extraction. A reader of long files yields now and then, to show that it has not hung."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    reader: str
    """Named, not imported, so that only the child process loads the parser."""


PDF = Format("PDF", (".pdf",), "stillroom.extract.pdf:read")
FORMATS = (
    PDF,
    Format("DOCX", (".docx",), "stillroom.extract.docx:read"),
    Format("Markdown", (".md", ".markdown"), "stillroom.extract.markdown:read"),
    Format("Text", (".txt", ".text"), "stillroom.extract.plain:read"),
    Format("HTML", (".html", ".htm", ".xhtml"), "stillroom.extract.html:read"),
)
UNSUPPORTED = f"It is not of a kind that Stillroom reads ({', '.join(format.name for format in FORMATS)})."


def format_of(name: str) -> Format | None:
    suffix = PurePath(name).suffix.lower()
    return next((format for format in FORMATS if suffix in format.suffixes), None)


def extract(name: str, data: bytes, extraction: Extraction) -> Iterator[None]:
    format = PDF if data.startswith(b"%PDF-") else format_of(name)
    if format is None:
        raise Unreadable(UNSUPPORTED)
    if not data:
        raise Unreadable("It is empty.")
    reader: Reader = pkgutil.resolve_name(format.reader)
    yield from reader(data, extraction) or ()
    if not extraction.blocks:
        raise Unreadable(extraction.warning or "It holds no text.")
