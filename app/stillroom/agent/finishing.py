"""Make the answer from what has been recorded, however far the turn has come."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from stillroom.agent.events import Answer, Coverage, Outcome
from stillroom.agent.prompt import describe_result
from stillroom.agent.recorder import Grounds, Recorder
from stillroom.agent.request import Request
from stillroom.core.citation import Citation, CitedText, Passage, Verdict
from stillroom.core.naming import DocumentName
from stillroom.core.papers import AUTHOR_AND_YEAR, reports_on_others
from stillroom.evidence.attribution import strip_markers
from stillroom.evidence.checking.claims import Judge
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.mail.last_word import Course, course_of
from stillroom.evidence.writer import Writer
from stillroom.knowledge.records import Counts
from stillroom.knowledge.terms import words
from stillroom.solvers.findings import Form
from stillroom.tools.tool import ToolResult

UNSUPPORTED = "No passage supports this answer, so your documents may not hold it. Check it before you rely on it."
_CHANGED_LATER = "A later message in the thread gives something else, and may have replaced this."
_OF_OTHERS = "The paper says this of other work that it cites, so it may not be its own finding."
_MOST_QUOTES = 2


@dataclass(frozen=True)
class Facts:
    """Of the turn as it ended, before its sentences were checked."""

    first_token_seconds: float
    seconds: float
    counts: Counts | None
    """None if the library had no part in it."""
    team_left_out: bool


def needs_check(recorder: Recorder) -> bool:
    grounds = recorder.composition.grounds
    has_grounds = grounds is not None and bool(grounds.shown or grounds.reported)
    return has_grounds and bool(recorder.prose) and recorder.outcome is Outcome.ANSWERED


def finish(request: Request, recorder: Recorder, facts: Facts, judge: Judge | None = None) -> Answer:
    composition, notices, writer = recorder.composition, recorder.notices, Writer(request.question * request.is_draft)
    writer.include(composition.written)
    if grounds := composition.grounds:
        prose = _cited(recorder.prose, grounds, composition.passages, request, judge)
        course = _course(prose, request.question, grounds) if judge else Course()
        doubt = grounds.doubt or _elsewhere(prose, grounds, composition.documents) or _of_others(prose, grounds)
        prose = _with_doubt(prose, _CHANGED_LATER if course.later else doubt)
        writer.write("\n\n" if composition.written.text else "")
        writer.include(prose)
        for sentences in _quotes(prose) if grounds.is_quoted and recorder.outcome is Outcome.ANSWERED else ():
            writer.write_quote(sentences)
        _write_course(course, writer)
        if recorder.outcome is Outcome.ANSWERED and grounds.shown and not (grounds.reported or prose.citations):
            notices.append(UNSUPPORTED)
    written = writer.finish()
    return Answer(
        "\n\n".join([written.text, *composition.listings]).strip(),
        recorder.outcome,
        citations=written.citations,
        passages=composition.passages,
        notice=" ".join(notices) or None,
        model=request.model.id if request.model else None,
        first_token_seconds=facts.first_token_seconds,
        seconds=facts.seconds,
        tools=tuple(replace(call, written=None, table=None, parts=()) for call in recorder.calls),
        reasoning=recorder.reasoning,
        timing=recorder.timing(),
        marks=written.marks,
        coverage=_coverage(recorder, written.citations, facts),
        table=composition.table,
        of_draft=request.is_draft,
        attachments=composition.attachments,
        documents=_documents(recorder, written.citations),
        calculation=composition.calculation,
        is_cut_off=recorder.ending.cut_off and not recorder.ending.looped,
    )


def _cited(prose: str, grounds: Grounds, found: Sequence[Passage], request: Request, judge: Judge | None) -> CitedText:
    """The first sentence must answer the question, unless that asks for a list, a text or an action."""
    is_asked = grounds.form not in (Form.FULL, Form.DRAFT, Form.LITERATURE, Form.EACH_PART) and not grounds.reported
    facts, writer, is_letter = list(map(_as_passage, grounds.reported)), Writer(), grounds.form is Form.DRAFT
    writer.write_answer(
        prose, request.question, grounds.shown, judge, facts, also_found=found, is_letter=is_letter, answers=is_asked
    )
    return writer.finish()


def _elsewhere(prose: CitedText, grounds: Grounds, documents: Sequence[DocumentName]) -> str:
    """Why it may be about another document than the one that was asked about."""
    cited, meant = [each.passage for each in prose.citations], {each.id for each in documents}
    if not (cited and meant) or grounds.is_a_chain or any(each.document_id in meant for each in cited):
        return ""
    return f"It rests on {cited[0].document}, and the question is about {documents[0].name}."


def _of_others(prose: CitedText, grounds: Grounds) -> str:
    """Unless the answer says whose work that is."""
    quotes = [each.passage.text[slice(*span)] for each in prose.citations if each.passage.record for span in each.spans]
    quotes = [each for each in quotes if not any(row.text == each and row.row for row in grounds.shown)]
    is_of_others = bool(quotes) and all(map(reports_on_others, quotes))
    credited = {each["name"] for each in AUTHOR_AND_YEAR.finditer(prose.text)}
    return _OF_OTHERS if is_of_others and not any(name in each for name in credited for each in quotes) else ""


def _course(prose: CitedText, question: str, grounds: Grounds) -> Course:
    if not (grounds.thread and prose.marks):
        return Course()
    claim = strip_markers(prose.text[prose.marks[0].start : prose.marks[0].end])
    return course_of(claim, question, prose.citations, grounds.thread)


def _write_course(course: Course, writer: Writer) -> None:
    for lead, sentences in (("Later", [course.later]), ("Before that", () if course.later else course.earlier)):
        for number, sentence in enumerate(filter(None, sentences)):
            writer.write("" if number else f"\n\n{lead}, the thread says:")
            writer.write_quote([sentence])


def _with_doubt(prose: CitedText, doubt: str) -> CitedText:
    """A first sentence that has passed its own check gets the doubt about the answer."""
    if not (doubt and prose.marks) or prose.marks[0].word:
        return prose
    first = replace(prose.marks[0], verdict=Verdict.UNCERTAIN, reason=doubt, is_unchecked=False)
    return replace(prose, marks=(first, *prose.marks[1:]))


def _quotes(prose: CitedText) -> list[list[Sentence]]:
    """The words that it cites, unless it only repeats them."""
    said = " ".join(words(strip_markers(prose.text)))
    cited = [each for each in prose.citations if " ".join(words(each.quote)) not in said]
    return [[Sentence(each.passage, *span) for span in each.spans] for each in cited[:_MOST_QUOTES]]


def _documents(recorder: Recorder, citations: tuple[Citation, ...]) -> tuple[DocumentName, ...]:
    """What comes nearest to a question that has no answer is not what it was about."""
    passages = [] if recorder.outcome is Outcome.NOT_FOUND else [each.passage for each in citations]
    cited = (DocumentName(each.document_id, each.document, each.source_id) for each in passages if each.source_id)
    return tuple(dict.fromkeys([*recorder.composition.documents, *cited]))


def _coverage(recorder: Recorder, citations: tuple[Citation, ...], facts: Facts) -> Coverage | None:
    if (counts := facts.counts) is None:
        return None
    read = len({id for call in recorder.calls for id in call.read_in_full})
    searched = len(_documents(recorder, citations)) if recorder.composition.documents else counts.ready
    return Coverage(searched, read, counts.failed, counts.partly_read, counts.indexing, facts.team_left_out)


def _as_passage(result: ToolResult) -> Passage:
    return Passage("", "", "", "", None, "", describe_result(result, 4000), 0, 1, None)
