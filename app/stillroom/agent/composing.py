"""Put a finding, or the results of tools, into words: by code where it can, and by the model where prose is wanted."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from stillroom.agent.condensing import condense, exceed_budget
from stillroom.agent.events import Outcome, Text
from stillroom.agent.prompt import fit_prompt
from stillroom.agent.prose import DECLINED, write_prose
from stillroom.agent.recorder import Composition, Grounds, Notice, Recorded
from stillroom.agent.request import Request
from stillroom.core.citation import CitedText, Passage
from stillroom.core.naming import DocumentName
from stillroom.core.parts import PartType
from stillroom.core.text import as_markdown, bullets, counted
from stillroom.evidence.excerpts import Sentence, label_of, sentences_of
from stillroom.evidence.figures.wording import as_table
from stillroom.evidence.writer import Writer
from stillroom.llm.model import ChatModel
from stillroom.solvers.findings import Calculated, Excerpts, Finding, Missing, Queried
from stillroom.solvers.steps import Stage, Working
from stillroom.tools.tool import ToolResult

NO_MODEL = "No chat model is installed yet, so these are the best passages."
_MOST_CANDIDATES, _MOST_PASSAGES = 8, 6


def tell(composition: Composition) -> Recorded[None]:
    """One that code has written in full."""
    yield Text(composition.written.text)
    yield composition


def compose(finding: Finding, about: Composition, model: ChatModel, request: Request) -> Recorded[None]:
    """`about` has the documents of the question, and the passages that were found for it."""
    if isinstance(finding, Excerpts):
        yield from _from_excerpts(finding, about, model, request)
        return
    outcome = Outcome.NOT_FOUND if isinstance(finding, Missing) else Outcome.ANSWERED
    told = replace(_with_passages(about, finding.shown), written=finding.in_words(), outcome=outcome)
    if isinstance(finding, Calculated):
        told = replace(told, calculation=finding.calculation, table=as_table(finding.calculation))
    if isinstance(finding, Queried):
        told = replace(told, table=finding.table, documents=finding.documents)
    yield from tell(told)
    if outcome is Outcome.ANSWERED and request.setup.shapes_prose:
        yield Text("\n\n")
        yield from write_from(Excerpts(finding.shown), told, model, request)


def _from_excerpts(excerpts: Excerpts, about: Composition, model: ChatModel, request: Request) -> Recorded[None]:
    if (yield from write_from(excerpts, about, model, request)):
        return
    if excerpts.further:
        yield Working("Reading further")
        if (yield from write_from(replace(excerpts, shown=excerpts.further), about, model, request)):
            return
    read = (*excerpts.shown, *excerpts.further)
    written = replace(excerpts.otherwise, shown=read).in_words() if excerpts.otherwise else CitedText(DECLINED)
    yield from tell(replace(_with_passages(about, read), written=written, outcome=Outcome.NOT_FOUND))


def write_from(
    excerpts: Excerpts, about: Composition, model: ChatModel, request: Request, results: Sequence[ToolResult] = ()
) -> Recorded[bool]:
    """Return False if the model has found no answer in them."""
    notes, shown = "", excerpts.shown
    if request.options.summarise and exceed_budget(about.passages, request):
        yield Stage("Summarising")
        notes = yield from condense(model, about.passages, request)
        shown = tuple(sentence for passage in about.passages for sentence in sentences_of(passage))
    yield Working("Reading the passages" if shown else "Writing")
    said = "" if not about.written.text else f"The answer has been found to be: {about.written.text.splitlines()[0]}"
    prompt = fit_prompt(model, request, () if notes else shown, results, notes or said, excerpts.form)
    shown = shown if notes else tuple(prompt.shown)
    listings = tuple(result.listing for result in results if result.listing)
    grounds = Grounds(shown, tuple(results), excerpts.form, excerpts.is_quoted, excerpts.doubt, excerpts.is_a_chain)
    grounds, about = (
        replace(grounds, thread=excerpts.thread),
        replace(about, passages=(*about.passages, *excerpts.thread)),
    )
    yield replace(_with_passages(about, shown), grounds=grounds, listings=listings)
    # A model that has judged the excerpts without thought would have to read them again in order to think.
    think = request.looks_further or (request.options.reasoning and not excerpts.is_quoted)
    labels = list(dict.fromkeys(label_of(each.passage) for each in shown))
    # With a list below its words, a model that begins a second line is retelling that list.
    options = {"one_line": bool(listings), "needs_news": excerpts.needs_news}
    return (yield from write_prose(model, prompt.messages, request, think=think, labels=labels, **options))


def quote_passages(ranked: Sequence[Sentence], about: Composition) -> Recorded[None]:
    """In place of an answer, where there is no model."""
    best, writer = dict[tuple[str, int, str], Sentence](), Writer()
    for sentence in ranked:
        best.setdefault(sentence.chunk, sentence)
    for sentence in (quoted := list(best.values())[:_MOST_PASSAGES]):
        writer.write_quote([sentence])
    yield Notice(NO_MODEL)
    yield replace(_with_passages(about, quoted), written=writer.finish(), outcome=Outcome.PASSAGES_ONLY)


def ask_which(candidates: Sequence[DocumentName], passages: tuple[Passage, ...]) -> Recorded[None]:
    listed, more = tuple(candidates[:_MOST_CANDIDATES]), len(candidates) - _MOST_CANDIDATES
    lines = [*(each.name for each in listed), *([f"and {more:,} more"] if more > 0 else [])]
    text = f"Which do you mean? {counted(len(candidates), 'document')} fit that name.\n\n{bullets(lines)}"
    yield from tell(Composition(CitedText(text), outcome=Outcome.UNCLEAR, passages=passages, documents=listed))


def conclude(results: Sequence[ToolResult], passages: tuple[Passage, ...] = ()) -> Recorded[None]:
    """The results are the whole answer."""
    last, writer = results[-1], Writer()
    outcome = Outcome.UNDER_WAY if last.deferred else Outcome.ANSWERED
    about = Composition(outcome=outcome, passages=passages or last.citations, table=last.table)
    if last.parts:
        yield from _show_message(last, about)
        return
    for number, result in enumerate(results):
        writer.write("\n\n" if number else "")
        writer.include(result.written or CitedText(f"{as_markdown(result.summary)}\n\n{result.listing}".strip()))
    yield from tell(replace(about, written=writer.finish()))


def _show_message(result: ToolResult, about: Composition) -> Recorded[None]:
    """A chain's message. Its opening text is cited and checked like a model's, if it has passages behind it."""
    words = list(itertools.takewhile(lambda part: part.type is PartType.TEXT, result.parts))
    text = "\n\n".join(part.text for part in words)
    about = replace(
        about,
        listings=tuple(shown for part in result.parts[len(words) :] if (shown := part.as_markdown())),
        table=next((part.table for part in result.parts if part.table), None),
        attachments=tuple(part for part in result.parts if part.type in (PartType.FILE, PartType.IMAGE_URL)),
    )
    if not (result.citations and words):
        yield from tell(replace(about, written=CitedText(text)))
        return
    yield replace(about, grounds=Grounds(tuple(each for passage in result.citations for each in sentences_of(passage))))
    yield Text(text)


def _with_passages(about: Composition, read: Sequence[Sentence]) -> Composition:
    """Every passage that was read is kept with the answer, so that a deletion of its document reaches the answer."""
    own = [each.passage for each in read]
    in_order = [*own, *about.passages] if about.documents else [*about.passages, *own]
    passages: dict[tuple[str, int, str], Passage] = {}
    for passage in in_order:
        passages.setdefault(passage.identity, passage)
    return replace(about, passages=tuple(passages.values()))
