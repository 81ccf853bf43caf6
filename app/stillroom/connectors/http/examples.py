"""The HTTP tools that Stillroom ships as starting points."""

import tomllib

from stillroom.connectors.records import Connection, Parameter
from stillroom.core.paths import RESOURCES
from stillroom.tools.tool import Origin


def examples() -> dict[str, Connection]:
    entries = tomllib.loads((RESOURCES / "http-examples.toml").read_text(encoding="utf-8"))
    return {
        name: Connection(
            name, Origin.HTTP, **entry | {"parameters": tuple(Parameter(**p) for p in entry["parameters"])}
        )
        for name, entry in entries.items()
    }
