"""The backup that a new one is to replace: whose it is, and what of it has to live on."""

import json
import shutil
import threading
from collections.abc import Collection
from contextlib import closing
from pathlib import Path

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.storage.backup_file import MAGIC, MAKER, is_marked_for, members
from stillroom.storage.layout import LAST_GOOD


def require_own_backup(backup: Path, library_key: bytes, passphrase: str) -> None:
    with backup.open("rb") as file:
        if file.read(len(MAGIC)) != MAGIC:
            raise InvalidInput(f"{backup} exists, and is not a backup. Choose another name.")
        try:
            file.seek(0)
            if (is_own := is_marked_for(file, library_key)) is None:  # One of format 1 has to be opened.
                file.seek(0)
                with closing(members(file, passphrase)) as found:
                    is_own = json.load(next(found)[1])["keys"].startswith(library_key.hex())
        except InvalidInput as error:
            raise InvalidInput(f"{backup} may be another library's backup. {error} Choose another name.") from error
    if not is_own:
        raise InvalidInput(f"{backup} is a backup of another library, or is damaged. Choose another name.")


def carry_over(backup: Path, passphrase: str, stores: Collection[str], folder: Path, stop: threading.Event) -> None:
    """Put the best copy that `backup` has of each of these personal stores into `folder`."""
    best: dict[str, str] = {}
    """For each store, the folder within the backup that its copy is taken from."""
    doubtful: list[str] = []
    try:
        with backup.open("rb") as file:
            for name, content in members(file, passphrase):
                if stop.is_set():
                    raise Cancelled
                if name == MAKER:
                    doubtful = json.load(content).get("doubtful", [])
                place, _, file_name = name.rpartition("/")
                if (store := file_name.removesuffix("-wal")) not in stores:
                    continue
                # The folder of last good copies comes first in a backup, and gives way only to a store that was whole.
                if file_name == store and (place == LAST_GOOD or store not in doubtful or store not in best):
                    best[store] = place
                    (folder / f"{store}-wal").unlink(missing_ok=True)
                if best.get(store) == place:
                    folder.mkdir(exist_ok=True)
                    with (folder / file_name).open("wb") as copy:
                        shutil.copyfileobj(content, copy)
    except InvalidInput as error:
        raise InvalidInput(
            f"{backup} may hold the only good copy of a personal store, so it stays as it is. {error} "
            "Give its passphrase, or choose another name."
        ) from error
