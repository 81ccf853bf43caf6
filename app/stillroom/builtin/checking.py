"""Tools that hold a claim against the documents, and one document against another."""

from typing import Any

from stillroom.builtin.research import place_of
from stillroom.builtin.scope import Scope
from stillroom.core.citation import Citation, CitedText, Mark, Verdict
from stillroom.core.errors import InvalidInput
from stillroom.core.text import as_markdown, bullets, shorten
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.checking.references import bare_claim
from stillroom.evidence.comparing import wording
from stillroom.evidence.comparing.comparisons import Comparisons
from stillroom.evidence.finder import Finder
from stillroom.evidence.writer import Writer
from stillroom.knowledge.search.options import SearchOptions
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

CITE_CHECK, COMPARE = "cite_check", "compare_documents"
_PASSAGES = 5
_LINES = 40
_FINDINGS = {
    Verdict.EVIDENCE_FOUND: "Found evidence for",
    Verdict.CONTRADICTED: "The documents contradict",
    Verdict.UNCERTAIN: "Found no clear evidence for",
}


def checking_tools(scope: Scope, finder: Finder, checker: Checker, comparisons: Comparisons) -> list[Tool]:
    def cite_check(caller: Caller, arguments: dict[str, Any]) -> Step:
        claim = arguments["claim"]

        def run() -> Output:
            found = finder.find(caller, bare_claim(claim), scope.ids(caller), SearchOptions(top_k=_PASSAGES)).passages
            check = checker.judge(caller.stop, fetch=bool(found)).check(claim, found)
            finding = "The sources disagree on" if check.opposing else _FINDINGS[check.verdict]
            notices = (check.limit,) * bool(check.limit)
            summary = f"{finding} “{shorten(claim, 80).rstrip('.')}”. {check.reason}".strip()
            quotes, writer = [each for each in (check.deciding, check.opposing, *check.further) if each], Writer()
            told, is_open = as_markdown(summary), check.verdict is Verdict.UNCERTAIN
            mark = Mark(0, len(told), Verdict.UNCERTAIN, check.reason, bool(check.opposing))
            writer.include(CitedText(told, marks=(mark if is_open else Mark(0, len(told), Verdict.EVIDENCE_FOUND),)))
            for quote in quotes:
                writer.write(f"\n\n> {as_markdown(quote.quote)}{writer.markers([quote])}")
            result: dict[str, Any] = {
                "verdict": check.verdict,
                "sentence": quotes[0].quote if quotes else None,
                "reason": check.reason,
            }
            result |= {"sources_disagree": bool(check.opposing), "evidence": list(map(_quoted, quotes))}
            passages = tuple(dict.fromkeys(quote.passage for quote in quotes))
            return Output(summary, result, passages, conclusive=True, notices=notices, written=writer.finish())

        return Step(f"check “{shorten(claim, 80)}”", run)

    def compare_documents(caller: Caller, arguments: dict[str, Any]) -> Step:
        first, second = (scope.document(caller, arguments[name]) for name in ("docId1", "docId2"))
        if first == second:
            raise InvalidInput(f"Both are {first.name}. Give two different documents.")

        def run() -> Output:
            found = comparisons.between(caller.principal, first.id, second.id, caller.stop)
            summary, listing = wording.summary(found), bullets(wording.lines(found, _LINES))
            ids = found.ids
            return Output(
                summary, wording.as_record(found), listing=listing, conclusive=True, documents=ids, read_in_full=ids
            )

        return Step(f"compare {first.name} with {second.name}", run)

    reads = frozenset({Effect.NONE})
    return [
        Tool(
            CITE_CHECK,
            "Check whether a given statement is true according to the documents",
            parameters({"claim": text("The statement, as one plain sentence")}),
            reads,
            cite_check,
            shows_only_passages=True,
        ),
        Tool(
            COMPARE,
            "Show what changed between two versions of a document",
            parameters({"docId1": text("The first document's file name or id"), "docId2": text("The second one's")}),
            reads,
            compare_documents,
            hints=scope.document_hints,
        ),
    ]


def _quoted(citation: Citation) -> dict[str, Any]:
    return place_of(citation.passage) | {"quote": citation.quote}
