"""A note beside a personal store that says it was whole when its user last closed it.

Only its user's key can check a store. With the note, a backup made by someone else can tell that it still is whole.
"""

import hashlib
import json
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

from stillroom.storage.files import write_private
from stillroom.storage.layout import log_of


class Condition(StrEnum):
    WHOLE = "is whole"
    UNCHECKED = "could not be checked, as it is open or has not been closed cleanly by this version"
    DAMAGED = "is damaged"
    MISSING = "is missing"


def voucher_of(store: Path) -> Path:
    return Path(f"{store}.checked")


def is_vouched_for(store: Path) -> bool:
    """Whether the note is about the file as it was last written."""
    return bool(_read(store).get("written") == store.stat().st_mtime_ns)


def vouch(store: Path, *, is_whole: bool) -> None:
    note = {"written": store.stat().st_mtime_ns, "sha256": _hash(store) if is_whole else ""}
    write_private(voucher_of(store), json.dumps(note))


def condition_of(store: Path) -> Condition:
    if not store.exists():
        return Condition.MISSING
    if (expected := _read(store).get("sha256")) is None:
        return Condition.UNCHECKED
    if log_of(store).exists():
        return Condition.UNCHECKED if expected else Condition.DAMAGED
    return Condition.WHOLE if expected == _hash(store) else Condition.DAMAGED


def _read(store: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(voucher_of(store).read_bytes()))
    return {}


def _hash(store: Path) -> str:
    with store.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
