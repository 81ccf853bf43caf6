"""The tool that puts the events of a matter in order."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from stillroom.builtin.reading import whole_answer
from stillroom.builtin.scope import Scope
from stillroom.core.citation import Citation, Passage
from stillroom.core.mail import names_in
from stillroom.core.table import ROWS_SHOWN, Table, markdown_cell, markdown_header
from stillroom.core.text import as_markdown, counted, one_line, shorten
from stillroom.evidence.excerpts import bears_on
from stillroom.evidence.finder import Finder
from stillroom.evidence.mail.sentences import thread_of
from stillroom.evidence.mail.timeline import Event, events_in
from stillroom.evidence.writer import Writer
from stillroom.knowledge.filters import Filters
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

TIMELINE = "make_timeline"
_COLUMNS = ("Date", "Who", "Event", "Dated by", "Source")
_PASSAGES, _THREADS = 100, 8
_AS_RELEVANT = 0.7
"""The share of the best passage's relevance that another needs in order to be of the same matter."""


def timeline_tool(scope: Scope, finder: Finder) -> Tool:
    def on(topic: str, caller: Caller) -> list[Passage]:
        """With the whole threads of the messages, since a reply seldom names the matter again."""
        options, sources = replace(finder.options_for(caller), top_k=_PASSAGES), scope.ids(caller)
        found = finder.find(caller, topic, sources, options).passages
        least = _AS_RELEVANT * max((each.relevance for each in found), default=0)
        if not (caller.documents and not bears_on(topic, found)):  # Otherwise the chosen documents are the matter.
            found = [each for each in found if each.relevance >= least] if bears_on(topic, found) else []
        subjects = {thread_of(each): each.subject for each in found if thread_of(each)}
        for thread, subject in list(subjects.items())[:_THREADS]:
            replies = finder.find(caller, topic, sources, options, Filters(subject=subject)).passages
            found += [each for each in replies if thread_of(each) == thread]
        return list({each.identity: each for each in found}.values())

    def make_timeline(caller: Caller, arguments: dict[str, Any]) -> Step:
        topic = shorten(arguments["topic"], 80)

        def run() -> Output:
            events = events_in(passages := on(arguments["topic"], caller))
            read = f"the {counted(len(passages), 'passage')} nearest to “{topic}”"
            if not events:
                return Output(f"No dated event was found in {read}.", {"events": 0, "columns": _COLUMNS, "rows": ()})
            return _told(f"{counted(len(events), 'dated event')}, from {read}.", events)

        return Step(f"make a timeline of “{topic}”", run)

    return Tool(
        TIMELINE,
        "Make a timeline or chronology: the dated events of a matter, in order",
        parameters({"topic": text("The matter, in the words of the request") | {"maxLength": 300}}),
        frozenset({Effect.NONE}),
        make_timeline,
        is_extra=True,
        takes_a_topic=True,
    )


def _told(summary: str, events: Sequence[Event]) -> Output:
    table, writer = Table(_COLUMNS, tuple(map(_cells, events))), Writer()
    writer.write(f"{as_markdown(summary)}\n\n{markdown_header(*_COLUMNS[:-1])}")
    for event, row in zip(events[:ROWS_SHOWN], table.rows, strict=False):
        markers = writer.markers(Citation(0, each.passage, ((each.start, each.end),)) for each in event.sentences)
        day, who, words, dated_by = map(markdown_cell, row[:-1])
        writer.write(f"\n| {day} | {who} | {words}{markers} | {dated_by} |")
    writer.write(f"\n\nThe export has all {len(events):,} rows." if len(events) > ROWS_SHOWN else "")
    result = {"events": len(events), "columns": table.columns, "rows": table.rows[:ROWS_SHOWN]}
    ids = {each.sentences[0].passage.document_id for each in events}
    return whole_answer(summary, result, writer.finish(), *ids, table=table)


def _cells(event: Event) -> tuple[str, ...]:
    passage = event.sentences[0].passage
    who = names_in(passage.envelope.sender) if passage.envelope else passage.cited_as or passage.document
    return event.day, who, one_line(" ".join(each.text for each in event.sentences)), event.dated_by, passage.place
