"""The keyword index of a store's chunks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from stillroom.knowledge.index.expression import Expression, Phrase, as_fts5
from stillroom.knowledge.index.parts import Token
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.terms import indexed, tokenizer_name
from stillroom.storage.database import Database
from stillroom.storage.settings import Settings

_SELECTED = "substr(?, rowid + 1, 1) = x'01'"
_MARKED = "words_marked_as_deleted"
_SLOW_TO_COUNT = 1000
_REWRITTEN_FOR_ONE = 300
"""So many chunks' words can be written again in the time that it takes to pick out one chunk's."""


class LocalWords:
    """The writing methods are steps of a transaction that the caller holds."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._frequent: dict[tuple[str, bool], tuple[int, int]] = {}
        self._is_marking = False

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

    def drop(self, chunk_ids: range, *, erase: bool = True) -> None:
        """Without `erase`, which is for a document that stays, the words are only marked as deleted."""
        sql = "INSERT INTO chunk_words (chunk_words, rowid, name, heading, text) VALUES ('delete', ?, ?, ?, ?)"
        with self.dropping(len(chunk_ids)) if erase else self._marking():
            self._database.run_many(sql, self._as_indexed(chunk_ids))

    @contextmanager
    def dropping(self, count: int) -> Iterator[None]:
        """Erase words by picking them out. That is slow, so for many, or if some are marked, the index is rewritten."""
        if self._is_marking or not (self.has_marked or count * _REWRITTEN_FOR_ONE > self._total()):
            yield
            return
        with self._marking():
            yield
        self.rewrite()

    @property
    def has_marked(self) -> bool:
        return bool(Settings(self._database).get(_MARKED, False))

    def rewrite(self) -> None:
        """Without the words that are marked as deleted."""
        self._database.run("INSERT INTO chunk_words (chunk_words) VALUES ('optimize')")
        Settings(self._database).set(_MARKED, False)

    @contextmanager
    def _marking(self) -> Iterator[None]:
        before, self._is_marking = self._is_marking, True
        self._pick_out(False)
        try:
            yield
        finally:
            self._is_marking = before
        self._pick_out(not before)
        Settings(self._database).set(_MARKED, True)

    def _total(self) -> float:
        return float(self._database.value("SELECT total(chunk_count) FROM published"))

    def frequencies(self, tokens: Sequence[Token], store_size: int) -> list[int]:
        return [self._frequency(token.text, token.prefix, store_size) for token in tokens]

    def best(self, expression: Expression, selection: Selection, limit: int | None) -> dict[int, float]:
        return dict(
            self._database.run(
                "SELECT rowid, -bm25(chunk_words, 1.0, 0.5, 1.0) AS score FROM chunk_words"
                f" WHERE chunk_words MATCH ? AND {_SELECTED} ORDER BY score DESC LIMIT ?",
                *(as_fts5(expression), selection.mask, limit or -1),
            )
        )

    def some(self, expression: Expression, selection: Selection, limit: int) -> list[int]:
        sql = f"SELECT rowid FROM chunk_words WHERE chunk_words MATCH ? AND {_SELECTED} ORDER BY rowid DESC LIMIT ?"
        return [id for (id,) in self._database.run(sql, as_fts5(expression), selection.mask, limit)]

    def within(self, phrases: Sequence[Phrase], selection: Selection) -> list[list[int]]:
        sql = "SELECT rowid FROM chunk_words WHERE chunk_words MATCH ? AND rowid >= ? AND rowid < ?"
        spans = selection.spans
        found = (
            self._database.run_many(sql, [(each, s.start, s.stop) for s in spans]) for each in map(as_fts5, phrases)
        )
        return [[id for (id,) in rows] for rows in found]

    def _frequency(self, token: str, prefix: bool, store_size: int) -> int:
        """For a prefix, a chunk counts once for each word that starts so."""
        count, size_then = self._frequent.get((token, prefix), (0, 0))
        if abs(store_size - size_then) >= size_then / 20:
            match = "BETWEEN ?1 AND ?1 || char(1114111)" if prefix else "= ?"
            count = int(self._database.value(f"SELECT total(doc) FROM chunk_word_counts WHERE term {match}", token))
            if count >= _SLOW_TO_COUNT:
                self._frequent[token, prefix] = count, store_size
        return count

    def _pick_out(self, on: bool) -> None:
        self._database.run("INSERT INTO chunk_words (chunk_words, rank) VALUES ('secure-delete', ?)", int(on))

    def _as_indexed(self, chunk_ids: range) -> list[tuple[int | str, ...]]:
        rows = self._database.run(
            "SELECT chunks.id, structure IS NOT NULL, name, heading, text FROM chunks"
            " JOIN documents ON documents.id = document_id WHERE chunks.id >= ? AND chunks.id < ?",
            *(chunk_ids.start, chunk_ids.stop),
        )
        return [(id, *(indexed(text, with_signs=is_new) for text in texts)) for id, is_new, *texts in rows]
