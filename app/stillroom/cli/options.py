"""Options and steps that several commands share."""

import os
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.output import show_progress, warn
from stillroom.core.errors import InvalidInput, StillroomError

if TYPE_CHECKING:
    from stillroom.workspace import Workspace

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Batch = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Take one input a line, and print one result a line. - is stdin.")
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]
InTeam = Annotated[bool, typer.Option("--team", help="In the team's store.")]
SourceName = Annotated[str, typer.Argument(help="Its name or id.")]
SourceFilter = Annotated[
    list[str] | None, typer.Option("--source", metavar="NAME", help="Use only this source. May be repeated.")
]


def install_embedder(workspace: "Workspace") -> None:
    """It would be fetched anyway, but without a word."""
    if not workspace.embedder.installed:
        try:
            show_progress(workspace.embedder.install(threading.Event()))
        except StillroomError as error:
            raise StillroomError(f"The search model could not be installed. {error}") from error
        install_checker(workspace)  # Now, while there is a network.


def install_checker(workspace: "Workspace") -> None:
    """Without it, only a sentence that is repeated word for word can be confirmed."""
    if not (workspace.answer_models.installed or workspace.switches.vault_mode(workspace.user)):
        try:
            show_progress(workspace.answer_models.install(threading.Event()))
        except StillroomError as error:
            if workspace.checker.entailment.installed:
                warn(f"The reranker could not be installed, so answers will take longer. {error}")
            else:
                warn(f"The claim checker could not be installed, so answers will not be checked. {error}")


def require_free(file: Path, *, force: bool) -> None:
    """Before any work is done for it."""
    if os.path.lexists(file) and not force:
        raise InvalidInput(f"{file} exists already. To overwrite it, add --force.")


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
