"""Check each claim of a text that the user has written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stillroom.agent.events import Working
from stillroom.agent.recorder import Composition, Recorded
from stillroom.agent.request import Request
from stillroom.builtin.checking import CITE_CHECK
from stillroom.core.citation import Citation, Verdict
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.text import counted
from stillroom.evidence.attribution import statement, statement_spans
from stillroom.evidence.checking.claims import Check
from stillroom.evidence.writer import Writer
from stillroom.knowledge.terms import telling_words
from stillroom.solvers.steps import Stage, call_in_view
from stillroom.tools.tool import ToolStatus
from stillroom.tools.toolbox import Toolbox

_TOLD = {Verdict.EVIDENCE_FOUND: "supported", Verdict.CONTRADICTED: "contradicted", Verdict.UNCERTAIN: "not confirmed"}


def check_draft(toolbox: Toolbox, request: Request) -> Recorded[None]:
    """What has been checked is kept if the rest is stopped."""
    text, writer, position, tally = request.question, Writer(avoiding=request.question), 0, Counter[Verdict]()
    spans = [(a, b) for a, b in statement_spans(text) if len(telling_words(text[a:b])) > 1 and text[b - 1] not in "?,"]
    if not spans:
        raise InvalidInput("There is no claim in that text to check.")
    yield Stage("Checking")
    for number, (start, end) in enumerate(spans, 1):
        yield Working(f"Checking claim {number} of {len(spans)}")
        result = yield from call_in_view(toolbox, request.caller, CITE_CHECK, {"claim": statement(text[start:end])})
        if result.status is not ToolStatus.OK or result.written is None:
            raise StillroomError(result.summary)
        check = _as_check(result.result, result.written.citations, result.notices)
        writer.write(text[position:start])
        writer.write_claim(text[start:end], (), check)
        tally[result.result["verdict"]] += 1
        position = end
        yield Composition(writer.finish())
    told = ", ".join(f"{tally[verdict]} {word}" for verdict, word in _TOLD.items())
    writer.write(f"{text[position:]}\n\n**Checked {counted(len(spans), 'claim')}: {told}.**")
    yield Composition(writer.finish())


def _as_check(result: dict[str, Any], cited: Sequence[Citation], limits: Sequence[str]) -> Check:
    check = Check(result["verdict"], next(iter(cited), None), reason=result["reason"], limit=" ".join(limits))
    return replace(check, opposing=cited[-1]) if result["sources_disagree"] else replace(check, further=(*cited[1:],))
