"""Make a version of a chain into one tool, whose effects are those of its steps."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from stillroom.audit.log import status_of
from stillroom.builtin.scope import Scope
from stillroom.chains.actions import installed
from stillroom.chains.definition import Chain, every_action
from stillroom.chains.messages import parts_of
from stillroom.chains.running import Running
from stillroom.chains.runs import Run, Runs
from stillroom.chains.store import Version
from stillroom.core.errors import StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.sandbox.sandbox import Sandbox
from stillroom.tools.tool import Caller, Effect, Origin, Output, Step, Tool
from stillroom.tools.toolbox import Toolbox

_MOST_PASSAGES = 40


@dataclass(frozen=True)
class ChainTools:
    toolbox: Toolbox
    sandbox: Sandbox
    runs: Runs
    scope: Scope

    def make(
        self,
        version: Version,
        others: Mapping[str, Tool],
        live: Mapping[str, Chain],
        on_run: Callable[[Run], object] = bool,
    ) -> Tool:
        """`others` and `live` are the tools and the chains that it can call."""
        chain, used = version.chain, self._tools_used(version.chain, others, live, set())
        effects = frozenset().union(*(tool.effects for tool in used)) - {Effect.NONE} or frozenset({Effect.NONE})

        def prepare(caller: Caller, inputs: dict[str, Any]) -> Step:
            return Step(f"run {chain.name}", lambda: self._run(caller, version, inputs, on_run))

        def lacks(principal: Principal) -> str:
            found = ((tool, self.toolbox.lacks(principal, tool)) for tool in used)
            return next((f"It uses {tool.name}. {missing}" for tool, missing in found if missing), "")

        return Tool(
            chain.name,
            shorten(chain.description, 1000),
            chain.schema,
            effects,
            prepare,
            hints=self.scope.document_hints if any(each.name == "document" for each in chain.inputs) else lambda *_: "",
            is_slow=True,
            shows_only_passages=True,  # Its steps tell the gate what they have seen.
            origin=Origin.CHAIN,
            is_extra=True,
            lacks=lacks,
            fingerprint=f"{version.number} {version.deployed}",
        )

    def _tools_used(
        self, chain: Chain, others: Mapping[str, Tool], live: Mapping[str, Chain], seen: set[str]
    ) -> list[Tool]:
        used, kinds = [], installed()[0]
        for action in (action for action in every_action(chain.actions) if action.type in kinds):
            if isinstance(tool := kinds[action.type].tool(action.settings), Tool):
                used.append(tool)
            elif tool and (name := self.toolbox.own_name(tool)) in others:
                used.append(others[name])
            elif tool and tool in live and tool not in seen:
                seen.add(tool)
                used += self._tools_used(live[tool], others, live, seen)
        return used

    def _run(self, caller: Caller, version: Version, inputs: dict[str, Any], on_run: Callable[[Run], object]) -> Output:
        running, name = Running(self.toolbox, self.sandbox, caller, version.chain), version.chain.name
        started, output, status, told = time.time(), None, "ok", ""
        try:
            parts = parts_of(output := running.run(inputs))
        except BaseException as error:
            status, told = status_of(error), str(error)
            if isinstance(error, StillroomError) and (receipts := _receipts(running)):
                raise type(error)(f"{error} Before that: {receipts}") from None
            raise
        finally:
            documents = {id for call in running.calls for id in call.quoted}
            run = Run(name, version.number, started, time.time() - started, status, inputs, output, told, running.steps)
            self.runs.record(caller.principal, run, documents)
            on_run(run)
        passages = dict.fromkeys(passage for call in running.calls for passage in call.citations)
        which = f"version {version.number}" if version.number else "as a draft"
        return Output(
            f"Ran {name}, {which}. {_receipts(running)}".strip(),
            {"chain": name, "version": version.number, "output": output},
            tuple(passages)[:_MOST_PASSAGES] if parts else (),
            conclusive=bool(parts),
            notices=tuple(dict.fromkeys(running.notices)),
            documents=tuple(sorted(documents)),
            read_in_full=tuple({id for call in running.calls for id in call.read_in_full}),
            changed_nothing=not _receipts(running),
            acted_outside=any(call.acted_outside for call in running.calls),
            parts=parts,
        )


def _receipts(running: Running) -> str:
    return " ".join(call.summary for call in running.calls if call.changed)
