"""`add`, and the account that it gives of each file."""

import getpass
import shlex
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.options import Json, install_embedder
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import counted

if TYPE_CHECKING:
    from stillroom.knowledge.ingest.intake import Receipt
    from stillroom.knowledge.records import Document
    from stillroom.workspace import Workspace


def add(
    places: Annotated[
        list[str], typer.Argument(metavar="PATH-OR-URL...", help="Files, folders to walk, or web pages.")
    ],
    source: Annotated[str, typer.Option(metavar="NAME", help="Created if it is missing.")] = "Documents",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a document that has only the name in common.")
    ] = False,
    password: Annotated[str | None, typer.Option(help="For locked files. A terminal asks for it otherwise.")] = None,
    team: Annotated[bool, typer.Option("--team", help="The source is the team's, or is created there.")] = False,
    as_json: Json = False,
) -> None:
    """Add documents, and wait until they are indexed."""
    from stillroom.knowledge.ingest.intake import Admission, OnClash
    from stillroom.knowledge.web_pages import is_web_address

    with signed_in() as (workspace, user), telling_of_the_trash(workspace):
        install_embedder(workspace)
        named = source
        if team:
            source = workspace.sources.find_or_create(user, source, in_team=True).id

        def receipts() -> Iterator["Receipt"]:
            if paths := [Path(place) for place in places if not is_web_address(place)]:
                on_clash = OnClash.REPLACE if replace else OnClash.KEEP_BOTH
                yield from workspace.intake.add(user, paths, source, on_clash, password=password)
            yield from (workspace.web_pages.add(user, url, source) for url in places if is_web_address(url))

        account, waiting = Account(workspace, user, source, as_json), {}
        for receipt in receipts():
            if receipt.admission is Admission.QUEUED and receipt.document_id:
                waiting[receipt.document_id] = receipt.name
            else:
                found = workspace.documents.with_ids(user, source, [receipt.document_id]) if receipt.document_id else []
                account.tell(receipt.name, receipt.admission, next(iter(found), None), receipt.error)
        account.wait_for(waiting)
        if waiting and workspace.indexing.suggests_multilingual(user, source):
            command = f"stillroom source embedder {shlex.quote(source)} multilingual"
            warn(f"Much of {named} is not in English. To find it by meaning too: {command}")
        account.close()


@contextmanager
def telling_of_the_trash(workspace: "Workspace") -> Iterator[None]:
    """Afterwards, name each document that has gone to the trash meanwhile."""
    from stillroom.knowledge.trash.records import in_words

    began = time.time()
    try:
        yield
    finally:
        with suppress(StillroomError):
            for entry in (entries := [each for each in workspace.trash.all(workspace.user) if each.trashed >= began]):
                warn(in_words([entry]))
            if entries:
                warn("See: stillroom trash --help")


class Account:
    """A line for each file as it is settled, and the sum at the end."""

    def __init__(self, workspace: "Workspace", user: Principal, source: str, as_json: bool) -> None:
        self._documents = workspace.documents
        self._user = user
        self._source = source
        self._as_json = as_json
        self._tally: Counter[str] = Counter()

    @property
    def has_failures(self) -> bool:
        return bool(self._tally["failed"])

    def tell(self, name: str, status: str, document: "Document | None", error: str | None) -> None:
        chunks, warning, id = (document.chunks, document.warning, document.id) if document else (0, None, None)
        record = {"name": name, "status": status, "chunks": chunks, "error": error, "warning": warning, "id": id}
        detail = error or " ".join(filter(None, (f"{counted(chunks, 'chunk')}.", warning)))
        report(self._as_json, record, f"{status:<9}  {name}: {detail}")
        self._tally[str(status)] += 1

    def wait_for(self, names: dict[str, str]) -> None:
        """`names` are by the documents' ids."""
        waiting = dict(names)
        try:
            while waiting:
                for id, document in self._documents.wait(self._user, self._source, list(waiting)):
                    if document is None:
                        self.tell(waiting.pop(id), "failed", None, "It has been deleted.")
                    elif document.locked and (password := _ask_for_password(document)):
                        self._documents.retry(self._user, id, password)
                    else:
                        self.tell(waiting.pop(id), document.status, document, document.error)
        except StillroomError as error:
            for name in waiting.values():
                self.tell(name, "failed", None, f"{error} It stays in the queue.")

    def close(self) -> None:
        tally = self._tally
        others = [f"{count:,} {status}" for status, count in tally.items() if status != "ready"]
        summary = f"{tally['ready'] + tally['unchanged']:,} of {tally.total():,} ready"
        warn(summary + (f" ({', '.join(others)})." if others else ".") if tally else "There was nothing to index.")
        raise typer.Exit(int(self.has_failures))


def _ask_for_password(document: "Document") -> str:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return ""
    warn(f"{document.name}: {document.error or document.warning}")
    return getpass.getpass("Password (or Enter to go on without): ")
