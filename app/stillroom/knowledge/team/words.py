"""The keyword indexes on a team's server."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import apsw

from stillroom.knowledge.index.expression import Expression, Phrase, as_fts5
from stillroom.knowledge.index.parts import Column, Token
from stillroom.knowledge.index.selection import Selection
from stillroom.knowledge.team.tsquery import as_tsquery, has_near, lexeme, wanted_phrases
from stillroom.knowledge.terms import indexed, rarity, tokenizer_name, tokens
from stillroom.network.team.link import Link

_COUNTED = 1000
"""Up to this many, the chunks that hold a word are counted. Above, they are estimated."""
_KEPT_FROM = 100
_MOST_KEPT = 50_000
_RANK_OF_ONE = 0.6
"""What ts_rank gives for a word that occurs once, for which BM25 gives about 1."""
_CHECKED_AT_ONCE = 500
_LONGEST_LABEL = 200


class TeamWords:
    stemming = True

    def __init__(self, link: Link) -> None:
        self._link = link
        self._counts: dict[str, tuple[int, int]] = {}
        """With the store's size at the time."""

    def frequencies(self, tokens: Sequence[Token], store_size: int) -> list[int]:
        queries = (
            lexeme(each.text, prefix=each.prefix) if each.stemmed else as_tsquery(Phrase((each.text,), each.prefix))
            for each in tokens
        )
        return self._frequencies([query.strip("()") for query in queries], store_size)

    def best(self, expression: Expression, selection: Selection, limit: int | None) -> dict[int, float]:
        terms, size = [as_tsquery(each).strip("()") for each in wanted_phrases(expression)], selection.store_size
        counts = self._frequencies(terms, size, roughly=True)
        is_checked = has_near(expression) or bool(selection.parts)
        weights = [rarity(count, size) / _RANK_OF_ONE for count in counts]
        rows = self._link.run(
            "SELECT * FROM best_matches(?::tsquery, ?::tsquery[], ?::real[], ?, ?::bigint[], ?::integer)",
            *(as_tsquery(expression), terms, weights, *_within(selection), None if is_checked else limit),
        )
        scores = {id: score for id, score in rows if selection.has(id)}
        kept = self._checked(expression, scores) if has_near(expression) else scores
        return {id: scores[id] for id in itertools.islice(kept, limit)}

    def some(self, expression: Expression, selection: Selection, limit: int) -> list[int]:
        if has_near(expression):
            return list(self.best(expression, selection, limit))
        return self._matches([expression], selection, limit)[0]

    def within(self, phrases: Sequence[Phrase], selection: Selection) -> list[list[int]]:
        return self._matches(phrases, selection, None)

    def _matches(self, expressions: Sequence[Expression], selection: Selection, limit: int | None) -> list[list[int]]:
        sql = "SELECT * FROM matches(?::tsquery[], ?, ?::bigint[], ?::integer)"
        rows = self._link.run(
            sql, list(map(as_tsquery, expressions)), *_within(selection), None if selection.parts else limit
        )
        found = _by_place((row for row in rows if selection.has(row[1])), len(expressions))
        return [ids[:limit] for ids in found]

    def _frequencies(self, queries: Sequence[str], store_size: int, *, roughly: bool = False) -> list[int]:
        """A rare word's count is asked afresh unless `roughly`, as a word with a count of 0 is not looked for."""
        known = {
            query: count
            for query in queries
            for count, size_then in [self._counts.get(query, (0, 0))]
            if abs(store_size - size_then) < size_then / 20 and (roughly or count >= _KEPT_FROM)
        }
        if asked := [query for query in dict.fromkeys(queries) if query not in known]:
            rows = self._link.run("SELECT * FROM frequencies(?::tsquery[], ?::integer)", asked, _COUNTED)
            known |= {query: count for query, (count,) in zip(asked, rows, strict=True)}
            if len(self._counts) > _MOST_KEPT:
                self._counts = {}
            self._counts.update({query: (known[query], store_size) for query in asked})
        return [known[query] for query in queries]

    def _checked(self, expression: Expression, chunk_ids: Iterable[int]) -> Iterator[int]:
        """Those that FTS5 matches too, in order."""
        ids, columns = iter(chunk_ids), f"name, heading, text, tokenize = '{tokenizer_name(True)}'"
        sql = "SELECT chunks.id, name, heading, text FROM chunks JOIN documents ON documents.id = document_id"
        while batch := list(itertools.islice(ids, _CHECKED_AT_ONCE)):
            rows = [
                (id, *map(indexed, texts)) for id, *texts in self._link.run(f"{sql} WHERE chunks.id = ANY (?)", batch)
            ]
            with closing(apsw.Connection(":memory:")) as memory:
                memory.execute(f"CREATE VIRTUAL TABLE words USING fts5 ({columns})")
                memory.executemany("INSERT INTO words (rowid, name, heading, text) VALUES (?, ?, ?, ?)", rows)
                matching = {id for (id,) in memory.execute("SELECT rowid FROM words(?)", [as_fts5(expression)])}
            yield from (id for id in batch if id in matching)


class TeamLabels:
    def __init__(self, link: Link) -> None:
        self._link = link

    def having(self, words: Sequence[str], column: Column, limit: int) -> list[list[int]]:
        labels = [as_label(column, " ".join(spelt)) for spelt in tokens(words)]
        return _by_place(self._link.run("SELECT * FROM labelled(?, ?::integer)", labels, limit), len(words))

    def name_of(self, id: int) -> list[str]:
        return str(self._link.value("SELECT name_words FROM published WHERE id = ?", id)).split()


def as_label(column: str, token: str) -> str:
    return f"{column}:{token[:_LONGEST_LABEL]}"


def _within(selection: Selection) -> tuple[list[str], list[int] | None]:
    return list(selection.source_ids), None if selection.is_whole else list(selection.documents)


def _by_place(rows: Iterable[tuple[int, int]], count: int) -> list[list[int]]:
    found: list[list[int]] = [[] for _ in range(count)]
    for place, id in rows:
        found[place - 1].append(id)
    return found
