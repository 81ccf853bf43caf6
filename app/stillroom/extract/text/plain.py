"""Plain text, code and logs: paragraphs end at blank lines."""

import re

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction
from stillroom.extract.text.delimited import add_delimited

_BLANK_LINES = re.compile(r"\n\s*\n")


def read(data: bytes, extraction: Extraction) -> None:
    text = decode(data)
    lines = [line for line in text[:100_000].split("\n")[:100] if line.strip()]
    # Excel's "Unicode Text" is a table under the name .txt.
    if len(lines) > 2 and sum("\t" in line.strip() for line in lines) > 0.8 * len(lines):
        add_delimited(text, "\t", extraction)
    else:
        add_paragraphs(text, extraction)


def read_verbatim(data: bytes, extraction: Extraction) -> None:
    for paragraph in _BLANK_LINES.split(decode(data)):
        extraction.verbatim(paragraph)


def add_paragraphs(text: str, extraction: Extraction) -> None:
    for paragraph in _BLANK_LINES.split(text):
        extraction.paragraph(paragraph)
