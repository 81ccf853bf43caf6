"""A store's chunks, with their keyword and vector indexes."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stillroom.core.citation import Passage
from stillroom.knowledge.chunking import Chunk
from stillroom.knowledge.selection import Selection
from stillroom.knowledge.terms import indexed
from stillroom.storage.database import Database

_IN_LIST = "IN (SELECT value FROM json_each(?))"


class Index:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def stage(self, document_id: str, chunks: Sequence[Chunk]) -> None:
        """Store the chunks, to be embedded. No search finds them yet."""
        self._database.run_many(
            "INSERT INTO chunks (document_id, part, page, page_label, heading, lead, start, boxes, text)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    document_id,
                    c.place.part,
                    c.place.page,
                    c.place.label,
                    c.heading,
                    c.lead,
                    c.start,
                    _rounded(c),
                    c.text,
                )
                for c in chunks
            ],
        )
        self._database.run(
            "INSERT INTO staged_vectors (chunk_id) SELECT id FROM chunks WHERE document_id = ? AND NOT searchable",
            document_id,
        )

    def publish_words(self, document_id: str) -> None:
        self._add_words(document_id, searchable=False)
        self._database.run("UPDATE chunks SET searchable = 1 WHERE document_id = ? AND NOT searchable", document_id)

    def publish_vectors(self, document_id: str) -> None:
        self._database.run(
            "INSERT INTO chunk_vectors (rowid, vector, source_id) SELECT chunks.id, vector, source_id"
            " FROM chunks JOIN staged_vectors ON chunk_id = chunks.id JOIN documents ON documents.id = document_id"
            " WHERE document_id = ?",
            document_id,
        )
        self._database.run(
            "DELETE FROM staged_vectors WHERE chunk_id IN (SELECT id FROM chunks WHERE document_id = ?)", document_id
        )

    def remove(self, document_id: str) -> None:
        self.remove_published(document_id)
        self.remove_unpublished(document_id)

    def remove_published(self, document_id: str) -> None:
        self._drop_words(document_id)
        ids = self._database.run("DELETE FROM chunks WHERE document_id = ? AND searchable RETURNING id", document_id)
        self._database.run_many("DELETE FROM chunk_vectors WHERE rowid = ?", ids)

    def remove_unpublished(self, document_id: str) -> None:
        self._database.run("DELETE FROM chunks WHERE document_id = ? AND NOT searchable", document_id)

    @contextmanager
    def renaming(self, document_id: str) -> Iterator[None]:
        """The keyword index holds a document's name. The vectors do not."""
        self._drop_words(document_id)
        yield
        self._add_words(document_id, searchable=True)

    def by_words(self, expression: str, selection: Selection, limit: int) -> dict[int, float]:
        """The best chunks for an FTS5 expression, with their BM25 scores. A negative `limit` is none."""
        condition, values = selection.condition()
        return dict(
            self._database.run(
                "SELECT chunks.id, -bm25(chunk_words, 1.0, 0.5, 1.0) AS score FROM chunk_words"
                " CROSS JOIN chunks ON chunks.id = chunk_words.rowid CROSS JOIN documents ON documents.id = document_id"
                f" WHERE chunk_words MATCH ? AND {condition} ORDER BY score DESC LIMIT ?",
                *(expression, *values, limit),
            )
        )

    def by_vector(self, vector: bytes, selection: Selection, limit: int) -> dict[int, float]:
        """The nearest chunks, with their cosines. sqlite-vec applies both of these conditions before the top k."""
        condition, values = f"source_id {_IN_LIST}", [json.dumps(selection.source_ids)]
        if selection.is_filtered:
            of_documents, values = selection.condition()
            chunks = "SELECT chunks.id FROM documents JOIN chunks ON document_id = documents.id"
            condition = f"rowid IN ({chunks} WHERE {of_documents})"
        sql = f"SELECT rowid, 1 - distance FROM chunk_vectors WHERE vector MATCH ? AND k = ? AND {condition}"
        return dict(self._database.run(sql, vector, limit, *values))

    def by_vector_outside(
        self, vector: bytes, source_ids: Sequence[str], document_ids: Sequence[str], limit: int
    ) -> list[tuple[str, float]]:
        """The documents of the nearest chunks that belong to none of `document_ids`, with their cosines."""
        return self._database.run(
            "SELECT (SELECT document_id FROM chunks WHERE id = chunk_vectors.rowid), 1 - distance FROM chunk_vectors"
            f" WHERE vector MATCH ? AND k = ? AND source_id {_IN_LIST}"
            f" AND rowid IN (SELECT id FROM chunks WHERE document_id NOT {_IN_LIST})",
            *(vector, limit, json.dumps(source_ids), json.dumps(document_ids)),
        )

    def vectors(self, document_id: str) -> list[bytes]:
        sql = "SELECT vector FROM chunks CROSS JOIN chunk_vectors ON chunk_vectors.rowid = id WHERE document_id = ?"
        return [vector for (vector,) in self._database.run(sql, document_id)]

    def headed_texts(self, document_id: str) -> list[tuple[str, str]]:
        """Without their leads."""
        sql = "SELECT heading, substr(text, lead + 1) FROM chunks WHERE document_id = ? AND searchable ORDER BY id"
        return self._database.run(sql, document_id)

    def first_passages(self, document_id: str, count: int) -> list[Passage]:
        sql = "SELECT id FROM chunks WHERE document_id = ? AND searchable ORDER BY id LIMIT ?"
        return [self.passage(id, 0, None) for (id,) in self._database.run(sql, document_id, count)]

    def similarity(self, vector: bytes, chunk_id: int) -> float | None:
        sql = "SELECT 1 - vec_distance_cosine(vector, ?) FROM chunk_vectors WHERE rowid = ?"
        cosine: float | None = self._database.value(sql, vector, chunk_id)
        return cosine

    def passage(self, chunk_id: int, score: float, similarity: float | None) -> Passage:
        ((document_id, document, source_id, source, page, heading, text, start, *more),) = self._database.run(
            "SELECT document_id, documents.name, source_id, sources.name, page, heading, text, start,"
            " lead, part, page_label FROM chunks"
            " JOIN documents ON documents.id = document_id JOIN sources ON sources.id = source_id WHERE chunks.id = ?",
            chunk_id,
        )
        return Passage(
            document_id, document, source_id, source, page, heading, text, start, score, similarity, None, *more
        )

    def _add_words(self, document_id: str, *, searchable: bool) -> None:
        sql = "INSERT INTO chunk_words (rowid, name, heading, text) VALUES (?, ?, ?, ?)"
        self._database.run_many(sql, self._as_indexed(document_id, searchable))

    def _drop_words(self, document_id: str) -> None:
        sql = "INSERT INTO chunk_words (chunk_words, rowid, name, heading, text) VALUES ('delete', ?, ?, ?, ?)"
        self._database.run_many(sql, self._as_indexed(document_id, True))

    def _as_indexed(self, document_id: str, searchable: bool) -> list[tuple[int | str, ...]]:
        rows = self._database.run(
            "SELECT chunks.id, name, heading, text FROM chunks JOIN documents ON documents.id = document_id"
            " WHERE document_id = ? AND searchable = ?",
            *(document_id, searchable),
        )
        return [(id, *map(indexed, texts)) for id, *texts in rows]


def _rounded(chunk: Chunk) -> str:
    return json.dumps([[round(edge, 1) for edge in box] for box in chunk.boxes])
