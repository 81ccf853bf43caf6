"""What is typed and chosen on the search page, and what that finds."""

import threading
from dataclasses import dataclass
from pathlib import Path

from stillroom.builtin.each_document import Proposal
from stillroom.core.principal import Principal
from stillroom.core.text import counted, parsed_day
from stillroom.knowledge.filters import Filters
from stillroom.knowledge.search.overview import Overview
from stillroom.notes.records import Note
from stillroom.workspace import Workspace

DOCUMENTS_AT_ONCE = 30
_NOTES_SHOWN = 5


@dataclass(frozen=True)
class Results:
    overview: Overview
    notes: tuple[Note, ...] = ()

    @property
    def status(self) -> str:
        overview = self.overview
        found = f"{counted(overview.count, 'passage')} in {counted(len(overview.groups), 'document')}."
        if overview.is_by_meaning:
            found = "No passage has all of these words. These come nearest in meaning."
        return " ".join([found if overview.groups else "No document has that.", *overview.notices])

    @property
    def document_ids(self) -> tuple[str, ...]:
        return tuple(each.document.id for each in self.overview.groups)

    @property
    def as_review(self) -> Proposal:
        return Proposal((), tuple({each.document.source_id: None for each in self.overview.groups}), self.document_ids)


@dataclass(frozen=True)
class Searching:
    """An empty filter lets everything through."""

    query: str = ""
    source_id: str = ""
    kind: str = ""
    tag: str = ""
    author: str = ""
    since: str = ""
    until: str = ""
    with_hits: int = DOCUMENTS_AT_ONCE

    def run(self, workspace: Workspace, user: Principal, stop: threading.Event) -> Results:
        filters = self._filters(workspace, user)
        overview = workspace.search.overview(user, self.query, self._sources, filters, self.with_hits, stop)
        is_of_everything = filters == Filters() and not self.source_id
        notes = workspace.notes.all(user, self.query.replace('"', "")) if is_of_everything else []
        return Results(overview, tuple(notes[:_NOTES_SHOWN]))

    def export(self, workspace: Workspace, user: Principal, path: Path, *, replace: bool) -> None:
        """Every match, as CSV."""
        filters = self._filters(workspace, user)
        matches = workspace.search.every_match(user, self.query, self._sources, filters, with_all_words=True)
        workspace.exports.hits(user, matches, path, replace=replace)

    @property
    def _sources(self) -> list[str] | None:
        return [self.source_id] if self.source_id else None

    def _filters(self, workspace: Workspace, user: Principal) -> Filters:
        tagged = tuple(each.id for each in workspace.tags.documents(user, self.tag)) if self.tag else ()
        kinds, days = (self.kind,) if self.kind else (), (parsed_day(self.since), parsed_day(self.until))
        return Filters("", kinds, *days, documents=tagged, author=self.author.strip())
