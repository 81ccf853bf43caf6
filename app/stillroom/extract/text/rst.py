"""reStructuredText. No directive may read a file, and one that docutils does not know is kept as it is written."""

from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst

from stillroom.extract.encoding import decode
from stillroom.extract.extraction import Extraction

_SILENT = 5


def read(data: bytes, extraction: Extraction) -> None:
    text = decode(data)
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = _SILENT
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight, settings.line_length_limit = "none", len(text)
    document = utils.new_document("", settings)
    rst.Parser().parse(text, document)
    _visit(document, 0, extraction)


def _visit(parent: Any, level: int, extraction: Extraction) -> None:
    for node in parent.children:
        if isinstance(node, nodes.system_message):
            for source in node.findall(nodes.literal_block):
                extraction.verbatim(source.astext())
        elif isinstance(node, nodes.title) and isinstance(parent, nodes.section):
            extraction.heading(node.astext(), level)
        elif isinstance(node, nodes.tgroup):
            extraction.table([cell.astext() for cell in row.children] for row in node.findall(nodes.row))
        elif isinstance(node, nodes.field):
            extraction.paragraph(": ".join(part.astext() for part in node.children))
        elif isinstance(node, nodes.paragraph):
            extraction.paragraph(node.astext().replace("\n", " "))
        elif isinstance(node, nodes.TextElement | nodes.Text):
            extraction.verbatim(node.astext())
        else:
            _visit(node, level + isinstance(node, nodes.section), extraction)
