"""Open a user's personal store. If it is damaged, what is intact takes its place, so that they can work on."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from stillroom.core.principal import Principal
from stillroom.storage.database import Damaged, Database
from stillroom.storage.layout import DAMAGED, LAST_GOOD, dated_name, log_of
from stillroom.storage.migrations import open_database
from stillroom.storage.pages import damaged_pages
from stillroom.storage.room import require_room
from stillroom.storage.settings import Settings
from stillroom.storage.voucher import is_vouched_for, vouch, voucher_of

_ALWAYS_CHECKED_BYTES = 16 << 20
"""A larger store is read in full only after damage has been met in it."""
_DAMAGE = "damage"
"""A setting: the folder that the damaged file is in, what happened, and whether anything was lost by it."""


class PersonalStore:
    """The caller holds the data folder's lock while this is made."""

    def __init__(
        self, path: Path, key: bytes, user: Principal, scratch: Path, *, is_new: bool, is_open_elsewhere: bool
    ) -> None:
        self.path = path
        self._key = key
        self._suspect = Path(f"{path}.suspect")
        """Exists from when damage is met until the store is next checked."""
        if not (is_new or is_open_elsewhere):
            self._put_right(user, scratch)
        self.database = open_database(path, key, "personal")
        damage = Settings(self.database).get(_DAMAGE)
        if damage and not (path.parent / damage["folder"]).exists():
            Settings(self.database).set(_DAMAGE, damage := None)
        self.has_lost_data = bool(damage and damage["lost"])
        self.notice = _notice(damage["what"], path.parent / damage["folder"]) if damage else None
        """What the user has to know, for as long as they keep the damaged file."""

    def close(self, *, with_voucher: bool) -> None:
        """The caller holds the data folder's lock."""
        self.database.close()
        with suppress(OSError):
            # While there is a log, another process has the store open, and will vouch for it.
            if with_voucher and not log_of(self.path).exists() and not is_vouched_for(self.path):
                vouch(self.path, is_whole=not (self.has_lost_data or damaged_pages(self.path, self._key)))
        if self.database.met_damage:
            with suppress(OSError):
                self._suspect.touch()

    def _put_right(self, user: Principal, scratch: Path) -> None:
        earlier = self.path.parent / LAST_GOOD / self.path.name
        size = self.path.stat().st_size if self.path.exists() else 0
        is_due = size <= _ALWAYS_CHECKED_BYTES or self._suspect.exists() or earlier.exists()
        is_whole = _is_whole(self.path, self._key, every_page=is_due)
        if earlier.exists() and not (is_whole and not self._had_a_loss()) and _is_whole(earlier, self._key):
            self._replace_by(earlier, "were damaged in the backup, so they are as in an earlier one", lost=False)
        elif not is_whole:
            from stillroom.storage.mending import mend

            require_room(scratch, 2 * size, reserve_share=0)
            lost = mend(self.path, scratch / self.path.name, self._key, user)
            what = "were damaged, and some of it is lost" if lost else "were damaged, and have been mended"
            self._replace_by(scratch / self.path.name, what if size else "were missing, so they start empty", lost=lost)
        for path in (self._suspect, earlier, log_of(earlier)):
            path.unlink(missing_ok=True)

    def _had_a_loss(self) -> bool:
        with closing(Database(self.path, self._key)) as database:
            return bool((Settings(database).get(_DAMAGE) or {}).get("lost"))

    def _replace_by(self, other: Path, what: str, *, lost: bool) -> None:
        """The damaged file is copied before it is replaced, so that a kill never leaves the user without either."""
        (aside := self.path.parent / dated_name(self.path.parent, DAMAGED)).mkdir(mode=0o700)
        (aside / self.path.name).touch()
        for path in filter(Path.exists, (self.path, log_of(self.path))):
            shutil.copyfile(path, aside / path.name)
        with closing(Database(other, self._key)) as database:
            earlier = Settings(database).get(_DAMAGE) or {}
            Settings(database).set(_DAMAGE, {"folder": aside.name, "what": what, "lost": lost or earlier.get("lost")})
        for path in (log_of(self.path), Path(f"{self.path}-shm"), voucher_of(self.path)):
            path.unlink(missing_ok=True)
        other.replace(self.path)


def _is_whole(path: Path, key: bytes, *, every_page: bool = True) -> bool:
    if not (path.exists() and path.stat().st_size):
        return False
    try:
        with closing(open_database(path, key, "personal")) as database:
            database.run("SELECT * FROM settings, sources LIMIT 1")
    except Damaged:
        return False
    return not (every_page and damaged_pages(path, key))


def _notice(what: str, folder: Path) -> str:
    return (
        f"Your vault and chats {what}. The library is not affected. What was there is kept in {folder}. "
        "Restore a backup, or save what is intact with `stillroom rescue FOLDER`. "
        "This is said until you remove that copy, on the Privacy page or with `stillroom privacy copies`."
    )
