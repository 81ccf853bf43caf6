"""A store's chunks, with their keyword and vector indexes."""

import json
from collections.abc import Sequence

from stillroom.core.citation import Passage
from stillroom.knowledge.chunking import Chunk
from stillroom.storage.database import Database

_IN_LIST = "IN (SELECT value FROM json_each(?))"


class Index:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def stage(self, document_id: str, chunks: Sequence[Chunk]) -> None:
        """Store the chunks, to be embedded. No search finds them yet."""
        self._database.run_many(
            "INSERT INTO chunks (document_id, page, heading, start, boxes, text) VALUES (?, ?, ?, ?, ?, ?)",
            [(document_id, c.page, c.heading, c.start, _rounded(c), c.text) for c in chunks],
        )
        self._database.run(
            "INSERT INTO staged_vectors (chunk_id) SELECT id FROM chunks WHERE document_id = ?", document_id
        )

    def publish_words(self, document_id: str) -> None:
        if self._set_searchable(document_id, True):
            self._database.run(
                "INSERT INTO chunk_words (rowid, name, heading, text) SELECT id, name, heading, text"
                " FROM chunk_texts WHERE document_id = ?",
                document_id,
            )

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
        if self._set_searchable(document_id, False):
            self._database.run(
                "INSERT INTO chunk_words (chunk_words, rowid, name, heading, text)"
                " SELECT 'delete', id, name, heading, text FROM chunk_texts WHERE document_id = ?",
                document_id,
            )
        ids = self._database.run("DELETE FROM chunks WHERE document_id = ? RETURNING id", document_id)
        self._database.run_many("DELETE FROM chunk_vectors WHERE rowid = ?", ids)

    def by_words(self, expression: str, source_ids: Sequence[str], limit: int) -> dict[int, float]:
        """The best chunks for an FTS5 expression, with their BM25 scores."""
        return dict(
            self._database.run(
                "SELECT chunks.id, -bm25(chunk_words, 1.0, 0.5, 1.0) AS score FROM chunk_words"
                " CROSS JOIN chunks ON chunks.id = chunk_words.rowid CROSS JOIN documents ON documents.id = document_id"
                f" WHERE chunk_words MATCH ? AND source_id {_IN_LIST} ORDER BY score DESC LIMIT ?",
                *(expression, json.dumps(source_ids), limit),
            )
        )

    def by_vector(self, vector: bytes, source_ids: Sequence[str], limit: int) -> dict[int, float]:
        """The nearest chunks, with their cosines. sqlite-vec applies a filter on its own column before the top k."""
        return dict(
            self._database.run(
                "SELECT rowid, 1 - distance FROM chunk_vectors"
                f" WHERE vector MATCH ? AND k = ? AND source_id {_IN_LIST}",
                *(vector, limit, json.dumps(source_ids)),
            )
        )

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
        return self._database.run("SELECT heading, text FROM chunks WHERE document_id = ? ORDER BY id", document_id)

    def similarity(self, vector: bytes, chunk_id: int) -> float | None:
        sql = "SELECT 1 - vec_distance_cosine(vector, ?) FROM chunk_vectors WHERE rowid = ?"
        cosine: float | None = self._database.value(sql, vector, chunk_id)
        return cosine

    def passage(self, chunk_id: int, score: float, similarity: float | None) -> Passage:
        ((document_id, document, source_id, source, page, heading, text, start),) = self._database.run(
            "SELECT document_id, documents.name, source_id, sources.name, page, heading, text, start FROM chunks"
            " JOIN documents ON documents.id = document_id JOIN sources ON sources.id = source_id WHERE chunks.id = ?",
            chunk_id,
        )
        return Passage(document_id, document, source_id, source, page, heading, text, start, score, similarity)

    def _set_searchable(self, document_id: str, searchable: bool) -> bool:
        """Return whether that changed anything."""
        sql = "UPDATE documents SET searchable = ?1 WHERE id = ?2 AND searchable != ?1 RETURNING id"
        return bool(self._database.run(sql, searchable, document_id))


def _rounded(chunk: Chunk) -> str:
    return json.dumps([[round(edge, 1) for edge in box] for box in chunk.boxes])
