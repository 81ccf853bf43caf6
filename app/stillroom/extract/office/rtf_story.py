"""One flow of RTF text, such as the body or a footnote, gathered into paragraphs and tables."""

from dataclasses import dataclass

from stillroom.extract.extraction import Extraction

_PARAGRAPH_ENDS = {"par", "sect", "page", "\n", "\r"}
_SYMBOL_BULLETS = str.maketrans({"\uf0b7": "•", "\uf0a7": "•"})


@dataclass(frozen=True)
class _Paragraph:
    text: str
    level: int | None


class Story:
    def __init__(self, name: str = "") -> None:
        self._name = name
        self._blocks: list[_Paragraph | list[list[str]] | Story] = []
        self._asides: list[Story] = []
        self._pieces: list[str] = []
        self._cells: list[str] = []
        self._in_table = False
        self._level: int | None = None

    def write(self, text: str) -> None:
        self._pieces.append(text)

    def aside(self, name: str) -> "Story":
        """It will follow the paragraph or the table that it is in."""
        self._asides.append(Story(name))
        return self._asides[-1]

    def control(self, word: str, number: int | None) -> None:
        if word == "pard":
            self._in_table, self._level = False, None
        elif word == "intbl":
            self._in_table = True
        elif word == "outlinelevel":
            self._level = number if number in range(9) else None
        elif word == "cell":
            self._cells.append(self._take())
        elif word == "row":
            self._end_row()
        elif word in _PARAGRAPH_ENDS and self._in_table:
            self.write(" ")
        elif word in _PARAGRAPH_ENDS:
            self._end_paragraph()

    def text(self) -> str:
        self.add_to(inner := Extraction())
        return inner.text

    def add_to(self, extraction: Extraction) -> None:
        self._end_row()
        self._end_paragraph()
        for block in self._blocks:
            if isinstance(block, list):
                extraction.table(block)
            elif isinstance(block, _Paragraph) and block.level is not None:
                extraction.heading(block.text, block.level)
            elif isinstance(block, _Paragraph):
                extraction.paragraph(block.text)
            elif not block._name:
                block.add_to(extraction)
            elif text := block.text():
                extraction.paragraph(f"{block._name}: {text}")

    def _end_row(self) -> None:
        if self._cells:
            if not (self._blocks and isinstance(self._blocks[-1], list)):
                self._blocks.append([])
            table = self._blocks[-1]
            assert isinstance(table, list)
            table.append(self._cells)
            self._cells = []

    def _end_paragraph(self) -> None:
        self._blocks += [_Paragraph(self._take(), self._level), *self._asides]
        self._asides = []

    def _take(self) -> str:
        text = "".join(self._pieces).translate(_SYMBOL_BULLETS)
        self._pieces.clear()
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins surrogate pairs.
