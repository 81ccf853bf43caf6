"""The vectors on a team's server. They are kept at half precision, which halves the table and its index."""

from collections.abc import Iterable, Sequence

from stillroom.encoders.profile import Distance, EmbedderChoice, Profile
from stillroom.knowledge.index.parts import Space
from stillroom.knowledge.index.selection import Selection
from stillroom.network.team.link import Link

SCANNED_EXACTLY = 60_000
"""A selection of up to so many chunks is compared in full, which takes no longer than a search of the graph."""
_OPERATORS = {Distance.COSINE: "<=>", Distance.L2: "<->", Distance.INNER_PRODUCT: "<#>"}
_WIDEST_SEARCH = 1000
"""All that pgvector allows. A narrower one is three times as fast, and misses nearly twice as much."""
_HEADER_BYTES = 4
_ADDING_SPACE = 2
"""The class of an advisory lock."""


class TeamVectors:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._distances: dict[int, Distance] = {}

    def spaces(self) -> list[Space]:
        sql = "SELECT id, embedder, probe, distance FROM spaces WHERE organisation = (SELECT (me()).organisation)"
        rows = self._link.run(f"{sql} ORDER BY id")
        self._distances |= {id: Distance(distance) for id, _, _, distance in rows}
        return [Space(id, choice_from(embedder), probe) for id, embedder, probe, _ in rows]

    def space_for(self, embedder: EmbedderChoice, profile: Profile) -> int:
        """A new one, unless this very model has made vectors for the organisation before."""

        def known() -> int | None:
            return next(
                (each.id for each in self.spaces() if each.embedder == embedder and profile.made(each.probe)), None
            )

        if id := known():
            return id
        with self._link.transaction():
            self._link.run(f"SELECT pg_advisory_xact_lock({_ADDING_SPACE}, 0)")
            return known() or int(
                self._link.value("SELECT add_space(?, ?, ?)", embedder.to_json(), profile.distance, profile.probe)
            )

    def read(self, space_id: int, chunk_ids: Iterable[int]) -> dict[int, bytes]:
        import numpy as np

        if not (ids := list(chunk_ids)):
            return {}
        rows = self._link.run(
            "SELECT id, vector FROM vectors WHERE id = ANY (?) AND space_id = ? ORDER BY id", ids, space_id
        )
        return {id: np.frombuffer(data, ">f2", offset=_HEADER_BYTES).astype(np.float32).tobytes() for id, data in rows}

    def likely_nearest(self, space_id: int, queries: Sequence[bytes], selection: Selection, count: int) -> list[int]:
        """Call it within a transaction."""
        from stillroom.encoders.closeness import as_matrix

        query = as_text(as_matrix(queries).mean(axis=0).tobytes())
        column, among = (
            ("source_id", selection.source_ids) if selection.is_whole else ("published_id", selection.documents)
        )

        parts = selection.parts
        in_parts = [id for spans in parts.values() for span in spans for id in span]

        def nearest(vector: str) -> list[int]:
            sql = f"SELECT id FROM vectors WHERE space_id = {space_id:d} AND {column} = ANY (?)"
            sql += " AND (published_id != ALL (?::bigint[]) OR id = ANY (?::bigint[]))"
            sql += f" ORDER BY {vector} {_OPERATORS[self._distances[space_id]]} ?::halfvec LIMIT ?"
            return [id for (id,) in self._link.run(sql, list(among), list(parts), in_parts, query, count)]

        if selection.size > SCANNED_EXACTLY:
            self._link.run(
                "SELECT set_config('hnsw.ef_search', ?, true),"
                " set_config('hnsw.iterative_scan', 'relaxed_order', true)",
                str(_WIDEST_SEARCH),
            )
            if len(found := nearest(f"vector::halfvec({len(queries[0]) // 4})")) == count:  # As the index has it.
                return found
        return nearest("vector")


def as_text(vector: bytes) -> str:
    """Five digits tell every half-precision number apart."""
    return f"[{','.join(f'{value:.5g}' for value in memoryview(vector).cast('f'))}]"


def choice_from(text: str) -> EmbedderChoice:
    """What a changed client has written must not keep the others from their sources."""
    try:
        choice = EmbedderChoice.from_json(text)
        if all(isinstance(each, str) for each in (choice.model, choice.query_prefix, choice.passage_prefix)):
            return choice
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    return EmbedderChoice("unknown/unknown")
