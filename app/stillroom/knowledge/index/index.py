"""A store's chunks, and the indexes that lead to them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.core.citation import Passage
from stillroom.knowledge.chunking import Chunk
from stillroom.knowledge.index.parts import Labels, Vectors, Words
from stillroom.knowledge.index.selection import Selections
from stillroom.storage.sql import Sql

CHUNK_COLUMNS = "part, page, page_label, heading, lead, start, boxes, text"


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

    def rows(self, document_id: str) -> list[Any]:
        """Its chunks as `CHUNK_COLUMNS`, for another store to take over."""
        sql = f"SELECT {CHUNK_COLUMNS} FROM chunks WHERE document_id = ? AND searchable ORDER BY id"
        return self._database.run(sql, document_id)

    def boxes(self, passage: Passage) -> list[list[float]]:
        """Of the blocks that it is made of, on its page."""
        sql = "SELECT boxes FROM chunks WHERE document_id = ? AND start = ? AND text = ?"
        return list(json.loads(self._database.value(sql, passage.document_id, passage.start, passage.text) or "[]"))

    def first_passages(self, document_id: str, count: int) -> list[Passage]:
        published = self.published(document_id)
        return list(self.passages(published.chunk_ids[:count]).values()) if published else []

    def passages_between(self, document_id: str, start: int, end: int) -> list[Passage]:
        """Those that hold this range of the document's text."""
        sql = "SELECT id, start FROM chunks WHERE document_id = ? AND searchable AND start < ? ORDER BY id"
        rows = self._database.run(sql, document_id, end)
        first = max((id for id, begins in rows if begins <= start), default=0)
        return list(self.passages(id for id, _ in rows if id >= first).values())

    def passages(self, chunk_ids: Iterable[int]) -> dict[int, Passage]:
        """In the order of their ids, and as yet without a score."""
        rows = self._database.run(
            "SELECT chunks.id, lead, part, page_label, sha256, document_id, documents.name, sources.id, sources.name,"
            " page, heading, text, start FROM chunks CROSS JOIN documents CROSS JOIN sources"
            " WHERE documents.id = document_id AND sources.id = documents.source_id"
            f" AND chunks.id {self._database.in_list} ORDER BY chunks.id",
            list(chunk_ids),
        )
        unscored = (0.0, None, None)
        return {row[0]: Passage(*row[5:] + unscored + row[1:5]) for row in rows}


def as_row(chunk: Chunk) -> tuple[Any, ...]:
    """Its `CHUNK_COLUMNS`."""
    place, boxes = chunk.place, json.dumps([[round(edge, 1) for edge in box] for box in chunk.boxes])
    return place.part, place.page, place.label, chunk.heading, chunk.lead, chunk.start, boxes, chunk.text
