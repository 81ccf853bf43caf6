"""Tools that add to the library, and delete from it."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from stillroom.access.rules import Level, require_level
from stillroom.builtin.dictation import as_dictated, title_for, with_references
from stillroom.builtin.scope import DOCUMENT, SOURCE, Scope
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Role
from stillroom.core.text import checked_name, counted, shorten
from stillroom.knowledge.ingest.intake import Intake
from stillroom.knowledge.records import Source
from stillroom.knowledge.trash.records import KEPT_DAYS
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".text", ".html", ".htm")
_LISTED = 200
WHAT_REMAINS = "Backups keep what was deleted. Answers that quote it are hidden, and the Privacy page erases them."


def editing_tools(scope: Scope, intake: Intake) -> list[Tool]:
    sources, documents = scope.all_sources, scope.documents

    def create_source(caller: Caller, arguments: dict[str, Any]) -> Step:
        name, description = checked_name(arguments["name"], "source"), arguments.get("description", "")

        def run() -> Output:
            source = sources.create(caller.principal, name, description)
            return Output(f"Created the source {name}.", {"sourceId": source.id, "name": name})

        shared = sources.others_can_read(caller.principal, None)
        return Step(f"create the source {name}", run, description, always_ask=shared)

    def upload_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        source = scope.source(caller, arguments["sourceId"], ticked_only=False)
        require_level(source.level, Level.WRITE)
        name, content = _file_name(arguments["filename"]), _not_blank(arguments["content"])
        content = content if as_dictated(content, caller.typed) else with_references(content, caller.last_answer)
        try:
            old = documents.find(caller.principal, name, [source.id])
        except NotFound:
            old = None

        def run() -> Output:
            id = intake.add_text(caller.principal, source.id, name, content, old)
            if old is None:
                return _queued(f"Added {name} to {source.name}.", source, id)
            kept = f"The earlier {name} stays in the trash for {KEPT_DAYS} days."
            return replace(_queued(f"Replaced {name} in {source.name}.", source, id), notices=(kept,))

        shared = sources.others_can_read(caller.principal, source)
        action = f"replace {name} in {source.name}" if old else f"add {name} to {source.name}"
        return Step(
            action + (", which others can read" if shared else ""), run, content, always_ask=bool(old) or shared
        )

    def save_to_vault(caller: Caller, arguments: dict[str, Any]) -> Step:
        title, content = shorten(checked_name(arguments["title"][:200], "note"), 120), _not_blank(arguments["content"])
        if dictated := as_dictated(content, caller.typed):
            title, content = title_for(dictated, title), dictated
        else:
            content = with_references(content, caller.last_answer)

        def run() -> Output:
            vault, stem = sources.vault(caller.principal), re.sub(r"[/\\]", "-", title)
            taken = {name.casefold() for name in documents.names(caller.principal, [vault.id]).values()}
            names = (f"{stem}{f' ({number})' if number > 1 else ''}.txt" for number in range(1, len(taken) + 2))
            name = next(name for name in names if name.casefold() not in taken)
            id = intake.add_text(caller.principal, vault.id, name, f"{title}\n\n{content}")
            return _queued(f"Saved “{title}” to {vault.name}.", vault, id)

        return Step(f"save “{title}” to your vault", run, content)

    def delete_document(caller: Caller, arguments: dict[str, Any]) -> Step:
        document = scope.document(caller, arguments["documentId"])
        require_level((source := scope.source_of(caller, document)).level, Level.WRITE)
        what = f"{document.name} from {source.name}"

        def run() -> Output:
            documents.delete(caller.principal, document.id)
            return Output(
                f"Deleted {what}.", {"documentId": document.id, "name": document.name}, notices=(WHAT_REMAINS,)
            )

        origin = f", added from {document.path}" if document.path else ""
        return Step(f"delete {what}", run, f"{document.name}{origin}")

    def delete_source(caller: Caller, arguments: dict[str, Any]) -> Step:
        source = scope.source(caller, arguments["sourceId"])
        held = documents.names(caller.principal, [source.id])
        what = f"the source {source.name} and its {counted(len(held), 'document')}"

        def run() -> Output:
            if documents.names(caller.principal, [source.id]).keys() - held.keys():
                raise InvalidInput("Documents have been added to it since this was approved.")
            sources.delete(caller.principal, source.id)
            result = {"sourceId": source.id, "name": source.name, "documents": len(held)}
            return Output(f"Deleted {what}.", result, notices=(WHAT_REMAINS,))

        rest = [f"and {len(held) - _LISTED:,} more"] if len(held) > _LISTED else []
        return Step(f"delete {what}", run, "\n".join([*sorted(held.values())[:_LISTED], *rest]))

    writes, destroys = frozenset({Effect.WRITES}), frozenset({Effect.DESTROYS})
    return [
        Tool(
            "create_source",
            "Create a new, empty source",
            parameters(
                {"name": text("The new source's name")},
                {"description": {"type": "string", "description": "What it is for"}},
            ),
            writes,
            create_source,
        ),
        Tool(
            "upload_document",
            "Write text into a named source, as a new file",
            parameters({"sourceId": SOURCE, "content": text("The file's text"), "filename": text("The file's name")}),
            writes,
            upload_document,
            hints=scope.source_hints,
        ),
        Tool(
            "save_to_vault",
            "Keep a private note in the user's personal vault",
            parameters({"content": text("The full text of the note"), "title": text("A short title")}),
            writes,
            save_to_vault,
        ),
        Tool(
            "delete_document",
            "Delete one file",
            parameters({"documentId": DOCUMENT}),
            destroys,
            delete_document,
            hints=scope.document_hints,
        ),
        Tool(
            "delete_source",
            "Delete a whole source, with all of its files",
            parameters({"sourceId": SOURCE}),
            destroys,
            delete_source,
            Role.ADMIN,
            hints=scope.source_hints,
        ),
    ]


def _file_name(given: str) -> str:
    name = checked_name(given, "document")
    if re.search(r"[/\\]", name):
        raise InvalidInput("The file name must not contain a folder.")
    return name if PurePath(name).suffix.lower() in _TEXT_SUFFIXES else f"{name}.txt"


def _not_blank(content: str) -> str:
    if not content.strip():
        raise InvalidInput("The content is empty.")
    return content


def _queued(summary: str, source: Source, id: str) -> Output:
    return Output(summary, {"sourceId": source.id, "documentId": id, "status": "queued"})
