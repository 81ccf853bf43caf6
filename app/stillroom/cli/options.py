"""Options and steps that several commands share."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.output import show_progress, warn
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.principal import Principal

if TYPE_CHECKING:
    from stillroom.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Batch = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Take one input a line, and print one result a line. - is stdin.")
]
SourceFilter = Annotated[
    list[str] | None, typer.Option("--source", metavar="NAME", help="Use only this source. May be repeated.")
]


@contextmanager
def signed_in() -> Iterator[tuple["Workspace", Principal]]:
    from stillroom.storage.keys import Locked
    from stillroom.workspace import Workspace

    try:
        workspace = Workspace()
    except Locked as error:
        raise Locked(f"{error} (See: stillroom recovery --help)") from error
    with workspace:
        if workspace.data.is_new:
            warn(f"Created an encrypted library in {workspace.folders.home}.")
            warn("To be able to open it if this computer's key is lost, make a recovery key: stillroom recovery new")
        yield workspace, workspace.sign_in(os.environ.get("STILLROOM_USER") or "owner")


def install_embedder(workspace: "Workspace") -> None:
    """It would be fetched anyway, but without a word."""
    if not workspace.embedder.installed:
        try:
            show_progress(workspace.embedder.install(threading.Event()))
        except StillroomError as error:
            raise StillroomError(f"The search model could not be installed. {error}") from error


def inputs(single: str | None, batch: Path | None, name: str) -> list[str]:
    if (single is None) == (batch is None):
        raise typer.BadParameter(f"Give either a {name} or --batch FILE.")
    if batch is None:
        return [single or ""]
    from stillroom.extract.encoding import decode

    try:
        text = decode(sys.stdin.buffer.read() if batch == Path("-") else batch.read_bytes())
    except OSError as error:
        raise InvalidInput(f"{batch} cannot be read: {error.strerror}.") from error
    except StillroomError as error:
        raise InvalidInput(f"{batch} cannot be read. {error}") from error
    return text.removesuffix("\n").split("\n") if text else []
