"""The notes in a damaged personal store, under the same rule as in a whole one."""

from collections.abc import Sequence

from stillroom.chat.export.memo import Memo
from stillroom.notes.records import COLUMNS, Note
from stillroom.rescue.chats import IsOpen
from stillroom.storage.salvage import Salvage


def salvaged_notes(stores: Sequence[Salvage], is_open: IsOpen) -> Memo | None:
    """`stores` are copies of one personal store, the present one first."""
    rows = (row for store in stores[::-1] if not store.lacks("notes") for row in store.rows("notes") if row.is_sure)
    notes = {row["id"]: Note.from_row({name: row[name] for name in COLUMNS}) for row in rows}.values()
    shown = (note.without({id for id in note.document_ids if not is_open(id, None)}) for note in notes)
    return Memo("Notes", parts) if (parts := [note.as_part for note in shown if note]) else None
