"""A text that could go to a client: answers or notes, whose markers become footnotes."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from markdown_it import MarkdownIt

from stillroom.core.citation import Citation
from stillroom.core.errors import InvalidInput
from stillroom.core.text import as_markdown

FORMATS = {".docx": "Word", ".pdf": "PDF", ".md": "Markdown"}
FOOTNOTE = re.compile("\ue002([0-9]+)\ue003")
"""Stands for a footnote's number while the text is parsed as Markdown."""
_MARKER = re.compile(r"(```.*?```|`[^`\n]+`)| ?(?<!\\)\[(\d{1,9})\]", re.DOTALL)


@dataclass(frozen=True)
class Part:
    heading: str
    markdown: str
    """A marker such as `[1]` stands for the citation of that number."""
    citations: Sequence[Citation] = ()
    remarks: Sequence[str] = ()
    """What its reader must know in order to rely on it."""


@dataclass(frozen=True)
class Memo:
    title: str
    parts: Sequence[Part]
    appendix: str = ""
    """Markdown."""
    day: date = field(default_factory=date.today)

    def numbered(self) -> tuple[str, list[str]]:
        """Its Markdown, with a `FOOTNOTE` for each marker, and the text of each footnote."""
        notes, blocks = dict[str, int](), list[str]()
        if self.title:
            blocks += [f"# {as_markdown(self.title)}", f"{self.day.day} {self.day:%B %Y}"]
        for part in self.parts:
            cited = {each.number: each.reference for each in part.citations}

            def number(found: re.Match[str], cited: dict[int, str] = cited) -> str:
                text = None if found[1] else cited.get(int(found[2]))
                return found[0] if text is None else f"\ue002{notes.setdefault(text, len(notes) + 1)}\ue003"

            heading = [f"## {as_markdown(part.heading)}"] if part.heading not in ("", self.title) else []
            text = _MARKER.sub(number, _inert(re.sub("[\ue002\ue003]", "", part.markdown)))
            blocks += [*heading, text, *(f"*{as_markdown(each)}*" for each in part.remarks)]
        records = {each.passage.record for part in self.parts for each in part.citations if each.passage.cited_as}
        if entries := sorted(each.in_full for each in records if each):
            blocks += ["## Bibliography", *map(as_markdown, entries)]
        return "\n\n".join(filter(None, blocks)), list(notes)

    def as_markdown(self) -> str:
        text, notes = self.numbered()
        listed = (f"[^{number}]: {as_markdown(note)}" for number, note in enumerate(notes, 1))
        return "\n\n".join(filter(None, [FOOTNOTE.sub(r"[^\1]", text), *listed, self.appendix])) + "\n"

    def as_text(self) -> str:
        """For pasting where nothing is formatted."""
        text, notes = self.numbered()
        listed = (f"[{number}] {note}" for number, note in enumerate(notes, 1))
        return "\n\n".join([FOOTNOTE.sub(r" [\1]", text).replace("] [", "]["), *listed])

    def as_html(self) -> str:
        """The footnotes come after the text."""
        text, notes = self.numbered()
        body = FOOTNOTE.sub(r"<sup>[\1]</sup>", parser().render(text))
        body = body.replace("<table>", '<table border="1" cellspacing="0" cellpadding="4">')
        listed = "".join(
            f"<p><small>[{number}] {html.escape(note)}</small></p>" for number, note in enumerate(notes, 1)
        )
        return f"{body}{'<hr>' if notes else ''}{listed}{parser().render(self.appendix)}"

    def as_file(self, suffix: str) -> bytes:
        if suffix == ".docx":
            from stillroom.chat.export.docx import as_docx

            text, notes = self.numbered()
            return as_docx(f"{text}\n\n{self.appendix}", self.title, notes)
        if suffix == ".pdf":
            from stillroom.chat.export.pdf import as_pdf

            return as_pdf(self.as_html(), self.title)
        if suffix != ".md":
            raise InvalidInput(f"The file's name must end in one of {', '.join(FORMATS)}.")
        return self.as_markdown().encode()


def parser() -> MarkdownIt:
    """One that makes nothing that would be fetched or followed."""
    return (
        MarkdownIt("commonmark", {"html": False, "breaks": True})
        .enable("table")
        .disable(["image", "link", "autolink", "reference"])
    )


def _inert(markdown: str) -> str:
    """Another viewer would fetch a model's images and obey its HTML. Fenced code is left as it is."""
    lines = markdown.split("\n")
    fences = [token.map for token in MarkdownIt().parse(markdown) if token.type == "fence" and token.map]
    fenced = {number for first, last in fences for number in range(first, last)}
    return "\n".join(
        line
        if number in fenced
        else re.sub(r"(\\.)|<(?=[A-Za-z/!?])", lambda found: found[1] or "&lt;", line).replace("![", "!\\[")
        for number, line in enumerate(lines)
    )
