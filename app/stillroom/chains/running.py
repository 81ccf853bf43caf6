"""Run a chain's actions, each through the gate, as its caller and within its allowance."""

import json
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from stillroom.audit.log import status_of
from stillroom.chains.actions import MAX_ROUNDS, installed
from stillroom.chains.checking import ITERATION, as_condition
from stillroom.chains.definition import LOOP, PARALLEL, Action, Chain, every_action
from stillroom.chains.kinds import Doing, Form, Kind, Settings
from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, StillroomError
from stillroom.core.progress import Progress
from stillroom.core.text import counted
from stillroom.sandbox.limits import MAX_OUTPUT
from stillroom.sandbox.sandbox import Sandbox
from stillroom.tools import allowance
from stillroom.tools.approval import Approval, Decision
from stillroom.tools.tool import Caller, Tool, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox

MAX_AT_ONCE = 4
_POLL_SECONDS = 0.05
State = dict[str, Any]


@dataclass
class StepRecord:
    name: str
    type: str
    status: str = "ok"
    output: Any = None
    log: list[str] = field(default_factory=list)
    seconds: float = 0.0


class Running:
    """One run. `steps` and `calls` are what it has done, however it has ended."""

    def __init__(self, toolbox: Toolbox, sandbox: Sandbox, caller: Caller, chain: Chain) -> None:
        self.steps: list[StepRecord] = []
        self.calls: list[ToolResult] = []
        self.notices: list[str] = []
        self._toolbox = toolbox
        self._sandbox = sandbox
        self._chain = chain
        self._outer = caller
        self._allowance = caller.allowance or allowance.Allowance()
        self._caller = replace(
            caller,
            approve=self._approve,
            stop=threading.Event(),
            may_use=lambda tool: True,  # An agent that has the chain has what the chain does.
            may_defer=False,
            allowance=self._allowance,
            depth=caller.depth + 1,
            used_vault=caller.used_vault or threading.Event(),
            result_limit=2 * MAX_OUTPUT,
        )

    def run(self, inputs: State) -> Any:
        if self._caller.depth > allowance.MAX_DEPTH:
            raise InvalidInput(f"Chains can call each other at most {allowance.MAX_DEPTH} deep.")
        state = {each.name: each.default for each in self._chain.inputs} | inputs
        try:
            with self._watched():
                last = self._in_order(self._chain.actions, state)
                return last if self._chain.output is None else self._output(state)
        except Cancelled:
            if self._allowance.is_out_of_time and not self._outer.stop.is_set():
                raise StillroomError(f"It did not finish within {allowance.MAX_SECONDS:g} seconds.") from None
            raise

    def _output(self, state: State) -> Any:
        try:
            return self._sandbox.render(self._chain.output, state, self._caller.stop)
        except InvalidInput as error:
            raise InvalidInput(f"Its output: {error}") from None

    def _in_order(self, actions: Sequence[Action], state: State) -> Any:
        output = None
        for action in actions:
            output = state[action.name] = self._step(action, state)
        return output

    def _step(self, action: Action, state: State) -> Any:
        if self._caller.stop.is_set():
            raise Cancelled
        self._allowance.take_step()
        self._caller.progress(Progress(f"{self._chain.name}: {action.name}"))
        self.steps.append(record := StepRecord(action.name, action.type))
        started = time.monotonic()
        try:
            work = {LOOP: self._loop, PARALLEL: self._parallel}.get(action.type, self._simple)
            record.output = work(action, state, record)
        except StillroomError as error:
            record.status = status_of(error)
            if not action.actions:
                record.log.append(str(error))
            if action.actions or isinstance(error, Cancelled):
                raise
            raise (AccessDenied if isinstance(error, AccessDenied) else StillroomError)(
                f"At {action.name}: {error}"
            ) from None
        finally:
            record.seconds = time.monotonic() - started
        return record.output

    def _simple(self, action: Action, state: State, record: StepRecord) -> Any:
        if (kind := installed()[0].get(action.type)) is None:
            raise InvalidInput(f"The type {action.type} is no longer installed.")

        def call(arguments: Settings) -> dict[str, Any]:
            given = {key: value for key, value in arguments.items() if value is not None}
            return self._call(kind.tool(action.settings) or "", given, record)

        return kind.run(Doing(self._filled(kind, action.settings, state), call, state, self._chain))

    def _filled(self, kind: Kind, settings: Settings, state: State) -> Settings:
        """A setting that is text gets any other value as JSON. An optional one that comes out empty is left out."""
        filled = dict(settings)
        for each in (each for each in kind.fields if each.form.is_template and each.key in settings):
            value = self._sandbox.render(
                settings[each.key], state, self._caller.stop, as_address=each.form is Form.ADDRESS
            )
            if each.form is not Form.DATA and not isinstance(value, str | None):
                value = json.dumps(value, ensure_ascii=False)
            filled[each.key] = None if value == "" and not each.required else value
        return filled

    def _call(self, tool: str | Tool, arguments: Settings, record: StepRecord) -> dict[str, Any]:
        if isinstance(tool, str):
            result = self._toolbox.call(self._caller, tool, dict(arguments))
        else:
            result = self._toolbox.try_out(self._caller, tool, dict(arguments))
        self.calls.append(result)
        self.notices += result.notices
        if result.status is not ToolStatus.OK:
            kinds = {ToolStatus.CANCELLED: Cancelled, ToolStatus.DENIED: AccessDenied}
            raise kinds.get(result.status, StillroomError)(result.summary)
        record.log += [result.summary, *result.notices, *str(result.result.get("console", "")).splitlines()]
        if result.result.get("mock") is True and record.type not in ("tool", "model"):
            raise InvalidInput(f"{result.tool_name} is mocked, and only a tool action can use a canned reply.")
        return result.result

    def _loop(self, action: Action, state: State, record: StepRecord) -> Any:
        output, around, most = None, state.get(ITERATION), min(action.settings["max"], MAX_ROUNDS)
        for number in range(1, most + 1):
            state[ITERATION] = number
            output = self._in_order(action.actions, state)
            try:
                met = self._sandbox.render(as_condition(action.settings["until"]), state, self._caller.stop)
            except InvalidInput as error:
                raise InvalidInput(f"At {action.name}: {error}") from None
            if met:
                record.log.append(f"Its condition was met in round {number}.")
                break
        else:
            record.log.append(
                notice := f"{action.name} ended after {counted(most, 'round')}, without meeting its condition."
            )
            self.notices.append(notice)
        state[ITERATION] = around
        return output

    def _parallel(self, action: Action, state: State, record: StepRecord) -> Any:
        """The first to fail stops the others."""
        states = [dict(state) for _ in action.actions]
        with ThreadPoolExecutor(MAX_AT_ONCE, "stillroom-branch") as pool:
            branches = [
                pool.submit(self._in_order, [each], own) for each, own in zip(action.actions, states, strict=True)
            ]
            try:
                for branch in wait(branches, return_when=FIRST_EXCEPTION).done:
                    branch.result()
            except BaseException:
                self._caller.stop.set()
                raise
        for branch_action, own in zip(action.actions, states, strict=True):
            state |= {each.name: own[each.name] for each in every_action([branch_action])}
        return {each.name: state[each.name] for each in action.actions}

    def _approve(self, approval: Approval) -> Decision:
        with self._allowance.asking():
            if self._caller.stop.is_set():
                raise Cancelled
            return self._outer.approve(replace(approval, action=f"{approval.action}, for the chain {self._chain.name}"))

    @contextmanager
    def _watched(self) -> Iterator[None]:
        """Pass on the caller's Stop, and add the time limit."""

        def watch() -> None:
            while not (
                self._outer.stop.is_set() or self._allowance.is_out_of_time or self._caller.stop.wait(_POLL_SECONDS)
            ):
                pass
            self._caller.stop.set()

        (watcher := threading.Thread(target=watch, name="stillroom-chain", daemon=True)).start()
        try:
            yield
        finally:
            self._caller.stop.set()
            watcher.join()
