"""The signs of one space's vectors, in memory: 48 MB for a million. They say which few vectors are worth reading."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from stillroom.encoders.closeness import as_matrix
from stillroom.storage.database import Database

_BLOCK = 1 << 15
_SHORTLIST = 12
"""How many times more pass the first, roughest comparison than the second."""


def sketch(vectors: Sequence[bytes]) -> bytes:
    """Each vector's bits, padded to whole 64-bit words."""
    signs = as_matrix(vectors) > 0
    return np.packbits(np.pad(signs, ((0, 0), (0, -signs.shape[1] % 64))), axis=1).tobytes()


class Sketches:
    """It only grows. A chunk's id is never used again, so the mask of a search hides whatever has been deleted."""

    def __init__(self, database: Database, space_id: int, dimensions: int) -> None:
        self._database = database
        self._space_id = space_id
        self._words = -(-dimensions // 64)
        self._blocks: list[tuple[Any, Any]] = []
        """Chunk ids, and their bits with a row for each word."""
        self._last_read = 0
        self._reading = threading.Lock()

    def nearest(self, queries: Sequence[bytes], mask: bytes, count: int) -> list[int]:
        """The ids of the selected chunks that are likely to be nearest."""
        query = as_matrix(queries).mean(axis=0)
        selected, wanted = np.frombuffer(mask, np.bool_), np.frombuffer(sketch([query.tobytes()]), np.uint64)
        parts = []
        for ids, bits in self._caught_up():
            if not (kept := selected.take(ids, mode="clip")).all():  # A mask ends in a 0.
                ids, bits = ids[kept], bits[:, kept]
            parts.append((ids, bits, np.bitwise_count(bits ^ wanted[:, None]).sum(axis=0, dtype=np.uint16)))
        if not parts:
            return []
        tally = np.cumsum(sum(np.bincount(apart, minlength=64 * self._words + 1) for _, _, apart in parts))
        reach = np.searchsorted(tally, _SHORTLIST * count)
        near = [np.flatnonzero(apart <= reach)[: 2 * _SHORTLIST * count] for _, _, apart in parts]
        ids = np.concatenate([part[0][at] for part, at in zip(parts, near, strict=True)])
        bits = np.concatenate([part[1][:, at].T for part, at in zip(parts, near, strict=True)])
        # The query's own values, against the signs, rank far better than its signs do.
        signs = np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=1, count=len(query))
        return [int(id) for id in ids[np.argsort(-np.einsum("ij,j->i", signs, query), kind="stable")[:count]]]

    def _caught_up(self) -> list[tuple[Any, Any]]:
        sql = "SELECT id, first_chunk, bits FROM sketches WHERE id > ? AND space_id = ? ORDER BY id LIMIT 500"
        with self._reading:
            while rows := self._database.run(sql, self._last_read, self._space_id):
                ids = np.concatenate([np.arange(len(bits) // 8 // self._words) + first for _, first, bits in rows])
                bits = np.frombuffer(b"".join(row[2] for row in rows), np.uint64).reshape(-1, self._words).T
                if self._blocks and len(self._blocks[-1][0]) < _BLOCK:
                    last_ids, last_bits = self._blocks.pop()
                    ids, bits = np.concatenate([last_ids, ids]), np.hstack([last_bits, bits])
                for at in range(0, len(ids), _BLOCK):
                    self._blocks.append((ids[at : at + _BLOCK].copy(), bits[:, at : at + _BLOCK].copy()))
                self._last_read = rows[-1][0]
            return list(self._blocks)
