"""Markdown, read as the page that it renders to."""

import re

from markdown_it import MarkdownIt

from stillroom.extract.blocks import Extraction
from stillroom.extract.encoding import decode
from stillroom.extract.text.html import read_markup

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)(?:---|\.\.\.)\n")


def read(data: bytes, extraction: Extraction) -> None:
    text = decode(data)
    if front := _FRONT_MATTER.match(text):
        fields = dict(re.findall(r"^(\w+): *[\"']?(.*?)[\"']? *$", front[1], re.MULTILINE))
        extraction.describe(fields.get("title"), fields.get("author"), fields.get("date"))
        extraction.verbatim(front[1])
        text = text[front.end() :]
    # With HTML on, `List<String>` would be taken for a tag and lost. Blocks nested beyond `maxNesting` are dropped.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable("table")
    read_markup(parser.render(text), extraction)
