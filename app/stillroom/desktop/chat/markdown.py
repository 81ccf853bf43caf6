"""Render an answer's Markdown as Qt rich text that can load nothing."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt

from stillroom.desktop.theme import colours

CITATION_SCHEME = "citation"
COPY_SCHEME = "copy"
WEB_SCHEMES = ("http", "https")


@dataclass(frozen=True)
class Rendered:
    html: str
    code_blocks: list[str]


def render(markdown: str, citations: Collection[int] = ()) -> Rendered:
    """Only the markers in `citations` become links."""
    code_blocks: list[str] = []

    def text(_: Any, tokens: Any, index: int, *__: Any) -> str:
        return re.sub(r"\[(\d{1,3})\]", marker, html.escape(tokens[index].content))

    def marker(match: re.Match[str]) -> str:
        return f'<a href="{CITATION_SCHEME}:{match[1]}">{match[0]}</a>' if int(match[1]) in citations else match[0]

    def code(_: Any, tokens: Any, index: int, *__: Any) -> str:
        code_blocks.append(tokens[index].content)
        return (
            f'<table width="100%"><tr><td class="code"><div align="right">'
            f'<a href="{COPY_SCHEME}:{len(code_blocks) - 1}">Copy</a></div>'
            f"<pre>{_highlight(code_blocks[-1].rstrip(), tokens[index].info.strip().lower())}</pre></td></tr></table>"
        )

    parser = _Parser("commonmark", {"html": False, "breaks": True})
    parser.enable(["table", "strikethrough"]).disable(["image", "reference"])
    for token, rule in (("text", text), ("fence", code), ("code_block", code)):
        parser.add_render_rule(token, rule)
    return Rendered(parser.render(markdown).strip(), code_blocks)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """A model cannot link to a file, or forge a link to a citation."""
        return url.lower().partition(":")[0] in WEB_SCHEMES


def _highlight(code: str, language: str) -> str:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would scan every installed package for plug-ins.
    if not any(language in aliases for _, aliases, *_ in get_all_lexers(plugins=False)):
        return html.escape(code)
    formatter = HtmlFormatter(style=colours().code_style, noclasses=True, nowrap=True)
    return str(highlight(code, get_lexer_by_name(language), formatter)).rstrip()
