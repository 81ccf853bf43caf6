"""Turn the names in a call into sources and documents, within what the caller may use and has ticked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from stillroom.core.errors import AccessDenied, Ambiguous, NotFound, StillroomError
from stillroom.core.text import shorten
from stillroom.knowledge.contents import Contents
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.terms import stems
from stillroom.tools.arguments import text
from stillroom.tools.tool import Caller

SOURCE = text("The source's name or id")
DOCUMENT = text("The document's file name or id")
_SUGGESTED = 5
_HINTED = 12


@dataclass(frozen=True)
class Scope:
    all_sources: Sources
    documents: Documents
    contents: Contents

    def sources(self, caller: Caller) -> list[Source]:
        ticked = caller.sources()
        return [source for source in self.all_sources.all(caller.principal) if ticked is None or source.id in ticked]

    def ids(self, caller: Caller) -> list[str]:
        return [source.id for source in self.sources(caller)]

    def source(self, caller: Caller, reference: str, *, ticked_only: bool = True) -> Source:
        in_scope = self.sources(caller)
        try:
            source = self.all_sources.find(caller.principal, reference)
        except NotFound:
            names = {source.id: source.name for source in in_scope}
            source = self.all_sources.find(caller.principal, _guess(caller, "source", reference, names))
        if ticked_only and source not in in_scope:
            raise AccessDenied("Access denied: that source is not ticked in this chat.")
        return source

    def document(self, caller: Caller, reference: str, *, or_the_only: bool = False) -> Document:
        """With `or_the_only`, whatever a model calls the one document in scope, it means that one."""
        ids = self.ids(caller)
        try:
            return self.documents.find(caller.principal, reference, ids)
        except NotFound:
            names = self.documents.names(caller.principal, ids)
            only = caller.documents or tuple(names)
            if or_the_only and caller.loose_names and len(only) == 1:
                return self.documents.find(caller.principal, only[0], ids)
            return self.documents.find(caller.principal, _guess(caller, "document", reference, names), ids)

    def source_of(self, caller: Caller, document: Document) -> Source:
        return self.all_sources.find(caller.principal, document.source_id)

    def source_hints(self, caller: Caller, request: str) -> str:
        names = {source.id: source.name for source in self.sources(caller)}
        likely = dict.fromkeys([*(id for id, _, _ in _ranked(request, names)), *names])
        return f"Sources: {', '.join(names[id] for id in list(likely)[:_HINTED])}" if names else ""

    def document_hints(self, caller: Caller, request: str) -> str:
        """The names that share most words with the request."""
        names = self.documents.names(caller.principal, self.ids(caller))
        likely = [names[id] for id, _, _ in _ranked(request, names)[:_SUGGESTED]]
        return f"Documents: {', '.join(likely)}" if likely else ""

    def recent_hints(self, caller: Caller, request: str) -> str:
        """If the request names no document, "this" is a chosen one, the one in view, or the one that was added last."""
        if chosen := self.documents.among(caller.principal, caller.documents[:_SUGGESTED], self.ids(caller)):
            return f"Documents: {', '.join(each.name for each in chosen)}"
        if hints := self.document_hints(caller, request):
            return hints
        for current in self.documents.among(caller.principal, caller.in_view[:1], self.ids(caller)):
            return f"The current document: {current.name}"
        stores = (self.documents.names(caller.principal, [id]) for id in self.ids(caller))
        newest = [self.documents.find(caller.principal, list(names)[-1]) for names in stores if names]
        return f"The current document: {max(newest, key=lambda each: each.added).name}" if newest else ""


def readable(document: Document) -> Document:
    if not document.chunks:
        raise StillroomError(f"{document.name} has not been read: its status is {document.status}.")
    return document


def _guess(caller: Caller, kind: str, reference: str, names: Mapping[str, str]) -> str:
    """The id of the one name that has all of the reference's words, or all of whose words the reference has."""
    ranked = _ranked(reference, names)
    fitting = [(id, shared) for id, shared, nested in ranked if nested]
    best = [id for id, shared in fitting if shared == fitting[0][1]]
    if caller.loose_names and len(best) == 1:
        return best[0]
    if caller.loose_names and best:
        raise Ambiguous(
            f"“{reference}” could be: {', '.join(names[id] for id in best[:_SUGGESTED])}. Give one of them."
        )
    near = [names[id] for id, _, _ in ranked] or (list(names.values()) if kind == "source" else [])
    hint = f" Did you mean: {', '.join(near[:_SUGGESTED])}?" if near else ""
    raise NotFound(f"There is no {kind} “{shorten(reference, 80)}”.{hint}")


def _ranked(wording: str, names: Mapping[str, str]) -> list[tuple[str, int, bool]]:
    """Each id whose name shares words with `wording`: how many, and whether either has all the words of the other."""
    wanted, *found = map(set, stems([re.sub(r"\.[A-Za-z]{2,4}\b", " ", name) for name in (wording, *names.values())]))
    matches = [
        (id, len(wanted & words), wanted <= words or words <= wanted)
        for id, words in zip(names, found, strict=True)
        if wanted & words
    ]
    return sorted(matches, key=lambda match: match[1], reverse=True)
