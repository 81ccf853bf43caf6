"""Render an answer's Markdown as Qt rich text that can load nothing."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markdown_it import MarkdownIt

from stillroom.agent.assessment import UNEXPLAINED
from stillroom.core.citation import CitedText, Mark
from stillroom.core.text import shorten
from stillroom.desktop.controls import tooltip
from stillroom.desktop.theme import colours

CITATION_SCHEME = "citation"
COPY_SCHEME = "copy"
MARK_SCHEME = "mark"
WEB_SCHEMES = ("http", "https")
_BEGIN, _END = "\ue000", "\ue001"
"""Carry a mark's range through the parser."""


@dataclass(frozen=True)
class Rendered:
    html: str
    code_blocks: list[str]


def render(cited: CitedText) -> Rendered:
    """Only the markers of its citations become links. Each shows its quote on hovering."""
    code_blocks: list[str] = []
    quotes = {citation.number: f"{citation.place}\n“{shorten(citation.quote, 400)}”" for citation in cited.citations}
    warnings = [mark for mark in cited.marks if mark.word]
    waiting, inside = list(warnings), False

    def text(_: Any, tokens: Any, index: int, *__: Any) -> str:
        nonlocal inside
        pieces = []
        for piece in re.split(f"([{_BEGIN}{_END}])", tokens[index].content):
            if piece in (_BEGIN, _END):
                inside = piece == _BEGIN and bool(waiting)
                pieces += [_tag(waiting.pop(0))] if piece == _END and waiting else []
            else:
                words = re.sub(r"\[(\d{1,4})\]", marker, html.escape(piece))
                pieces.append(f'<span class="{_style(waiting[0])}">{words}</span>' if inside else words)
        return "".join(pieces)

    def marker(match: re.Match[str]) -> str:
        if (quote := quotes.get(int(match[1]))) is None:
            return match[0]
        return f'<a href="{CITATION_SCHEME}:{match[1]}" title="{html.escape(tooltip(quote))}">{match[0]}</a>'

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
    return Rendered(parser.render(_bracketed(cited.text, warnings)).strip(), code_blocks)


def _bracketed(markdown: str, marks: Sequence[Mark]) -> str:
    markdown = re.sub(f"[{_BEGIN}{_END}]", "\ufffd", markdown)
    for mark in reversed(marks):
        markdown = f"{markdown[: mark.start]}{_BEGIN}{markdown[mark.start : mark.end]}{_END}{markdown[mark.end :]}"
    return markdown


def _style(mark: Mark) -> str:
    return mark.word.replace(" ", "-")


def _tag(mark: Mark) -> str:
    reason = html.escape(tooltip(mark.reason or UNEXPLAINED))
    return f'&nbsp;<a class="{_style(mark)}-tag" href="{MARK_SCHEME}:{mark.start}" title="{reason}">({mark.word})</a>'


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
