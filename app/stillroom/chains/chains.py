"""Build, test, deploy and call a user's chains."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from stillroom.agent.specs.skills import Skills
from stillroom.audit.log import AuditLog
from stillroom.chains.as_tool import ChainTools
from stillroom.chains.checking import Inspection, Problem
from stillroom.chains.definition import Case, Chain, from_data, to_data
from stillroom.chains.files import as_yaml
from stillroom.chains.runs import Run
from stillroom.chains.store import DRAFT, ChainStore, Listing, Version
from stillroom.chains.testing import Trial
from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.principal import Principal
from stillroom.sandbox.limits import MAX_OUTPUT
from stillroom.storage.files import exporting
from stillroom.tools.tool import Caller, Origin, Tool, ToolResult, ToolStatus


class Chains:
    def __init__(self, store: ChainStore, tools: ChainTools, skills: Skills, log: AuditLog) -> None:
        self.runs = tools.runs
        self._store = store
        self._tools = tools
        self._toolbox = tools.toolbox
        self._skills = skills
        self._log = log
        self._toolbox.draw_on(self._live_tools)

    def all(self, principal: Principal) -> list[Listing]:
        return self._store.all(principal)

    def get(self, principal: Principal, reference: str) -> Version:
        """From NAME, which is the live one, or NAME@ and a number, `live`, `latest` or `draft`."""
        return self._store.get(principal, reference)

    def versions(self, principal: Principal, name: str) -> list[Version]:
        return self._store.versions(principal, name)

    def problems(self, principal: Principal, chain: Chain, stop: threading.Event) -> list[Problem]:
        tools = {name: tool for tool in self._toolbox.all(principal).values() for name in (tool.name, *tool.aliases)}
        return Inspection(chain, self._tools.sandbox, tools, partial(self._skills.find, principal), stop).problems()

    def save(self, principal: Principal, chain: Chain) -> None:
        """As the draft of that name, mistakes and all."""
        taken = self._toolbox.find(principal, chain.name)
        if chain.name in set(Origin) or (taken and taken.origin is not Origin.CHAIN):
            raise InvalidInput(f"The name {chain.name} is taken by another tool.")
        self._store.save(principal, from_data(to_data(chain)))

    def deploy(self, principal: Principal, name: str, stop: threading.Event) -> int:
        """Make the draft the next version, and return its number. It is not live until it is promoted."""
        self._require_sound(principal, chain := self.get(principal, f"{name}@{DRAFT}").chain, stop)
        number = self._store.deploy(principal, chain)
        self._log.note(principal, "setting", chain=name, deployed=number)
        return number

    def promote(self, principal: Principal, reference: str) -> None:
        if (version := self.get(principal, reference)).number is None:
            raise InvalidInput("A draft cannot be live. Deploy it first.")
        self._store.promote(principal, version.chain.name, version.number)
        self._log.note(principal, "setting", chain=version.chain.name, live=version.number)

    def delete(self, principal: Principal, name: str) -> None:
        """With its versions and its runs."""
        self.get(principal, f"{name}@{DRAFT}")
        self._store.delete(principal, name)
        self.runs.clear(principal, name)
        self._toolbox.overrides.forget(principal, [name])
        self._log.note(principal, "setting", chain=name, to="deleted")

    def export(self, principal: Principal, chain: Chain, path: Path, *, replace: bool = False) -> None:
        with (
            self._log.recording(principal, "export", of="a chain"),
            exporting(path, replace=replace) as file,
        ):
            file.write(as_yaml(chain).encode())

    def call(self, caller: Caller, reference: str, inputs: Any) -> ToolResult:
        """Any version, through the gate. Only a chain that does not exist, or a draft with mistakes, raises."""
        if (version := self.get(caller.principal, reference)).number is None:
            self._require_sound(caller.principal, version.chain, caller.stop)
        return self._call(caller, version, inputs)

    def test(self, caller: Caller, version: Version, cases: Sequence[Case]) -> Iterator[Trial]:
        """The steps really run, and ask for approval as ever."""
        self._require_sound(caller.principal, version.chain, caller.stop)
        for case in cases:
            runs: list[Run] = []
            if (result := self._call(caller, version, dict(case.inputs), runs.append)).status is ToolStatus.CANCELLED:
                raise Cancelled
            yield Trial(case, result, next(iter(runs), None))

    def _call(
        self, caller: Caller, version: Version, inputs: Any, on_run: Callable[[Run], object] = bool
    ) -> ToolResult:
        others = {
            name: tool for name, tool in self._toolbox.all(caller.principal).items() if tool.origin is not Origin.CHAIN
        }
        live = {each.chain.name: each.chain for each in self._store.live(caller.principal)}
        tool = self._tools.make(version, others, live, on_run)
        return self._toolbox.try_out(replace(caller, result_limit=2 * MAX_OUTPUT), tool, inputs)

    def _require_sound(self, principal: Principal, chain: Chain, stop: threading.Event) -> None:
        if problems := self.problems(principal, chain, stop):
            raise InvalidInput("\n".join([f"{chain.name} has mistakes:", *map(str, problems)]))

    def _live_tools(self, principal: Principal, others: Mapping[str, Tool]) -> list[Tool]:
        versions = self._store.live(principal)
        return [self._tools.make(each, others, {v.chain.name: v.chain for v in versions}) for each in versions]
