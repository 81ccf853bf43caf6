"""What an agent's file says."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from stillroom.agent.specs.front_matter import (
    FrontMatter,
    as_file,
    check_instructions,
    front_matter_of,
    read_front_matter,
)
from stillroom.core.errors import InvalidInput
from stillroom.core.fields import changed, converted
from stillroom.core.text import checked_name, shorten
from stillroom.knowledge.search.options import SearchOptions

KEYS = ("name", "description", "tools", "skills", "sources", "search", "pipeline", "concise")


class Pipeline(StrEnum):
    AGENT = "agent"
    QA = "qa"


@dataclass(frozen=True)
class AgentSpec:
    id: str
    """For one in a file, that file's name without .md. Empty until it is saved."""
    name: str
    prompt: str = ""
    tools: tuple[str, ...] = ()
    """Tools, whole origins such as `mcp`, or MCP servers."""
    description: str = ""
    skills: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """With none, it may use all."""
    search: Mapping[str, Any] = field(default_factory=dict)
    pipeline: Pipeline = Pipeline.AGENT
    concise: bool = False
    """Whether answers are held to a sentence or two, which is quicker, and keeps a small model to the facts."""
    others: Mapping[str, Any] = field(default_factory=dict)
    """Keys that mean nothing here. They are kept when it is saved."""

    def __post_init__(self) -> None:
        checked_name(self.name, "custom agent")
        check_instructions(self.prompt)
        if unknown := sorted(self.search.keys() - (known := asdict(SearchOptions())).keys()):
            raise InvalidInput(f"There is no search setting “{shorten(unknown[0], 40)}”. They are: {', '.join(known)}.")
        changed(SearchOptions(), self.search)

    def as_file(self) -> str:
        values: dict[str, Any] = {"name": self.name, "description": self.description, "tools": list(self.tools)}
        values |= {"skills": list(self.skills), "sources": list(self.sources), "concise": self.concise}
        values["search"] = {name: str(v) if isinstance(v, str) else v for name, v in self.search.items()}
        values["pipeline"] = "" if self.pipeline is Pipeline.AGENT else str(self.pipeline)
        return as_file(
            {key: value for key, value in values.items() if value or key == "tools"} | dict(self.others), self.prompt
        )


def read_spec(path: Path) -> AgentSpec:
    return _spec(path.stem, read_front_matter(path))


def spec_from(id: str, markdown: str) -> AgentSpec:
    return _spec(id, front_matter_of(markdown))


def _spec(id: str, found: FrontMatter) -> AgentSpec:
    pipeline = converted("pipeline", Pipeline, found.text("pipeline", Pipeline.AGENT))
    if not found.text("name") or ("tools" not in found.values and pipeline is Pipeline.AGENT):
        raise InvalidInput("Its front matter needs a name, and tools.")
    search = found.values.get("search") or {}
    if not isinstance(search, dict) or not all(isinstance(value, str) for value in search.values()):
        raise InvalidInput("Its search must be lines such as top_k: 8.")
    return AgentSpec(
        id,
        found.text("name"),
        found.body,
        found.names("tools"),
        found.text("description"),
        found.names("skills"),
        found.names("sources"),
        {name.replace("-", "_"): value for name, value in search.items()},
        pipeline,
        converted("concise", bool, found.text("concise", "false")),
        {key: value for key, value in found.values.items() if key not in KEYS},
    )
