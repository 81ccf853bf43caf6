"""The gate. Every call of every tool, from any origin, goes through `Toolbox.call`."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import STARTED, AuditLog, Details, cause_of, status_of
from stillroom.core.errors import AccessDenied, Cancelled, NotFound, StillroomError
from stillroom.core.principal import Principal, Role
from stillroom.core.text import shorten
from stillroom.network.switches import Switches
from stillroom.tools.approval import Approval, Decision, Permissions
from stillroom.tools.arguments import checked
from stillroom.tools.capping import capped
from stillroom.tools.tool import Caller, Effect, Step, Tool, ToolResult, ToolStatus

MAX_RESULT_CHARACTERS = 100_000
_UNKNOWN = "unknown tool"
"""Logged in place of a name that no tool has, which could be anything that a model has read."""


@dataclass
class _Call:
    """How far a call has come."""

    name: str
    arguments: Any
    step: Step | None = None
    entry: int | None = None
    started: float = 0.0


class Toolbox:
    def __init__(
        self,
        rules: Rules,
        switches: Switches,
        permissions: Permissions,
        audit: AuditLog,
        vault_of: Callable[[Principal], str | None],
    ) -> None:
        """`vault_of` gives the id of a user's personal vault, if they have one."""
        self.tools: dict[str, Tool] = {}
        self._names: dict[str, str] = {}
        self._rules = rules
        self._switches = switches
        self._vault_of = vault_of
        self._permissions = permissions
        self._audit = audit

    def register(self, *tools: Tool) -> None:
        for tool in tools:
            names = dict.fromkeys((tool.name, *tool.aliases), tool.name)
            if taken := names.keys() & self._names.keys():
                raise ValueError(f"There is already a tool named {taken.pop()}")
            self.tools[tool.name] = tool
            self._names |= names

    def own_name(self, name: str) -> str:
        """Of the tool that this may be another name for."""
        return self._names.get(name, name)

    def offered(self, principal: Principal) -> list[Tool]:
        """Those that the user's role, Vault Mode and the switches allow now."""
        offered = []
        for tool in (tool for tool in self.tools.values() if tool.listed):
            try:
                self._require_allowed(principal, tool)
            except AccessDenied:
                continue
            offered.append(tool)
        return offered

    def switch(self, principal: Principal, name: str, on: bool) -> None:
        """For the admin's whole organisation."""
        if (name := self.own_name(name)) not in self.tools:
            raise NotFound(f"There is no such tool. The tools are: {', '.join(self.tools)}.")
        self._switches.set_tool(principal, name, on)

    def call(self, caller: Caller, name: str, arguments: Any) -> ToolResult:
        """However the call ends, that is a result and an entry in the audit log, never an exception."""
        call, cause = _Call(self.own_name(name), arguments), dict[str, str | int]()
        try:
            result = self._attempt(caller, call)
        except Exception as error:
            result, cause = _unsuccessful(call, error), dict(cause_of(error))
        except BaseException:  # Such as Ctrl+C.
            self._record(caller, call, ToolStatus.CANCELLED, cause)
            raise
        try:
            self._note_use_of_vault(caller, result)
            self._record(caller, call, result.status, cause)
        except StillroomError as error:
            return replace(result, summary=f"{result.summary} The audit log could not record this: {error}")
        return result

    def _attempt(self, caller: Caller, call: _Call) -> ToolResult:
        if (tool := self.tools.get(call.name)) is None:
            raise NotFound(
                f"There is no such tool. The tools are: {', '.join(t.name for t in self.offered(caller.principal))}."
            )
        self._require_allowed(caller.principal, tool)
        call.arguments = checked(tool.parameters, call.arguments)
        call.step = step = tool.prepare(caller, call.arguments)
        self._require_approval(caller, tool, step)
        self._require_allowed(caller.principal, tool)  # Vault Mode may have come on while the user was deciding.
        if caller.stop.is_set():
            raise Cancelled
        call.entry = self._audit.record(caller.principal, tool.name, STARTED, details=_traffic(step), is_call=True)
        call.started = time.monotonic()
        output = step.run()
        told = {field.name: getattr(output, field.name) for field in fields(output)}
        told |= {"result": capped(output.result, MAX_RESULT_CHARACTERS), "citations": told.pop("passages")}
        return ToolResult(tool.name, ToolStatus.OK, arguments=call.arguments, changed=tool.changes_data, **told)

    def _require_allowed(self, principal: Principal, tool: Tool) -> None:
        self._rules.require_active(principal)
        if tool.role is Role.ADMIN:
            self._rules.require_admin(principal)
        if Effect.NETWORK in tool.effects:
            self._switches.require_open(principal)
        if not tool.enabled(principal) or tool.name in self._switches.tools_off(principal):
            raise AccessDenied("An admin has switched this tool off.")

    def _note_use_of_vault(self, caller: Caller, result: ToolResult) -> None:
        """In doubt, it counts: even an error can list the names of the documents in scope."""
        tool = self.tools.get(result.tool_name)
        if not (caller.chat and tool) or Effect.NETWORK in tool.effects:
            return
        with suppress(AccessDenied, NotFound):  # The user or the chat has gone.
            if (vault := self._vault_of(caller.principal)) is None:
                return
            shown = {passage.source_id for passage in result.citations} | {result.result.get("sourceId")}
            if vault in shown or (not tool.shows_only_passages and vault in (caller.sources() or [vault])):
                self._permissions.note_use_of_vault(caller.principal, caller.chat)

    def _require_approval(self, caller: Caller, tool: Tool, step: Step) -> None:
        every_time = step.always_ask or Effect.DESTROYS in tool.effects
        if not (every_time or Effect.NETWORK in tool.effects):
            return
        host = step.hosts[0] if step.hosts else None
        choices, action = [Decision.DENY, Decision.ONCE], step.action
        if Effect.NETWORK in tool.effects and self._permissions.has_used_vault(caller.principal, caller.chat):
            action += ", from a chat that has used your vault"
        elif host and not every_time:
            if self._permissions.allows(caller.principal, tool.name, host, caller.chat):
                return
            choices += [Decision.FOR_CHAT, Decision.ALWAYS] if caller.chat else [Decision.ALWAYS]
        decision = caller.approve(Approval(tool.name, action, step.text, host, tuple(choices)))
        if decision is Decision.DENY or decision not in choices:
            raise AccessDenied("It was not approved.")
        if host and decision is not Decision.ONCE:
            self._permissions.grant(
                caller.principal, tool.name, host, caller.chat if decision is Decision.FOR_CHAT else None
            )

    def _record(self, caller: Caller, call: _Call, status: ToolStatus, cause: Details) -> None:
        ran = call.step if call.entry else None
        seconds = time.monotonic() - call.started if ran else 0.0
        action = call.name if call.name in self.tools else _UNKNOWN
        details = {**(_traffic(ran) if ran else {}), **cause}
        self._audit.record(caller.principal, action, status, seconds, details, call.entry, is_call=True)


def _traffic(step: Step) -> dict[str, str | int]:
    return {"host": " ".join(dict.fromkeys(step.hosts)), "sent_bytes": len(step.text.encode())} if step.hosts else {}


def _unsuccessful(call: _Call, error: Exception) -> ToolResult:
    reason = str(error) if isinstance(error, StillroomError) else f"Unexpected {type(error).__name__}: {error}"
    if call.step:
        summary = f"Did not {call.step.action}. {reason}"
    else:
        given = call.arguments.values() if isinstance(call.arguments, dict) else ()
        targets = ", ".join(shorten(value, 60) for value in given if isinstance(value, str))
        summary = f"{reason.rstrip('.')} ({shorten(call.name, 60)}{f': {targets}' if targets else ''})."
    return ToolResult(call.name, ToolStatus(status_of(error)), summary, {"error": reason}, arguments=call.arguments)
