"""What a turn may show to a remote model."""

from dataclasses import replace

from stillroom.agent.request import Request
from stillroom.builtin.scope import Scope
from stillroom.tools.vault_guard import VaultGuard

WITHOUT_VAULT = "Your vault was left out, as the remote model reads it only with your approval."
WITHOUT_HISTORY = "So were this chat's earlier turns, which have used it."


def fit_for_model(request: Request, guard: VaultGuard, scope: Scope) -> tuple[Request, list[str]]:
    """Without approval the vault is taken out of the turn's scope, so that no tool can bring it before the model.

    With the request come the notices of what was left out.
    """
    caller, notices = request.caller, []
    if request.model is None or (host := request.model.host) is None:
        return request, []
    if guard.is_at_stake(caller):
        if guard.lets_model_read(caller, host):  # In the background, nobody could be asked again.
            return replace(request, caller=replace(caller, may_defer=False)), []
        notices.append(WITHOUT_VAULT)
        if request.history and guard.has_used_vault(caller):
            notices.append(WITHOUT_HISTORY)
            request = replace(request, history=())
    narrowed = replace(caller, sources=lambda: scope.all_sources.without_vault(caller.principal, caller.sources()))
    return replace(request, caller=narrowed), notices
