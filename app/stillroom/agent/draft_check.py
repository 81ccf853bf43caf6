"""Check each claim of a text that the user has written."""

from collections import Counter

from stillroom.agent.events import Working
from stillroom.agent.recorder import Composition, Recorded
from stillroom.agent.request import Request
from stillroom.builtin.checking import CITE_CHECK
from stillroom.core.citation import Verdict
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.text import counted
from stillroom.evidence.attribution import statement, statement_spans, strip_markers
from stillroom.evidence.checking.claims import Check
from stillroom.evidence.writer import Writer
from stillroom.knowledge.terms import telling_words
from stillroom.solvers.steps import Stage, call_in_view
from stillroom.tools.tool import ToolStatus
from stillroom.tools.toolbox import Toolbox

_TOLD = {Verdict.EVIDENCE_FOUND: "supported", Verdict.CONTRADICTED: "contradicted", Verdict.UNCERTAIN: "unsupported"}


def check_draft(toolbox: Toolbox, request: Request) -> Recorded[None]:
    """What has been checked is kept if the rest is stopped."""
    text, writer, position, tally = strip_markers(request.question), Writer(), 0, Counter[Verdict]()
    spans = [(a, b) for a, b in statement_spans(text) if len(telling_words(text[a:b])) > 1 and text[b - 1] not in "?,"]
    if not spans:
        raise InvalidInput("There is no claim in that text to check.")
    yield Stage("Checking")
    for number, (start, end) in enumerate(spans, 1):
        yield Working(f"Checking claim {number} of {len(spans)}")
        result = yield from call_in_view(toolbox, request.caller, CITE_CHECK, {"claim": statement(text[start:end])})
        if result.status is not ToolStatus.OK or result.written is None:
            raise StillroomError(result.summary)
        deciding, opposing = [*result.written.citations, None, None][:2]
        writer.write(text[position:start])
        writer.write_claim(
            text[start:end], (), Check(result.result["verdict"], deciding, opposing, result.result["reason"])
        )
        tally[result.result["verdict"]] += 1
        position = end
        yield Composition(writer.finish())
    told = ", ".join(f"{tally[verdict]} {word}" for verdict, word in _TOLD.items())
    writer.write(f"{text[position:]}\n\n**Checked {counted(len(spans), 'claim')}: {told}.**")
    yield Composition(writer.finish())
