"""The keyword index of a store's chunks."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.terms import indexed, tokenizer_name
from stillroom.storage.database import Database
from stillroom.storage.settings import Settings

_SELECTED = "substr(?, rowid + 1, 1) = x'01'"
_SLOW_TO_COUNT = 1000
_REWRITTEN_FOR_ONE = 300
"""So many chunks' words can be written again in the time that it takes to pick out one chunk's."""


class Words:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._frequent: dict[tuple[str, bool], tuple[int, int]] = {}
        self._rewriting = False

    @property
    def stemming(self) -> bool:
        return bool(Settings(self._database).get("stemming", True))

    def start_again(self, *, stemming: bool) -> None:
        """Empty the index."""
        columns = f"name, heading, text, content = '', tokenize = '{tokenizer_name(stemming)}'"
        self._database.run(f"DROP TABLE chunk_words; CREATE VIRTUAL TABLE chunk_words USING fts5 ({columns})")
        self._pick_out(True)
        Settings(self._database).set("stemming", stemming)
        self._frequent = {}

    def add(self, chunk_ids: range) -> None:
        sql = "INSERT INTO chunk_words (rowid, name, heading, text) VALUES (?, ?, ?, ?)"
        self._database.run_many(sql, self._as_indexed(chunk_ids))

    def drop(self, chunk_ids: range) -> None:
        sql = "INSERT INTO chunk_words (chunk_words, rowid, name, heading, text) VALUES ('delete', ?, ?, ?, ?)"
        with self.dropping(len(chunk_ids)):
            self._database.run_many(sql, self._as_indexed(chunk_ids))

    @contextmanager
    def dropping(self, count: int) -> Iterator[None]:
        """Left to itself, FTS5 only marks words as deleted. Picking them out is slow, so for many, it is rewritten."""
        total = self._database.value("SELECT total(chunk_count) FROM published")
        if self._rewriting or count * _REWRITTEN_FOR_ONE <= total:
            yield
            return
        self._pick_out(False)
        self._rewriting = True
        try:
            yield
        finally:
            self._rewriting = False
        self._database.run("INSERT INTO chunk_words (chunk_words) VALUES ('optimize')")
        self._pick_out(True)

    def frequency(self, token: str, store_size: int, *, prefix: bool = False) -> int:
        """About how many chunks hold it. For a prefix, a chunk counts once for each word that starts so."""
        count, size_then = self._frequent.get((token, prefix), (0, 0))
        if abs(store_size - size_then) >= size_then / 20:
            match = "BETWEEN ?1 AND ?1 || char(1114111)" if prefix else "= ?"
            count = int(self._database.value(f"SELECT total(doc) FROM chunk_word_counts WHERE term {match}", token))
            if count >= _SLOW_TO_COUNT:
                self._frequent[token, prefix] = count, store_size
        return count

    def best(self, expression: str, selection: Selection, limit: int) -> dict[int, float]:
        """The best chunks for an FTS5 expression, with their BM25 scores. A negative `limit` is none."""
        return dict(
            self._database.run(
                "SELECT rowid, -bm25(chunk_words, 1.0, 0.5, 1.0) AS score FROM chunk_words"
                f" WHERE chunk_words MATCH ? AND {_SELECTED} ORDER BY score DESC LIMIT ?",
                *(expression, selection.mask, limit),
            )
        )

    def some(self, expression: str, selection: Selection, limit: int) -> list[int]:
        """The newest matches. Unlike `best`, this does not slow down with their number."""
        sql = f"SELECT rowid FROM chunk_words WHERE chunk_words MATCH ? AND {_SELECTED} ORDER BY rowid DESC LIMIT ?"
        return [id for (id,) in self._database.run(sql, expression, selection.mask, limit)]

    def within(self, expression: str, spans: Iterable[range]) -> list[int]:
        sql = "SELECT rowid FROM chunk_words WHERE chunk_words MATCH ? AND rowid >= ? AND rowid < ?"
        return [id for (id,) in self._database.run_many(sql, [(expression, s.start, s.stop) for s in spans])]

    def _pick_out(self, on: bool) -> None:
        self._database.run("INSERT INTO chunk_words (chunk_words, rank) VALUES ('secure-delete', ?)", int(on))

    def _as_indexed(self, chunk_ids: range) -> list[tuple[int | str, ...]]:
        rows = self._database.run(
            "SELECT chunks.id, name, heading, text FROM chunks JOIN documents ON documents.id = document_id"
            " WHERE chunks.id >= ? AND chunks.id < ?",
            *(chunk_ids.start, chunk_ids.stop),
        )
        return [(id, *map(indexed, texts)) for id, *texts in rows]
