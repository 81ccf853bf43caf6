"""Where the layout model has found a table on a page."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

from stillroom.core.structure import Box


@dataclass(frozen=True)
class Region:
    """Its measures are those of a `Line`, on the page turned until its text runs from left to right."""

    box: Box
    row_cuts: Sequence[float]
    column_cuts: Sequence[float]


def regions_as_json(regions: Sequence[Region]) -> str:
    return json.dumps([astuple(region) for region in regions])


def regions_from_json(text: str) -> list[Region]:
    return [Region(tuple(box), rows, columns) for box, rows, columns in json.loads(text)]
