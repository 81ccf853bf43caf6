"""Run any sentence-transformers model. This is a service in a child process, and needs that extra."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.encoders.closeness import as_matrix, closeness
from stillroom.encoders.profile import PROBE, Distance, EmbedderChoice, Profile
from stillroom.workers.cpu import usable_cores

_DISTANCES = {"dot": Distance.INNER_PRODUCT, "euclidean": Distance.L2}
_MOST_CHARACTERS = 12_000
_UNRELATED = (
    "How do volcanoes form under the sea?",
    "Who won the chess tournament?",
    "What does this compiler warning mean?",
    "Which spices go into a lentil soup?",
)


class TransformersEncoder:
    def __init__(self, cancelled: threading.Event, folder: Path) -> None:
        os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_IMPLICIT_TOKEN="1")
        import torch
        from sentence_transformers import SentenceTransformer

        torch.set_num_threads(usable_cores())
        try:
            self._model = SentenceTransformer(str(folder), local_files_only=True)
        except Exception as error:  # Each kind of model fails in a way of its own.
            raise InvalidInput(f"The model in {folder} cannot be loaded: {error}") from error
        self._cancelled = cancelled

    def profile(self, choice: EmbedderChoice) -> Profile:
        distance = choice.distance or _DISTANCES.get(self._model.similarity_fn_name, Distance.COSINE)
        (probe,) = self.embed([PROBE], choice.passage_prefix, False)
        others = as_matrix([probe, *self.embed(_UNRELATED, choice.query_prefix, True)])
        identical, *unrelated = closeness(others[0], others, distance)
        pooling = ", ".join(str(step.get_config_dict()) for step in self._model if type(step).__name__ == "Pooling")
        return Profile(probe, pooling, distance, float(np.mean(unrelated)), float(identical))

    def embed(self, texts: Sequence[str], prefix: str, asking: bool) -> list[bytes]:
        """Without a prefix, the model's own prompt for a query or a document is used."""
        encode = self._model.encode_query if asking else self._model.encode_document
        vectors = []
        for text in texts:
            if self._cancelled.is_set():
                raise Cancelled
            vectors.append(_mean(encode(self._parts(text[:_MOST_CHARACTERS]), prompt=prefix or None)))
        return vectors

    def _parts(self, text: str) -> list[str]:
        """The library would drop the end of a text that is longer than the model's window."""
        if len(self._model.tokenizer.tokenize(text)) + 2 <= self._model.max_seq_length or len(text) < 2:
            return [text]
        middle = max(text.rfind(" ", len(text) // 3, len(text) // 2), 0) or len(text) // 2
        return [*self._parts(text[:middle]), *self._parts(text[middle:])]


def _mean(vectors: Any) -> bytes:
    """It keeps their usual length, which matters to any distance but the cosine."""
    mean = vectors.mean(axis=0)
    return bytes((mean * np.linalg.norm(vectors, axis=1).mean() / np.linalg.norm(mean)).astype(np.float32).tobytes())
