"""Open a zipped format within the limits, and parse the XML in it."""

import io
import posixpath
import zipfile
from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import unquote

import lxml.etree

from stillroom.core.text import size_in_words
from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction
from stillroom.extract.job import Job
from stillroom.extract.limits import MAX_XML_BYTES

PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Of these, `zipfile` expands no more than it is asked for."""

Element = Any


def open_zip(data: bytes, job: Job) -> zipfile.ZipFile:
    """Refuses by the listed sizes, at once. No member is read beyond its listed size."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable("It is damaged or cut short.") from error
    job.count_members(len(archive.infolist()))
    job.expand(sum(entry.file_size for entry in archive.infolist()))
    return archive


class Package:
    def __init__(self, data: bytes, job: Job) -> None:
        self._archive = open_zip(data, job)
        self._entries = {entry.filename.lower(): entry for entry in self._archive.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def names(self) -> list[str]:
        return self._archive.namelist()

    def read(self, name: str) -> bytes:
        if name not in self:
            raise Unreadable(f"It is damaged: its part {name} is missing.")
        entry = self._entries[name.lower()]
        if entry.compress_type not in PACKINGS:
            raise Unreadable("It is damaged: it is packed in a way that its format does not allow.")
        with self._archive.open(entry) as member:
            return member.read(entry.file_size + 1)

    def xml(self, name: str) -> Element:
        """Without namespaces, which differ between editions of one format. A relationship's `r:id` becomes `r_id`."""
        if name in self and self._entries[name.lower()].file_size > MAX_XML_BYTES:
            raise Unreadable(f"One part of it expands to more than {size_in_words(MAX_XML_BYTES)}, which is the limit.")
        parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
        root = lxml.etree.fromstring(self.read(name), parser)
        for element in root.iter(lxml.etree.Element):
            element.tag = element.tag.rpartition("}")[2]
            for key, value in element.items():
                if key[0] == "{":
                    namespace, _, local = key.rpartition("}")
                    element.set(f"r_{local}" if namespace.endswith("/relationships") else local, value)
        return root

    def links(self, part: str = "") -> dict[str, tuple[str, str]]:
        """Office's relationships from a part to others in the package: for each id, the kind and the target."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self:
            return {}
        links = ((link, resolve(part, link.get("Target", ""))) for link in self.xml(listing))
        return {
            link.get("Id"): (link.get("Type", "").rpartition("/")[2], target)
            for link, target in links
            if link.get("TargetMode") != "External" and target in self
        }

    def linked(self, part: str, kind: str) -> list[str]:
        return [target for found, target in self.links(part).values() if found == kind]

    def open_office_document(self, extraction: Extraction) -> str:
        """Note its title, author, date and page count, and return its main part."""
        for part in self.linked("", "core-properties"):
            about = self.xml(part)
            extraction.describe(about.findtext("title"), about.findtext("creator"), about.findtext("created"))
        for part in self.linked("", "extended-properties"):
            extraction.about.pages = whole_number(self.xml(part).findtext("Pages"))
        if not (main := self.linked("", "officeDocument")):
            raise Unreadable("It is damaged: it has no main part.")
        return main[0]


def whole_number(text: str | None) -> int | None:
    return int(text) or None if text and text.isdecimal() and len(text) < 9 else None


def resolve(part: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(reference))).lstrip("/")


def outermost(element: Element, tags: Collection[str], unseen: Collection[str] = ()) -> Iterator[Element]:
    """The elements with these tags, through any wrappers but the `unseen`, and not within each other."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in unseen:
            yield from outermost(child, tags, unseen)
