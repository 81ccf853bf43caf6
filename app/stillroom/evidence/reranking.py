"""Put the best passages of a search in a better order, by reading each together with the query."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from stillroom.core.citation import Passage
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.encoders.cross_encoder import CrossEncoder
from stillroom.knowledge.search.options import Reranker
from stillroom.knowledge.sources import Sources
from stillroom.llm.model import ChatModel, Message
from stillroom.tools.tool import Caller, ToolStatus
from stillroom.tools.toolbox import Toolbox

COHERE_TOOL, COHERE_KEY = "cohere_rerank", "cohere"
DEPTH = {Reranker.NONE: 0, Reranker.CROSS_ENCODER: 20, Reranker.CHAT_MODEL: 8, Reranker.COHERE: 40}
"""How many passages each reads."""
_FIRST_SCORE_SHARE = 0.5
"""The first score knows which document was meant and what matched exactly, which a reranker does not."""
_JUDGE = "You judge whether a passage holds the answer to a question. Reply Yes or No."


class Reranking:
    def __init__(
        self, cross_encoder: CrossEncoder, model: Callable[[Caller], ChatModel], toolbox: Toolbox, sources: Sources
    ) -> None:
        self._cross_encoder = cross_encoder
        self._model = model
        self._toolbox = toolbox
        self._sources = sources

    def rerank(self, caller: Caller, reranker: Reranker, query: str, passages: Sequence[Passage]) -> list[Passage]:
        read, rest = passages[: DEPTH[reranker]], passages[DEPTH[reranker] :]
        if reranker is Reranker.COHERE:
            self._refuse_personal(caller.principal, read)
        judged = self._judge(caller, reranker, query, [passage.with_labels for passage in read])
        scored = [
            replace(passage, score=_FIRST_SCORE_SHARE * passage.score + (1 - _FIRST_SCORE_SHARE) * verdict)
            for passage, verdict in zip([*read, *rest], [*judged, *[0.0] * len(rest)], strict=True)
        ]
        return sorted(scored, key=lambda passage: (passage.exact, passage.score), reverse=True)

    def _judge(self, caller: Caller, reranker: Reranker, query: str, texts: list[str]) -> list[float]:
        if reranker is Reranker.CROSS_ENCODER:
            return self._cross_encoder.rank(query, texts, caller.stop)
        if reranker is Reranker.CHAT_MODEL:
            model = self._model(caller)
            return [model.likelihoods(_question(query, text), ["Yes"], caller.stop)[0] for text in texts]
        result = self._toolbox.call(caller, COHERE_TOOL, {"query": query, "texts": texts})
        if result.status is not ToolStatus.OK:
            raise Cancelled if result.status is ToolStatus.CANCELLED else StillroomError(result.result["error"])
        return list(result.result["scores"])

    def _refuse_personal(self, principal: Principal, passages: Sequence[Passage]) -> None:
        personal = {source.id for source in self._sources.all(principal) if source.personal}
        if any(passage.source_id in personal for passage in passages):
            raise StillroomError("Some are from your personal vault, which is never sent to Cohere.")


def _question(query: str, text: str) -> list[Message]:
    asked = f"Question: {shorten(query, 600)}\n\nPassage: {shorten(text, 1200)}\n\nDoes the passage answer it?"
    return [Message("system", _JUDGE), Message("user", asked, fixed=0)]
