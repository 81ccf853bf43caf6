"""The gate. Every call of every tool, from any origin, goes through `Toolbox.call`."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import STARTED, AuditLog, Details, cause_of, status_of
from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, NotFound, StillroomError
from stillroom.core.faults import describe
from stillroom.core.principal import Principal, Role
from stillroom.core.text import shorten
from stillroom.network.switches import Switches
from stillroom.tools.arguments import checked
from stillroom.tools.capping import capped
from stillroom.tools.consent import Consent
from stillroom.tools.overrides import Overrides
from stillroom.tools.tool import Caller, Effect, Origin, Outdated, Step, Tool, ToolResult, ToolStatus

_UNKNOWN = "unknown tool"
"""Logged in place of a name that no tool has, which could be anything that a model has read."""

Provider = Callable[[Principal, Mapping[str, Tool]], Sequence[Tool]]
"""Is given the tools that come before its own."""


@dataclass
class _Call:
    """How far a call has come."""

    name: str
    arguments: Any
    tool: Tool | None
    is_mock: bool = False
    step: Step | None = None
    entry: int | None = None
    started: float = 0.0


class Toolbox:
    def __init__(
        self, rules: Rules, switches: Switches, consent: Consent, overrides: Overrides, audit: AuditLog
    ) -> None:
        self.tools: dict[str, Tool] = {}
        """The built-in ones."""
        self.overrides = overrides
        self._providers: list[Provider] = []
        self._names: dict[str, str] = {}
        self._rules = rules
        self._switches = switches
        self._consent = consent
        self._audit = audit

    def register(self, *tools: Tool) -> None:
        for tool in tools:
            names = dict.fromkeys((tool.name, *tool.aliases), tool.name)
            if taken := names.keys() & self._names.keys():
                raise ValueError(f"There is already a tool named {taken.pop()}")
            self.tools[tool.name] = tool
            self._names |= names

    def draw_on(self, provider: Provider) -> None:
        """For tools that differ from user to user. It is asked afresh each time, and must not use the network."""
        self._providers.append(provider)

    def own_name(self, name: str) -> str:
        """Of the tool that this may be another name for."""
        return self._names.get(name, name)

    def all(self, principal: Principal) -> dict[str, Tool]:
        tools = dict(self.tools)
        for provider in self._providers:
            tools |= {tool.name: tool for tool in provider(principal, tools) if self.own_name(tool.name) not in tools}
        return tools

    def find(self, principal: Principal, name: str) -> Tool | None:
        return self.tools.get(self.own_name(name)) or self.all(principal).get(name)

    def get(self, principal: Principal, name: str) -> Tool:
        if (tool := self.find(principal, name)) is None:
            raise self._no_such_tool(principal)
        return tool

    def offered(self, principal: Principal) -> list[Tool]:
        """Those that the user's role, Vault Mode and the switches allow now."""
        return [tool for tool in self.all(principal).values() if tool.listed and not self.refusal(principal, tool)]

    def refusal(self, principal: Principal, tool: Tool) -> str:
        """Why a call would be denied now, if it would."""
        try:
            self._require_allowed(principal, tool)
        except AccessDenied as error:
            return str(error)
        return ""

    def lacks(self, principal: Principal, tool: Tool) -> str:
        """A mock needs nothing."""
        return "" if (missing := tool.lacks(principal)) and self.overrides.mock(principal, tool.name) else missing

    def is_on(self, principal: Principal, tool: Tool) -> bool:
        if tool.origin is Origin.BUILT_IN:
            return tool.name not in self._switches.tools_off(principal)
        return tool.name not in self.overrides.off(principal)

    def switch(self, principal: Principal, name: str, on: bool) -> None:
        """An admin switches a built-in tool, or a whole origin, for the organisation. A connected one is its user's."""
        if name in set(Origin) - {Origin.BUILT_IN}:
            self._switches.set_tool(principal, name, on)
        elif (tool := self.get(principal, name)).origin is Origin.BUILT_IN:
            self._switches.set_tool(principal, tool.name, on)
        else:
            self.overrides.switch(principal, tool.name, on)

    def call(self, caller: Caller, name: str, arguments: Any) -> ToolResult:
        """However the call ends, that is a result and an entry in the audit log, never an exception."""
        for _ in range(2):
            call = _Call(self.own_name(name), arguments, None)
            result, error = self._pass(caller, call)
            if not isinstance(error, Outdated):
                break
        return result

    def try_out(self, caller: Caller, tool: Tool, arguments: Any) -> ToolResult:
        """The same for a tool that has not been added yet."""
        return self._pass(caller, _Call(tool.name, arguments, tool))[0]

    def _pass(self, caller: Caller, call: _Call) -> tuple[ToolResult, Exception | None]:
        failure = None
        try:
            result = self._attempt(caller, call)
        except Exception as error:
            result, failure = _unsuccessful(call, error), error
        except BaseException:  # Such as Ctrl+C.
            self._record(caller, call, ToolStatus.CANCELLED, {})
            raise
        try:
            if call.tool:
                self._consent.note_use_of_vault(caller, call.tool, result)
            self._record(caller, call, result.status, cause_of(failure) if failure else {})
        except StillroomError as error:
            return replace(result, summary=f"{result.summary} The audit log could not record this: {error}"), None
        return result, failure

    def _attempt(self, caller: Caller, call: _Call) -> ToolResult:
        user = caller.principal
        call.tool = tool = call.tool or self.get(user, call.name)
        self._require_allowed(user, tool)
        if tool.listed and not caller.may_use(tool):
            raise AccessDenied("This agent does not have that tool.")
        if missing := self.lacks(user, tool):
            raise InvalidInput(missing)
        call.arguments = checked(tool.parameters, call.arguments, exact=tool.takes_exact_text)
        if mock := self.overrides.mocked_step(user, tool.name):
            call.step, call.is_mock = mock, True
        else:
            call.step = tool.prepare(caller, call.arguments)
            self._consent.require(caller, tool, call.step)
        self._require_allowed(user, tool)  # Vault Mode may have come on while the user was deciding.
        if caller.stop.is_set():
            raise Cancelled
        call.entry = self._audit.record(user, tool.name, STARTED, details=_traffic(call.step), is_call=True)
        call.started = time.monotonic()
        output = call.step.run()
        told = {field.name: getattr(output, field.name) for field in fields(output)}
        told |= {"result": capped(output.result, caller.result_limit), "citations": told.pop("passages")}
        changed = not told.pop("changed_nothing") and tool.changes_data
        return ToolResult(tool.name, ToolStatus.OK, arguments=call.arguments, changed=changed, **told)

    def _require_allowed(self, principal: Principal, tool: Tool) -> None:
        self._rules.require_active(principal)
        if tool.role is Role.ADMIN:
            self._rules.require_admin(principal)
        if Effect.NETWORK in tool.effects:
            self._switches.require_open(principal)
        if not tool.enabled(principal) or {tool.name, tool.origin} & set(self._switches.tools_off(principal)):
            raise AccessDenied("An admin has switched this tool off.")
        if tool.origin is not Origin.BUILT_IN and not self.is_on(principal, tool):
            raise AccessDenied("You have switched this tool off.")

    def _no_such_tool(self, principal: Principal) -> NotFound:
        return NotFound(f"There is no such tool. The tools are: {', '.join(t.name for t in self.offered(principal))}.")

    def _record(self, caller: Caller, call: _Call, status: ToolStatus, cause: Details) -> None:
        ran = call.step if call.entry else None
        seconds = time.monotonic() - call.started if ran else 0.0
        action = call.tool.name if call.tool else _UNKNOWN
        details = {**(_traffic(ran) if ran else {}), **cause, **({"mock": "yes"} if call.is_mock else {})}
        self._audit.record(caller.principal, action, status, seconds, details, call.entry, is_call=True)


def _traffic(step: Step) -> dict[str, str | int]:
    return {"host": " ".join(dict.fromkeys(step.hosts)), "sent_bytes": len(step.text.encode())} if step.hosts else {}


def _unsuccessful(call: _Call, error: Exception) -> ToolResult:
    reason = describe(error)
    if call.step:
        summary = f"Did not {call.step.action}. {reason}"
    else:
        given = call.arguments.values() if isinstance(call.arguments, dict) else ()
        targets = ", ".join(shorten(value, 60) for value in given if isinstance(value, str))
        summary = f"{reason.rstrip('.')} ({shorten(call.name, 60)}{f': {targets}' if targets else ''})."
    return ToolResult(call.name, ToolStatus(status_of(error)), summary, {"error": reason}, arguments=call.arguments)
