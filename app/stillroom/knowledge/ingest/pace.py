"""Foresee how long the queue will take, from how long its work has taken so far."""

from dataclasses import dataclass

from stillroom.knowledge.ingest.queue import Load

_SECONDS_TO_JUDGE = 2
_USUAL_SECONDS_PER_CHUNK = 0.02
"""Until the first chunk is embedded, which is after the last file is read."""


@dataclass
class Pace:
    """Written by the ingestion thread, and read by any."""

    reading_seconds: float = 0
    bytes_read: float = 0
    chunks_made: int = 0
    embedding_seconds: float = 0
    chunks_embedded: int = 0
    bytes_under_way: float = 0
    """What has been read of the document in hand."""

    def seconds_left(self, load: Load) -> float | None:
        done = self.bytes_read + self.bytes_under_way
        if self.reading_seconds + self.embedding_seconds < _SECONDS_TO_JUDGE or (load.unread_bytes and not done):
            return None
        reading = max(0, load.unread_bytes - self.bytes_under_way) * self.reading_seconds / (done or 1)
        chunks = load.unembedded_chunks + load.unread_bytes * self.chunks_made / (self.bytes_read or 1)
        per_chunk = self.embedding_seconds / self.chunks_embedded if self.chunks_embedded else _USUAL_SECONDS_PER_CHUNK
        return reading + chunks * per_chunk
