"""A store's chunks, and their way into and out of the indexes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from stillroom.core.citation import Passage
from stillroom.knowledge.chunking import Chunk
from stillroom.knowledge.index.labels import Labels
from stillroom.knowledge.index.selection import Selections
from stillroom.knowledge.index.vectors import Vectors
from stillroom.knowledge.index.words import Words
from stillroom.storage.database import IN_LIST, Database


@dataclass(frozen=True)
class Published:
    """A document that a search may return."""

    id: int
    chunk_ids: range
    space_id: int | None


class Index:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.words = Words(database)
        self.labels = Labels(database)
        self.vectors = Vectors(database)
        self.selections = Selections(database)

    def stage(self, document_id: str, chunks: Sequence[Chunk]) -> None:
        """Store the chunks, to be embedded. No search finds them yet."""
        self._database.run_many(
            "INSERT INTO chunks (document_id, part, page, page_label, heading, lead, start, boxes, text)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(document_id, *_columns(chunk)) for chunk in chunks],
        )
        self._database.run(
            "INSERT INTO staged_vectors (chunk_id) SELECT id FROM chunks WHERE document_id = ? AND NOT searchable",
            document_id,
        )

    def publish_words(self, document_id: str) -> None:
        sql = "UPDATE chunks SET searchable = 1 WHERE document_id = ? AND NOT searchable RETURNING id"
        if ids := self._database.run(sql, document_id):
            values = (document_id, min(ids)[0], len(ids))
            self._database.run("INSERT INTO published VALUES (NULL, ?, ?, ?, NULL)", *values)
            self._add_words(document_id)

    def publish_vectors(self, document_id: str) -> None:
        published = self.published(document_id)
        assert published
        ids, staged = published.chunk_ids, "FROM staged_vectors WHERE chunk_id >= ? AND chunk_id < ?"
        rows = self._database.run(f"SELECT space_id, vector {staged} ORDER BY chunk_id", ids.start, ids.stop)
        self.vectors.add(document_id, rows[0][0], ids, [vector for _, vector in rows])
        self._database.run(f"DELETE {staged}", ids.start, ids.stop)
        self._database.run("UPDATE published SET space_id = ? WHERE id = ?", rows[0][0], published.id)
        self.selections.outdate()

    def remove(self, document_id: str) -> None:
        self.remove_published(document_id)
        self.remove_unpublished(document_id)

    def remove_published(self, document_id: str) -> None:
        if published := self._drop_words(document_id):
            if published.space_id is not None:
                self.vectors.drop(document_id, published.space_id, published.chunk_ids)
            self._database.run("DELETE FROM published WHERE id = ?", published.id)
            self._database.run("DELETE FROM chunks WHERE document_id = ? AND searchable", document_id)
            self.selections.outdate()

    def remove_unpublished(self, document_id: str) -> None:
        self._database.run("DELETE FROM chunks WHERE document_id = ? AND NOT searchable", document_id)

    @contextmanager
    def renaming(self, document_id: str) -> Iterator[None]:
        """The keyword indexes hold a document's name. The vectors do not."""
        self._drop_words(document_id)
        yield
        self._add_words(document_id)

    def set_stemming(self, on: bool) -> None:
        if on != self.words.stemming:
            self.words.start_again(stemming=on)
            for first, count in self._database.run("SELECT first_chunk, chunk_count FROM published ORDER BY 1"):
                self.words.add(range(first, first + count))

    def published(self, document_id: str) -> Published | None:
        sql = "SELECT id, first_chunk, chunk_count, space_id FROM published WHERE document_id = ?"
        rows = self._database.run(sql, document_id)
        return next((Published(id, range(first, first + count), space) for id, first, count, space in rows), None)

    def searchable_documents(self, source_ids: Sequence[str]) -> list[str]:
        sql = "SELECT document_id FROM documents JOIN published ON document_id = documents.id"
        rows = self._database.run(f"{sql} WHERE source_id {IN_LIST} ORDER BY folded_name", json.dumps(source_ids))
        return [id for (id,) in rows]

    def sample_texts(self, source_id: str, count: int) -> list[str]:
        """The middle chunk of some documents. Their ids are random, so the lowest are a fair and steady sample."""
        rows = self._database.run(
            "SELECT text FROM chunks WHERE id IN (SELECT first_chunk + chunk_count / 2 FROM documents"
            " JOIN published ON document_id = documents.id WHERE source_id = ? ORDER BY documents.id LIMIT ?)",
            *(source_id, count),
        )
        return [text for (text,) in rows]

    def headed_texts(self, document_id: str) -> list[tuple[str, str]]:
        """Without their leads."""
        sql = "SELECT heading, substr(text, lead + 1) FROM chunks WHERE document_id = ? AND searchable ORDER BY id"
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
            "SELECT chunks.id, lead, part, page_label, sha256, document_id, documents.name, source_id, sources.name,"
            " page, heading, text, start FROM chunks CROSS JOIN documents ON documents.id = document_id"
            f" CROSS JOIN sources ON sources.id = source_id WHERE chunks.id {IN_LIST} ORDER BY chunks.id",
            json.dumps(list(chunk_ids)),
        )
        unscored = (0.0, None, None)
        return {row[0]: Passage(*row[5:] + unscored + row[1:5]) for row in rows}

    def _add_words(self, document_id: str) -> None:
        if published := self.published(document_id):
            self.words.add(published.chunk_ids)
            self.labels.add(published.id, document_id)
            self.selections.outdate()

    def _drop_words(self, document_id: str) -> Published | None:
        if published := self.published(document_id):
            self.words.drop(published.chunk_ids)
            self.labels.drop(published.id)
        return published


def _columns(chunk: Chunk) -> tuple[object, ...]:
    place, boxes = chunk.place, json.dumps([[round(edge, 1) for edge in box] for box in chunk.boxes])
    return place.part, place.page, place.label, chunk.heading, chunk.lead, chunk.start, boxes, chunk.text
