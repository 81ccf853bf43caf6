"""What a user may read of a document's structure: its outline, its clauses and definitions, tables and members."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from stillroom.core.citation import Citation, Passage
from stillroom.core.errors import Away, NotFound
from stillroom.core.mail import MailRole
from stillroom.core.principal import Principal
from stillroom.core.structure import Member, Section, Span, TableCell, TableOutline
from stillroom.core.text import shorten
from stillroom.knowledge.clauses import Clauses
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.references import Reference, find_definition, find_section, references_in
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.structure import rows_from


class Contents:
    """A `reference` names a document, as for `Documents`. One that an older reader has read has no structure yet."""

    def __init__(self, sources: Sources, documents: Documents) -> None:
        self._sources = sources
        self._documents = documents

    def outline(self, principal: Principal, reference: str) -> list[Section]:
        store, document = self._documents.open(principal, reference)
        return store.structure.sections(document.id)

    def clause(self, principal: Principal, reference: str, name: str) -> str:
        """The words of the clause with this number, or of the definition of this term."""
        store, document = self._documents.open(principal, reference)
        with store.database.transaction(write=False):
            found = find_section(store.structure.sections(document.id), name)
            if not (place := found or find_definition(store.structure.definitions(document.id), name)):
                raise NotFound(f"{document.name} has no clause or defined term “{shorten(name, 80)}”.")
            return store.text_between(document.id, place.start, place.end)

    def references(
        self, principal: Principal, passage: Passage, start: int, end: int
    ) -> list[tuple[Reference, Citation]]:
        """What this range of a passage's text refers to, each with the passage in which that begins."""
        store, document = self._documents.open(principal, passage.document_id)
        start, found = max(start, passage.lead), []
        with store.database.transaction(write=False):
            known = store.structure.sections(document.id), store.structure.definitions(document.id)
            for each in references_in(passage.text[start:end], passage.start + start - passage.lead, *known):
                for target in store.index.passages_between(document.id, each.start, each.start + 1)[-1:]:
                    shift = target.lead - target.start
                    span = each.start + shift, min(each.end + shift, len(target.text))
                    found += [(each, Citation(0, target, (span,)))] if target.part == passage.part else []
        return found

    def clauses(self, principal: Principal, reference: str) -> Clauses:
        store, document = self._documents.open(principal, reference)
        known = store.structure.sections(document.id), store.structure.definitions(document.id)
        return Clauses(*known, partial(store.text_between, document.id))

    def passages_over(self, principal: Principal, reference: str, spans: Sequence[Span]) -> tuple[Passage, ...]:
        """Those that hold these ranges of the text, each once, in order."""
        store, document = self._documents.open(principal, reference)
        found = {each for span in spans for each in store.index.passages_between(document.id, *span)}
        return tuple(sorted(found, key=lambda each: each.start))

    def start_of(self, principal: Principal, reference: str, part: str) -> int:
        store, document = self._documents.open(principal, reference)
        return store.index.start_of(document.id, part) if part else 0

    def passages_on(self, principal: Principal, reference: str, page: int, part: str) -> list[Passage]:
        store, document = self._documents.open(principal, reference)
        return store.index.passages_on(document.id, page, part)

    def tables(self, principal: Principal, reference: str) -> list[TableOutline]:
        store, document = self._documents.open(principal, reference)
        return store.structure.tables(document.id)

    def cells(self, principal: Principal, reference: str, table: TableOutline) -> list[list[TableCell]]:
        """Row by row, the headers first."""
        return [row for run in self.rows_as_stored(principal, reference, table) for row in rows_from(run).cells(table)]

    def rows_as_stored(self, principal: Principal, reference: str, table: TableOutline) -> list[str]:
        store, document = self._documents.open(principal, reference)
        return store.structure.rows_as_stored(document.id, table.number)

    def members(self, principal: Principal, source: str, ids: Sequence[str]) -> dict[str, list[Member]]:
        """Of those of a source's documents that have any, without quotes and signatures."""
        store = self._sources.store_of(found := self._sources.find(principal, source))
        own = [id for id, source_id in store.sources_of(ids).items() if source_id == found.id]
        listed: dict[str, list[Member]] = {}
        for id, member in store.structure.members_as(own, (MailRole.NONE, MailRole.MESSAGE)):
            if member.part:
                listed.setdefault(id, []).append(member)
        return listed

    def folded(self, principal: Principal, reference: str) -> list[Span]:
        """The quotes and the signatures in its messages."""
        store, document = self._documents.open(principal, reference)
        found = store.structure.members_as([document.id], (MailRole.QUOTE, MailRole.SIGNATURE))
        return [(member.start, member.end) for _, member in found]

    def hurry(self, principal: Principal, sources_by_document: Mapping[str, str]) -> None:
        """A question is about these documents. If they are yet to be embedded or read closely, that comes next."""
        for source in set(sources_by_document.values()):
            with suppress(Away):
                store = self._sources.store_of(self._sources.find(principal, source))
                store.queue.hurry([id for id, its_source in sources_by_document.items() if its_source == source])
