"""A store's chunks, and the indexes that lead to them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stillroom.core.bib_record import record_from
from stillroom.core.citation import Passage
from stillroom.core.mail import Envelope, MailRole
from stillroom.core.naming import DocumentName
from stillroom.core.structure import RowInText
from stillroom.knowledge.index.parts import Labels, Vectors, Words
from stillroom.knowledge.index.selection import Selections
from stillroom.knowledge.ingest.chunking import Chunk
from stillroom.storage.sql import Sql


class ChunkRow(NamedTuple):
    """A chunk as it is stored."""

    part: str
    page: int | None
    page_label: str | None
    heading: str
    lead: int
    start: int
    boxes: str
    text: str
    structure: str | None


CHUNK_COLUMNS = ", ".join(ChunkRow._fields)


@dataclass(frozen=True)
class Published:
    """A document that a search may return."""

    id: int
    chunk_ids: range
    space_id: int | None


class Index:
    """Reading is the same in every store. Each has its own way of writing."""

    words: Words
    labels: Labels
    vectors: Vectors
    selections: Selections

    def __init__(self, database: Sql) -> None:
        self._database = database

    def published(self, document_id: str) -> Published | None:
        sql = "SELECT id, first_chunk, chunk_count, space_id FROM published WHERE document_id = ?"
        rows = self._database.run(sql, document_id)
        return next((Published(id, range(first, first + count), space) for id, first, count, space in rows), None)

    def name_of(self, published_id: int) -> DocumentName:
        sql = (
            "SELECT document_id, name, documents.source_id FROM published JOIN documents ON documents.id = document_id"
        )
        ((id, name, source_id),) = self._database.run(f"{sql} WHERE published.id = ?", published_id)
        return DocumentName(id, name, source_id)

    def files_of(self, published_ids: Sequence[int]) -> dict[int, tuple[DocumentName, str]]:
        """Each one's name, and the hash of its file."""
        rows = self._database.run(
            "SELECT published.id, sha256, documents.id, name, documents.source_id FROM published"
            f" JOIN documents ON documents.id = document_id WHERE published.id {self._database.in_list}",
            list(published_ids),
        )
        return {id: (DocumentName(*name), sha256) for id, sha256, *name in rows}

    def searchable_documents(self, source_ids: Sequence[str]) -> list[str]:
        sql = "SELECT document_id FROM documents JOIN published ON document_id = documents.id"
        sql += f" WHERE documents.source_id {self._database.in_list} ORDER BY folded_name"
        rows = self._database.run(sql, list(source_ids))
        return [id for (id,) in rows]

    def sample_texts(self, source_id: str, count: int) -> list[str]:
        """The middle chunk of some documents. Their ids are random, so the lowest are a fair and steady sample."""
        rows = self._database.run(
            "SELECT text FROM chunks WHERE id IN (SELECT first_chunk + chunk_count / 2 FROM documents"
            " JOIN published ON document_id = documents.id WHERE documents.source_id = ?"
            " ORDER BY documents.id LIMIT ?)",
            *(source_id, count),
        )
        return [text for (text,) in rows]

    def headed_texts(self, document_id: str) -> list[tuple[str, str]]:
        """Without their leads."""
        sql = "SELECT heading, substr(text, lead + 1) FROM chunks WHERE document_id = ? AND searchable ORDER BY id"
        return self._database.run(sql, document_id)

    def rows(self, document_id: str) -> list[ChunkRow]:
        """For another store to take over."""
        sql = f"SELECT {CHUNK_COLUMNS} FROM chunks WHERE document_id = ? AND searchable ORDER BY id"
        return [ChunkRow(*row) for row in self._database.run(sql, document_id)]

    def known_vectors(self, document_id: str, chunks: Sequence[ChunkRow]) -> tuple[int | None, list[bytes | None]]:
        """The space of its vectors, and for each of these new chunks, that of an old one with the same words."""
        if not (published := self.published(document_id)) or published.space_id is None:
            return None, [None] * len(chunks)
        sql = "SELECT id, text FROM chunks WHERE document_id = ? AND searchable"
        old = {" ".join(text.split()): id for id, text in self._database.run(sql, document_id)}
        ids = [old.get(" ".join(chunk.text.split())) for chunk in chunks]
        vectors = self.vectors.read(published.space_id, {id for id in ids if id is not None})
        return published.space_id, [None if id is None else vectors.get(id) for id in ids]

    def boxes(self, passage: Passage) -> list[list[float]]:
        """Of the blocks that it is made of, on its page."""
        sql = "SELECT boxes FROM chunks WHERE document_id = ? AND page = ? AND text = ?"
        return list(json.loads(self._database.value(sql, passage.document_id, passage.page, passage.text) or "[]"))

    def first_passages(self, document_id: str, count: int) -> list[Passage]:
        published = self.published(document_id)
        return list(self.passages(published.chunk_ids[:count]).values()) if published else []

    def passages_between(self, document_id: str, start: int, end: int) -> list[Passage]:
        """Those that hold this range of the document's text."""
        sql = "SELECT id, start FROM chunks WHERE document_id = ? AND searchable AND start < ? ORDER BY id"
        rows = self._database.run(sql, document_id, end)
        first = max((id for id, begins in rows if begins <= start), default=0)
        return list(self.passages(id for id, _ in rows if id >= first).values())

    def opening_of(self, document_id: str, part: str) -> Passage | None:
        """The first passage of a member."""
        sql = "SELECT chunks FROM members WHERE document_id = ? AND part = ? AND NOT staged"
        runs, published = json.loads(self._database.value(sql, document_id, part) or "[]"), self.published(document_id)
        return next(iter(self.passages([published.chunk_ids[runs[0][0]]]).values())) if runs and published else None

    def start_of(self, document_id: str, part: str) -> int:
        """Where a member begins in its document's text."""
        sql = "SELECT min(start) FROM chunks WHERE document_id = ? AND searchable AND part = ?"
        return int(self._database.value(sql, document_id, part) or 0)

    def passages_on(self, document_id: str, page: int, part: str) -> list[Passage]:
        sql = "SELECT id FROM chunks WHERE document_id = ? AND searchable AND page = ? AND part = ?"
        return list(self.passages(id for (id,) in self._database.run(sql, document_id, page, part)).values())

    def passages(self, chunk_ids: Iterable[int]) -> dict[int, Passage]:
        """In the order of their ids, and as yet without a score."""
        rows = self._database.run(
            "SELECT chunks.id, structure, member.author, member.date, lead, chunks.part, page_label, sha256,"
            " documents.date, record, member.role, member.title, sender, recipients, copied, sent,"
            " chunks.document_id, documents.name, sources.id, sources.name, page, heading, text, chunks.start"
            " FROM chunks CROSS JOIN documents CROSS JOIN sources LEFT JOIN members AS member"
            " ON (chunks.part != '' OR member.role != '')"
            " AND member.document_id = chunks.document_id AND member.part = chunks.part AND NOT staged"
            " WHERE documents.id = chunks.document_id AND sources.id = documents.source_id"
            f" AND chunks.id {self._database.in_list} ORDER BY chunks.id",
            list(chunk_ids),
        )
        found = {}
        for id, structure, author, day, lead, part, label, sha256, dated, record, role, title, *rest in rows:
            sender, to, cc, sent, document_id, document, source_id, source, page, heading, text, at = rest
            clauses, table = json.loads(structure or "[[], []]")
            found[id] = Passage(
                *(document_id, document, source_id, source, page, heading, text, at),
                score=0.0,
                similarity=None,
                lead=lead,
                part=part,
                page_label=label,
                sha256=sha256,
                part_author=author,
                part_date=day,
                document_date=dated,
                role=MailRole(role or ""),
                envelope=Envelope(sender, to, cc, sent) if role or sender else None,
                subject=(title or "") if role else "",
                record=None if part else record_from(record),
                clauses=tuple(map(tuple, clauses)),
                rows=tuple(RowInText(start, tuple(lengths), tuple(map(tuple, over))) for start, lengths, over in table),
            )
        return found


def as_row(chunk: Chunk) -> ChunkRow:
    place, boxes = chunk.place, json.dumps([[round(edge, 1) for edge in box] for box in chunk.boxes])
    rows = [(row.start, row.lengths, row.columns) for row in chunk.rows]
    structure = json.dumps([chunk.clauses, rows], ensure_ascii=False, separators=(",", ":"))
    return ChunkRow(
        place.part, place.page, place.label, chunk.heading, chunk.lead, chunk.start, boxes, chunk.text, structure
    )
