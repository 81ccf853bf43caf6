"""Which calls the user is asked about, and what their answer is good for."""

from collections.abc import Callable
from contextlib import suppress

from stillroom.core.errors import AccessDenied, NotFound
from stillroom.core.principal import Principal
from stillroom.tools.approval import Approval, Decision, Permissions
from stillroom.tools.tool import Caller, Effect, Origin, Step, Tool, ToolResult


class Consent:
    def __init__(self, permissions: Permissions, vault_of: Callable[[Principal], str | None]) -> None:
        """`vault_of` gives the id of a user's personal vault, if they have one."""
        self._permissions = permissions
        self._vault_of = vault_of

    def require(self, caller: Caller, tool: Tool, step: Step) -> None:
        if tool.origin is Origin.CHAIN:  # Each of its steps asks for itself, with what it really sends.
            return
        every_time = step.always_ask or Effect.DESTROYS in tool.effects
        if not (every_time or Effect.NETWORK in tool.effects):
            return
        user, host = caller.principal, step.hosts[0] if step.hosts else None
        choices, action = [Decision.DENY, Decision.ONCE], step.action
        if Effect.NETWORK in tool.effects and self._permissions.has_used_vault(user, caller.chat):
            action += ", from a chat that has used your vault"
        elif Effect.NETWORK in tool.effects and caller.used_vault and caller.used_vault.is_set():
            action += ", after using your vault"
        elif host and not every_time:
            if self._permissions.allows(user, tool.name, host, caller.chat, tool.fingerprint):
                return
            choices += [Decision.FOR_CHAT, Decision.ALWAYS] if caller.chat else [Decision.ALWAYS]
        if self._permissions.has_lapsed(user, tool.name, tool.fingerprint):
            action += ". The tool has changed since you trusted it"
        decision = caller.approve(Approval(tool.name, action, step.text, host, tuple(choices)))
        if decision is Decision.DENY or decision not in choices:
            raise AccessDenied("It was not approved.")
        if host and decision is not Decision.ONCE:
            chat = caller.chat if decision is Decision.FOR_CHAT else None
            self._permissions.grant(user, tool.name, host, chat, tool.fingerprint)

    def note_use_of_vault(self, caller: Caller, tool: Tool, result: ToolResult) -> None:
        """In doubt, it counts: even an error can list the names of the documents in scope."""
        if not (caller.chat or caller.used_vault) or Effect.NETWORK in tool.effects:
            return
        with suppress(AccessDenied, NotFound):  # The user or the chat has gone.
            if (vault := self._vault_of(caller.principal)) is None:
                return
            shown = {passage.source_id for passage in result.citations} | {result.result.get("sourceId")}
            is_in_scope = (ticked := caller.sources()) is None or vault in ticked
            if vault in shown or (is_in_scope and not tool.shows_only_passages):
                if caller.used_vault:
                    caller.used_vault.set()
                if caller.chat:
                    self._permissions.note_use_of_vault(caller.principal, caller.chat)
