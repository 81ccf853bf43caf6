"""Write every original, note, tag, chat and review that a user may read, and that is intact, into a folder."""

import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.access.rules import Level
from stillroom.audit.log import AuditLog
from stillroom.core.errors import Cancelled, InvalidInput, StillroomError
from stillroom.core.paths import Folders
from stillroom.core.text import counted
from stillroom.knowledge.naming import VAULT
from stillroom.knowledge.records import TEAM_MARK
from stillroom.knowledge.salvaged import SalvagedFile, salvaged_files
from stillroom.rescue.chats import salvaged_chats
from stillroom.rescue.details import salvaged_details
from stillroom.rescue.notes import salvaged_notes
from stillroom.rescue.reviews import salvaged_reviews
from stillroom.rescue.rights import Rights
from stillroom.storage.data_folder import locked, open_library, require_library
from stillroom.storage.files import explaining_writes, free_path, safe_name, writing_whole
from stillroom.storage.layout import LIBRARY, personal_name
from stillroom.storage.old_copies import damaged_stores
from stillroom.storage.room import take_ballast
from stillroom.storage.salvage import Salvage
from stillroom.storage.slots import Keys
from stillroom.storage.unlocking import Credentials, Unlocking

REPORT = "Not rescued.txt"
_CHATS, _REVIEWS, _TRASH, _NO_SOURCE = "Chats", "Reviews", "Trash", "Unknown source"
_LISTS = {"documents": "documents", "conversations": "chats", "turns": "questions and answers"}
_LISTS |= {"sources": "sources", "grants": "shares", "notes": "notes", "tags": "tags"}
_LISTS |= {"review_rows": "reviewed documents", "review_columns": "reviews' columns", "review_cells": "reviews' cells"}
"""The tables without which something could be lost and not be named, and what they list."""


@dataclass
class Rescued:
    folder: Path
    files: int = 0
    chats: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def description(self) -> str:
        saved = (
            f"Saved {counted(self.files, 'file')} and {counted(self.chats, 'chat')} in {self.folder}, not encrypted."
        )
        return f"{saved} “{REPORT}” names the rest." if self.problems else f"{saved} Nothing is missing."


def rescue(folders: Folders, credentials: Credentials, folder: Path, stop: threading.Event | None = None) -> Rescued:
    """Nothing in `folder` is overwritten."""
    require_library(home := folders.home)
    try:
        with locked(home):
            keys = (unlocking := Unlocking(folders, credentials)).keys()
        store = unlocking.accounts[credentials.name].slots.store
        return rescue_unlocked(home, credentials.name, keys, store, folder, stop or threading.Event())
    finally:
        take_ballast(home)  # On a full disk, unlocking has dropped it.


def rescue_unlocked(
    home: Path, user: str, keys: Keys, store: str | None, folder: Path, stop: threading.Event
) -> Rescued:
    """For a user who has signed in. `store` names their personal store, if they have one."""
    if folder.resolve().is_relative_to(home.resolve()):
        raise InvalidInput("Choose a folder outside of the data folder.")
    copies = [home, *(copy.path for copy in reversed(damaged_stores(home, store)))] if store else []
    with ExitStack() as opened, explaining_writes(folder):
        library = opened.enter_context(closing(Salvage(home / LIBRARY, keys.library)))
        personal = [
            opened.enter_context(closing(Salvage(c / personal_name(str(store)), keys.personal))) for c in copies
        ]
        rights = Rights(library, user)
        rescued = _Rescue(folder, library, personal, rights, stop).run()
    if rights.principal:
        with suppress(StillroomError), locked(home), closing(open_library(home, keys.library)) as database:
            AuditLog(database, keys.library).note(rights.principal, "export", of="a rescue")  # If the log is intact.
    return rescued


class _Rescue:
    def __init__(
        self, folder: Path, library: Salvage, personal: list[Salvage], rights: Rights, stop: threading.Event
    ) -> None:
        self._rescued = Rescued(folder)
        self._library, self._personal = library, personal
        self._rights = rights
        self._stop = stop
        self._open: dict[str, bool] = {}
        """For each document that the stores tell of, whether the user may read it."""
        self._names: set[tuple[str | None, str]] = set()
        self._vaults: set[str] = set()

    def run(self) -> Rescued:
        self._save_the_library()
        self._save_the_vault()
        for chat in salvaged_chats(self._personal, self._is_open):
            if chat.markdown:
                self._write(Path(_CHATS, safe_name(f"{chat.title}.md")), chat.markdown.encode())
                self._rescued.chats += 1
            if chat.lost_turns or not chat.markdown:
                self._rescued.problems.append(
                    f"The chat “{chat.title}”: {'some' if chat.markdown else 'all'} of it is damaged."
                )
        for name, cells in salvaged_reviews(self._personal, self._is_open):
            self._write(Path(_REVIEWS, safe_name(f"{name}.csv")), cells.as_csv())
            self._rescued.files += 1
        if notes := salvaged_notes(self._personal, self._is_open):
            self._write(Path("Notes.md"), notes.as_markdown().encode())
            self._rescued.files += 1
        if details := salvaged_details(self._library, self._personal, self._is_open):
            self._write(Path("Tags and details.csv"), details.as_csv())
            self._rescued.files += 1
        damaged = {(VAULT, table) for store in self._personal for table in store.incomplete}
        for place, table in sorted(damaged | {("library", table) for table in self._library.incomplete}):
            if table in _LISTS:
                whose = "the library's" if place == "library" else "your own"
                self._rescued.problems.append(
                    f"Part of the list of {whose} {_LISTS[table]} is damaged, so more may be lost."
                )
        if self._rights.principal is None:
            self._rescued.problems.append("Your rights in the library cannot be read. Ask its owner to rescue it.")
        if problems := self._rescued.problems:
            self._write(Path(REPORT), "\n".join([*problems, ""]).encode())
        return self._rescued

    def _save_the_library(self) -> None:
        rights = self._rights
        for file in salvaged_files(self._library):
            self._open[file.id] = rights.allow(file.source_id)
            self._names.add((file.source_id, file.name))
            if self._open[file.id]:
                self._save(Path(safe_name(rights.names.get(file.source_id, _NO_SOURCE))), file)
        if not self._library.lacks("trash"):
            self._open |= {row["id"]: rights.allow(row["source_id"]) for row in self._library.rows("versions")}
            self._open |= {row["id"]: False for row in self._library.rows("deleted")}
            for file in salvaged_files(self._library, "trash", "trashed_originals"):
                if rights.allow(file.source_id, Level.WRITE):
                    self._save(Path(_TRASH), file)

    def _save_the_vault(self) -> None:
        """What the present store has deleted stays deleted, although a damaged copy still has it."""
        done, lost = set[str](), dict[str, tuple[Path, SalvagedFile]]()
        for store in self._personal:
            self._vaults.update(row["id"] for row in store.rows("sources"))
            kinds = {Path(VAULT): salvaged_files(store)}
            if not store.lacks("trash"):
                self._open |= {row["id"]: True for row in store.rows("versions") if row["id"] not in self._open}
                self._open |= (deleted := {row["id"]: False for row in store.rows("deleted")})
                done.update(deleted)
                kinds[Path(_TRASH)] = salvaged_files(store, "trash", "trashed_originals")
            for place, file in (
                (place, file) for place, files in kinds.items() for file in files if file.id not in done
            ):
                self._open[file.id], lost[file.id] = True, (place, file)
                self._names.add((file.source_id, file.name))
                if file.data is not None:
                    self._save(*lost.pop(file.id))
                    done.add(file.id)
        for place, file in lost.values():
            self._save(place, file)

    def _is_open(self, id: str, place: tuple[str, str] | None) -> bool:
        """One that no store tells of has been lost with its entry, or was updated or deleted under format 1."""
        if id in self._open or id.startswith(TEAM_MARK):
            return self._open.get(id, False)
        is_a_list_damaged = any("documents" in store.incomplete for store in (self._library, *self._personal))
        source_id = place[0] if place else None
        return (source_id in self._vaults or self._rights.allow(source_id)) and (
            is_a_list_damaged or place in self._names
        )

    def _save(self, place: Path, file: SalvagedFile) -> None:
        path = place / safe_name(file.name)
        if file.data is None:
            self._rescued.problems.append(f"{path.as_posix()}: it is damaged.")
            return
        self._write(path, file.data)
        self._rescued.files += 1
        if not file.is_name_sure:
            self._rescued.problems.append(f"{path.as_posix()}: it is saved whole, but its name may be wrong.")

    def _write(self, path: Path, data: bytes) -> None:
        if self._stop.is_set():
            raise Cancelled
        (target := self._rescued.folder / path).parent.mkdir(parents=True, exist_ok=True)
        with writing_whole(free_path(target)) as file:
            file.write(data)
