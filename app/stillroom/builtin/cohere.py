"""Reranking by Cohere. It is a tool so that it passes the gate, but no model is told of it."""

from collections.abc import Callable
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.principal import Principal
from stillroom.core.text import counted
from stillroom.evidence.reranking import COHERE_KEY, COHERE_TOOL
from stillroom.network.addresses import host_of
from stillroom.network.gate import Network
from stillroom.network.services import cohere
from stillroom.storage.preferences import Preferences
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool


def cohere_tool(network: Network, preferences: Callable[[Principal], Preferences]) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        query, texts = arguments["query"], arguments["texts"]
        if not (key := preferences(caller.principal).secrets.get(COHERE_KEY)):
            raise InvalidInput("There is no key for Cohere. Enter yours in Settings.")

        def run() -> Output:
            scores = cohere.rerank(network, key, query, texts, caller.stop)
            return Output(f"Cohere ranked {counted(len(texts), 'passage')}.", {"scores": scores})

        action = f"have Cohere rank {counted(len(texts), 'passage')}"
        return Step(action, run, "\n\n".join([query, *texts]), [host_of(cohere.RERANK_URL)])

    texts = {"type": "array", "items": text("A passage"), "minItems": 1, "maxItems": 100}
    schema = parameters({"query": text("The question"), "texts": texts})
    return Tool(COHERE_TOOL, "Rank passages with Cohere", schema, frozenset({Effect.NETWORK}), prepare, listed=False)
