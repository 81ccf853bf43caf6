"""The kinds of file, and which reader takes each."""

from dataclasses import dataclass
from pathlib import PurePath


@dataclass(frozen=True)
class Format:
    name: str
    reader: str
    """A module under `extract` and its function. Named, not imported, so that only the child loads the parser."""
    suffixes: tuple[str, ...]
    binary: bool = False


def _format(name: str, reader: str, suffixes: str, *, binary: bool = False) -> Format:
    return Format(name, f"stillroom.extract.{reader}", tuple(f".{suffix}" for suffix in suffixes.split()), binary)


_CODE = "py c h cc cpp cxx hpp cs java kt go rs js ts jsx tsx php rb pl sh bash ps1 bat sql r swift lua css"

FORMATS = (
    PDF := _format("PDF", "pages.pdf:read", "pdf", binary=True),
    IMAGE := _format("Image", "pages.image:read", "png jpg jpeg tif tiff bmp gif webp heic heif", binary=True),
    DOCX := _format("DOCX", "office.docx:read", "docx docm dotx", binary=True),
    PPTX := _format("PPTX", "office.pptx:read", "pptx pptm ppsx potx", binary=True),
    XLSX := _format("XLSX", "office.xlsx:read", "xlsx xlsm xltx", binary=True),
    DOC := _format("DOC", "office.legacy:read_doc", "doc dot", binary=True),
    PPT := _format("PPT", "office.legacy:read_ppt", "ppt pps", binary=True),
    XLS := _format("XLS", "office.xls:read", "xls", binary=True),
    ODT := _format("ODT", "office.odf:read", "odt ott", binary=True),
    ODP := _format("ODP", "office.odf:read", "odp odg", binary=True),
    ODS := _format("ODS", "office.odf:read", "ods", binary=True),
    RTF := _format("RTF", "office.rtf:read", "rtf", binary=True),
    EPUB := _format("EPUB", "containers.epub:read", "epub", binary=True),
    ZIP := _format("ZIP", "containers.archive:read", "zip", binary=True),
    MSG := _format("MSG", "containers.outlook:read", "msg", binary=True),
    EML := _format("EML", "containers.mail:read", "eml mht mhtml"),
    MBOX := _format("mbox", "containers.mail:read_mailbox", "mbox mbx"),
    PST := _format("PST", "containers.pst:read", "pst ost", binary=True),
    WINMAIL := _format("Winmail", "containers.winmail:read", "tnef", binary=True),
    CALENDAR := _format("Calendar", "text.calendar:read", "ics"),
    HTML := _format("HTML", "text.html:read", "html htm xhtml"),
    _format("Markdown", "text.markdown:read", "md markdown"),
    _format("RST", "text.rst:read", "rst"),
    CSV := _format("CSV", "text.delimited:read", "csv"),
    TSV := _format("TSV", "text.delimited:read", "tsv tab"),
    _format("JSON", "text.records:read", "json"),
    _format("JSON Lines", "text.records:read", "jsonl ndjson"),
    _format("YAML", "text.plain:read_verbatim", "yaml yml"),
    _format("Log", "text.plain:read_verbatim", "log"),
    CODE := _format("Code", "text.plain:read_verbatim", _CODE),
    TEXT := _format("Text", "text.plain:read", "txt text"),
)
SHEETS = (CSV, TSV, XLSX, XLS, ODS)
MAILBOXES = (MBOX.name, PST.name)
SEALED = _format("Office", "office.sealed:read", "", binary=True)
"""A DOCX, PPTX or XLSX with a password, which does not show which of them it is."""

UNSUPPORTED = "It is not a kind of file that Stillroom reads."
CONVERT_PST = "To read all of it, convert it to mbox files with libpst's readpst, and add those."


def format_named(name: str) -> Format | None:
    """What a file's name claims."""
    suffix = PurePath(name).suffix.lower()
    return next((format for format in FORMATS if suffix in format.suffixes), None)
