"""Options and steps that several commands share."""

import itertools
import os
import sys
import threading
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.output import show_progress, warn
from stillroom.core.errors import InvalidInput, NotFound, StillroomError
from stillroom.core.progress import Progress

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
Tag = Annotated[str | None, typer.Option(metavar="NAME", help="Only the documents that have this tag.")]


def with_tagged(
    workspace: "Workspace", tag: str | None, sources: list[str] | None, named: list[str] | None
) -> list[str] | None:
    """The named documents, and those of the sources that have the tag."""
    if tag is None:
        return named
    in_scope = {each.id for each in workspace.sources.select(workspace.user, sources)}
    if not (ids := [each.id for each in workspace.tags.documents(workspace.user, tag) if each.source_id in in_scope]):
        raise NotFound("No document of those sources has that tag.")
    return [*(named or ()), *ids]


def install_embedder(workspace: "Workspace") -> None:
    """It would be fetched anyway, but without a word."""
    _fetch(workspace.installing.search_model(workspace.user, threading.Event()))


def install_checker(workspace: "Workspace") -> None:
    """Without it, only a sentence that is repeated word for word can be confirmed."""
    _fetch(workspace.installing.helpers(workspace.user, threading.Event()))


def _fetch(fetching: Generator[Progress, None, str]) -> None:
    def steps() -> Iterator[Progress]:
        if warning := (yield from fetching):
            warn(warning)

    if first := next(rest := steps(), None):
        show_progress(itertools.chain([first], rest))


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
