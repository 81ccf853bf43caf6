"""EPUB: the pages of a book, in the order of its spine."""

import re

from stillroom.extract.encoding import decode
from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.package import Package, resolve
from stillroom.extract.text.html import read_markup

_LOCKS = "META-INF/encryption.xml"
# XHTML may close any element at once. To an HTML parser, `<title/>` would swallow the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>")


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    path = package.xml("META-INF/container.xml").find(".//rootfile").get("full-path")
    book = package.xml(path)
    extraction.describe(*(book.findtext(f"metadata/{name}") for name in ("title", "creator", "date")))
    files = {item.get("id"): resolve(path, item.get("href", "")) for item in book.iter("item")}
    locked = {lock.get("URI") for lock in package.xml(_LOCKS).iter("CipherReference")} if _LOCKS in package else set()
    for reference in book.iter("itemref"):
        name = files.get(reference.get("idref"), "")
        if name in locked:
            raise Unreadable("It is copy-protected (DRM).")
        if name in package:
            read_markup(_SELF_CLOSED.sub("", decode(package.read(name))), extraction)
        else:
            extraction.warn(f"Its part {name or reference.get('idref')} is missing.")
        yield
