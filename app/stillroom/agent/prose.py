"""Stream the model's own words."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from stillroom.agent.events import Reasoning, Text
from stillroom.agent.markup import EchoFilter, LabelFilter, MarkupFilter
from stillroom.agent.prompt import ANSWER_TOKENS
from stillroom.agent.recorder import LOADING, Notice, Recorded
from stillroom.agent.request import Request
from stillroom.core.errors import StillroomError
from stillroom.core.text import printable
from stillroom.llm.model import ChatModel, Ending, Message, Sampling, Thought
from stillroom.solvers.steps import Stage, Working

DECLINED = "The documents do not say."
"""What the instructions tell a model to reply if the excerpts do not hold the answer."""
CUT_OFF = "The answer reached its length limit, and was cut off."
LOOPED = "The model kept repeating itself, so the answer was cut off."
_PLAIN_WORDS = "\n\nNo tool can be called now. Answer in plain sentences."
_SOMETHING_NEW = " Reply with only the words from the text that answer it, and none from the question."


def load(model: ChatModel, request: Request) -> Recorded[None]:
    if not model.loaded:
        yield Working("Loading the model")
        yield LOADING
        model.load(request.caller.stop)


def write_prose(
    model: ChatModel,
    messages: list[Message],
    request: Request,
    *,
    think: bool,
    labels: Sequence[str] = (),
    one_line: bool = False,
    needs_news: bool = False,
) -> Recorded[bool]:
    """Return False if the model has declined to answer from the excerpts that `labels` stand above.

    One that replies with nothing, or only with a tool call, gets one more try. If the answer `needs_news`, so does one
    that only repeats the question.
    """
    sampling = Sampling(ANSWER_TOKENS, request.options.temperature, think)
    echo, copied = EchoFilter(request.question * needs_news), [request.question] * request.question.endswith("?")
    for _ in range(2):
        label_filter = LabelFilter([*labels, *copied], DECLINED if labels else "")
        if (yield from _stream(model, messages, sampling, request, label_filter, echo, one_line)):
            return True
        if label_filter.has_declined:
            return False
        insisting, echo = _SOMETHING_NEW if echo.is_an_echo else _PLAIN_WORDS, EchoFilter("")
        messages = [*messages[:-1], replace(messages[-1], content=messages[-1].content + insisting)]
    raise StillroomError("The model gave no answer. Try again, or put the question another way.")


def _stream(
    model: ChatModel,
    prompt: list[Message],
    sampling: Sampling,
    request: Request,
    labels: LabelFilter,
    echo: EchoFilter,
    one_line: bool,
) -> Recorded[bool]:
    """Return whether there was any text."""
    markup, has_text, stage = MarkupFilter(), False, Stage("Reading")
    yield stage
    with closing(model.reply(prompt, sampling, request.caller.stop)) as reply:
        for piece in reply:
            if stage != (stage := Stage("Thinking" if isinstance(piece, Thought) else "Writing")):
                yield stage
            if isinstance(piece, Ending):
                yield piece
                if piece.cut_off:
                    yield Notice(LOOPED if piece.looped else CUT_OFF)
            elif isinstance(piece, Thought):
                yield Reasoning(printable(piece.text))
            elif text := echo.feed(labels.feed(markup.feed(printable(piece)))):
                has_text, (first_line, line_end, _) = True, text.partition("\n")
                yield Text(first_line if one_line else text)
                if one_line and line_end:
                    return True
            if markup.found:
                break
    if text := echo.feed(labels.feed(markup.flush()) + labels.flush(), is_last=True).rstrip():
        yield Text(text)
    return has_text or bool(text)
