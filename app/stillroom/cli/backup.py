"""`backup`, `restore` and `rescue`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.output import show_progress, warn
from stillroom.cli.signing_in import secret, signed_in, with_password
from stillroom.core.paths import Folders
from stillroom.core.progress import Progress
from stillroom.core.text import size_in_words

if TYPE_CHECKING:
    from stillroom.storage.backup import Doubt
    from stillroom.storage.unlocking import Credentials

_PASSPHRASE = "STILLROOM_BACKUP_PASSWORD"


def backup(
    file: Annotated[Path, typer.Argument(help="It may be an earlier backup of this library, which is replaced.")],
) -> None:
    """Write the whole library into one file, encrypted by a passphrase. It fails if a store is damaged or missing."""
    from stillroom.storage.data_folder import require_library

    require_library(Folders.from_environment().home)
    doubts: list[Doubt] = []
    with signed_in() as (workspace, user):

        def steps() -> Iterator[Progress]:
            doubts.extend(
                (yield from workspace.backups.write(user, file, secret(_PASSPHRASE, "Passphrase", twice=True)))
            )

        show_progress(steps())
    warn(f"Wrote {file} ({size_in_words(file.stat().st_size)}). Nothing opens it without the passphrase.")
    for doubt in doubts:
        warn(doubt.description)
    raise typer.Exit(int(any(doubt.is_a_fault for doubt in doubts)))


def restore(
    file: Path,
    replace: Annotated[
        bool, typer.Option("--replace", help="Move the library that is there aside. For its admins.")
    ] = False,
) -> None:
    """Bring back a library from a backup."""
    from stillroom.accounts import backups
    from stillroom.storage.restore import LibraryExists

    folders, passphrase = Folders.from_environment(), secret(_PASSPHRASE, "Passphrase")

    def steps(given: "Credentials") -> Iterator[Progress]:
        aside = yield from backups.restore(folders, file, passphrase, replace=replace, credentials=given)
        warn(f"Restored the library in {folders.home}." + (f" The one that was there is in {aside}." if aside else ""))
        if aside:
            warn(backups.WHAT_STAYS)

    try:
        with_password(lambda given: show_progress(steps(given)))
    except LibraryExists as error:
        raise LibraryExists(f"{error} To have it moved aside, add --replace.") from error


def rescue(folder: Annotated[Path, typer.Argument(help="Nothing in it is overwritten.")]) -> None:
    """Save every file, note and chat that you may read and that is intact, and name the rest."""
    from stillroom.rescue.rescue import rescue

    rescued = with_password(lambda given: rescue(Folders.from_environment(), given, folder))
    for problem in rescued.problems:
        warn(problem)
    warn(rescued.description)
