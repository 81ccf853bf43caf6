"""Tools that hold a claim against the documents, and one document against another."""

from typing import Any

from stillroom.builtin.research import place_of
from stillroom.builtin.scope import Scope
from stillroom.core.citation import Citation, CitedText, Mark, Verdict
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.text import as_markdown, bullets, shorten
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.checking.references import bare_claim
from stillroom.evidence.comparison import Change, Pair, are_versions, compare
from stillroom.evidence.finder import Finder
from stillroom.evidence.writer import Writer
from stillroom.knowledge.search.options import SearchOptions
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

CITE_CHECK, COMPARE = "cite_check", "compare_documents"
_PASSAGES = 5
_LINES = 40
_CHANGED_CHARACTERS = 400
_COUNTED = ("shared", "shared_but_different", "only_in_first", "only_in_second")
_FINDINGS = {
    Verdict.EVIDENCE_FOUND: "Found evidence for",
    Verdict.CONTRADICTED: "The documents contradict",
    Verdict.UNCERTAIN: "Found no clear evidence for",
}


def checking_tools(scope: Scope, finder: Finder, checker: Checker) -> list[Tool]:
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
            if unread := next((document for document in (first, second) if not document.chunks), None):
                raise StillroomError(f"{unread.name} has not been read: its status is {unread.status}.")
            sections = [scope.documents.sections(caller.principal, document.id) for document in (first, second)]
            pairs = compare(*sections)
            result: dict[str, Any] = {"first": first.name, "second": second.name, **_comparison(pairs)}
            result["are_versions"] = are_versions(*sections)
            both, differ, old, new = (len(result[name]) for name in _COUNTED)
            summary = (
                f"Compared {first.name} with {second.name}. Sections in both: {both}, of which {differ} differ. "
                f"Only in the first: {old}. Only in the second: {new}."
            )
            lines = [line for pair in pairs for line in _in_words(pair, first.name, second.name)]
            more = [f"and {len(lines) - _LINES:,} more differences"] if len(lines) > _LINES else []
            ids, listing = (first.id, second.id), bullets([*lines[:_LINES], *more])
            return Output(summary, result, listing=listing, conclusive=True, documents=ids, read_in_full=ids)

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


def _comparison(pairs: list[Pair]) -> dict[str, Any]:
    shared = [(pair, pair.first, pair.second) for pair in pairs if pair.first and pair.second]
    return {
        "only_in_first": [pair.title for pair in pairs if not pair.second],
        "only_in_second": [pair.title for pair in pairs if not pair.first],
        "shared": [pair.title for pair, _, _ in shared],
        "renamed": [{"from": old.title, "to": new.title} for pair, old, new in shared if pair.renamed],
        "moved": [pair.title for pair in pairs if pair.moved],
        "shared_but_different": [
            {
                "section": pair.title,
                "changes": [_change(pair, change) for change in pair.changes],
                "first": shorten(old.text, _CHANGED_CHARACTERS),
                "second": shorten(new.text, _CHANGED_CHARACTERS),
            }
            for pair, old, new in shared
            if pair.changes
        ],
    }


def _change(pair: Pair, change: Change) -> dict[str, str]:
    before, after = (shorten(words, _CHANGED_CHARACTERS) for words in pair.words_of(change))
    return {"kind": "figure" if change.is_figure else "wording", "from": before, "to": after}


def _in_words(pair: Pair, first: str, second: str) -> list[str]:
    if not (pair.first and pair.second):
        return [f"Only in {first if pair.first else second}: {pair.title}"]
    told = [f"renamed “{pair.second.title}”"] * pair.renamed + ["moved"] * pair.moved
    for before, after in ([shorten(words, 120) for words in pair.words_of(change)] for change in pair.changes):
        told.append(
            f"“{before}” to “{after}”" if before and after else f"adds “{after}”" if after else f"drops “{before}”"
        )
    return [f"{pair.title}: {'; '.join(told)}"] if told else []
