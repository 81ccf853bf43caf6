"""What an agent or a skill can be given."""

from dataclasses import dataclass

from stillroom.agent.specs.agents import Loaded
from stillroom.agent.specs.skills import Skill
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.tools.tool import Origin
from stillroom.workspace import Workspace

_GROUPS = {
    Origin.BUILT_IN: "All built-in tools that are set up",
    Origin.MCP: "All MCP tools",
    Origin.A2A: "All remote agents (A2A)",
    Origin.HTTP: "All HTTP tools",
    Origin.CHAIN: "All live chains",
}


@dataclass(frozen=True)
class Choices:
    loaded: Loaded
    problems: list[str]
    skills: list[Skill]
    tools: dict[str, str]
    sources: list[str]


def read_choices(workspace: Workspace, user: Principal) -> Choices:
    tools = {str(origin): text for origin, text in _GROUPS.items()}
    listed = (tool for tool in workspace.toolbox.all(user).values() if tool.listed)
    tools |= {tool.name: f"{tool.name}: {shorten(tool.description, 100)}" for tool in listed}
    sources = [source.name for source in workspace.sources.all(user)]
    return Choices(
        workspace.agents.load(user), workspace.setups.problems(user), workspace.skills.all(user), tools, sources
    )
