"""Markdown, read as the page that it renders to."""

from markdown_it import MarkdownIt

from stillroom.extract.blocks import Extraction
from stillroom.extract.encoding import decode
from stillroom.extract.html import read_markup


def read(data: bytes, extraction: Extraction) -> None:
    # With HTML on, `List<String>` would be taken for a tag and lost. Blocks nested beyond `maxNesting` are dropped.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable("table")
    read_markup(parser.render(decode(data)), extraction)
