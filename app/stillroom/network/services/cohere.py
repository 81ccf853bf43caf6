"""Cohere's reranking API."""

import threading
from collections.abc import Sequence

from stillroom.network.gate import Network, NetworkError

RERANK_URL = "https://api.cohere.com/v2/rerank"
_MODEL = "rerank-v3.5"
_CAUSES = {401: "Cohere refused the key", 403: "Cohere refused the key", 429: "Cohere's rate limit has been reached"}


def rerank(network: Network, key: str, query: str, texts: Sequence[str], stop: threading.Event) -> list[float]:
    """From 0 to 1 for each text."""

    def exchange(abandoned: threading.Event) -> list[float]:
        request = {"model": _MODEL, "query": query, "documents": list(texts)}
        with network.client(RERANK_URL, "cohere_rerank", abandoned) as client:
            headers = {"Authorization": f"Bearer {key}"}
            response = client.post(RERANK_URL, json=request, headers=headers, follow_redirects=False)
        if (status := response.status_code) != 200:
            raise NetworkError(f"{_CAUSES.get(status, 'Cohere gave no ranking')} (HTTP {status}).")
        try:
            scores = {each["index"]: float(each["relevance_score"]) for each in response.json()["results"]}
            return [min(1.0, max(0.0, scores[number])) for number in range(len(texts))]
        except (ValueError, LookupError, TypeError):
            raise NetworkError("Cohere's answer is not a ranking.") from None

    return network.wait_for(exchange, stop)
