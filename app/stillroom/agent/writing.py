"""Stream the model's answer into the draft."""

import threading
from collections.abc import Iterator
from contextlib import closing

from stillroom.agent.events import AgentEvent
from stillroom.agent.markup import MarkupFilter
from stillroom.agent.prompt import ANSWER_TOKENS
from stillroom.agent.turn import Draft
from stillroom.core.errors import StillroomError
from stillroom.core.text import printable
from stillroom.llm.model import ChatModel, CutOff, Message, Sampling

CUT_OFF = "The answer reached its length limit, and was cut off."
_PLAIN_WORDS = "\n\nNo tool can be called now. Answer in plain sentences."


def write_answer(
    model: ChatModel, messages: list[Message], temperature: float, draft: Draft, stop: threading.Event
) -> Iterator[AgentEvent]:
    """A model that replies with nothing, or only with a tool call, gets one more try."""
    insisting = [*messages[:-1], Message("user", messages[-1].content + _PLAIN_WORDS)]
    for prompt in (messages, insisting):
        markup = MarkupFilter()
        with closing(model.reply(prompt, Sampling(ANSWER_TOKENS, temperature), stop)) as reply:
            for piece in reply:
                if isinstance(piece, CutOff):
                    draft.notices.append(CUT_OFF)
                elif text := markup.feed(printable(piece)):
                    yield draft.write(text)
                if markup.found:
                    break
                if draft.listings and "\n" in draft.text:  # It has begun to retell the list that follows anyway.
                    draft.text = draft.text.partition("\n")[0]
                    return
        if text := markup.flush().rstrip():
            yield draft.write(text)
        if draft.text:
            return
    raise StillroomError("The model gave no answer. Try again, or put the question another way.")
