"""Follow a turn on the terminal, and print its answer."""

import shlex
import threading
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from stillroom.cli.output import say, warn
from stillroom.core.progress import Progress
from stillroom.core.text import shorten

if TYPE_CHECKING:
    from stillroom.agent.events import AgentEvent, Answer
    from stillroom.chat.chat import Started
    from stillroom.chat.jobs import Job
    from stillroom.workspace import Workspace

_MOST_LINES_OF_PROGRESS = 50


def tell_progress(progress: Progress) -> None:
    if progress.total > 1 and progress.done % (progress.total // _MOST_LINES_OF_PROGRESS + 1) == 0:
        warn(f"{progress.activity}.")


def take_up(workspace: "Workspace", job: "Job", model: str | None = None) -> "Answer":
    warn("If this is interrupted, it goes on with: stillroom resume")
    return workspace.chat.take_up(workspace.user, job, tell_progress, threading.Event(), model)


def follow(events: Generator["Started | AgentEvent", None, None], *, live: bool) -> tuple[str, "Answer"]:
    """On a terminal, show the answer as it is written, until the final text with its markers takes its place."""
    from rich import console, text
    from rich.live import Live

    from stillroom.agent.events import Finished, Reasoning, Text, ToolStarted, Working
    from stillroom.chat.chat import Started

    chat_id, draft = "", ""
    with closing(events), Live(console=console.Console(stderr=True, quiet=not live), transient=True) as view:
        for event in events:
            match event:
                case Started():
                    chat_id = event.chat
                case ToolStarted():
                    view.update("")
                    view.stop()  # The call may ask for approval on this terminal.
                case Working():
                    view.start()
                    view.update(text.Text(f"{event.activity}…", style="dim"))
                case Reasoning():
                    view.update(text.Text("Thinking…", style="dim"))
                case Text():
                    view.update(text.Text(draft := draft + event.text))
                case Finished():
                    return chat_id, event.answer
    raise AssertionError("A turn ends in Finished")


def print_answer(answer: "Answer") -> None:
    from stillroom.agent.assessment import Standing, assess
    from stillroom.agent.events import Outcome, changes_in_words
    from stillroom.builtin.each_document import proposal_in

    for call in answer.tools:
        warn(f"{call.tool_name}: {call.status}. {call.summary}")
    warn(f"Tool use: {changes_in_words(answer.tools)}.")
    if answer.text:
        say(answer.flagged_text)
    if (whole := assess(answer)) and whole.standing is not Standing.REPORTED:
        say(f"\n{whole}")
    for citation in answer.citations:
        place = ", ".join(filter(None, (citation.place, shorten(citation.passage.heading, 80))))
        say(f"\n[{citation.number}] {place}\n    “{shorten(citation.quote, 300)}”")
    for mark in answer.marks:
        if mark.word and mark.reason and (len(answer.marks) > 1 or not whole):
            say(f"\n{mark.word.capitalize()}: “{shorten(answer.text[mark.start : mark.end], 80)}” {mark.reason}")
    for part in answer.attachments:
        say(f"\n{part.url or 'Open this chat in the window to see or save'}: {part.text or part.type}")
    if (proposal := proposal_in(answer.tools)) and len(proposal.columns) > 1:
        options = {"--source": proposal.source_ids, "--document": proposal.document_ids, "--column": proposal.columns}
        words = [word for option, values in options.items() for each in values for word in (option, str(each))]
        say(f"\nTo fill it: stillroom review create NAME {shlex.join(words)}")
    if answer.outcome is Outcome.UNCLEAR:
        say("\nName one of them, or ask again with --document.")
    elif answer.documents:
        say(f"\nAbout: {shorten(', '.join(each.name for each in answer.documents), 400)}")
    if answer.coverage:
        say(f"\n{answer.coverage}.")
