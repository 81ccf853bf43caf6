"""Whether a model of the user's own chooses tools well enough to be given them."""

import threading
from collections.abc import Sequence

from stillroom.agent.actions.planning import Planner
from stillroom.llm.model import ChatModel
from stillroom.tools.tool import Tool

_CASES: dict[str, list[str]] = {
    "How long does the warranty last?": ["search_knowledge"],
    "Who may delete a customer's record?": ["search_knowledge"],
    "Bin the file draft.txt": ["delete_document"],
    "Which documents does Legal (source) hold?": ["list_documents"],
    "Check the claim that overtime is unpaid": ["cite_check"],
    "Would it be a mistake to erase the minutes?": [],
    "Open https://example.org/rates and keep the gist in my vault": ["read_url", "save_to_vault"],
    "Set up a collection for Travel, then list all my collections": ["create_source", "list_sources"],
}
_MISTAKES_ALLOWED = 2
"""As many as smollm2-1.7b makes, the smallest model of the catalogue that has the badge."""


def picks_tools(planner: Planner, tools: Sequence[Tool], model: ChatModel, stop: threading.Event) -> bool:
    mistakes = 0
    for request, wanted in _CASES.items():
        mistakes += planner.plan(model, request, tools, 3, stop) != wanted
        if mistakes > _MISTAKES_ALLOWED:
            return False
    return True
