"""Real footnotes for a Word document. python-docx has none."""

from collections.abc import Sequence
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.text.paragraph import Paragraph

_SEPARATORS = (
    '<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote>'
    '<w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>'
)
_SIZE = 9 * 12_700


class Footnotes:
    """Word gives each mark a footnote of its own, so one that is cited again points to the first."""

    def __init__(self, document: Any, texts: Sequence[str]) -> None:
        self._texts = texts
        self._first: dict[int, int] = {}
        self._count = 0
        self._list = parse_xml(f"<w:footnotes {nsdecls('w')}>{_SEPARATORS}</w:footnotes>")
        self._part = XmlPart(
            PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, self._list, document.part.package
        )
        if texts:
            document.part.relate_to(self._part, RELATIONSHIP_TYPE.FOOTNOTES)

    def has(self, number: int) -> bool:
        return 0 < number <= len(self._texts)

    def add(self, paragraph: Any, number: int) -> None:
        self._count += 1
        first, id = self._first.setdefault(number, self._count), {qn("w:id"): str(self._count)}
        if paragraph.runs and paragraph.runs[-1].font.superscript:
            paragraph.add_run(",").font.superscript = True
        _raised(paragraph, OxmlElement("w:footnoteReference", id))
        self._list.append(footnote := OxmlElement("w:footnote", id))
        element: Any = OxmlElement("w:p")
        footnote.append(element)
        own: Any = Paragraph(element, paragraph._parent)
        own.paragraph_format.space_after = 0
        _raised(own, OxmlElement("w:footnoteRef"))
        own.add_run(f" {self._texts[number - 1] if first == self._count else f'See note {first}.'}").font.size = _SIZE


def _raised(paragraph: Any, mark: Any) -> None:
    run = paragraph.add_run()
    run.font.superscript = True
    run._r.append(mark)
