"""`add` and `show`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stillroom.cli.options import Json, install_embedder, signed_in
from stillroom.cli.output import report, warn
from stillroom.core.errors import StillroomError
from stillroom.core.text import counted

if TYPE_CHECKING:
    from stillroom.knowledge.intake import Receipt
    from stillroom.knowledge.records import Document


def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, or folders to walk.", readable=False)],
    source: Annotated[str, typer.Option(metavar="NAME", help="Created if it is missing.")] = "Documents",
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace a document that has only the name in common.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Add documents, and wait until they are indexed."""
    from stillroom.knowledge.intake import Admission, OnClash

    tally: Counter[str] = Counter()
    with signed_in() as (workspace, user):
        install_embedder(workspace)
        waiting: dict[str, Receipt] = {}
        for receipt in workspace.intake.add(user, paths, source, OnClash.REPLACE if replace else OnClash.KEEP_BOTH):
            if receipt.admission is Admission.QUEUED and receipt.document_id:
                waiting[receipt.document_id] = receipt
            else:
                document = workspace.documents.find(user, receipt.document_id) if receipt.document_id else None
                tally[_report(as_json, receipt, receipt.admission, document, receipt.error)] += 1
        try:
            for id, document in workspace.documents.wait(user, source, list(waiting)):
                status, error = (document.status, document.error) if document else ("failed", "It has been deleted.")
                tally[_report(as_json, waiting.pop(id), status, document, error)] += 1
        except StillroomError as error:
            for receipt in waiting.values():
                tally[_report(as_json, receipt, "failed", None, f"{error} It stays in the queue.")] += 1
    warn(", ".join(f"{count:,} {status}" for status, count in tally.items()) or "No files were found.")
    raise typer.Exit(1 if tally["failed"] else 0)


def show(document: Annotated[str, typer.Argument(help="Its file name or id.")], as_json: Json = False) -> None:
    """Print all the text that was extracted from a document."""
    with signed_in() as (workspace, user):
        found = workspace.documents.find(user, document)
        text = workspace.documents.text(user, found.id)
        record = {"id": found.id, "name": found.name, "pages": found.pages, "chunks": found.chunks, "text": text}
        report(as_json, record, text)


def _report(as_json: bool, receipt: "Receipt", status: str, document: "Document | None", error: str | None) -> str:
    chunks, warning = (document.chunks, document.warning) if document else (0, None)
    record = {"name": receipt.name, "status": status, "chunks": chunks, "error": error, "warning": warning}
    detail = error or " ".join(filter(None, (f"{counted(chunks, 'chunk')}.", warning)))
    report(as_json, record | {"id": receipt.document_id}, f"{status:<9}  {receipt.name}: {detail}")
    return str(status)
