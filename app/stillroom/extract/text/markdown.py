"""Markdown, read as the page that it renders to."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction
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
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200}).enable(["table", "strikethrough"])
    _keep_numbers(tokens := parser.parse(text))
    read_markup(parser.renderer.render(tokens, parser.options, {}), extraction)


def _keep_numbers(tokens: list[Token]) -> None:
    """Markdown would show clauses 1, 5 and 9 as 1, 2 and 3. Only a list that repeats its number is counted out."""
    last: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            token.attrSet("data-sign", token.markup)
            last.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info and token.info != last.get(token.level):
            token.attrSet("value", token.info)
            last[token.level] = token.info
