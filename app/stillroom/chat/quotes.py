"""Take the words of certain documents out of a saved answer."""

from collections.abc import Set
from dataclasses import replace

from stillroom.agent.events import Answer
from stillroom.tools.tool import ToolResult

REMOVED = "This answer quoted a document that has been deleted, and was removed."
WITHHELD = "This answer quotes a document that is no longer shared with you."


def quoted_documents(answer: Answer) -> set[str]:
    found = {passage.document_id for passage in answer.passages if passage.source_id}
    return found.union(*(call.quoted for call in answer.tools))


def without(answer: Answer, documents: Set[str], notice: str) -> Answer:
    """A model copies sentences, so an answer that may rest on one of them goes too, and `notice` says why."""
    if not documents & quoted_documents(answer):
        return answer
    cited = {citation.passage.document_id for citation in answer.citations}
    listed = {id for call in answer.tools for id in call.documents}
    passages = tuple(passage for passage in answer.passages if passage.document_id not in documents)
    answer = replace(answer, passages=passages, reasoning="", tools=tuple(_call(c, documents) for c in answer.tools))
    if cited and not documents & (cited | listed):
        return answer
    return replace(answer, text="", citations=(), marks=(), table=None, attachments=(), notice=notice)


def _call(call: ToolResult, documents: Set[str]) -> ToolResult:
    if not documents & call.quoted:
        return call
    citations = tuple(passage for passage in call.citations if passage.document_id not in documents)
    return replace(call, result={}, listing="", citations=citations, documents=())
