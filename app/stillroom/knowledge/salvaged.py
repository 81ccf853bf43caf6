"""The original files in a damaged store, each checked before it is given out."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

from stillroom.knowledge.store import PART_BYTES
from stillroom.storage.salvage import Row, Salvage


@dataclass(frozen=True)
class SalvagedFile:
    id: str
    source_id: str | None
    """None if its entry in the list of documents is lost."""
    name: str
    data: bytes | None
    """None if it is not the file that was added."""
    is_name_sure: bool


def salvaged_files(salvage: Salvage, table: str = "documents", parts: str = "originals") -> Iterator[SalvagedFile]:
    entries = {row["id"]: row for row in salvage.rows(table)}
    by_hash = {row["sha256"]: row for row in entries.values() if not row.is_sure}
    for id, data, are_parts_sure in salvage.files(parts):
        sha256 = hashlib.sha256(data).hexdigest()
        entry = entries.get(id) or by_hash.get(sha256)
        # Without a sure entry, a short last part shows that none has been cut off.
        is_whole = are_parts_sure and not (entry and entry.is_sure) and len(data) % PART_BYTES > 0
        if is_whole or (entry and entry["sha256"] == sha256):
            entries.pop(entry["id"] if entry else id, None)
            yield _file(id, entry, data)
    for id, entry in entries.items():
        yield _file(id, entry, b"" if entry.is_sure and entry["size"] == 0 else None)


def _file(id: str, entry: Row | None, data: bytes | None) -> SalvagedFile:
    if entry is None:
        return SalvagedFile(str(id), None, f"unnamed-{id}", data, is_name_sure=False)
    return SalvagedFile(str(id), str(entry["source_id"]), str(entry["name"]), data, entry.is_sure)
