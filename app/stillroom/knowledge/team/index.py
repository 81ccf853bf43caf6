"""The way of chunks into the indexes on a team's server."""

from collections.abc import Sequence
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.knowledge.index.index import CHUNK_COLUMNS, ChunkRow, Index
from stillroom.knowledge.index.labels import labels_of
from stillroom.knowledge.index.selection import Selections
from stillroom.knowledge.records import Document
from stillroom.knowledge.team.tsquery import as_tsvectors
from stillroom.knowledge.team.vectors import TeamVectors, as_text
from stillroom.knowledge.team.words import TeamLabels, TeamWords, as_label
from stillroom.knowledge.terms import tokens
from stillroom.network.team.link import Link

MOST_CHUNKS = 1 << 20
_AT_ONCE = 500
_CHUNK_TYPES = ("bigint", "text", "integer", "text", "text", "integer", "integer", "text", "text", "text")


class TeamSelections(Selections):
    def _revision(self) -> tuple[Any, ...]:
        """Ids only grow, so no two states have the same count and sum."""
        return tuple(self._database.run("SELECT count(*), sum(id) FROM published")[0])


class TeamIndex(Index):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.words = TeamWords(link)
        self.labels = TeamLabels(link)
        self.vectors: TeamVectors = TeamVectors(link)
        self.selections = TeamSelections(link)

    def publish(self, document: Document, rows: Sequence[ChunkRow], space_id: int, vectors: Sequence[bytes]) -> None:
        """In place of what it had before, within the caller's transaction."""
        if len(rows) > MOST_CHUNKS:
            raise InvalidInput(f"A team's document can have at most {MOST_CHUNKS:,} passages.")
        run, texts = self._database.run, labels_of(self._database, document.id)
        spelt = zip(("name", "about", "opening"), tokens(texts), strict=True)
        labels = list({as_label(column, token): None for column, each in spelt for token in each})
        run("DELETE FROM published WHERE document_id = ?", document.id)
        ((id, first),) = run(
            "INSERT INTO published (document_id, source_id, chunk_count, space_id, name_words, labels)"
            " VALUES (?, ?, ?, ?, ?, ?) RETURNING id, first_chunk",
            *(document.id, document.source_id, len(rows), space_id, texts[0], labels),
        )
        for start in range(0, len(rows), _AT_ONCE):
            batch, owner = rows[start : start + _AT_ONCE], (id, document.source_id)
            ids = list(range(first + start, first + start + len(batch)))
            run(
                f"INSERT INTO chunks (published_id, source_id, document_id, id, {CHUNK_COLUMNS})"
                f" SELECT ?, ?, ?, * FROM unnest({', '.join(f'?::{each}[]' for each in _CHUNK_TYPES)})",
                *(*owner, document.id, ids, *map(list, zip(*batch, strict=True))),
            )
            run(
                "INSERT INTO chunk_words (published_id, source_id, id, words)"
                " SELECT ?, ?, * FROM unnest(?::bigint[], ?::tsvector[])",
                *(*owner, ids, list(as_tsvectors(document.name, [(row.heading, row.text) for row in batch]))),
            )
            run(
                "INSERT INTO vectors (published_id, source_id, space_id, id, vector)"
                " SELECT ?, ?, ?, * FROM unnest(?::bigint[], ?::halfvec[])",
                *(*owner, space_id, ids, list(map(as_text, vectors[start : start + _AT_ONCE]))),
            )
