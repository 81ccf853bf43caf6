"""Plain text: paragraphs end at blank lines."""

import re

from stillroom.extract.blocks import Extraction
from stillroom.extract.encoding import decode


def read(data: bytes, extraction: Extraction) -> None:
    for paragraph in re.split(r"\n\s*\n", decode(data)):
        extraction.paragraph(paragraph)
