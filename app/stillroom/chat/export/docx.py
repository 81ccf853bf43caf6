"""Markdown as a Word document."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from markdown_it.tree import SyntaxTreeNode

from stillroom.chat.export.footnotes import Footnotes
from stillroom.chat.export.memo import FOOTNOTE, parser

_LISTS = {"bullet_list": "List Bullet", "ordered_list": "List Paragraph"}


def as_docx(markdown: str, title: str, notes: Sequence[str] = ()) -> bytes:
    """`notes` are the texts of its footnotes."""
    document = docx.Document()
    document.core_properties.title, document.core_properties.author = title, "Stillroom"
    document.core_properties.comments = ""
    _add(document, Footnotes(document, notes), SyntaxTreeNode(parser().parse(markdown)), None)
    document.save(file := io.BytesIO())
    return file.getvalue()


def _add(document: Any, notes: Footnotes, parent: SyntaxTreeNode, style: str | None) -> None:
    for node in parent.children:
        if node.type == "heading":
            _write(document.add_heading(level=int(node.tag[1]) - 1), notes, node)
        elif node.type == "paragraph":
            item = parent.type == "list_item" and parent.info and node is parent.children[0]
            _write(document.add_paragraph(f"{parent.info}. " if item else "", style), notes, node)
        elif node.type in ("fence", "code_block"):
            document.add_paragraph().add_run(node.content.rstrip()).font.name = "Courier New"
        elif node.type == "table":
            rows = [row for group in node.children for row in group.children]
            table = document.add_table(0, len(rows[0].children), "Table Grid")
            for row in rows:
                for cell, content in zip(table.add_row().cells, row.children, strict=False):
                    _write(cell.paragraphs[0], notes, content, bold=content.type == "th")
        else:
            _add(document, notes, node, "Quote" if node.type == "blockquote" else _LISTS.get(node.type, style))


def _write(paragraph: Any, notes: Footnotes, node: SyntaxTreeNode, *, bold: bool = False, italic: bool = False) -> None:
    for child in node.children:
        if child.children:
            _write(paragraph, notes, child, bold=bold or child.type == "strong", italic=italic or child.type == "em")
            continue
        for at, piece in enumerate(FOOTNOTE.split("\n" if child.type.endswith("break") else child.content)):
            if at % 2 and notes.has(int(piece)):
                notes.add(paragraph, int(piece))
            elif piece:
                run = paragraph.add_run(piece)
                run.bold, run.italic = bold or None, italic or None
