"""Work out what an agent and a chat's skills come to, for one user, now."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from stillroom.agent.specs.agents import Agents
from stillroom.agent.specs.skills import Skill, Skills
from stillroom.agent.specs.spec import KEYS, AgentSpec, Pipeline
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.knowledge.sources import Sources
from stillroom.solvers.library import SEARCH
from stillroom.tools.tool import Caller, Origin, Tool
from stillroom.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Setup:
    agent: AgentSpec
    skills: tuple[Skill, ...]
    tools: frozenset[str]
    source_ids: frozenset[str] | None
    problems: tuple[str, ...]
    """What it names that does not exist. It works without that."""

    @property
    def skill_instructions(self) -> str:
        return "\n".join(skill.instructions for skill in self.skills if skill.instructions)

    @property
    def shapes_prose(self) -> bool:
        """Whether the agent or a skill wants more, or other, than a short answer."""
        return bool(self.skill_instructions) or not self.agent.concise

    def in_scope(self, ticked: Sequence[str] | None) -> Sequence[str] | None:
        """The agent's sources narrow those that are ticked, and never add to them."""
        own = self.source_ids
        return ticked if own is None else sorted(own if ticked is None else own.intersection(ticked))

    def require_sources(self, ticked: Sequence[str] | None) -> None:
        if self.source_ids is not None and not self.in_scope(ticked):
            names = shorten(", ".join(self.agent.sources), 200)
            raise InvalidInput(f"{self.agent.name} uses only these sources, and none is there and ticked: {names}.")

    def apply_to(self, caller: Caller, *, any_tool: bool) -> Caller:
        """`any_tool` is for a turn in which no model chooses one."""
        return replace(
            caller,
            sources=lambda: self.in_scope(caller.sources()),
            may_use=lambda tool: any_tool or tool.name in self.tools,
            search=self.agent.search,
        )


class Setups:
    def __init__(self, agents: Agents, skills: Skills, toolbox: Toolbox, sources: Sources) -> None:
        self.agents = agents
        self.skills = skills
        self._toolbox = toolbox
        self._sources = sources

    def named(self, principal: Principal, agent: str | None = None, skills: Iterable[str] = ()) -> Setup:
        loaded = self.agents.load(principal)
        return self.of(principal, loaded.find(agent) if agent else loaded.agents[0], skills)

    def of(self, principal: Principal, agent: AgentSpec, more_skills: Iterable[str] = ()) -> Setup:
        near = ((key, difflib.get_close_matches(key.lower(), KEYS, 1, 0.8)) for key in agent.others)
        problems = [
            f"{agent.name} has “{shorten(key, 40)}”, which is ignored. Is {meant[0]} meant?"
            for key, meant in near
            if meant
        ]

        def found(find: Callable[[Principal, str], Any], references: Iterable[str]) -> list[Any]:
            things = []
            for reference in references:
                try:
                    things.append(find(principal, reference))
                except StillroomError as error:
                    problems.append(f"{agent.name} goes without “{shorten(reference, 60)}”. {error}")
            return list(dict.fromkeys(things))

        skills: list[Skill] = found(self.skills.find, (*agent.skills, *more_skills))
        sources = frozenset(each.id for each in found(self._sources.find, agent.sources)) if agent.sources else None
        every = [tool for tool in self._toolbox.all(principal).values() if tool.listed]
        # Only one that the agent itself names is offered without its credentials, to say what is missing.
        tools = {tool.name for tool in every if {tool.name, *tool.aliases}.intersection(agent.tools)}
        owners: list[AgentSpec | Skill] = [agent, *skills]
        for owner in owners:
            for name in owner.tools:
                if not (meant := [tool for tool in every if name in _names_of(tool)]) and name not in set(Origin):
                    problems.append(f"{owner.name} names a tool that does not exist: {shorten(name, 60)}.")
                tools |= {tool.name for tool in meant if not self._toolbox.lacks(principal, tool)}
        tools = {SEARCH} if agent.pipeline is Pipeline.QA else tools
        return Setup(agent, tuple(skills), frozenset(tools), sources, tuple(problems))

    def problems(self, principal: Principal) -> list[str]:
        """Of all the user's agents."""
        loaded = self.agents.load(principal)
        found = (problem for agent in loaded.agents for problem in self.of(principal, agent).problems)
        return [*loaded.broken, *dict.fromkeys(found)]


def _names_of(tool: Tool) -> set[str]:
    server = tool.name.partition("__")[0] if tool.origin is Origin.MCP else tool.name
    return {tool.name, *tool.aliases, tool.origin, server}
