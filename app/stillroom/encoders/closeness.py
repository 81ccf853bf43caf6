"""How near vectors are to each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from stillroom.encoders.profile import Distance, Profile


def as_matrix(vectors: Sequence[bytes]) -> Any:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(len(vectors), -1)


def closeness(query: Any, matrix: Any, distance: Distance) -> Any:
    """For each row. The higher, the nearer."""
    if distance is Distance.L2:
        return -np.square(matrix - query).sum(axis=1)
    products = (matrix * query).sum(axis=1)
    if distance is Distance.INNER_PRODUCT:
        return products
    return products / (np.linalg.norm(matrix, axis=1) * np.linalg.norm(query))


def similarities(query: bytes, vectors: Sequence[bytes], profile: Profile) -> list[float]:
    """About 0 for an unrelated text and 1 for the same one, whatever the model."""
    if not vectors:
        return []
    found = closeness(np.frombuffer(query, np.float32), as_matrix(vectors), profile.distance)
    return [float(each) for each in (found - profile.unrelated) / (profile.identical - profile.unrelated)]
