"""`backup` and `restore`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from stillroom.cli.output import show_progress, warn
from stillroom.cli.signing_in import secret, signed_in
from stillroom.core.paths import Folders
from stillroom.core.progress import Progress
from stillroom.core.text import size_in_words

_PASSPHRASE = "STILLROOM_BACKUP_PASSWORD"


def backup(file: Annotated[Path, typer.Argument(help="It may be an earlier backup, which is replaced.")]) -> None:
    """Write the whole library into one file, encrypted by a passphrase."""
    with signed_in() as (workspace, user):
        show_progress(workspace.backups.write(user, file, secret(_PASSPHRASE, "Passphrase", twice=True)))
    warn(f"Wrote {file} ({size_in_words(file.stat().st_size)}). Nothing opens it without the passphrase.")


def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Move the library that is there aside.")] = False,
) -> None:
    """Bring back a library from a backup."""
    from stillroom.accounts import backups
    from stillroom.storage.restore import LibraryExists

    folders = Folders.from_environment()

    def steps() -> Iterator[Progress]:
        aside = yield from backups.restore(folders, file, secret(_PASSPHRASE, "Passphrase"), replace=replace)
        warn(f"Restored the library in {folders.home}." + (f" The one that was there is in {aside}." if aside else ""))

    try:
        show_progress(steps())
    except LibraryExists as error:
        raise LibraryExists(f"{error} To have it moved aside, add --replace.") from error
