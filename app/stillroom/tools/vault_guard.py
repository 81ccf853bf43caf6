"""Keep a personal vault's text from the firm's own servers, unless its owner approves."""

from collections.abc import Callable

from stillroom.core.principal import Principal
from stillroom.tools.approval import Approval, Decision, Permissions
from stillroom.tools.tool import Caller

_TO_MODEL, _TO_SEARCH = "vault_to_model", "vault_to_search"


class VaultGuard:
    def __init__(self, permissions: Permissions, filled_vault_of: Callable[[Principal], str | None]) -> None:
        """`filled_vault_of` gives the id of a user's vault, if anything is in it."""
        self._permissions = permissions
        self._filled_vault_of = filled_vault_of

    def has_used_vault(self, caller: Caller) -> bool:
        in_this_call = bool(caller.used_vault and caller.used_vault.is_set())
        return in_this_call or self._permissions.has_used_vault(caller.principal, caller.chat)

    def is_at_stake(self, caller: Caller) -> bool:
        """Whether a model that works for this caller could come to read anything of the vault."""
        vault, ticked = self._filled_vault_of(caller.principal), caller.sources()
        return bool(vault and (ticked is None or vault in ticked)) or self.has_used_vault(caller)

    def lets_model_read(self, caller: Caller, host: str) -> bool:
        told = "The passages that are found in your vault, and what this chat has said of them, would be sent there."
        return self._lets_out(caller, host, _TO_MODEL, f"let the remote model on {host} read your vault", told)

    def lets_search(self, caller: Caller, host: str, query: str) -> bool:
        return self._lets_out(
            caller, host, _TO_SEARCH, f"search on {host} with words that may come from your vault", query
        )

    def _lets_out(self, caller: Caller, host: str, key: str, action: str, text: str) -> bool:
        """The answer holds for the rest of the turn."""
        user, asked = caller.principal, (key, host)
        if asked not in caller.answered:
            if caller.chat and self._permissions.allows(user, key, host, caller.chat):
                return True
            choices = (Decision.DENY, Decision.ONCE, *([Decision.FOR_CHAT] if caller.chat else []))
            decision = caller.approve(Approval(key, action, text, host, choices))
            caller.answered[asked] = decision in choices[1:]
            self._permissions.note_decision(user, key, host, allowed=caller.answered[asked])
            if caller.chat and decision is Decision.FOR_CHAT:
                self._permissions.grant(user, key, host, caller.chat)
        return caller.answered[asked]
