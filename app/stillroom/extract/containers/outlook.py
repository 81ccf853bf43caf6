"""Outlook's MSG: a compound file with a stream for each property ([MS-OXMSG])."""

import io
import struct
from typing import Any

import olefile

from stillroom.extract.containers.outlook_items import BINARY, DATA, STORAGE, Item, read_item
from stillroom.extract.extraction import Extraction, Reading


class _InFolder(Item):
    def __init__(self, file: Any, folder: str = "", outer_code_page: int = 0) -> None:
        self._file, self._folder = file, folder
        self.outer_code_page = outer_code_page

    def binary(self, id: int, kind: int = BINARY) -> bytes:
        return self._stream(self._path(id, kind))

    def number(self, id: int) -> int:
        table = self._stream(f"{self._folder}__properties_version1.0")
        entries = struct.iter_unpack("<2xH4xQ", table[len(table) % 16 :])  # After a header of 8, 24 or 32 bytes.
        return next((int(value) for found, value in entries if found == id), 0)

    def recipients(self) -> list[Item]:
        return self._inner("recip")

    def attachments(self) -> list[Item]:
        return self._inner("attach")

    @property
    def is_a_message(self) -> bool:
        return bool(self._file.exists(self._path(DATA, STORAGE)))

    def as_message(self) -> Item:
        return _InFolder(self._file, f"{self._path(DATA, STORAGE)}/")

    def _inner(self, kind: str) -> list[Item]:
        folders = ("/".join(path) for path in self._file.listdir(streams=False, storages=True))
        prefix = f"{self._folder}__{kind}_"
        own = (folder for folder in folders if folder.startswith(prefix) and "/" not in folder[len(prefix) :])
        return [_InFolder(self._file, f"{folder}/", self.code_page) for folder in own]

    def _path(self, id: int, kind: int) -> str:
        return f"{self._folder}__substg1.0_{id:04X}{kind:04X}"

    def _stream(self, path: str) -> bytes:
        return bytes(self._file.openstream(path).read()) if self._file.exists(path) else b""


def read(data: bytes, extraction: Extraction) -> Reading:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        yield from read_item(_InFolder(file), extraction)
