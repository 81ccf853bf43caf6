"""One request that has been let in."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from stillroom.accounts.api_keys import ApiKey
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.knowledge.records import Source
from stillroom.tools.approval import Approval, Decision
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    key: ApiKey
    stop: threading.Event
    """Set once the client has gone, or the server stops."""
    threads: list[threading.Thread]
    """Those that the server waits for when it stops."""

    @property
    def user(self) -> Principal:
        return self.workspace.user

    def sources(self) -> list[Source]:
        return [each for each in self.workspace.sources.all(self.user) if self.key.opens_vault or not each.personal]

    def source(self, reference: str) -> Source:
        if (found := self.workspace.sources.find(self.user, reference)).personal and not self.key.opens_vault:
            raise NotFound(f"There is no source “{shorten(reference, 80)}”.")
        return found

    def caller(self, sources: Sequence[str] | None = None) -> Caller:
        chosen = None if sources is None else [self.source(each).id for each in sources]

        def in_scope() -> Sequence[str]:
            return [each.id for each in self.sources() if chosen is None or each.id in chosen]

        def approve(approval: Approval) -> Decision:
            return Decision.ONCE if self.key.approves(approval.tool_name) else Decision.DENY

        used_vault = threading.Event()
        if self.key.opens_vault:  # The client may send back what an earlier request read there.
            used_vault.set()
        return Caller(self.user, approve, self.stop, sources=in_scope, used_vault=used_vault)


async def _visit(request: Request) -> Visit:
    visit: Visit = request.scope["visit"]
    return visit


Visiting = Annotated[Visit, Depends(_visit)]
