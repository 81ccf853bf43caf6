"""All that Stillroom can do, in Vault Mode, for a tracer to watch. With `leak`, one call outside of it instead."""

import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from stillroom.core.errors import VaultModeOn
from stillroom.network.services import brave, cohere, duckduckgo, serper, tavily, wikipedia
from stillroom.tools.approval import Decision
from stillroom.tools.tool import Caller
from stillroom.workspace import Workspace
from tests.support.calls import CALLS, arguments_for, furnish
from tests.support.library import Library
from tests.support.reading import picture, saved

NOBODY = "http://127.0.0.1:9"
"""The namespace is empty, and its loopback is down."""


def main(model, folder, leak):
    duckduckgo.SEARCH_URL = cohere.RERANK_URL = brave.URL = serper.URL = tavily.URL = wikipedia.URL = NOBODY
    with Workspace() as workspace:
        library, user = Library(workspace, folder), workspace.user
        caller = Caller(user, lambda _: Decision.ONCE)
        workspace.switches.set_private_hosts(user, [NOBODY])
        workspace.switches.set_vault_mode(user, not leak)
        if leak:
            print(workspace.toolbox.call(caller, "read_url", {"url": NOBODY}).status)
            return
        furnish(library, NOBODY, "127.0.0.1:9", "postgresql://127.0.0.1:9")
        scan = library.put("scan.png", saved(picture("The boiler was serviced in March."), format="PNG"))
        print(workspace.documents.text(user, scan.id))
        print(library.ask("When was the boiler serviced?", model=model)[1].outcome)
        caller = replace(caller, model=workspace.models.open(user, model))
        for name in CALLS:
            print(name, workspace.toolbox.call(caller, name, arguments_for(name, "http://wiki.invalid")).status)
        workspace.web_pages.add(user, "http://wiki.invalid/page")
        with suppress(VaultModeOn):
            list(workspace.models.pull(user, "granite-4.1-3b", threading.Event()))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), "leak" in sys.argv[3:])
