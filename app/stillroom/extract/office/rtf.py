"""Rich Text Format: paragraphs, headings, tables, text boxes, notes, comments, headers and footers."""

import re
from dataclasses import dataclass, field, replace

from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction
from stillroom.extract.limits import MAX_DEPTH
from stillroom.extract.office import rtf_words
from stillroom.extract.office.rtf_story import Story
from stillroom.extract.symbols import as_seen

_SYMBOL_CHARSET, _SIGNS = 2, "signs"
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)


@dataclass
class _Group:
    """What holds within a pair of braces."""

    story: Story | None
    """None where the text is not for reading."""
    name: str = ""
    font: int | None = None
    fallback: int = 1
    """How many characters follow a Unicode one, for readers that do not know it."""
    unseen: frozenset[str] = frozenset()
    """The words by which it is deleted, hidden or struck out."""
    optional: bool = False
    """The next word opens a destination that a reader may skip."""


@dataclass
class _Parser:
    groups: list[_Group]
    code_page: str = "cp1252"
    fonts: dict[int | None, str] = field(default_factory=dict)
    font_names: dict[int | None, str] = field(default_factory=dict)
    default_font: int | None = None
    info: dict[str, Story] = field(default_factory=dict)
    created: dict[str, int] = field(default_factory=dict)
    pending: bytearray = field(default_factory=bytearray)
    skip: int = 0
    is_raised: bool = False
    """Until the next text. A raised figure is marked, or it would join the figure before it."""

    def parse(self, data: bytes) -> None:
        at = 0
        while token := _TOKEN.search(data, at):
            at = token.end()
            if token["hex"] or token["text"] or token["sign"] in (b"\\", b"{", b"}"):
                raw = bytes.fromhex(token["hex"].decode()) if token["hex"] else token["text"] or token["sign"]
                self.pending += raw[self.skip :]
                self.skip = max(0, self.skip - len(raw))
                continue
            self._flush()
            if token["brace"]:
                self._brace(token["brace"])
            elif token["word"] == b"bin":
                at += max(0, int(token["number"] or 0))
            else:
                number = None if token["number"] is None else int(token["number"])
                self._control((token["word"] or token["sign"]).decode("latin-1"), number)
        self._flush()

    def _brace(self, brace: bytes) -> None:
        self.skip = 0
        if brace == b"{":
            self.groups.append(replace(self.groups[-1], optional=False))
            if len(self.groups) > MAX_DEPTH:
                raise Unreadable(f"Its groups are nested more than {MAX_DEPTH} deep.")
        elif len(self.groups) > 1:
            self.groups.pop()
            self.is_raised = False

    def _control(self, word: str, number: int | None) -> None:
        group = self.groups[-1]
        optional, group.optional = group.optional, word == "*"
        if word in rtf_words.ASIDES and group.story:
            group.story = group.story.aside(rtf_words.ASIDES[word])
        elif word in ("title", "author") and group.name == "info":
            group.story = self.info[word] = Story()
        elif word == "creatim":
            group.name = word
        elif word in rtf_words.SKIPPED or (optional and word not in rtf_words.WRAPPERS):
            group.story, group.name = None, group.name or word
        elif word in rtf_words.SIGNS:
            self._write(rtf_words.SIGNS[word])
        elif word == "u" and number is not None:
            self._write(chr(number % 65536))
            self.skip = group.fallback
        elif not self._set(group, word, number) and group.story and "deleted" not in group.unseen:
            group.story.control(word, number)

    def _set(self, group: _Group, word: str, number: int | None) -> bool:
        match word:
            case "ansicpg":
                self.code_page = rtf_words.codec(number)
            case "mac":
                self.code_page = "mac_roman"
            case "deff":
                self.default_font = number
            case "f":
                group.font = number
            case "deleted" | "v" | "strike" | "striked":
                group.unseen = group.unseen - {word} if number == 0 else group.unseen | {word}
            case "super" | "nosupersub":
                self.is_raised = word == "super"
            case "plain":
                group.font, group.unseen = None, frozenset()
            case "fcharset" if number == _SYMBOL_CHARSET:
                self.fonts[group.font] = _SIGNS
            case "fcharset" if number in rtf_words.CHARSETS:
                self.fonts[group.font] = rtf_words.codec(rtf_words.CHARSETS[number])
            case "uc":
                group.fallback = max(0, number or 0)
            case "yr" | "mo" | "dy" if group.name == "creatim":
                self.created[word] = number or 0
            case _:
                return False
        return True

    def _flush(self) -> None:
        if self.pending:
            font = self.groups[-1].font
            encoding = self.fonts.get(self.default_font if font is None else font, self.code_page)
            if self.groups[-1].name == "fonttbl":
                self.font_names[font] = self.pending.decode("latin-1").strip("; ")
            elif encoding == _SIGNS:
                self._write(as_seen(self.pending.decode("latin-1"), self.font_names.get(font)))
            else:
                self._write(self.pending.decode(encoding, errors="replace"))
            self.pending.clear()

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if group.story and not group.unseen:
            group.story.write(f"^{text}" if self.is_raised and re.match(r"[-−+]?\d", text) else text)
        self.is_raised = False


def read(data: bytes, extraction: Extraction) -> None:
    if not data.lstrip().startswith(b"{\\rtf"):
        raise Unreadable("It is damaged, or is not an RTF file.")
    parser = add_body(data, extraction)
    title, author = (parser.info[name].text() if name in parser.info else None for name in ("title", "author"))
    extraction.describe(title, author, "-".join(f"{parser.created.get(unit, 0):02}" for unit in ("yr", "mo", "dy")))
    if len(parser.groups) > 1:
        extraction.warn("The file is cut short, so part of it may be missing.")


def add_body(data: bytes, extraction: Extraction) -> _Parser:
    body = Story()
    parser = _Parser([_Group(body)])
    parser.parse(data)
    body.add_to(extraction)
    return parser
