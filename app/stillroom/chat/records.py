"""Answers and passages as JSON, the same for the command line and the API."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from stillroom.core.calculation import Term
from stillroom.core.citation import Passage

if TYPE_CHECKING:
    from stillroom.agent.events import Answer


def as_record(question: str, chat: str | None, answer: "Answer") -> dict[str, Any]:
    return {
        "question": question,
        "answer": answer.text,
        "chat": chat,
        "outcome": answer.outcome,
        "notice": answer.notice,
        "citations": [
            {"number": c.number, "quote": c.quote, "clause": c.clause, **hit(c.passage)} for c in answer.citations
        ],
        "documents": [{"id": each.id, "name": each.name} for each in answer.documents],
        "tools": [
            {
                "name": c.tool_name,
                "arguments": c.arguments,
                "status": c.status,
                "summary": c.summary,
                "changed": c.changed,
            }
            for c in answer.tools
        ],
        "checks": _checks(answer),
        "coverage": asdict(answer.coverage) | {"line": str(answer.coverage)} if answer.coverage else None,
        "table": asdict(answer.table) if answer.table else None,
        "sql": [call.result["sql"] for call in answer.tools if call.result.get("sql")],
        "calculation": _term(answer.calculation.formula) if answer.calculation else None,
        "attachments": [{"type": p.type, "name": p.text, "url": p.url, "base64": p.base64} for p in answer.attachments],
        "model": answer.model,
        "first_token_seconds": round(answer.first_token_seconds, 3),
        "seconds": round(answer.seconds, 3),
        "reasoning": answer.reasoning,
        "timing": asdict(answer.timing),
    }


def _checks(answer: "Answer") -> list[dict[str, Any]]:
    """First that of the whole answer, and then those of its sentences, if it has several."""
    from stillroom.agent.assessment import assess

    checks = [(answer.text[mark.start : mark.end], mark.verdict, mark.reason) for mark in answer.marks]
    if whole := assess(answer):
        own = (checks[0][0] if len(checks) == 1 else answer.text, whole.verdict, whole.reason)
        checks = [own, *(checks if len(checks) > 1 else ())]
    return [{"sentence": sentence, "verdict": verdict, "reason": reason} for sentence, verdict, reason in checks]


def _term(term: Term) -> dict[str, Any]:
    if not (figure := term.figure):
        return {"operation": term.operation, "of": list(map(_term, term.terms))}
    passage = figure.citation.passage if figure.citation else None
    own = {"amount": figure.amount, "power": figure.power, "unit": figure.unit, "row": figure.label}
    return own | {"column": figure.column, "document": passage and passage.document, "page": passage and passage.page}


def hit(passage: Passage) -> dict[str, Any]:
    return {
        "document": passage.document,
        "document_id": passage.document_id,
        "source": passage.source,
        "page": passage.page,
        "page_label": passage.page_label,
        "part": passage.part,
        "part_author": passage.part_author,
        "part_date": passage.part_date,
        "subject": passage.subject,
        "cited_as": passage.cited_as,
        "heading": passage.heading,
        "text": passage.text,
        "score": round(passage.score, 4),
        "url": passage.url,
    }
