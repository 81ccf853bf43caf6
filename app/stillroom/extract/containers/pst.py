"""Outlook's PST and OST, through libpff."""

import importlib.util
import io
from collections.abc import Iterator
from typing import Any

from stillroom.extract.containers.outlook_items import BINARY, DATA, STORAGE, Item, read_item
from stillroom.extract.errors import Unreadable
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.formats import CONVERT_PST
from stillroom.extract.reading import member

_CLASS = 0x001A
_OF_MAIL = ("ipm.note", "ipm.schedule", "ipm.post", "report.")
"""The classes of item that are messages. The others are contacts, appointments, tasks and settings."""


class _Stored(Item):
    def __init__(self, item: Any, properties: Any = None, outer_code_page: int = 0) -> None:
        self._item, self.outer_code_page = item, outer_code_page
        self._entries = {each.entry_type: each for each in (properties or item.get_record_set(0)).entries}

    def binary(self, id: int, kind: int = BINARY) -> bytes:
        entry = self._entries.get(id)
        return bytes(entry.data or b"") if entry and entry.value_type == kind else b""

    def number(self, id: int) -> int:
        return int.from_bytes(self._entries[id].data or b"", "little") if id in self._entries else 0

    def recipients(self) -> list[Item]:
        table = self._item.recipients
        return [_Stored(table, each, self.code_page) for each in table.record_sets] if table else []

    def attachments(self) -> list[Item]:
        return [_Stored(each, None, self.code_page) for each in self._item.attachments]

    @property
    def is_a_message(self) -> bool:
        return DATA in self._entries and self._entries[DATA].value_type == STORAGE

    def as_message(self) -> Item:
        """libpff's Python module has no way to it."""
        raise Unreadable(f"It is an embedded message or object, and was not read. {CONVERT_PST}")


def read(data: bytes, extraction: Extraction) -> Reading:
    if not importlib.util.find_spec("pypff"):
        raise Unreadable(f"Reading it needs Stillroom's extra “outlook”. {CONVERT_PST}")
    import pypff

    (file := pypff.file()).open_file_object(io.BytesIO(data))
    for number, (folder, at) in enumerate(_places(file.root_folder, extraction), 1):
        with member(f"Message {number}", extraction):
            try:
                item = _Stored(folder.get_sub_message(at))
                if (kind := item.text(_CLASS).lower()) == "ipm" or kind.startswith(_OF_MAIL):
                    yield from read_item(item, extraction)
            except OSError as error:
                raise Unreadable("It is damaged.") from error
        yield


def _places(root: Any, extraction: Extraction) -> Iterator[tuple[Any, int]]:
    """Each item's folder, and its place in that."""
    folders = [root]
    for folder in folders:
        extraction.job.count_members(1 + folder.number_of_sub_messages)
        yield from ((folder, at) for at in range(folder.number_of_sub_messages))
        folders += folder.sub_folders
